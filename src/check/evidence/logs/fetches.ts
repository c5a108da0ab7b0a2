import { DAY_MS } from '../../../model/date.ts'
import { isSameOrTwinHost, type Site } from '../../../model/site.ts'
import { detached } from '../../../model/text.ts'
import { type ParsedUrl, parseUrl, pathOf } from '../../../model/url.ts'
import { decodePath } from '../../../model/url-encoding.ts'
import { type Fetch, isServed, isServerError, RECENT_DAYS } from '../../../rules/evidence/fetches.ts'
import { mayBePage, withoutTracking } from '../../../site/pages/urls.ts'
import { USUAL_NAMES } from '../../../site/targets/discover.ts'
import type { CrawlerTotals } from '../../audit/report.ts'
import type { SiteDatabase } from '../../database/site-database.ts'
import type { KeptLogs, Standing } from '../../project/evidence-logs.ts'
import type { Listed } from '../evidence.ts'
import type { KnownUrl } from '../url-matcher.ts'
import { type CrawlerRanges, GOOGLEBOT } from './crawlers.ts'
import { addTo, FetchCounts, type KeptCounts } from './fetch-counts.ts'
import type { Request } from './formats.ts'

const RECENT_IDS = 10_000
const TARGET = /^(?:(https?):\/\/([^/]*))?(.*)/is

/** A crawler's requests, by what its ranges said of their addresses. */
type Standings = Partial<Record<Standing, number>>

/** One day's server errors, by the hour and by their status. */
type ErrorKinds = Record<'hours' | 'statuses', Record<string, number>>

/** What a project stores of a recorder, beside the fetches. */
export interface KeptTotals {
  readonly standings: [string, Standings][]
  readonly perDay: [number, Record<string, number>][]
  readonly errorsPerDay: [number, number][]
  readonly errorKindsPerDay: [number, ErrorKinds][]
  /** Of each audit's new lines, with their last day, so that old ones can be dropped. */
  readonly counts: [number, KeptCounts][]
  readonly origins: string[]
  readonly hasFetchedListed: boolean
}

/**
 * Counts the crawlers' requests, and stores Googlebot's. Of a visitor, and of a crawler's address, nothing is kept.
 * With a project it goes on from the kept totals, and counts only the lines that the project has not seen.
 */
export class FetchRecorder {
  /** By day since 1970, and by crawler. */
  readonly perDay: Map<number, Record<string, number>>
  /** By day: how often Googlebot got a server's error. */
  readonly errorsPerDay: Map<number, number>
  readonly errorKindsPerDay: Map<number, ErrorKinds>
  /** The ids of the usual URLs of a sitemap at which the audit read none. Everyone knows them, so none is private. */
  readonly usualNames: Map<string, number>
  readonly counts: FetchCounts
  /** Those from which Googlebot fetched anything. The logs say nothing of the others. */
  readonly origins: Set<string>
  otherHosts = 0
  /** Googlebot fetched a sitemap file or a listed URL, so the logs are this site's. */
  hasFetchedListed: boolean
  /** What this audit adds to a project's counts. */
  private readonly added: { counts: FetchCounts; lastDay: number }
  private readonly standings: Map<string, Standings>
  private readonly siteHost: string
  private readonly originsByHost: Map<string, string>
  /** The sitemap files, by their decoded URLs. */
  private readonly fileIds: Map<string, number>
  /** A CDN may log one request twice, under one id. */
  private readonly recentIds = new Set<string>()

  constructor(
    private readonly site: Site,
    private readonly database: SiteDatabase,
    private readonly listed: Listed,
    private readonly ranges: CrawlerRanges,
    private readonly kept?: KeptLogs<KeptTotals>,
  ) {
    const totals = kept?.before?.totals
    this.standings = new Map(totals?.standings)
    this.perDay = new Map(totals?.perDay)
    this.errorsPerDay = new Map(totals?.errorsPerDay)
    this.errorKindsPerDay = new Map(totals?.errorKindsPerDay)
    this.origins = new Set(totals?.origins)
    this.hasFetchedListed = totals?.hasFetchedListed ?? false
    const origins = [...listed.urls.origins, ...listed.files.map(({ url }) => new URL(url).origin)]
    this.originsByHost = new Map(origins.reverse().map((origin) => [new URL(origin).hostname, origin]))
    this.counts = new FetchCounts(
      site.basePath,
      totals?.counts.map(([, counts]) => counts),
    )
    this.added = { counts: new FetchCounts(site.basePath), lastDay: 0 }
    this.siteHost = new URL(site.origin).hostname
    this.fileIds = new Map(listed.files.map(({ url }) => [decodePath(url), database.urls.add(url)]))
    const unused = USUAL_NAMES.map((name) => site.url + name).filter((url) => !this.fileIdOf(url))
    this.usualNames = new Map(unused.map((url) => [url, database.urls.add(url)]))
  }

