import { countOf } from '../../model/text.ts'
import { defineRule } from '../rule.ts'
import { dayOf } from './fetches.ts'

// A crawler may guess a name once or twice.
const LEAST_FETCHES = 5
const GONE = [404, 410]

export const sitemapGone = defineRule({
  id: 'sitemap-gone',
  severity: 'info',
  basis: 'heuristic',
  unit: 'file',
  needs: 'evidence',
  isAboutSite: true,
  consequence: 'Google learns of no page from these files.',
  when: "Googlebot asked five times or more for a usual name of a sitemap, such as `/sitemap_index.xml`, and got 404 or 410 when it last did, in the logs' last 30 days. A warning when it fetched none of the site's present sitemaps.",
  why: 'Googlebot keeps asking for a sitemap that is not there. It was probably submitted once.',
  fix: 'Redirect it to the present sitemap. Or remove it in Search Console, and submit the present one.',
  plain: {
    title: 'Google asks for an old sitemap',
    harm: "The server's logs show that it keeps asking for a sitemap file that is gone.",
    todo: 'Remove the old sitemap in Search Console, and submit the present one.',
  },
  create: ({ report }) => ({
    loggedName(facts) {
      const { count, status, time } = facts.latest
      if (count < LEAST_FETCHES || !GONE.includes(status)) return
      report(facts, {
        detail: `${countOf(count, 'fetch', 'fetches')}; the latest got ${status} on ${dayOf(time)}`,
        severity: facts.hasFetchedSitemap ? undefined : 'warning',
      })
    },
  }),
})
