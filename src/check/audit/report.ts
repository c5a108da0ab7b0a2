import type { Finding, Place } from '../../model/finding.ts'
import type { FetchPattern } from '../../rules/evidence/fetches.ts'

/** listed = confirmed + unchecked + atRisk + dropped. */
export interface VerdictCounts {
  listed: number
  /** No fault was found: confirmed + unchecked. */
  ok: number
  /** The entry is sound, and its page was read and is sound. */
  confirmed: number
  /** The entry is sound, and its page was not seen. */
  unchecked: number
  atRisk: number
  dropped: number
}

/** The funnel's steps after "listed". */
export const STEPS = ['linked', 'crawled', 'indexed', 'clicked'] as const

export type Step = (typeof STEPS)[number]

/** How many listed URLs are known to reach each step, and missed no earlier one. A step is absent where its evidence was not given. */
export type Coverage = Partial<Record<Step, number>>

/** How far the listed URLs of a file or a section got. */
export interface PartCoverage {
  coverage: Coverage
  /** For each step, those of which the evidence cannot say whether they reach it. Absent for none. */
  unknown?: Coverage
}

/** The step at which most URLs vanish. A URL vanishes at the first step that it misses, as in `coverage`. */
export interface Loss {
  step: Step
  urls: number
  /** How many lose URLs there, and the five that lose most. `unknown` counts those of which the evidence cannot say. */
  files: { count: number; worst: { name: string; listed: number; lost: number; unknown?: number }[] }
  sections: Loss['files']
}

export interface FunnelReport {
  /** For each step, the listed URLs of which the evidence cannot say whether they reach it. */
  unknown: Coverage
  /** For each step, the listed URLs that reach it though they missed an earlier one. `coverage` leaves them out. */
  despite: Coverage
  /** The 50 largest path sections. */
  sections: (PartCoverage & { path: string; listed: number })[]
  loss?: Loss
}

export interface CrawlerTotals {
  name: string
  /** Of any URL on the site. */
  fetches: number
  /** Requests under its name from other addresses. They are in no other count. */
  impostors: number
  /** Every request's address was checked against its ranges. */
  isVerified: boolean
}

export type { FetchPattern }

export interface LogSummary {
  /** The first and last request, as `2025-03-04T10:00:00Z`, and how many days have a line. */
  from: string
  to: string
  days: number
  /** With a project: those of the days that only earlier audits were given. The next five fields leave their logs out. */
  keptDays?: number
  files: number
  formats: string[]
  /** `lines` includes the unreadable ones. */
  lines: number
  unreadable: number
  /** Crawlers' requests to other hosts. They are in no other count. */
  otherHosts: number
  /** Those that were seen, Googlebot first. */
  crawlers: CrawlerTotals[]
  /** By UTC day, oldest first, and by crawler. Days without a fetch are left out. `errors` counts Googlebot's 5xx and 429. */
  perDay: { day: string; fetches: Record<string, number>; errors?: number }[]
  /** Googlebot's fetches by status, and the 20 URL patterns with the most. */
  statuses: Record<string, number>
  patterns: FetchPattern[]
}

/** One export, or Search Analytics under the name `api`. */
export interface SearchConsoleSource {
  name: string
  kind: 'performance' | 'indexed' | 'not-indexed'
  /** Google's, in the export's language. */
  reason?: string
  /** The first and last day, where it says so. */
  from?: string
  to?: string
  /** For one that a project kept: the day on which an earlier audit was given it. */
  givenOn?: string
  /** Its URLs, and how many of those are listed. */
  rows: number
  listed: number
  /** How many pages Google counts in this state. An export shows at most 1,000. */
  total?: number
}

export interface InspectionSummary {
  /** Those that got no verdict are in neither of the next two counts. */
  asked: number
  indexed: number
  notIndexed: number
  isSample: boolean
  /** From a sample: how many of all the listed URLs are not indexed, with a 95% interval. */
  estimate?: { notIndexed: number; low: number; high: number }
}

