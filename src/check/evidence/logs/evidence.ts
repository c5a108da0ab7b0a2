import { basename } from 'node:path'
import { DAY_MS, formatMoment } from '../../../model/date.ts'
import { UsageError } from '../../../model/errors.ts'
import { withHints } from '../../../model/hint.ts'
import { sum } from '../../../model/sum.ts'
import { countOf, shorten } from '../../../model/text.ts'
import { dayOf, isReliable, isServed, type LogPeriod, RECENT_DAYS } from '../../../rules/evidence/fetches.ts'
import { SOUND } from '../../../rules/verdict.ts'
import type { Target } from '../../../site/targets/target.ts'
import type { FileNode } from '../../audit/file-node.ts'
import type { PageAccess } from '../../audit/pages/fetch-pages.ts'
import type { CrawlerTotals, LogSummary } from '../../audit/report.ts'
import type { SiteDatabase } from '../../database/site-database.ts'
import type { KeptLogs } from '../../project/evidence-logs.ts'
import type { Evidence, EvidenceOptions, EvidenceReader, Listed } from '../evidence.ts'
import type { KnownUrl } from '../url-matcher.ts'
import { CrawlerRanges, GOOGLEBOT } from './crawlers.ts'
import { FetchRecorder, fetchesIn, type KeptTotals } from './fetches.ts'
import { failuresIn } from './outage.ts'
import { type LogTotals, logFiles, readLog } from './read-log.ts'

const LEAST_DAYS = 7
const SITE_RULES = ['crawl-wasted', 'crawl-outage', 'sitemap-gone']
const WANTED =
  'A log must be nginx or Apache combined, W3C (IIS, CloudFront), ALB or JSON, and give the time, path, status and user agent of each request.'

/** The days since 1970 that have a line, the first and last time, and the sitemap files of the audit that read them. */
interface Span {
  readonly days: number[]
  readonly from: number
  readonly to: number
  readonly files: string[]
}

export async function openLogs(
  { target, project }: PageAccess,
  database: SiteDatabase,
  options: EvidenceOptions,
): Promise<EvidenceReader> {
  const named = [options.logs ?? []].flat()
  const ranges = new CrawlerRanges()
  for (const path of [options.crawlerRanges ?? []].flat()) await ranges.add(path)
  const paths = await logFiles(named)
  const kept = project && new (await import('../../project/evidence-logs.ts')).KeptLogs<KeptTotals & Span>(project)
  return async (listed) => {
    const recorder = new FetchRecorder(target.site, database, listed, ranges, kept)
    let given: GivenLogs = { totals: [], gaps: [] }
    let span: Span | undefined = kept?.before?.totals
    async function read(): Promise<KeptTotals & Span> {
      given = await readLogs(paths, named, recorder, kept, options.signal)
      span = { ...spanOf([...given.totals, ...(span ? [span] : [])]), files: listed.files.map(({ url }) => url) }
      return { ...recorder.toKeep(), ...span }
    }
    if (named.length > 0) await (kept ? kept.adding(read) : read())
    recorder.loadKept()
    const { files, ...whole } = span as Span
    const days = new Set(whole.days)
    const period = {
      days: days.size,
      firstRecentDay: Math.floor(whole.to / DAY_MS) - RECENT_DAYS + 1,
      isEnough: days.size >= LEAST_DAYS && recorder.hasFetchedListed,
      covers: (time: number) => days.has(Math.floor(time / DAY_MS)),
    }
    // Old logs would lack every page and file that the site has gained since.
    const [wasKnown, oldFiles] = [named.length === 0 ? kept?.knownThen() : undefined, new Set(files)]
    const isNewer = (url: string): boolean => wasKnown !== undefined && !oldFiles.has(url) && !wasKnown(url)
    return {
      ...evidenceOf(database, recorder, period, listed, target, isNewer),
      summary: () => ({ logs: summaryOf(given.totals, recorder, whole) }),
      notChecked: [...given.gaps, ...whyTooThin(recorder, period), ...whoIsUnverified(recorder)],
    }
  }
}

