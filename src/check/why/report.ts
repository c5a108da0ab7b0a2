import type { Hop } from '../../model/delivery.ts'
import type { Effect, Severity } from '../../model/finding.ts'
import type { EvidenceColumns, ListedVerdict, UrlVerdict } from '../../sitemap/record/rows.ts'

/** One entry of a sitemap or a list. */
export interface Listing {
  /** As it is written there. */
  loc: string
  file: string
  line: number
  lastmod?: string
  /** The indexes above its file, the topmost first. */
  via?: string[]
}

export interface NearListing extends Listing {
  /** How it differs from the URL, as in `a last slash` or `letter case`. */
  differs: string[]
}

export interface WhyFault {
  rule: string
  severity: Severity
  effect: Effect
  /** The sitemap file, index or robots.txt that has the fault, when the entry and its page do not. */
  file?: string
  line?: number
  message: string
  detail?: string
  fix: string
}

export interface RobotsAnswer {
  url: string
  /** Whether Googlebot may fetch the URL. Absent when the file could not be read; `problem` says why. */
  allowed?: boolean
  problem?: string
  /** The line that decides. Absent when none matches, which allows the URL. */
  line?: number
  rule?: string
}

export interface PageAnswer {
  /** Why nothing is known of the page. */
  notChecked?: string
  /** At the end of any redirects. */
  status?: number
  redirects?: readonly Hop[]
  finalUrl?: string
  /** Where it says noindex, as in `by meta tag`. */
  noindex?: string
  canonical?: string
  /** What shows that it is no page for search, such as a feed or a not-found page. */
  notAPage?: string
}

/** What one audit of a project found to have changed for a URL. */
export interface UrlChange {
  /** When that audit started. */
  at: string
  /**
   * `read`: its page was read for the first time. `found`: a fault showed that may have been there for long.
   * `changed`: it has other faults, or another verdict, and is neither broken nor repaired. `seen`: no sitemap lists it.
   */
  change: 'listed' | 'read' | 'broken' | 'found' | 'changed' | 'repaired' | 'delisted' | 'seen'
  verdict: UrlVerdict
  rules: string[]
}

/** What `why()` returns, and `mapwright why --format json` prints. */
export interface WhyReport {
  version: 1
  url: string
  /** Where the listings were looked for. */
  target: string
  /** As in the audit's record, and the best one if it is listed several times. Any URL that is not listed is `unlisted`. */
  verdict: ListedVerdict | 'unlisted'
  /** It is listed, and no error or warning touches it. */
  passed: boolean
  /** False when a sitemap or the page could not be read and might be next time. */
  complete: boolean
  /** The answer in a sentence or two. */
  answer: string
  fix?: string
  /** The first 20 entries that list it. */
  listings: Listing[]
  /** When it is not listed: the entries that come nearest. */
  nearest: NearListing[]
  searched: { urls: number; files: number; unreadFiles: number }
  /** The worst first. */
  faults: WhyFault[]
  /** Absent where the target has no robots.txt to ask. */
  robots?: RobotsAnswer
  page: PageAnswer
  /** With evidence: its columns of the audit's record. */
  evidence?: EvidenceColumns
  /** With a project: each change to this URL, oldest first. */
  history?: UrlChange[]
  /** With a project that keeps logs: when Googlebot fetched it on the first day that it did. */
  firstCrawledAt?: string
  /** With a project: each change to Google's word on it, by the time at which that was so. */
  indexHistory?: { at: string; indexed: boolean; reason?: string }[]
  notes: string[]
}

export type UrlPast = Required<Pick<WhyReport, 'history' | 'indexHistory'>> & Pick<WhyReport, 'firstCrawledAt'>

/** A URL that is not listed may be in a file that could not be read this time. */
export function exitCodeOf({ passed, complete, verdict, faults }: WhyReport): 0 | 1 | 2 {
  if (complete) return passed ? 0 : 1
  return verdict !== 'unlisted' && faults.some(({ severity, effect }) => severity !== 'info' || effect !== 'none')
    ? 1
    : 2
}
