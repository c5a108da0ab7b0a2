/** What became of one item that `generate` read. */
export interface GenerateRow {
  /** Absent when the item had none. */
  loc?: string
  fate: 'written' | 'duplicate' | 'excluded' | 'invalid'
  /** The ledger's reason, which may say why it was added, or the rule that refused it or cost it a field. In a failed run, a sound one has `not-published` or `publish-failed`. */
  reason?: string
  group?: string
  /** The sitemap file that holds it. */
  file?: string
  /** Where it was read. */
  source?: string
}

export const GENERATE_COLUMNS: readonly (keyof GenerateRow)[] = ['loc', 'fate', 'reason', 'group', 'file', 'source']

/** `confirmed`: the entry and its page are sound. `unchecked`: the entry is sound, and its page was not seen. */
export const LISTED_VERDICTS = ['confirmed', 'unchecked', 'at-risk', 'dropped'] as const

export type ListedVerdict = (typeof LISTED_VERDICTS)[number]

/**
 * For a URL that no sitemap lists. `unlisted`: an indexable page. `dead`: links or Search Console know it, and it gives
 * no page. `other`: anything else that they know, such as a redirect, a noindex page or a PDF. `delisted`
 * goes before all three: a project's last audit found it listed.
 */
export const UNLISTED_VERDICTS = ['unlisted', 'dead', 'other', 'delisted'] as const

export type UnlistedVerdict = (typeof UNLISTED_VERDICTS)[number]

/** The final word on a URL in the audit's record. */
export type UrlVerdict = ListedVerdict | UnlistedVerdict

/** What evidence says of a URL. A field is absent where that is not known. */
export interface EvidenceColumns {
  /** How many crawled pages link to it, and the first of them. */
  inlinks?: number
  linkedFrom?: string
  /** The fewest clicks from the home page. */
  depth?: number
  /** How often Googlebot fetched it in the logs, and the time and status of its latest fetch. */
  crawls?: number
  crawledAt?: string
  crawlStatus?: number
  /** Whether Google has indexed it, with its reason and the canonical that it chose. */
  indexed?: boolean
  indexReason?: string
  googleCanonical?: string
  /** In Google's web search, over the period of the export or the last 90 days. */
  clicks?: number
  impressions?: number
  /** The funnel's step at which it is lost: `linked`, `crawled` or `indexed`. */
  lostAt?: string
  /** For a listed URL: the funnel's steps that it is known to have reached, and to have missed. */
  reached?: readonly string[]
  missed?: readonly string[]
}

/** The final word on one entry that `audit` found. A field with no value is absent. */
export interface AuditRow extends EvidenceColumns {
  /** As it is listed. Absent for an entry that has none. */
  loc?: string
  verdict: UrlVerdict
  /** Every rule that touches it, those of its files too. */
  rules?: readonly string[]
  /** The URL of the sitemap file that lists it. */
  file?: string
  line?: number
  lastmod?: string
  /** The HTTP status of its page, after any redirects. */
  status?: number
  /** Where its page's redirects end. */
  finalUrl?: string
  /** Where that URL gave no indexable page: what it gave, such as `noindex` or `broken`. `unanswered` when it was not read. */
  finalKind?: string
  canonical?: string
  /** Each hop, as `/a (301) -> /b`. */
  redirects?: string
  /** What is wrong with this very URL, as `rule: text | rule: text`, or why it was not checked. */
  details?: string
  /** With a baseline: those of `rules` that are new for this URL or its file. */
  newRules?: readonly string[]
  /** With a baseline: the rules that touched it then, and no longer do. */
  fixedRules?: readonly string[]
  /** With a project: when its page was last read, in this audit or an earlier one. */
  checkedAt?: string
  /** For a `delisted` URL: the rules that touched it while it was listed. */
  formerRules?: readonly string[]
}

export const AUDIT_COLUMNS: readonly (keyof AuditRow)[] = [
  'loc',
  'verdict',
  'rules',
  'file',
  'line',
  'lastmod',
  'status',
  'finalUrl',
  'canonical',
  'redirects',
  'details',
  'finalKind',
]

export const BASELINE_COLUMNS: readonly (keyof AuditRow)[] = ['newRules', 'fixedRules']

export const PROJECT_COLUMNS: readonly (keyof AuditRow)[] = ['checkedAt', 'formerRules']
