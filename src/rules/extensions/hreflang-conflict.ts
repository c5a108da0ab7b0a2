import type { Alternate } from '../../model/entry.ts'
import { quote, shorten } from '../../model/text.ts'
import { defineRule } from '../rule.ts'
import { problemsOf } from './field-problems.ts'
import { ownAlternates } from './page-alternates.ts'

export const hreflangConflict = defineRule({
  id: 'hreflang-conflict',
  severity: 'warning',
  basis: 'google',
  alsoJudgesPages: true,
  when: 'One hreflang code has two URLs in a set of the sitemap or of a page, or under one `translationKey`.',
  why: 'Two URLs for one language leave the choice between them to chance.',
  fix: 'Keep one URL for each code, or tell them apart by region.',
  plain: {
    title: 'Pages with two versions for one language',
    harm: 'Search engines must guess which to show, so visitors may get the wrong one.',
    todo: 'Name one version for each language or region.',
  },
  create({ report }) {
    // Most entries have the same codes as the one before, already known to be distinct.
    let distinctCodes: readonly Alternate[] = []
    return {
      keyTaken(facts) {
        report(facts, {
          message: 'Two entries of one locale have the same translationKey, so the later one got no links.',
          fix: "Give each page its own key, and each version a URL in its locale's folder or on its domain.",
          detail: `${quote(facts.translationKey)} is also the key of ${shorten(facts.first)}`,
        })
      },
      alternates(facts) {
        const alternates = facts.entry.alternates as Alternate[]
        if (alternates.every(({ hreflang }, index) => hreflang === distinctCodes[index]?.hreflang)) return
        const links = alternates.map(({ hreflang, href }, index) => ({
          hreflang,
          href: facts.alternateUrls[index]?.href ?? href,
        }))
        const conflict = conflictIn(links)
        if (conflict) report(facts, { detail: conflict })
        else if (new Set(links.map(codeOf)).size === links.length) distinctCodes = alternates
      },
      page(facts) {
        const conflict = conflictIn(ownAlternates(facts))
        if (!conflict || conflictIn(facts.listedAlternates)) return
        report(facts, { isInPage: true, detail: `in the page's own links, ${conflict}` })
      },
    }
  },
})

function codeOf({ hreflang }: Alternate): string {
  return hreflang.toLowerCase()
}

/** Names the codes that lead to two URLs. */
function conflictIn(links: readonly Alternate[]): string | undefined {
  const hrefByCode = new Map<string, string>()
  return problemsOf(links, (link) => {
    const first = hrefByCode.get(codeOf(link)) ?? link.href
    hrefByCode.set(codeOf(link), first)
    return first === link.href
      ? undefined
      : `${quote(link.hreflang)} is both ${shorten(first)} and ${shorten(link.href)}`
  })
}
