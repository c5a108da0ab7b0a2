import { LIMITS } from '../../model/limits.ts'
import { countOf, formatNumber } from '../../model/text.ts'
import type { UrlFacts } from '../events.ts'
import { defineRule } from '../rule.ts'

export const locTooLong = defineRule({
  id: 'loc-too-long',
  severity: 'error',
  effect: 'dropped',
  basis: 'protocol',
  breaksSchema: true,
  isInSpelling: true,
  when: 'A URL has 2,048 characters or more.',
  why: 'A loc must be shorter than 2,048 characters, counted after percent-encoding.',
  fix: 'Give the page a shorter URL, or leave it out.',
  plain: {
    title: 'Addresses that are too long',
    harm: 'They pass the limit of about 2,000 characters, so search engines skip them.',
    todo: 'Give these pages shorter addresses.',
  },
  create({ report }) {
    function check(facts: UrlFacts): void {
      const length = Math.max(facts.entry.loc.length, facts.url.href.length)
      if (length <= LIMITS.locLength) return
      report(facts, { detail: `${countOf(length, 'character')}, and the limit is ${formatNumber(LIMITS.locLength)}` })
    }
    return { url: check, childUrl: check }
  },
})
