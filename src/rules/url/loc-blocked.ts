import { defineRule } from '../rule.ts'

export const locBlocked = defineRule({
  id: 'loc-blocked',
  severity: 'error',
  effect: 'dropped',
  basis: 'google',
  auditOnly: true,
  repair: 'blocked',
  when: 'robots.txt disallows a listed URL for Googlebot.',
  why: 'The sitemap offers URLs that robots.txt forbids Google to fetch.',
  fix: 'Remove or narrow the Disallow line, or take the URLs out of the sitemap.',
  plain: {
    title: 'Pages that Google is forbidden to visit',
    harm: "The sitemap offers these pages, but robots.txt, the site's instructions for search engines, blocks them. Google cannot read them.",
    todo: 'Unblock the pages in robots.txt if they should be found. Otherwise take them out of the sitemap.',
  },
  create: ({ report }) => ({
    url(facts) {
      const detail = facts.file.whyBlocked?.(facts.url)
      if (detail) report(facts, { detail })
    },
  }),
})
