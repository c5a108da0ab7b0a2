import { isOwnChoice, isTransient, outcomeText } from '../../model/delivery.ts'
import { defineRule } from '../rule.ts'

export const robotsUnreachable = defineRule({
  id: 'robots-unreachable',
  severity: 'error',
  effect: 'at-risk',
  basis: 'google',
  unit: 'file',
  when: 'robots.txt answers 5xx or 429, or not at all. A 404 is fine.',
  why: 'Google stops crawling a site while its robots.txt fails.',
  fix: 'Make robots.txt answer 200, or 404 if there is none.',
  plain: {
    title: "The site's instructions for search engines do not load",
    harm: 'While this file, robots.txt, fails, Google stops visiting the whole site.',
    todo: 'Repair the server so that robots.txt loads.',
  },
  create: ({ report }) => ({
    robots(facts) {
      if (isTransient(facts) && !isOwnChoice(facts.failure)) report(facts, { detail: outcomeText(facts) })
    },
  }),
})
