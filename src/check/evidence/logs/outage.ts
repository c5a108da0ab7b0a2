import { sum } from '../../../model/sum.ts'
import { FAILING_DAY, type Outage } from '../../../rules/evidence/fetches.ts'
import type { SiteDatabase } from '../../database/site-database.ts'
import { GOOGLEBOT } from './crawlers.ts'
import type { FetchRecorder } from './fetches.ts'

/** Errors are many from this share of the fetches, or of the days. */
const MANY = 1 / 5
/** The errors of fewer URLs are their own, and not the site's. */
const LEAST_URLS = 3

/** Googlebot fetches most URLs too seldom for any one of them to show that the site keeps failing. */
export function outageIn({ perDay, errorsPerDay }: FetchRecorder, database: SiteDatabase): Outage | undefined {
  const days = [...perDay]
    .map(([day, byCrawler]) => ({ fetches: byCrawler[GOOGLEBOT] ?? 0, errors: errorsPerDay.get(day) ?? 0 }))
    .filter(({ fetches }) => fetches > 0)
  const failingDays = days.filter(({ fetches, errors }) => errors >= FAILING_DAY * fetches).length
  const [fetches, errors] = [sum(days.map((day) => day.fetches)), sum(days.map((day) => day.errors))]
  if (errors < MANY * fetches && failingDays < Math.max(2, MANY * days.length)) return undefined
  const sql = 'SELECT count(DISTINCT url_id) AS urls FROM fetches WHERE status >= 500 OR status = 429'
  const { urls = 0 } = database.row<{ urls: number }>(sql) ?? {}
  return urls < LEAST_URLS ? undefined : { fetches, errors, days: days.length, failingDays }
}
