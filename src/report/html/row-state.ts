// The page's numbers and its table both pick rows with `fits`, so this file uses no API of Node or of a browser.

import { STEPS, type Step } from '../../check/audit/report.ts'
import type { Effect, Severity } from '../../model/finding.ts'
import { type AuditRow, LISTED_VERDICTS } from '../../sitemap/record/rows.ts'
import type { Standing, UrlFilter } from '../view/url-filter.ts'

/** The columns in which many rows are alike. */
export const STATE_COLUMNS = [
  'verdict',
  'rules',
  'newRules',
  'fixedRules',
  'formerRules',
  'lostAt',
  'reached',
  'missed',
] as const

/** What many rows have in common. */
export interface RowState {
  readonly cells: Pick<AuditRow, (typeof STATE_COLUMNS)[number]>
  /** Both leave out the harmless faults of its files. Only a row that comes straight from `audit` tells severities. */
  readonly touches: readonly { rule: string; severity?: Severity; effect?: Effect }[]
  readonly fixes: readonly string[]
}

/** Whether rows of this state pass the filter, as far as a state can tell. */
export function fits(state: RowState, filter: UrlFilter): boolean {
  const { verdict, funnel } = filter
  const [step = '', standing] = funnel?.split(' ') ?? []
  const verdicts = verdict === 'listed' ? LISTED_VERDICTS : verdict?.split(',')
  if (verdict && !verdicts?.some((each) => each === state.cells.verdict)) return false
  if (funnel && !(isListed(state) && standingsAt(state, step)[standing as Standing] === true)) return false
  return hasFault(state, filter)
}

export function isListed({ cells }: RowState): boolean {
  return LISTED_VERDICTS.some((each) => each === cells.verdict)
}

function hasFault(state: RowState, { finding = '', faults, change }: UrlFilter): boolean {
  const [rule, severity] = finding.split(' ')
  if (change === 'left-faulty') return state.cells.formerRules?.some((former) => !rule || former === rule) === true
  if (change === 'fixed' || severity === 'fixed') return state.fixes.some((fixed) => !rule || fixed === rule)
  if (!(rule || faults || change)) return true
  return state.touches.some(
    (touch) =>
      (!rule || touch.rule === rule) &&
      (!severity || (touch.severity ?? severity) === severity) &&
      (faults !== 'to-fix' || touch.severity !== 'info') &&
      (faults !== 'harmful' || (touch.effect !== 'none' && isListed(state))) &&
      (!change || state.cells.newRules?.includes(touch.rule)),
  )
}

/** The steps nest: a URL that missed one has missed all the later ones. */
function standingsAt(
  { cells: { reached = [], missed = [], lostAt } }: RowState,
  step: string,
): Record<Standing, boolean> {
  const isMissed = STEPS.slice(0, STEPS.indexOf(step as Step) + 1).some((each) => missed.includes(each))
  const isReached = reached.includes(step)
  return {
    reached: isReached && !isMissed,
    missed: isMissed,
    lost: lostAt === step,
    despite: isReached && isMissed,
    known: isReached || isMissed,
    unknown: !isReached && !isMissed,
  }
}
