import { countOf } from '../../model/text.ts'
import { defineRule } from '../rule.ts'

const SMALL_SHARE = 0.01
const GONE = 410
const BLOCKED_FIX = 'For a blocked URL, remove or narrow its Disallow line in robots.txt.'

export const urlLostTraffic = defineRule({
  id: 'url-lost-traffic',
  severity: 'error',
  basis: 'heuristic',
  needs: 'evidence',
  needsProofOfFix: true,
  isBeyondSitemap: true,
  isLostTraffic: true,
  countsClicks: true,
  when: 'A URL had clicks and gives no indexable page, not even by redirect, or is locked by a password, or robots.txt keeps Googlebot from it. It may be listed or not. A warning for a 410, or when such URLs had under 1% of the clicks.',
  why: 'Visitors came to these URLs from search, but their pages can no longer be indexed.',
  fix: 'Restore each page, or redirect it with a 301 to the page that replaces it. Taking it out of the sitemap does not bring the visitors back.',
  plain: {
    title: 'Pages that brought visitors are gone',
    harm: 'People found these pages in Google. Google will now drop them, and those visits end.',
    todo: 'Bring each page back, or forward its address to the page that replaces it.',
  },
  create: ({ report }) => ({
    lostUrl(facts) {
      const { status, lostShare, clicks, answer, number, isBlocked, isLocked } = facts
      report(facts, {
        ...(isBlocked && { fix: BLOCKED_FIX }),
        detail: `had ${countOf(clicks, 'click')}, and ${answer}`,
        severity: status === GONE || lostShare < SMALL_SHARE ? 'warning' : undefined,
        // Every other loss of a listed URL has a rule of its own, which gives the verdict.
        effect: isLocked && number !== undefined ? 'at-risk' : undefined,
        isInPage: (number !== undefined && !isBlocked) || undefined,
      })
    },
  }),
})
