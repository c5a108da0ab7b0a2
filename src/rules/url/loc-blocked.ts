import { defineRule } from '../rule.ts'

export const locBlocked = defineRule({
  id: 'loc-blocked',
  severity: 'error',
  effect: 'dropped',
  basis: 'google',
  when: 'robots.txt disallows a listed URL for Googlebot.',
  why: 'The sitemap offers URLs that robots.txt forbids Google to fetch.',
  fix: 'Remove or narrow the Disallow line, or take the URLs out of the sitemap.',
  create: ({ report }) => ({
    url(facts) {
      if (facts.file.isBlocked?.(facts.url)) report(facts)
    },
  }),
})