export interface SearchConsoleSummary {
  /** Present when the API was asked. */
  property?: string
  sources: SearchConsoleSource[]
  /** Why listed URLs are not indexed: the 20 most frequent reasons. */
  reasons: { reason: string; urls: number }[]
  inspection?: InspectionSummary
  /** With a project: the other URLs that earlier audits inspected, and the first and last day of those answers. */
  earlierInspections?: { urls: number; from: string; to: string }
  /** Those sentences of `notChecked` that are about this evidence. */
  gaps: string[]
}

/** One sitemap file that an audit read, or tried to. */
export interface AuditedFile extends Partial<PartCoverage> {
  /** Its public URL. The `file` of a finding's place is the same string. */
  url: string
  kind: 'index' | 'urlset' | 'text' | 'rss' | 'atom' | 'unreadable'
  /** The index that first led to it; null for a file that the audit started from. */
  parent: string | null
  /** Page entries, or the children of an index. */
  entries: number
  /** Uncompressed. */
  bytes: number
  /** Its own page entries. All 0 for an index. */
  urls: VerdictCounts
  /** The rules that the file breaks, or its line in an index. Absent for none. */
  rules?: readonly string[]
  /** The last HTTP status, which is 200 or 404 for a local file. Null when no reply came. */
  status: number | null
  /** Why it could not be read, or not to its end. */
  problem?: string
  /** It has news entries. Those come and go, so the guard does not count them. */
  isNews?: true
  /** For a child of Mapwright's that has a named group. The guard judges each group. */
  group?: string
  /** For a local target, the file's path: the target as it was given, joined with the path inside it. */
  path?: string
}

/** A finding of an audit, with the URLs that it puts at stake. */
export interface AuditFinding extends Finding {
  /** How many of the listed URLs it drops or puts at risk. */
  urlsAtStake: number
  /** Where clicks are known: those of the URLs at stake. Findings are then ranked by it. */
  clicksAtStake?: number
  /** It keeps files from being read, so their URLs are in no count. */
  hidesUrls?: true
  /** Present when there is a baseline or a project. A `known` finding does not fail the audit. */
  baseline?: 'new' | 'grown' | 'known'
  /** How many of its faults the baseline lacks, where that is known, and the first 20 of them. */
  newCount?: number
  newPlaces?: Place[]
  /** With a project: how many of its faults an earlier audit saw, and this one did not check again. */
  notRechecked?: number
  /** With a project: how many faults of a `known` finding are on pages that were read for the first time. */
  moreFound?: number
}

/** Faults that are gone from URLs and files that are still there. `places` holds those of them that the baseline names. */
export type FixedFinding = Pick<Finding, 'rule' | 'severity' | 'count' | 'unit' | 'places'>

export interface BaselineSummary {
  auditedAt?: string
  /** How many URLs it listed. */
  listed?: number
  /** It is a project's earlier audits, and no saved report. */
  isOfProject?: true
  /** A project's first audit has nothing to compare with, so every fault is new. */
  isFirst?: true
  fixed: FixedFinding[]
  /** With a project: how many URLs have left the sitemap since its last audit. */
  delisted?: number
  /** The first 20 of them. With a saved report alone: those of the faulty ones that it names. */
  delistedUrls?: string[]
  /** How many URLs, and how many sitemap files, had a fault and have left the sitemap. That is not counted as a fix. */
  faultyDelisted: number
  faultyFilesDelisted: number
}

/** What makes a report an exact baseline. Each string is a list of hashes: see `Keys.encode`. */
export interface Fingerprints {
  version: 1
  /** What each fault is about, by its finding's rule and severity. */
  faults: Record<string, string>
  /** The pages that a sample judged. */
  sampled?: string
  /** The URLs that a sample was drawn from, unless they are too many. */
  listed?: { bits: number; keys: string }
}

export interface PageCounts {
  /** Pages that were judged. */
  checked: number
  /** Pages that were asked for, and whose reply said nothing about them. */
  unjudged: number
  /** Whether `checked` is a sample. Its findings are never scaled up. Only a sample has the fields below. */
  isSample: boolean
  /** How many of the checked pages are at risk or dropped. */
  faulty?: number
  /** With a project: how many of those were chosen for a known fault. `sections` leaves them out. */
  rechecked?: number
  /** How many of all the listed URLs have a faulty page, with a 95% interval. */
  estimate?: { faulty: number; low: number; high: number }
  /** The path sections with a faulty page: at most ten, the worst first. */
  sections?: FailingSection[]
}

