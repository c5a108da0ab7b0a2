import type { FunnelPart } from '../audit-events.ts'
import { defineRule, type Occurrence } from '../rule.ts'

// With fewer expected fetches than this, a part may get none by chance.
const LEAST_EXPECTED = 10
const FAR_BELOW = 1 / 5
const NEGLECTED: Occurrence = {
  severity: 'warning',
  message:
    'Googlebot did not fetch these URLs, and fetches far fewer in their file or section than in the rest of the site.',
  fix: 'Check that their sitemap is read, that pages link to them, and that they are worth indexing.',
}

export const urlNotCrawled = defineRule({
  id: 'url-not-crawled',
  severity: 'info',
  basis: 'heuristic',
  needs: 'evidence',
  consequence: 'Google sees a new page, or a change, only when it fetches the page.',
  caveat: 'Google did not visit',
  when: 'Logs of a week or more have no fetch of a listed URL by Googlebot. A warning where its file or section is crawled at under a fifth of the rate of the rest.',
  why: 'Googlebot did not fetch these URLs in the time that the logs cover. It visits many pages only every few weeks.',
  fix: 'Give longer logs. If they stay unfetched, link to them from pages that are.',
  plain: {
    title: 'Pages that Google did not visit',
    harm: "The server's logs show no visit in the time they cover. Google cannot show what is on a page that it never visits.",
    todo: 'Check a longer period. If there is still no visit, link to these pages from popular ones.',
  },
  create: ({ report }) => ({
    loggedUrl({ entry, latest, period }) {
      if (latest || !period.isEnough) return
      const { site, file, section } = entry.funnel
      const detail = `no fetch in ${period.days} days of logs`
      report(entry, isFarBelow(file, site) || isFarBelow(section, site) ? { ...NEGLECTED, detail } : { detail })
    },
  }),
})

function isFarBelow({ listed, reached }: FunnelPart, site: FunnelPart): boolean {
  const expected = (listed * (site.reached.crawled - reached.crawled)) / Math.max(1, site.listed - listed)
  return expected >= LEAST_EXPECTED && reached.crawled < expected * FAR_BELOW
}
