import type { Finding } from '../model/finding.ts'
import type { RuleSettings } from '../rules/rule.ts'

export interface AuditOptions {
  /** The public URL, base path included. A local target is read as if served there. */
  site?: string | URL
  /** How many listed pages to check. Default: 50 on a live site; in a folder, every page that has an HTML file. */
  pages?: number | 'all'
  /** Sitemap URLs that were submitted to the engines. They are read too. */
  submitted?: readonly string[]
  /** Hosts that may be contacted besides the target's own and its `www` or bare twin. */
  allowHosts?: readonly string[]
  /** Sent to the target's origin alone. */
  headers?: Readonly<Record<string, string>>
  userAgent?: string
  /** Seconds that a server may stay silent. Default: 30. */
  timeout?: number
  /** The mildest severity that makes `passed` false. Default: `error`. */
  failOn?: 'error' | 'warning' | 'never'
  /** An earlier JSON report, or its path. Only findings that are new or have grown then fail the audit. */
  baseline?: string | Pick<AuditReport, 'version' | 'findings'>
  /** Changes a rule's severity, or turns it off. */
  rules?: RuleSettings
  signal?: AbortSignal
  onProgress?: (progress: AuditProgress) => void
}

export interface AuditProgress {
  files: number
  urls: number
  pages: number
}

/** listed = ok + atRisk + dropped. */
export interface UrlCounts {
  listed: number
  ok: number
  atRisk: number
  dropped: number
}

export interface AuditedFile {
  /** Its public URL. The `file` of a finding's place is the same string. */
  url: string
  kind: 'index' | 'urlset' | 'text' | 'rss' | 'atom' | 'unreadable'
  /** The index that first led to it; null for a file that the audit started from. */
  parent: string | null
  /** Page entries, or the children of an index. */
  entries: number
  /** Unpacked. */
  bytes: number
  /** Its own page entries. All 0 for an index. */
  urls: UrlCounts
  /** The last HTTP status, which is 200 or 404 for a local file. Null when no reply came. */
  status: number | null
  /** Why it could not be read, or not to its end. */
  problem?: string
  /** For a local target, the file's path: the target as it was given, joined with the path inside it. */
  path?: string
}

export interface AuditFinding extends Finding {
  /** Present when there is a baseline. A `known` finding does not fail the audit. */
  baseline?: 'new' | 'grown' | 'known'
}

export interface PageCounts {
  checked: number
  /** Whether `checked` is a sample. Its findings are never scaled up. */
  isSample: boolean
}

export interface LastmodHistogram {
  /** Oldest first, as `2025-03`, by the date as it is written. Months without a URL are left out. */
  months: { month: string; urls: number }[]
  /** Page entries with no valid `lastmod`. */
  undated: number
}

export interface AuditReport {
  version: 1
  /** What was audited, as it was given. */
  target: string
  site: string
  /** When the audit started, as `2025-03-04T10:00:00Z`. */
  auditedAt: string
  /** False when a sitemap file could not be read whole and might be next time. */
  complete: boolean
  /** False when a finding fails the audit under `failOn` and the baseline. */
  passed: boolean
  urls: UrlCounts
  /** Each file once, every index before the files that it led to. */
  files: AuditedFile[]
  /** The worst first. */
  findings: AuditFinding[]
  pages: PageCounts
  lastmod: LastmodHistogram
  /** Sentences about how the target was read, such as an inferred site or a preview. */
  notes: string[]
  /** Sentences about what the audit did not or could not look at. */
  notChecked: string[]
}
