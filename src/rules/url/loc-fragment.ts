import { defineRule } from '../rule.ts'

export const locFragment = defineRule({
  id: 'loc-fragment',
  severity: 'warning',
  effect: 'at-risk',
  basis: 'google',
  when: 'A URL has a `#` part.',
  why: 'Crawlers drop everything after #, so these entries collapse into one page.',
  fix: 'List each page once, without the fragment.',
  create: ({ report }) => ({
    unusualUrl(facts) {
      if (facts.entry.loc.includes('#')) report(facts)
    },
  }),
})
