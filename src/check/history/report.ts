import { traitsOf } from '../../rules/all-rules.ts'
import { isClearlyMore } from '../audit/pages/estimate.ts'
import { type AuditSummary, STEPS, type Step } from '../audit/report.ts'

/** One project's finished audits. */
export interface ProjectHistory {
  /** Its file, as it was given. */
  project: string
  site: string
  /** Oldest first. */
  audits: AuditSummary[]
}

/** What `history()` returns, and `mapwright history --format json` prints. */
export interface HistoryReport {
  version: 1
  /** The one whose latest audit brought the worst change first. */
  projects: ProjectHistory[]
  /** The files that could not be read as projects. */
  unread: { project: string; problem: string }[]
}

/** The worst first. */
export const DIRECTIONS = ['worse', 'warned', 'steady', 'first', 'better'] as const

export type Direction = (typeof DIRECTIONS)[number]

/** How the site changed from one audit to the next. */
export interface SiteChange {
  readonly direction: Direction
  /** The findings with faults that the site did not have before. */
  readonly newFindings: AuditSummary['findings']
  /** The share of its URLs that broke, or by which the sitemaps shrank. */
  readonly lostShare: number
}

export function changeBetween(before: AuditSummary | undefined, audit: AuditSummary | undefined): SiteChange {
  if (!before || !audit?.changes) return { direction: 'first', newFindings: [], lostShare: 0 }
  const { added, broken, repaired, fixed } = audit.changes
  // A fault of a page that nobody had read may well be old, unless far fewer of the others had it.
  const hadReadAll = !before.pages.isSample && before.pages.checked > 0
  // So may what evidence says of URLs on which it was silent. An error is worth hearing of all the same.
  const knowsMore = STEPS.some((step) => step !== 'linked' && knownOf(audit, step) > knownOf(before, step) + added)
  const newFindings = audit.findings.filter(({ rule, severity, newCount }) => {
    const { needs } = traitsOf(rule)
    const hasSpread =
      needs === 'page' &&
      isClearlyMore(
        { faulty: newCount, checked: audit.pages.checked },
        { faulty: before.findings.find((old) => old.rule === rule)?.count ?? 0, checked: before.latest.read },
      )
    const mayBeOld =
      needs === 'page' ? !hadReadAll && !hasSpread : needs === 'evidence' && knowsMore && severity !== 'error'
    return newCount > 0 && !mayBeOld
  })
  const lost = broken + Math.max(0, before.urls.listed - audit.urls.listed)
  const lostShare = lost / Math.max(1, before.urls.listed, audit.urls.listed)
  const isWorse = broken > 0 || newFindings.some(({ severity }) => severity === 'error')
  const direction = isWorse ? 'worse' : newFindings.length > 0 ? 'warned' : repaired + fixed > 0 ? 'better' : 'steady'
  return { direction, newFindings, lostShare }
}

/** Of how many listed URLs the evidence could say whether they reach a step. */
function knownOf({ urls, coverage, unknown }: AuditSummary, step: Step): number {
  return coverage?.[step] === undefined ? 0 : urls.listed - (unknown?.[step] ?? 0)
}

/** The URLs that were dropped or at risk at their latest check. */
export function faultyIn({ latest }: AuditSummary): number {
  return latest.dropped + latest.atRisk
}