export interface FailingSection {
  /** As `/blog/`. The site's base path stands for the pages that lie in no section. */
  path: string
  listed: number
  checked: number
  faulty: number
}

export interface LastmodHistogram {
  /** Oldest first, as `2025-03`, by the date as it is written. Months without a URL are left out. */
  months: { month: string; urls: number }[]
  /** Page entries with no valid `lastmod`. */
  undated: number
}

/** What became of the listed URLs, each set against its latest check. A faulty URL is one that is dropped or at risk. */
export interface UrlChanges {
  added: number
  delisted: number
  /** Faulty now, and either sound at their latest check or newly listed. */
  broken: number
  /** Faulty at their latest check, and now seen to be so no longer. */
  repaired: number
  /** Listed before, and faulty when their page was first read. That is news of the sample, not a change of the site. */
  found: number
}

/** What a project keeps of each finished audit. */
export interface AuditSummary extends Pick<AuditReport, 'auditedAt' | 'passed' | 'urls' | 'coverage'> {
  /** The listed URLs by their latest check in any audit, so that samples add up. `read` counts those whose page was ever read. */
  latest: { read: number; atRisk: number; dropped: number }
  pages: Pick<PageCounts, 'checked' | 'isSample' | 'estimate'>
  /** The open errors and warnings, the one with the most URLs at stake first. `newCount` of their faults were new. */
  findings: (Pick<Finding, 'rule' | 'severity' | 'count' | 'unit'> & { newCount: number })[]
  /** Absent for a project's first audit. `fixed` counts faults, of which a URL may have several. */
  changes?: UrlChanges & { fixed: number }
  /** With evidence, as in the funnel. */
  unknown?: Coverage
}

/** What `audit()` returns, and `mapwright audit --format json` prints. A saved one serves as a baseline. */
export interface AuditReport {
  version: 1
  /** What was audited, as it was given. */
  target: string
  site: string
  /** When the audit started, as `2025-03-04T10:00:00Z`. */
  auditedAt: string
  /** False when a sitemap file could not be read whole and might be next time, or most pages could not be judged. */
  complete: boolean
  /** Present when the user stopped the audit, which makes it incomplete. */
  stopped?: true
  /** False when a finding fails the audit under `failOn` and the baseline. */
  passed: boolean
  urls: VerdictCounts
  /** Each file once, every index before the files that it led to. */
  files: AuditedFile[]
  /** The one with the most URLs at stake first. */
  findings: AuditFinding[]
  pages: PageCounts
  lastmod: LastmodHistogram
  /** Both are present with evidence. `unlisted` counts the pages that no sitemap lists, if every sitemap was read. */
  coverage?: Coverage & { unlisted?: number }
  funnel?: FunnelReport
  /** With `crawl`: how many URLs it asked for, and whether it followed every link. */
  crawl?: { pages: number; isFinished: boolean }
  logs?: LogSummary
  searchConsole?: SearchConsoleSummary
  /** Sentences about how the target was read, such as an inferred site or a preview. */
  notes: string[]
  /** Sentences about what the audit did not or could not look at. */
  notChecked: string[]
  /** Present when there is a baseline or a project. */
  baseline?: BaselineSummary
  /** The project's finished audits, oldest first. This one is the last, unless it is incomplete. */
  project?: { audits: AuditSummary[] }
  fingerprints?: Fingerprints
}

/** An export stops at about 1,000 rows. */
export function mayBeCut({ name, rows, total = 0 }: SearchConsoleSource): boolean {
  return name !== 'api' && (rows >= 999 || total > rows)
}

export function noUrls(): VerdictCounts {
  return { listed: 0, ok: 0, confirmed: 0, unchecked: 0, atRisk: 0, dropped: 0 }
}

export function hasReadSitemap({ files }: AuditReport): boolean {
  return files.some(({ kind }) => kind !== 'unreadable')
}

/** Neither `--fail-on never` nor a baseline makes a success of an audit that could not do its job. */
export function exitCodeOf(report: AuditReport): 0 | 1 | 2 {
  if (!report.passed && !report.stopped) return 1
  return report.complete && hasReadSitemap(report) ? 0 : 2
}
