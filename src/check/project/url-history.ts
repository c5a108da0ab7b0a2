import { formatMoment } from '../../model/date.ts'
import type { UrlChange } from '../why/report.ts'
import type { StoredProject } from './project.ts'
import { changeOf, isListed, storedUrlOf, type UrlState } from './url-states.ts'

/** Each change to one URL, oldest first. */
export function historyOf(project: StoredProject, url: string): UrlChange[] {
  // One pass over the URLs costs less than loading their index.
  const sql = `
    SELECT started_at AS at, verdict, rules, is_read AS isRead FROM url_states JOIN audits ON audits.id = audit_id
    WHERE url_id = (SELECT id FROM urls WHERE url = ?) ORDER BY audit_id`
  const states = [...project.rows<UrlState & { at: number }>(sql, storedUrlOf(url))]
  return states.map((state, index) => ({
    at: formatMoment(state.at),
    change: nameOfChange(states[index - 1], state),
    verdict: state.verdict,
    rules: state.rules ? state.rules.split(' ') : [],
  }))
}

function nameOfChange(before: UrlState | undefined, now: UrlState): UrlChange['change'] {
  if (now.verdict === 'delisted') return 'delisted'
  if (!isListed(now)) return 'seen'
  if (!isListed(before)) return 'listed'
  return changeOf(before, now) ?? (now.isRead && !before.isRead ? 'read' : 'changed')
}
