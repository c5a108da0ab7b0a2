import type { Alternate } from '../../model/entry.ts'
import { hreflangProblem } from '../../model/language.ts'
import { quote } from '../../model/text.ts'
import { defineRule } from '../rule.ts'

export const hreflangInvalid = defineRule({
  id: 'hreflang-invalid',
  severity: 'error',
  basis: 'google',
  when: 'An alternate has a code that Google does not accept (`en-UK`, `en_US`, `cn`), or a relative `href`.',
  why: 'Google ignores an alternate unless it has an ISO 639-1 language, an optional script and region, and an absolute URL.',
  fix: 'Use codes such as en, en-GB, zh-Hant or x-default, and full URLs.',
  create({ report }) {
    const accepted = new Set<string>()
    function problemOf({ hreflang, href }: Alternate, hasUrl: boolean): string | undefined {
      if (!hasUrl) return `the href ${quote(href)} is not an absolute URL`
      if (accepted.has(hreflang)) return undefined
      const problem = hreflangProblem(hreflang)
      if (problem) return `${quote(hreflang)} ${problem}`
      accepted.add(hreflang)
      return undefined
    }
    return {
      alternates(facts) {
        const alternates = facts.entry.alternates as Alternate[]
        const urls = facts.alternateUrls
        for (let index = 0; index < alternates.length; index++) {
          const detail = problemOf(alternates[index] as Alternate, urls[index] !== undefined)
          if (detail) return report(facts, { detail })
        }
      },
    }
  },
})
