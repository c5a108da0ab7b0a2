import { countOf, formatNumber, shorten } from '../../model/text.ts'
import { defineRule } from '../rule.ts'
import { disallowLines } from './disallow-lines.ts'
import { type FetchPattern, statusesText } from './fetches.ts'

const MOST_WASTED = 1 / 5
// Of fewer fetches, a share says little.
const LEAST_FETCHES = 50
const MOST_NAMED = 5
const FIX = 'Correct the links to errors and redirects, and disallow filters and searches in robots.txt.'

export const crawlWasted = defineRule({
  id: 'crawl-wasted',
  severity: 'info',
  basis: 'heuristic',
  unit: 'pattern',
  needs: 'evidence',
  isAboutSite: true,
  consequence: 'On a large site, the real pages are visited less often.',
  when: "Over a fifth of Googlebot's fetches in the logs went to errors, redirects or unlisted URLs with a query.",
  why: 'Googlebot spends many of its fetches on URLs that give it no page to index.',
  fix: FIX,
  plain: {
    title: "Many of Google's visits are wasted",
    harm: 'They go to errors, forwarded addresses and filters. On a large site, real pages are then visited less often.',
    todo: 'Correct the links that lead there, and close filters and searches to search engines.',
  },
  create: ({ report, site }) => {
    const traps: string[] = []
    return {
      trap({ patterns }) {
        if (patterns) traps.push(patterns.robots)
      },
      loggedFetches(facts) {
        const { total, wasted, patterns, listedParameters } = facts
        if (total < LEAST_FETCHES || wasted <= total * MOST_WASTED) return
        const share = `${formatNumber(wasted)} of Googlebot's ${formatNumber(total)} fetches`
        const message = `${share} went to errors, redirects or unlisted URLs with a query.`
        const named = patterns.slice(0, MOST_NAMED)
        const lines = [...new Set(named.flatMap((each) => disallowLines(each, traps, listedParameters)))].join(', ')
        const fix = lines ? `${FIX} If no page for search needs these parameters, add ${lines}.` : FIX
        if (named.length === 0) report(facts, { message })
        for (const each of named) {
          report({ place: () => ({ file: site.origin + each.pattern }) }, { message, fix, detail: detailOf(each) })
        }
      },
    }
  },
})

/** As `700 fetches, with the parameter s` or `244 fetches; 210 got 503, 34 got 404`. */
function detailOf({ wasted, parameters = [], statuses }: FetchPattern): string {
  const names = parameters.map((name) => `"${shorten(name, 40)}"`).join(', ')
  const query = names && `, with the ${parameters.length > 1 ? 'parameters' : 'parameter'} ${names}`
  return `${countOf(wasted, 'fetch', 'fetches')}${query}${statuses ? `; ${statusesText(statuses)}` : ''}`
}