function spanOf(parts: readonly (Pick<Span, 'from' | 'to'> & { days: Iterable<number> })[]): Omit<Span, 'files'> {
  const to = parts.reduce((latest, { to }) => Math.max(latest, to), 0)
  const from = parts.reduce((earliest, { from }) => Math.min(earliest, from), to)
  return { days: [...new Set(parts.flatMap(({ days }) => [...days]))], from, to }
}

interface GivenLogs {
  readonly totals: LogTotals[]
  readonly gaps: string[]
}

/** A folder's other files are skipped. No line is quoted, since one of an unknown format may hold anything. */
async function readLogs(
  paths: readonly string[],
  named: readonly string[],
  recorder: FetchRecorder,
  kept: KeptLogs<unknown> | undefined,
  signal: AbortSignal | undefined,
): Promise<GivenLogs> {
  const totals: LogTotals[] = []
  const skipped: string[] = []
  const doubts = new Set<string>()
  const refusal = (path: string): UsageError =>
    new UsageError(`${path === '-' ? 'stdin' : path} has no line that can be read as an access log. ${WANTED}`, {
      code: 'cannot-read',
    })
  for (const path of paths) {
    kept?.startFile()
    const log = await readLog(path, recorder.add.bind(recorder), signal)
    if (log.doubt) doubts.add(`Whether the logs were read rightly: ${shorten(log.doubt, 200)}.`)
    if (log.hasAgents || log.lines === 0) totals.push(log)
    else if (named.includes(path)) throw refusal(path)
    else skipped.push(path)
  }
  if (totals.every(({ lines }) => lines === 0)) {
    if (skipped[0]) throw refusal(skipped[0])
    // A scheduled audit may come just after the log was rotated.
    if (!kept?.before)
      throw new UsageError('The logs are empty. Give access logs that hold requests.', { code: 'empty' })
  }
  // A report may go to a client, and a folder may name a person.
  const names = shorten(skipped.map((path) => basename(path)).join(', '), 400)
  return { totals, gaps: [...(names ? [`Files among the logs that are no access logs: ${names}.`] : []), ...doubts] }
}

function evidenceOf(
  database: SiteDatabase,
  recorder: FetchRecorder,
  period: LogPeriod,
  { files, urls }: Listed,
  { site, folder, isPreview }: Target,
  isNewer: (url: string) => boolean,
): Omit<Evidence, 'summary' | 'notChecked'> {
  const latestOf = fetchesIn(database)
  const { failedDays, outage } = failuresIn(recorder, database, period.firstRecentDay)
  const fileId = ({ url }: FileNode): number => recorder.fileIdOf(url) as number
  const covers = ({ url, id }: KnownUrl): boolean =>
    recorder.origins.has(url.origin) && (!isNewer(url.href) || latestOf(id) !== undefined)
  const fetchedIndexes = files.filter((file) => file.isIndex && isServed(latestOf(fileId(file))?.status))
  const inFetchedIndex = new Set(fetchedIndexes.flatMap(({ listings }) => listings.map(({ file }) => file)))
  return {
    judgedRules: [
      ...(recorder.hasFetchedListed ? ['sitemap-failed-for-crawler', 'url-failed-for-crawler', ...SITE_RULES] : []),
      ...(period.isEnough ? ['sitemap-not-fetched', 'url-not-crawled', 'url-not-recrawled'] : []),
    ],
    steps: {
      crawled: (page) =>
        latestOf(page.id)?.hasOnlyFailed === false || (period.isEnough && covers(page) ? false : undefined),
    },
    judge(entry, engine) {
      if (entry.isDropped || !covers(entry)) return SOUND
      return engine.emit('loggedUrl', {
        entry,
        latest: latestOf(entry.id),
        period,
        outage,
        isLive: !folder && !isPreview,
      })
    },
    judgeSite(engine) {
      if (!recorder.hasFetchedListed) return
      const { counts } = recorder
      const facts = { total: counts.total, wasted: counts.wasted, patterns: counts.patternsBy('wasted') }
      engine.emit('loggedFetches', {
        ...facts,
        listedParameters: urls.listedParameters,
        place: () => ({ file: site.url }),
      })
      for (const failed of failedDays) {
        engine.emit('failedDay', { ...failed, place: () => ({ file: site.url, loc: dayOf(failed.day * DAY_MS) }) })
      }
      const hasFetchedSitemap = files.some((file) => latestOf(fileId(file)))
      for (const [file, id] of recorder.usualNames) {
        const latest = latestOf(id)
        if (latest && latest.time >= period.firstRecentDay * DAY_MS)
          engine.emit('loggedName', { latest, hasFetchedSitemap, place: () => ({ file }) })
      }
    },
    judgeFile(file, engine) {
      // Where the audit itself could not read a file, or was redirected, that finding has the cause.
      if (!file.isWhole || file.isRedirected) return SOUND
      const isInFetchedIndex =
        inFetchedIndex.has(file) && !isNewer(file.url) && recorder.origins.has(new URL(file.url).origin)
      return engine.emit('loggedFile', {
        latest: latestOf(fileId(file)),
        isInFetchedIndex,
        period,
        place: () => file.place(),
      })
    },
    clears: ({ id }) => (isReliable(latestOf(id), outage) ? 'url-failed-for-crawler' : undefined),
    columnsOf(page) {
      const latest = latestOf(page.id)
      if (!latest) return covers(page) ? { crawls: 0 } : {}
      return { crawls: latest.count, crawledAt: formatMoment(latest.time), crawlStatus: latest.status }
    },
    signOfPage({ id }) {
      const latest = latestOf(id)
      return latest && isServed(latest.status) ? `Googlebot fetched it on ${dayOf(latest.time)}` : undefined
    },
  }
}

