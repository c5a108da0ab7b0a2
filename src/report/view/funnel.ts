import {
  type AuditReport,
  type InspectionSummary,
  type LogSummary,
  type Loss,
  mayBeCut,
  type PartCoverage,
  type SearchConsoleSource,
  type SearchConsoleSummary,
  STEPS,
  type Step,
} from '../../check/audit/report.ts'
import { DAY_MS } from '../../model/date.ts'
import { sum } from '../../model/sum.ts'
import { countOf, formatNumber, shorten } from '../../model/text.ts'
import { ALL_RULES } from '../../rules/all-rules.ts'
import { FAILING_DAY } from '../../rules/evidence/fetches.ts'
import { shortUrl } from '../format.ts'
import { counted, joined, phrase, type Words } from './phrase.ts'
import { LISTED, ofFiles, type UrlFilter } from './url-filter.ts'

const MOST_NAMED = 3
const MOST_REASONS = 5
const MOST_KEPT_SOURCES = 5
const OLD_DAYS = 30
const LOST: Record<Step, string> = {
  linked: 'that no link leads to',
  crawled: 'that Googlebot did not fetch, or only with an error',
  indexed: 'that Google did not index, or will drop',
  clicked: 'with no click',
}

export interface FunnelTable {
  /** The headings of the numbers. */
  readonly steps: string[]
  readonly site: Words[]
  /** Each row is a name and its numbers. A part that would only repeat the site has none. */
  readonly files: Words[][]
  readonly sections: Words[][]
}

/** The site, and the files and sections that lose most. The other files are summed up. */
export function funnelTable(report: AuditReport, most: number): FunnelTable | undefined {
  const { coverage, funnel, urls } = report
  if (!coverage || !funnel) return undefined
  const steps = STEPS.filter((step) => coverage[step] !== undefined)
  const cells = (parts: readonly Part[], filter: UrlFilter): Words[] => [
    counted(sum(parts.map(({ listed }) => listed)), { ...LISTED, ...filter }),
    ...steps.map((step) => reachedText(parts, step, filter)),
  ]
  const { loss } = funnel
  const { origin } = new URL(report.site)
  const worst = new Map(
    [loss?.files, loss?.sections]
      .flatMap((parts) => parts?.worst ?? [])
      .map(({ name, lost }) => [shortUrl(name, origin), lost]),
  )
  const missing = ({ listed, coverage }: Part): number => listed - (coverage?.[loss?.step ?? 'clicked'] ?? 0)
  const byLoss = (first: Part, second: Part): number =>
    (worst.get(second.name) ?? 0) - (worst.get(first.name) ?? 0) || missing(second) - missing(first)
  const rows = (parts: (Part & { filter: UrlFilter })[]): Words[][] =>
    parts.length > 1 ? parts.slice(0, most).map((part) => [shorten(part.name, 100), ...cells([part], part.filter)]) : []
  const files = report.files
    .map(({ url, urls: { listed }, coverage, unknown }, position) => ({
      name: shortUrl(url, origin),
      listed,
      coverage,
      unknown,
      filter: { file: url },
      position,
    }))
    .filter(({ listed }) => listed > 0)
    .sort(byLoss)
  const rest = files.slice(most)
  const others = [countOf(rest.length, 'other file'), ...cells(rest, ofFiles(rest.map(({ position }) => position)))]
  const sections = funnel.sections.map(({ path, ...counts }) => ({ ...counts, name: path, filter: { section: path } }))
  return {
    steps: ['listed', ...steps],
    site: cells([{ name: '', listed: urls.listed, coverage, unknown: funnel.unknown }], {}),
    files: rest.length > 0 ? [...rows(files), others] : rows(files),
    sections: rows(sections.sort(byLoss)),
  }
}

interface Part extends Partial<PartCoverage> {
  readonly name: string
  readonly listed: number
}

