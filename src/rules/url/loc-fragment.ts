import { quote } from '../../model/text.ts'
import { defineRule } from '../rule.ts'

export const locFragment = defineRule({
  id: 'loc-fragment',
  severity: 'warning',
  effect: 'at-risk',
  basis: 'google',
  isInSpelling: true,
  when: 'A URL has a `#` part.',
  why: 'Crawlers drop everything after #, so these entries collapse into one page.',
  fix: 'List each page once, without the fragment.',
  plain: {
    title: 'Addresses that point to a spot within a page',
    harm: 'Search engines ignore everything after the # sign, so these do not count as pages of their own.',
    todo: 'List each page once, without the # part.',
  },
  create: ({ report }) => ({
    unusualUrl(facts) {
      const { loc } = facts.entry
      const start = loc.indexOf('#')
      if (start >= 0) report(facts, { detail: `it ends in ${quote(loc.slice(start))}` })
    },
  }),
})
