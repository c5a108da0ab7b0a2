import { sum } from '../../../model/sum.ts'
import { FAILING_DAY, type FailedDay, type Outage } from '../../../rules/evidence/fetches.ts'
import type { SiteDatabase } from '../../database/site-database.ts'
import { GOOGLEBOT } from './crawlers.ts'
import type { FetchRecorder } from './fetches.ts'

/** Errors are many from this share of the fetches, or of the days. */
const MANY = 1 / 5
/** The errors of fewer URLs are their own, and not the site's. */
const LEAST_URLS = 3
/** Googlebot comes in bursts, so a short maintenance may well meet most of a day's fetches. */
const LEAST_HOURS = 4

/** From `firstDay` on: the days on which the site was down, and whether it kept failing on the others. */
export function failuresIn(
  { perDay, errorsPerDay, errorKindsPerDay }: FetchRecorder,
  database: SiteDatabase,
  firstDay: number,
): { failedDays: FailedDay[]; outage: Outage | undefined } {
  const days = [...perDay]
    .map(([day, byCrawler]) => ({
      day,
      fetches: byCrawler[GOOGLEBOT] ?? 0,
      errors: errorsPerDay.get(day) ?? 0,
      ...(errorKindsPerDay.get(day) ?? { hours: {}, statuses: {} }),
    }))
    .filter(({ day, fetches }) => day >= firstDay && fetches > 0)
    .sort((first, second) => second.day - first.day)
  const failedDays = days.filter(
    ({ fetches, errors, hours }) => errors * 2 > fetches && Object.keys(hours).length >= LEAST_HOURS,
  )
  const otherDays = days.filter((day) => !failedDays.includes(day))
  return { failedDays, outage: outageOn(otherDays, database) }
}

/** Googlebot fetches most URLs too seldom for any one of them to show that the site keeps failing. */
function outageOn(days: readonly FailedDay[], database: SiteDatabase): Outage | undefined {
  const failingDays = days.filter(({ fetches, errors }) => errors >= FAILING_DAY * fetches).length
  const [fetches, errors] = [sum(days.map((day) => day.fetches)), sum(days.map((day) => day.errors))]
  if (errors === 0 || (errors < MANY * fetches && failingDays < Math.max(2, MANY * days.length))) return undefined
  const sql = 'SELECT count(DISTINCT url_id) AS urls FROM fetches WHERE status >= 500 OR status = 429'
  const { urls = 0 } = database.row<{ urls: number }>(sql) ?? {}
  return urls < LEAST_URLS ? undefined : { fetches, errors, days: days.length, failingDays }
}