/** How many URLs of these parts reach a step. A plus marks a number that may be higher, and `?` such a zero. */
export function reachedText(parts: readonly Partial<PartCoverage>[], step: Step, filter: UrlFilter = {}): Words {
  const count = sum(parts.map(({ coverage }) => coverage?.[step] ?? 0))
  const mayBeMore = parts.some(({ unknown }) => unknown?.[step])
  if (count === 0 && mayBeMore) return '?'
  return phrase`${counted(count, { ...filter, funnel: `${step} reached` })}${mayBeMore ? '+' : ''}`
}

/** An audit's report, or that of `status`, which has no date. */
type FunnelReport = Partial<Omit<AuditReport, 'urls' | 'findings'>> & { site: string }

/** Where the URLs vanish, and what the funnel cannot say. */
export function funnelLines({ funnel, coverage, logs, searchConsole, site, auditedAt }: FunnelReport): Words[] {
  if (!funnel) return []
  const { loss, unknown, despite = {} } = funnel
  const uncounted = Object.entries(despite).map(
    ([step, urls]) => phrase`${counted(urls, { funnel: `${step} despite` }, `${step} URL`)}`,
  )
  const unlisted = coverage?.unlisted ?? 0
  const finding = ALL_RULES.find(({ needs }) => needs === 'unlisted-pages')?.id
  return [
    ...(loss ? lossLines(loss, new URL(site).origin) : []),
    ...Object.entries(unknown).map(
      ([step, urls]) =>
        phrase`"${step}" is not known for ${counted(urls, { funnel: `${step} unknown` }, 'URL')}, so it may be higher.`,
    ),
    uncounted.length > 0 &&
      phrase`A step counts only the URLs that passed every step before it. Left out for that reason: ${joined(uncounted, ', ')}.`,
    unlisted > 0 && phrase`${counted(unlisted, { finding }, 'page')} ${unlisted === 1 ? 'is' : 'are'} in no sitemap.`,
    ...(logs ? logLines(logs, auditedAt) : []),
    ...(searchConsole ? searchConsoleLines(searchConsole, auditedAt) : []),
  ].filter((line) => line !== false && line !== undefined)
}

function lossLines({ step, urls, files, sections }: Loss, origin: string): (Words | false)[] {
  const funnel = `${step} lost`
  const where = ({ count, worst }: Loss['files'], noun: 'file' | 'section'): Words => {
    const named = worst.slice(0, MOST_NAMED).map(({ name, lost, listed, unknown = 0 }) => {
      const some = counted(lost, { [noun]: name, funnel })
      const all = counted(listed - unknown, { [noun]: name, funnel: `${step} known` })
      return phrase`${shorten(shortUrl(name, origin), 100)} (${some} of ${all}${unknown > 0 ? ' known' : ''})`
    })
    const more = count > named.length ? ` and ${countOf(count - named.length, `more ${noun}`)}` : ''
    return phrase`By ${noun}: ${joined(named, ', ')}${more}.`
  }
  return [
    phrase`Most URLs vanish at "${step}": ${counted(urls, { funnel }, 'URL')} ${LOST[step]}.`,
    where(files, 'file'),
    sections.count > 0 && where(sections, 'section'),
  ]
}

/** Says so of evidence that ended long before the audit, or that has no date. */
function ageText(to: string | undefined, auditedAt: string | undefined): string {
  if (to === undefined) return ' It has no date.'
  const days = Math.floor(((auditedAt ? Date.parse(auditedAt) : Date.now()) - Date.parse(to)) / DAY_MS)
  return days > OLD_DAYS ? ` That was ${countOf(days, 'day')} ago, so much may have changed.` : ''
}

