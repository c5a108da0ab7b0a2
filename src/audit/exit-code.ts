import type { AuditReport } from './report.ts'

export function hasReadSitemap({ files }: AuditReport): boolean {
  return files.some(({ kind }) => kind !== 'unreadable')
}

/** Neither `--fail-on never` nor a baseline makes a success of an audit that could not do its job. */
export function exitCodeOf(report: AuditReport): 0 | 1 | 2 {
  if (!report.passed) return 1
  return report.complete && hasReadSitemap(report) ? 0 : 2
}
