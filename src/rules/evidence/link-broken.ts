import { countOf } from '../../model/text.ts'
import { defineRule } from '../rule.ts'

export const linkBroken = defineRule({
  id: 'link-broken',
  severity: 'warning',
  basis: 'heuristic',
  needs: 'evidence',
  isBeyondSitemap: true,
  consequence: 'Visitors meet an error, and crawlers waste their visits.',
  when: 'A link on the site leads to a URL of the site that gives no page. A listed URL gets `page-broken` instead.',
  why: 'Visitors and crawlers follow these links, and find no page.',
  fix: 'Correct or remove the links. If a page has moved, redirect its old URL.',
  plain: {
    title: 'Links that lead to no page',
    harm: 'Visitors and search engines follow them, and get an error.',
    todo: 'Correct or remove the links on the pages that are named.',
  },
  create: ({ report }) => ({
    brokenLink(facts) {
      const { count, first } = facts.linkedFrom
      const more = count > first.length ? ` and ${countOf(count - first.length, 'other page')}` : ''
      report(facts, { detail: `${facts.answer}; linked from ${first.join(', ')}${more}` })
    },
  }),
})
