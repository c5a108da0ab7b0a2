import { sum } from '../../model/sum.ts'
import type { AuditReport, AuditSummary, UrlChanges } from '../audit/report.ts'

/** What a project keeps of a finished audit. `changes` is undefined for its first. */
export function summaryOf(report: AuditReport, latest: AuditSummary['latest'], changes?: UrlChanges): AuditSummary {
  const { auditedAt, passed, urls, coverage, funnel, baseline } = report
  const { checked, isSample, estimate } = report.pages
  const findings = report.findings
    .filter(({ severity }) => severity !== 'info')
    .map(({ rule, severity, count, unit, baseline = 'known', newCount }) => ({
      rule,
      severity,
      count,
      unit,
      newCount: baseline === 'known' ? 0 : (newCount ?? count),
    }))
  return {
    auditedAt,
    passed,
    urls,
    latest,
    pages: { checked, isSample, ...(estimate && { estimate }) },
    findings,
    ...(changes && { changes: { ...changes, fixed: sum((baseline?.fixed ?? []).map(({ count }) => count)) } }),
    ...(funnel && { coverage, unknown: funnel.unknown }),
  }
}
