import type { Alternate } from '../../model/entry.ts'
import { quote } from '../../model/text.ts'
import { defineRule } from '../rule.ts'

export const hreflangConflict = defineRule({
  id: 'hreflang-conflict',
  severity: 'warning',
  basis: 'google',
  when: 'One hreflang code has two URLs in a set.',
  why: 'Two URLs for one language leave the choice between them to chance.',
  fix: 'Keep one URL for each code, or tell them apart by region.',
  create({ report }) {
    // Most entries have the same codes as the one before, already known to be distinct.
    let distinctCodes: readonly Alternate[] = []
    return {
      alternates(facts) {
        const alternates = facts.entry.alternates as Alternate[]
        if (alternates.every(({ hreflang }, index) => hreflang === distinctCodes[index]?.hreflang)) return
        const urls = facts.alternateUrls
        const hrefByCode = new Map<string, string>()
        for (const [index, alternate] of alternates.entries()) {
          const code = alternate.hreflang.toLowerCase()
          const href = urls[index]?.href ?? alternate.href
          if ((hrefByCode.get(code) ?? href) !== href) return report(facts, { detail: quote(alternate.hreflang) })
          hrefByCode.set(code, href)
        }
        if (hrefByCode.size === alternates.length) distinctCodes = alternates
      },
    }
  },
})
