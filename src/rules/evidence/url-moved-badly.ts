import { TEMPORARY_REDIRECTS } from '../../model/delivery.ts'
import { countOf } from '../../model/text.ts'
import type { AuditEvents } from '../audit-events.ts'
import { MANY_ARRIVALS } from '../moves/moved-to-one.ts'
import { defineRule } from '../rule.ts'

const MOST_HOPS = 3
/** One or two, such as `/home`, may be old names of the home page. */
const LEAST_SENT_HOME = 3
const BY_CANONICAL = {
  message: 'Visitors came to these URLs from search. A canonical that is no copy of the page asks Google to drop it.',
  fix: 'Correct the canonical link, or redirect the URL if its page has been replaced.',
}

export const urlMovedBadly = defineRule({
  id: 'url-moved-badly',
  severity: 'warning',
  basis: 'heuristic',
  needs: 'evidence',
  needsProofOfFix: true,
  isBeyondSitemap: true,
  countsClicks: true,
  when: 'An unlisted URL had clicks, and its redirect is temporary, takes more than three steps, or ends on the home page as two others do, or on one page as nine others do. Or its canonical gives no indexable page, or is another path with other content.',
  why: 'Visitors came to these URLs from search. Their redirects may not pass that rank on to another page.',
  fix: 'Redirect each with one 301 to the page that replaces it. The home page replaces none: engines may take that for a missing page.',
  plain: {
    title: 'Pages that brought visitors are forwarded badly',
    harm: 'The page that they forward to may not get their place in Google.',
    todo: 'Forward each address permanently, and in one step, to the page that replaces it.',
  },
  create: ({ report }) => ({
    movedUrl(facts) {
      const fault = faultOf(facts)
      if (fault) report(facts, { detail: `had ${countOf(facts.clicks, 'click')}, and ${fault}` })
    },
    wrongCanonical(facts) {
      report(facts, { ...BY_CANONICAL, detail: `had ${countOf(facts.clicks, 'click')}, and ${facts.answer}` })
    },
  }),
})

function faultOf({ hops, finalUrl, endsAtHome, arrivals }: AuditEvents['movedUrl']): string | undefined {
  if (arrivals >= (endsAtHome ? LEAST_SENT_HOME : MANY_ARRIVALS))
    return `is one of ${countOf(arrivals, 'page')} that redirect to ${endsAtHome ? 'the home page' : finalUrl}`
  const temporary = hops.find(({ status }) => TEMPORARY_REDIRECTS.has(status))
  if (temporary) return `reaches ${finalUrl} by a temporary ${temporary.status}`
  return hops.length > MOST_HOPS ? `takes ${hops.length} redirects to reach ${finalUrl}` : undefined
}