  get crawlers(): CrawlerTotals[] {
    return [...this.standings].map(([name, { genuine = 0, unverified = 0, impostor = 0 }]) => ({
      name,
      fetches: genuine + unverified,
      impostors: impostor,
      isVerified: unverified === 0,
    }))
  }

  add(request: Request, crawler: string, format: string): void {
    const [, scheme = request.scheme, host = request.host, path = ''] = TARGET.exec(request.target) ?? []
    const origin = this.originOf(host, request.status, format)
    if (origin === undefined) this.otherHosts++
    if (origin === undefined || !this.isNewReply(request)) return
    const count = this.count(request, crawler)
    if (count !== undefined && crawler === GOOGLEBOT) this.addFetch(request, { origin, scheme, host, path }, count)
  }

  toKeep(): KeptTotals {
    const { lastDay, counts } = this.added
    const all = [...(this.kept?.before?.totals.counts ?? [])]
    if (lastDay > 0) all.push([Math.min(lastDay, Date.now() / DAY_MS), counts.toKeep()])
    const firstDay = Math.max(...all.map(([day]) => day)) - RECENT_DAYS
    return {
      standings: [...this.standings],
      perDay: [...this.perDay],
      errorsPerDay: [...this.errorsPerDay],
      errorKindsPerDay: [...this.errorKindsPerDay],
      counts: all.filter(([day]) => day > firstDay),
      origins: [...this.origins],
      hasFetchedListed: this.hasFetchedListed,
    }
  }

  /** Fills the audit's table with the project's fetches, those just added included, of every URL that is known by now. */
  loadKept(): void {
    const { kept, database } = this
    if (!kept) return
    const { files, record, urls } = this.listed
    for (const url of [...files.map(({ url }) => url), ...this.usualNames.keys()]) kept.addPublic(url)
    for (const { url } of files) kept.copyFetches(url, database, () => this.fileIdOf(url))
    for (const [url, id] of this.usualNames) kept.copyFetches(url, database, () => id)
    for (const { loc, number } of record.entries(files)) {
      const page = urls.ofEntry(number, loc)
      if (page) kept.copyFetches(page.url.href, database, () => page.id)
    }
    for (const { url, id, isPrivate } of urls.unlisted) {
      kept.copyFetches(url.href, database, () => {
        if (!isPrivate) kept.addPublic(url.href)
        return id
      })
    }
    for (const href of kept.knownUrls()) {
      const url = parseUrl(href)
      if (url && !urls.find(url) && !this.fileIdOf(href))
        kept.copyFetches(href, database, () => urls.match(url, 'logs')?.id)
    }
  }

  fileIdOf(url: string): number | undefined {
    return this.fileIds.get(decodePath(url))
  }

  private originOf(named: string | undefined, status: number, format: string): string | undefined {
    const host = named?.replace(/\.?(?::\d+)?$/, '').toLowerCase() || this.siteHost
    // Apache logs a virtual host's first name, whichever of its names was asked for.
    const isAlias = format === 'combined' && !isMoved(status) && isSameOrTwinHost(host, this.siteHost)
    return this.originsByHost.get(host) ?? (isAlias ? this.site.origin : undefined)
  }

  /** The sitemap file or the page that a request was for. */
  private fetchedAt(url: ParsedUrl, { status, otherTarget }: Request): KnownUrl | undefined {
    const { urls } = this.listed
    const known = urls.find(url)
    // What `/a?gclid=x` failed to give says nothing of `/a`.
    if (!known && !isServed(status) && withoutTracking(url.href) !== url.href) return undefined
    const fileId = this.fileIdOf(url.href)
    if (fileId) return { url, id: fileId, isListed: true }
    const usualId = known ? undefined : this.usualNames.get(url.href)
    if (usualId) return { url, id: usualId, isListed: false }
    const other = otherTarget?.[0] === '/' ? parseUrl(url.origin + otherTarget) : undefined
    return known ?? (other && urls.find(other)) ?? urls.match(url, 'logs')
  }

  private isNewReply({ id, status }: Request): boolean {
    if (Number.isNaN(status) || (id && this.recentIds.has(id))) return false
    if (this.recentIds.size === RECENT_IDS) this.recentIds.delete(this.recentIds.values().next().value as string)
    if (id) this.recentIds.add(detached(id))
    return true
  }

