import { formatMoment } from '../../model/date.ts'
import { UsageError } from '../../model/errors.ts'
import { isSameSite } from '../../model/site.ts'
import type { UrlChange, UrlPast } from '../why/report.ts'
import { evidenceDatesOf } from './evidence-dates.ts'
import type { StoredProject } from './project.ts'
import { changeOf, isListed, storedUrlOf, type UrlState } from './url-states.ts'

/** All that a project knows of one URL over time. */
export function pastOf(project: StoredProject, url: string): UrlPast {
  const history = historyOf(project, url)
  const site = project.site.url
  if (history.length === 0 && !isSameSite(new URL(url), new URL(site))) {
    throw new UsageError(
      `The project holds the audits of ${site}, and this URL is on another site. Give that site's project.`,
    )
  }
  const { firstCrawledAt, indexStates } = evidenceDatesOf(project, url)
  return {
    history,
    firstCrawledAt: firstCrawledAt === undefined ? undefined : formatMoment(firstCrawledAt),
    indexHistory: indexStates.map(({ at, isIndexed, reason }) => ({
      at: formatMoment(at),
      indexed: isIndexed,
      reason,
    })),
  }
}

function historyOf(project: StoredProject, url: string): UrlChange[] {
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