function summaryOf(
  totals: readonly LogTotals[],
  { otherHosts, crawlers, perDay, errorsPerDay, counts }: FetchRecorder,
  { from, to, days }: Omit<Span, 'files'>,
): LogSummary {
  const isFirst = ({ name }: CrawlerTotals): number => Number(name === GOOGLEBOT)
  const keptDays = days.length - spanOf(totals).days.length
  return {
    from: formatMoment(from),
    to: formatMoment(to),
    days: days.length,
    ...(keptDays > 0 && { keptDays }),
    files: totals.length,
    formats: [...new Set(totals.flatMap(({ formats }) => [...formats]))],
    lines: sum(totals.map(({ lines }) => lines)),
    unreadable: sum(totals.map(({ unreadable }) => unreadable)),
    otherHosts,
    crawlers: crawlers.sort((a, b) => isFirst(b) - isFirst(a) || b.fetches - a.fetches),
    perDay: [...perDay]
      .filter(([, fetches]) => Object.keys(fetches).length > 0)
      .sort(([a], [b]) => a - b)
      .map(([day, fetches]) => ({
        day: dayOf(day * DAY_MS),
        fetches,
        ...(Boolean(errorsPerDay.get(day)) && { errors: errorsPerDay.get(day) }),
      })),
    statuses: counts.statuses,
    patterns: counts.patternsBy('fetches'),
  }
}

function whyTooThin({ hasFetchedListed, crawlers }: FetchRecorder, period: LogPeriod): string[] {
  if (period.isEnough) return []
  const gap = 'Which sitemaps and URLs Googlebot never fetched, since'
  if (hasFetchedListed) return [`${gap} that takes a week of logs, and these cover ${countOf(period.days, 'day')}.`]
  const cause = crawlers.find(({ name }) => name === GOOGLEBOT)?.impostors
    ? "All may come through a proxy whose address the log gives, or the ranges are not Googlebot's."
    : 'They may be those of another site, or of a server behind a cache.'
  return [`${gap} the logs show no fetch of any of them. ${cause}`]
}

function whoIsUnverified({ crawlers }: FetchRecorder): string[] {
  const names = crawlers.filter(({ isVerified }) => !isVerified).map(({ name }) => name)
  const hints = [{ option: 'crawlerRanges', purpose: 'ignore fake crawlers' }]
  const sentence = `Whether the crawlers are genuine: these user agents were not verified (${names.join(', ')}).`
  return names.length === 0 ? [] : [withHints(sentence, hints)]
}