function logLines(
  { from, to, days, keptDays, lines, unreadable, otherHosts, crawlers, perDay }: LogSummary,
  auditedAt: string | undefined,
): string[] {
  const period = `${from.slice(0, 10)} to ${to.slice(0, 10)} (${countOf(days, 'day')})`
  const unread = unreadable > 0 ? `, of which ${formatNumber(unreadable)} could not be read` : ''
  const read = countOf(lines, 'line') + unread
  const kept = `, saved in the project${keptDays === days ? '' : ` for ${countOf(keptDays ?? 0, 'day')}`}${lines > 0 ? `. This audit read ${read}` : ''}`
  const elsewhere = otherHosts > 0 ? ` Left out: ${countOf(otherHosts, 'fetch', 'fetches')} on other hosts.` : ''
  const totals = crawlers.map(
    ({ name, fetches, impostors }) =>
      `${name} ${formatNumber(fetches)}${impostors > 0 ? ` (and ${formatNumber(impostors)} by fakes)` : ''}`,
  )
  const failing = perDay.filter(({ fetches, errors = 0 }) => errors >= FAILING_DAY * (fetches.Googlebot ?? 1))
  const [first, last] = [failing[0]?.day, failing.at(-1)?.day]
  const [errors, all] = [
    sum(failing.map(({ errors = 0 }) => errors)),
    sum(failing.map(({ fetches }) => fetches.Googlebot ?? 0)),
  ]
  const share = `${formatNumber(errors)} of Googlebot's ${countOf(all, 'fetch', 'fetches')}`
  const when = first === last ? `on ${first}` : `on ${countOf(failing.length, 'day')} from ${first} to ${last}`
  return [
    `The logs cover ${period}${keptDays ? kept : ` in ${read}`}.${ageText(to, auditedAt)}`,
    `Fetches: ${totals.join(', ') || 'none by a known crawler'}.${elsewhere}`,
    ...(first ? [`${share} gave a server's error ${when}.`] : []),
  ]
}

function searchConsoleLines(
  { property, sources, reasons, inspection, earlierInspections: earlier }: SearchConsoleSummary,
  auditedAt: string | undefined,
): (Words | false | undefined)[] {
  const named = reasons
    .slice(0, MOST_REASONS)
    .map(({ reason, urls }) => phrase`${shorten(reason)} (${counted(urls, { ...LISTED, reason })})`)
  const older = sources
    .filter(({ givenOn }) => givenOn)
    .sort((first, second) => String(second.to ?? second.givenOn).localeCompare(String(first.to ?? first.givenOn)))
    .slice(MOST_KEPT_SOURCES)
  const oldest = older.at(-1)?.to ?? older.at(-1)?.givenOn
  return [
    ...sources
      .filter((source) => !older.includes(source))
      .map((source) => sourceLine(source, property) + ageText(source.to ?? source.givenOn, auditedAt)),
    oldest && `The project also kept ${countOf(older.length, 'older export')}, back to ${oldest}.`,
    sources.some(mayBeCut) && 'An export stops at 1,000 rows, so a URL that it lacks may well be indexed.',
    inspection && inspectionLine(inspection),
    earlier &&
      `Earlier audits inspected ${countOf(earlier.urls, inspection ? 'other URL' : 'URL')}, ${earlier.from} to ${earlier.to}.${ageText(earlier.to, auditedAt)}`,
    named.length > 0 && phrase`Google's reasons for not indexing: ${joined(named, '; ')}.`,
  ]
}

function sourceLine(
  { name, kind, reason, from, to, givenOn, rows, listed, total = 0 }: SearchConsoleSource,
  property = '',
): string {
  const title = name === 'api' ? `Search Analytics of ${property}` : name
  const period = from ? `, ${from} to ${to}` : to ? `, as of ${to}` : ''
  const urls = total > rows ? `${formatNumber(rows)} of ${countOf(total, 'URL')}` : countOf(rows, 'URL')
  const state = { performance: 'shown in search', indexed: 'indexed', 'not-indexed': 'not indexed' }[kind]
  return `${title}${period}${givenOn ? `, kept from the audit of ${givenOn}` : ''}: ${urls} ${state}${reason ? ` (${shorten(reason)})` : ''}; ${formatNumber(listed)} listed.`
}

function inspectionLine({ asked, indexed, notIndexed, isSample, estimate }: InspectionSummary): string {
  const urls = `${isSample ? 'a sample of ' : ''}${countOf(asked, 'URL')}`
  const range = estimate && `${formatNumber(estimate.low)} to ${formatNumber(estimate.high)}`
  const scaled = range ? ` So probably ${range} of the listed URLs are not indexed.` : ''
  return `URL Inspection of ${urls}: ${formatNumber(indexed)} indexed, ${formatNumber(notIndexed)} not.${scaled}`
}
