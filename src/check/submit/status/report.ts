import type { Finding } from '../../../model/finding.ts'
import type { AuditReport, Coverage } from '../../audit/report.ts'

/** How Search Console's view of a sitemap compares with the live file. */
export type SitemapState =
  /** Google counted every URL. */
  | 'ok'
  /** Google counted fewer URLs than the file holds, and waiting will not mend that. */
  | 'gap'
  | 'pending'
  | 'never-fetched'
  /** The numbers differ, and the file changed after Google's last download. */
  | 'changed'
  | 'not-submitted'
  /** Google has read it, or its index, and gives no number for it. */
  | 'no-count'
  /** The live file could not be read, so there is nothing to compare with. */
  | 'unreadable'

/** One sitemap, as Search Console sees it and as it really is. */
export interface SitemapStatus {
  url: string
  /** The index that first lists it. */
  parent: string | null
  isIndex: boolean
  state: SitemapState
  /** The page entries in the live file, or in all the files below an index. */
  listed: number
  /** Search Console's number. */
  discovered: number | null
  lastSubmitted: string | null
  lastDownloaded: string | null
  /** As Search Console counts them. It does not say what they are. */
  errors: number
  warnings: number
  /** Why the live file could not be read. */
  problem?: string
  /** With `searchConsole` or `inspect`: how far the URLs of a file of pages got. */
  coverage?: Coverage
  /** For each step, those of which the evidence cannot say whether they reach it. */
  unknown?: Coverage
}

/** What `status()` returns, and `mapwright status --format json` prints. With evidence, it has the audit's parts on that. */
export interface StatusReport extends Pick<AuditReport, 'coverage' | 'funnel' | 'searchConsole'> {
  version: 1
  site: string
  property: string
  /** False when a live file could not be read whole and might be next time. */
  complete: boolean
  /** False when there is a gap, or a sitemap is broken for good. */
  passed: boolean
  /** `discovered` is null when Google gives no number for any file. */
  urls: { listed: number; discovered: number | null }
  /** Each index before its children. */
  sitemaps: SitemapStatus[]
  /** The audit's findings that may explain why Google counted fewer URLs. */
  findings: Finding[]
  notChecked: string[]
}
