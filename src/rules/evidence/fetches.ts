import { formatMoment } from '../../model/date.ts'
import { formatNumber } from '../../model/text.ts'

/** How often Googlebot fetched a URL, and when and with what status it last did. */
export interface Fetch {
  readonly count: number
  /** How many of them gave a server's error. */
  readonly errors: number
  readonly time: number
  readonly status: number
}

export interface LogPeriod {
  /** How many days have a line. */
  readonly days: number
  /** Since 1970. A failure of the site before this day is no longer reported. */
  readonly firstRecentDay: number
  covers(time: number): boolean
  /** The logs are long enough, and surely the site's, so a URL that they lack was passed over. */
  readonly isEnough: boolean
}

/** Server errors all over the site. */
export interface Outage {
  /** Of Googlebot's fetches. */
  readonly fetches: number
  readonly errors: number
  /** Of the days on which it came. */
  readonly days: number
  readonly failingDays: number
}

/** A day on which most of Googlebot's fetches gave a server's error, for hours. */
export interface FailedDay {
  /** Since 1970. */
  readonly day: number
  readonly fetches: number
  readonly errors: number
  readonly statuses: Readonly<Record<string, number>>
}

export interface FetchPattern {
  /** As `/blog/*`, or `/shop/*?*` for those with a query. */
  pattern: string
  fetches: number
  /** Those that gave an error or a redirect, or that had a query and are not listed. */
  wasted: number
  /** The errors and redirects, by status. */
  statuses?: Record<string, number>
  /** The first names in its queries that several URLs share. */
  parameters?: string[]
}

/** What logs show is reported until they go on for this many more days. */
export const RECENT_DAYS = 30

/** A day with this share of server errors among Googlebot's fetches is a failing one. */
export const FAILING_DAY = 0.1

/** 206 answers a request for a part, as of a PDF. */
export function isServed(status: number | undefined): boolean {
  return status === 200 || status === 304 || status === 206
}

/** These make Google crawl the whole site more slowly. */
export function isServerError(status: number): boolean {
  return status >= 500 || status === 429
}

/** Several times, and more often than not. */
export function mostlyFailed({ errors, count }: Fetch): boolean {
  return errors >= 2 && errors * 2 > count
}

/** Its latest fetch was served, and no more than a stray one failed. In an outage, no failure is a stray one. */
export function isReliable(fetch: Fetch | undefined, outage: Outage | undefined): boolean {
  return fetch !== undefined && isServed(fetch.status) && !mostlyFailed(fetch) && !(outage && fetch.errors > 0)
}

export function dayOf(time: number): string {
  return formatMoment(time).slice(0, 10)
}

/** As `200 got 503, 10 got 502`. */
export function statusesText(statuses: Readonly<Record<string, number>>): string {
  return Object.entries(statuses)
    .sort(([, first], [, second]) => second - first)
    .map(([status, count]) => `${formatNumber(count)} got ${Number(status) || 'no reply'}`)
    .join(', ')
}

export function fetchText({ status, time }: Fetch): string {
  return `Googlebot got ${status || 'no reply'} on ${dayOf(time)}`
}
