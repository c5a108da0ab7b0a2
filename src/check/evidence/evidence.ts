import type { Config } from '../../config/config.ts'
import { DAY_MS } from '../../model/date.ts'
import type { ParsedUrl } from '../../model/url.ts'
import type { JoinedEntryFacts } from '../../rules/audit-events.ts'
import type { RuleEngine } from '../../rules/engine.ts'
import type { Verdict } from '../../rules/verdict.ts'
import type { PageFacts } from '../../site/pages/facts.ts'
import type { EvidenceColumns } from '../../sitemap/record/rows.ts'
import type { FileNode } from '../audit/file-node.ts'
import type { AuditRecord } from '../audit/record.ts'
import type { AuditReport, Step } from '../audit/report.ts'
import type { Database } from '../database/sqlite.ts'
import type { ConnectionOptions } from './google/search-console.ts'
import type { KnownUrl, UrlMatcher } from './url-matcher.ts'

/** What an audit may be given beside its target. */
export interface EvidenceOptions extends ConnectionOptions {
  /** Follows the site's links, to find orphans and pages that no sitemap lists. */
  crawl?: boolean
  /** The most URLs that `crawl` asks a live site for. Default: 50,000. */
  crawlLimit?: number
  /** URLs that the crawl does not fetch, with the patterns of `exclude`. */
  skip?: Config['exclude']
  /** Access logs, gzipped or not: files, folders of them, or `-` for stdin. */
  logs?: string | readonly string[]
  /** The engines' files of crawler addresses. Requests from other addresses are set aside. */
  crawlerRanges?: string | readonly string[]
  /** Search Console's exports (zips, workbooks, CSV files, or folders of them), or `api` for Search Analytics. */
  searchConsole?: string | readonly string[]
  /** How many listed URLs to ask Google's URL Inspection about. At most 2,000, its quota for a day. */
  inspect?: number
  readonly signal?: AbortSignal
}

/** What the sitemaps list. Evidence is read against it. */
export interface Listed {
  readonly files: readonly FileNode[]
  readonly record: AuditRecord
  readonly urls: UrlMatcher
  /** The one URL that `why` asks about. */
  readonly only?: ParsedUrl
}

/** Puts one kind of evidence into the database. */
export type EvidenceReader = (listed: Listed) => Promise<Evidence> | Evidence

/** What one kind of evidence says: links, logs or Search Console. */
export interface Evidence {
  /** Whether a URL got as far as a step of the funnel. Undefined when the evidence cannot say. */
  readonly steps: Partial<Record<Step, (page: KnownUrl) => boolean | undefined>>
  /** Puts a listed entry before this kind's rules. */
  judge(entry: KnownUrl & JoinedEntryFacts, engine: RuleEngine): Verdict
  judgeFile?(file: FileNode, engine: RuleEngine): Verdict
  judgeSite?(engine: RuleEngine): void
  /** The rules for which it was enough. A baseline's faults of other such rules are not called fixed. */
  readonly judgedRules: readonly string[]
  /** For a rule that evidence shows to be gone only URL by URL: its id, when this URL is seen to be free of it. */
  clears?(page: KnownUrl): string | undefined
  columnsOf(page: KnownUrl, isGone: boolean): EvidenceColumns
  /** For a URL that no sitemap lists: what shows that it is a page, as `linked from /about`. */
  signOfPage(page: KnownUrl): string | undefined
  /** Whether a page, read with its links, is one of a trap's empty ones. Absent where there is no trap. */
  isFiller?(page: PageFacts): boolean
  clicksOf?(page: KnownUrl): number | undefined
  /** Its own part of the JSON report, once the entries are judged. */
  summary(): Partial<AuditReport>
  readonly notChecked: readonly string[]
}

const COLUMNS = {
  crawl: ['inlinks', 'linkedFrom', 'depth'],
  logs: ['crawls', 'crawledAt', 'crawlStatus'],
  searchConsole: ['indexed', 'indexReason', 'clicks', 'impressions', 'googleCanonical'],
} as const

type Kind = keyof typeof COLUMNS

/** Every kind of evidence brings them. */
const FUNNEL_COLUMNS = ['lostAt', 'reached', 'missed'] as const

export const EVIDENCE_COLUMNS: readonly (readonly (keyof EvidenceColumns)[])[] = [
  ...Object.values(COLUMNS),
  FUNNEL_COLUMNS,
]

/** Kept logs say nothing of today's site once none have been given for so long. */
const LOGS_LAST_MS = 90 * DAY_MS
const RECENT_LOGS = 'SELECT 1 FROM log_totals JOIN audits ON audits.id = audit_id WHERE started_at >= ?'

/** Those that are given, and those that a project has kept. */
export function kindsOfEvidence(options: EvidenceOptions, project?: Pick<Database, 'row'>): Kind[] {
  const { crawl, logs = [], searchConsole = [], inspect } = options
  const isKept = (table: string): boolean => project?.row(`SELECT 1 FROM ${table} LIMIT 1`) !== undefined
  const isAsked = {
    crawl,
    logs: logs.length > 0 || project?.row(RECENT_LOGS, Date.now() - LOGS_LAST_MS) !== undefined,
    searchConsole: searchConsole.length > 0 || inspect || isKept('search_sources') || isKept('inspections'),
  }
  return (Object.keys(COLUMNS) as Kind[]).filter((kind) => isAsked[kind])
}

/** A project may hold logs and Search Console's word, so its records always have their columns. */
export function evidenceColumnsOf(options: EvidenceOptions & { project?: string }): (keyof EvidenceColumns)[] {
  const mayBeKept: Kind[] = options.project === undefined ? [] : ['logs', 'searchConsole']
  const columns = [...kindsOfEvidence(options).filter((kind) => !mayBeKept.includes(kind)), ...mayBeKept].flatMap(
    (kind) => COLUMNS[kind],
  )
  return columns.length > 0 ? [...columns, ...FUNNEL_COLUMNS] : []
}