  /**
   * Adds a request to the totals, and gives by how much it changes that crawler's fetches: 0 for a line that a project
   * has counted, and -1 for one that the ranges now show to be an impostor's. Undefined when it is no fetch, and was none.
   */
  private count(request: Request, name: string): number | undefined {
    const isGenuine = this.ranges.holds(name, request.address)
    const standing = isGenuine === undefined ? 'unverified' : isGenuine ? 'genuine' : 'impostor'
    const before = this.kept?.addRequest(request, standing)
    const standings = this.standings.get(name) ?? {}
    this.standings.set(name, standings)
    standings[standing] = (standings[standing] ?? 0) + 1
    if (before) standings[before] = (standings[before] ?? 0) - 1
    const [isFetch, wasFetch] = [standing !== 'impostor', before !== undefined && before !== 'impostor']
    if (!isFetch && !wasFetch) return undefined
    const count = Number(isFetch) - Number(wasFetch)
    const day = Math.floor(request.time / DAY_MS)
    const fetches = this.perDay.get(day) ?? {}
    addTo(fetches, name, count)
    this.perDay.set(day, fetches)
    return count
  }

  private addError(day: number, { time, status }: Request, count: number): void {
    this.errorsPerDay.set(day, (this.errorsPerDay.get(day) ?? 0) + count)
    const kinds = this.errorKindsPerDay.get(day) ?? { hours: {}, statuses: {} }
    addTo(kinds.hours, new Date(time).getUTCHours(), count)
    addTo(kinds.statuses, status, count)
    this.errorKindsPerDay.set(day, kinds)
  }

  /** A line that counts 0 still names its URL, which a project does not store. */
  private addFetch(request: Request, { origin, scheme, host, path }: Address, count: number): void {
    const { status, time } = request
    this.origins.add(origin)
    const isRedirect = status >= 300 && status < 400 && status !== 304
    const day = Math.floor(time / DAY_MS)
    if (isServerError(status)) this.addError(day, request, count)
    const url = path[0] === '/' && request.method !== 'POST' ? parseUrl(origin + path) : undefined
    if (!url) return
    // The redirect to https is a fetch of another URL.
    const isToHttps = isRedirect && scheme === 'http' && origin.startsWith('https:')
    const fetched = isToHttps ? undefined : this.fetchedAt(url, request)
    const isUnlistedQuery = path.includes('?') && mayBePage(url.href) && !this.listed.urls.find(url)?.isListed
    const counted = [
      pathOf(url),
      status,
      !isServed(status) || isUnlistedQuery,
      fetched?.isListed === true,
      count,
    ] as const
    this.counts.add(...counted)
    this.hasFetchedListed ||= fetched?.isListed === true
    const isDoubtful = isMoved(status) && !(scheme && host && !path.includes('?'))
    if (this.kept) {
      this.added.counts.add(...counted)
      if (count !== 0) this.added.lastDay = Math.max(this.added.lastDay, day)
      // The project may know a URL that this audit does not, as one of a sitemap that is down.
      if (!isToHttps) this.kept.addFetch((fetched?.url ?? url).href, day, status, isDoubtful, count, time)
    } else if (fetched) {
      this.database.run(
        `INSERT INTO fetches VALUES (?, ?, ?, ?, 1, ?)
         ON CONFLICT DO UPDATE SET count = count + 1, latest = max(latest, excluded.latest)`,
        ...[fetched.id, day, status, isDoubtful, time],
      )
    }
  }
}

/** What a request asked for. The scheme and the host are those that its line names. */
interface Address {
  readonly origin: string
  readonly scheme: string | undefined
  readonly host: string | undefined
  readonly path: string
}

interface FetchRow extends Omit<Fetch, 'errors'> {
  readonly id: number
  readonly isDoubtful: number
}

/** Looks up how often Googlebot fetched a URL, and its latest fetch. Of two at one moment, the lower status counts. */
export function fetchesIn(database: SiteDatabase): (id: number) => (Fetch & { hasOnlyFailed: boolean }) | undefined {
  const rowsOf = database.rowsById<FetchRow>(
    `SELECT url_id AS id, count, latest AS time, status, is_doubtful AS isDoubtful
     FROM fetches WHERE url_id BETWEEN ? AND ? ORDER BY url_id, latest, status DESC`,
  )
  return (id) => {
    let latest: FetchRow | undefined
    let [count, errors, doubtful] = [0, 0, 0]
    let hasOnlyFailed = true
    for (const row of rowsOf(id)) {
      hasOnlyFailed &&= row.status === 0 || row.status >= 400
      count += row.count
      if (isServerError(row.status)) errors += row.count
      doubtful = row.isDoubtful ? doubtful + row.count : 0
      // One doubtful redirect does not hide a success. A second one does, when no success follows either.
      if (doubtful !== 1 || !isServed(latest?.status)) latest = row
    }
    return latest && { count, errors, hasOnlyFailed, time: latest.time, status: latest.status }
  }
}

function isMoved(status: number): boolean {
  return status === 301 || status === 308
}
