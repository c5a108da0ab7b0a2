import type { AuditRow, EvidenceColumns, UrlVerdict } from '../../sitemap/record/rows.ts'
import type { Standing } from '../view/url-filter.ts'

/** The worst first. */
export const VERDICTS: Record<UrlVerdict, { name: string; ofOne: string }> = {
  dropped: { name: 'Dropped', ofOne: 'It is listed, but a fault makes search engines skip it.' },
  'at-risk': { name: 'At risk', ofOne: 'It is listed, but a fault may make search engines skip it.' },
  dead: { name: 'Dead', ofOne: 'Links or Google know this address, but it gives no page.' },
  unlisted: { name: 'Not listed', ofOne: 'The site has this page, but no sitemap lists it.' },
  delisted: { name: 'Delisted', ofOne: 'The last audit found it listed, and now no sitemap lists it.' },
  unchecked: { name: 'Not checked', ofOne: 'It is listed. Its page was not seen, so faults there are not ruled out.' },
  confirmed: { name: 'Confirmed', ofOne: 'It is listed. Its page was read, and nothing keeps it out of search.' },
  other: {
    name: 'Other',
    ofOne: 'Links or Google know this address. It is not listed, and no fault was found in that.',
  },
}

/** For a step of the funnel, such as `crawled`. */
export function standingName(step: string, standing: Standing): string {
  const names: Record<Standing, string> = {
    reached: step,
    missed: `not ${step}`,
    lost: `lost at "${step}"`,
    despite: `${step}, but missed an earlier step`,
    known: `known whether ${step}`,
    unknown: `not known whether ${step}`,
  }
  return String(names[standing]).replace(/^./, (letter) => letter.toUpperCase())
}

/** The record's columns that a row's details show. */
export const COLUMN_NAMES: Partial<Record<keyof AuditRow, string>> &
  Record<Exclude<keyof EvidenceColumns, 'reached' | 'missed'>, string> = {
  line: 'Line in that file',
  lastmod: 'Last changed',
  status: "Server's answer",
  finalUrl: 'Forwards to',
  canonical: 'Preferred address',
  redirects: 'Forwarding steps',
  details: 'Details',
  checkedAt: 'Page last read',
  inlinks: 'Links to it',
  linkedFrom: 'Linked from',
  depth: 'Clicks from the home page',
  crawls: 'Google visits',
  crawledAt: 'Last Google visit',
  crawlStatus: 'Answer to Google',
  indexed: 'In Google',
  indexReason: "Google's reason",
  clicks: 'Clicks',
  impressions: 'Times shown',
  lostAt: 'Lost at the step',
  googleCanonical: "Google's choice",
}
