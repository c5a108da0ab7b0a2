import { defineRule } from '../rule.ts'

export const MANY_ARRIVALS = 10

export const movedToOne = defineRule({
  id: 'moved-to-one',
  severity: 'warning',
  basis: 'google',
  when: 'Ten or more removed URLs, with other paths than its own, end on one page that is no home page.',
  why: 'Google may treat many redirects to one page that does not replace them as soft 404s.',
  fix: 'Redirect each to the page that took its place. If there is none, answer 410.',
  plain: {
    title: 'Many old addresses that forward to one page',
    harm: 'Google may treat them as missing, and their place in search is lost.',
    todo: 'Forward each one to the page that replaced it.',
  },
  create: ({ report }) => ({
    moved(facts) {
      const endsOnPage = facts.end === 'listed' || facts.end === 'unlisted'
      if (endsOnPage && facts.arrivals >= MANY_ARRIVALS) report(facts, { detail: facts.route })
    },
  }),
})
