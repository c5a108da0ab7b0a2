import { formatNumber, shorten } from '../../model/text.ts'
import { defineRule } from '../rule.ts'
import { type FetchPattern, statusesText } from './fetches.ts'

const MOST_WASTED = 1 / 5
// Of fewer fetches, a share says little.
const LEAST_FETCHES = 50
const MOST_NAMED = 5

export const crawlWasted = defineRule({
  id: 'crawl-wasted',
  severity: 'info',
  basis: 'heuristic',
  unit: 'place',
  needs: 'evidence',
  isAboutSite: true,
  when: "Over a fifth of Googlebot's fetches in the logs went to errors, redirects or unlisted URLs with a query.",
  why: 'Googlebot spends many of its fetches on URLs that give it no page to index.',
  fix: 'Correct the links to errors and redirects, and disallow filters and searches in robots.txt.',
  plain: {
    title: "Many of Google's visits are wasted",
    harm: 'They go to errors, forwarded addresses and filters. On a large site, real pages are then visited less often.',
    todo: 'Correct the links that lead there, and close filters and searches to search engines.',
  },
  create: ({ report }) => ({
    loggedFetches(facts) {
      const { total, wasted, patterns } = facts
      if (total < LEAST_FETCHES || wasted <= total * MOST_WASTED) return
      const share = `${formatNumber(wasted)} of Googlebot's ${formatNumber(total)} fetches`
      const named = patterns.slice(0, MOST_NAMED).map(patternText)
      const where = named.length > 0 ? ` Most went to ${named.join(', ')}.` : ''
      report(facts, { message: `${share} went to errors, redirects or unlisted URLs with a query.${where}` })
    },
  }),
})

/** As `/?* (700, with s=)` or `/* (244; 210 got 503, 34 got 404)`. */
function patternText({ pattern, wasted, parameters, statuses }: FetchPattern): string {
  const names = parameters ? `, with ${parameters.map((name) => `${shorten(name, 40)}=`).join(' ')}` : ''
  return `${shorten(pattern)} (${formatNumber(wasted)}${names}${statuses ? `; ${statusesText(statuses)}` : ''})`
}
