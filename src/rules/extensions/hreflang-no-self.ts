import type { Alternate } from '../../model/entry.ts'
import { shorten } from '../../model/text.ts'
import { parseUrl } from '../../model/url.ts'
import { defineRule } from '../rule.ts'
import { hostProblem } from './field-problems.ts'
import { linksTo, ownAlternates } from './page-alternates.ts'

export const hreflangNoSelf = defineRule({
  id: 'hreflang-no-self',
  severity: 'warning',
  basis: 'google',
  alsoJudgesPages: true,
  when: 'A set of alternates, in the sitemap or in the page, leaves the page itself out.',
  why: 'Google asks each language version to list itself as well as the others.',
  fix: "Add an alternate with the page's own URL and language.",
  plain: {
    title: 'Pages missing from their own list of languages',
    harm: 'Google may ignore the list, so visitors may be shown the wrong language.',
    todo: 'Add each page to its own list of translations.',
  },
  create: ({ report }) => ({
    alternates(facts) {
      const href = facts.url?.href
      if (href === undefined) return
      const urls = facts.alternateUrls
      // A relative link may be the missing one, and is `hreflang-invalid` already.
      if (urls.some((url) => url === undefined || url.href === href)) return
      report(facts, { detail: linksText(facts.entry.alternates as Alternate[]) })
    },
    page(facts) {
      const { page, listedAlternates } = facts
      // A set in the sitemap either names the page, or has been reported.
      if (listedAlternates.length > 0) return
      const own = ownAlternates(facts)
      if (own.length === 0 || linksTo(own, page.url)) return
      // A link on a host that nobody can reach may be the missing one, and is `hreflang-invalid` already.
      if (own.some(({ href }) => hostProblem('href', href, parseUrl(page.url)))) return
      report(facts, { isInPage: true, detail: `in the page's own links, ${linksText(own)}` })
    },
  }),
})

function linksText(links: readonly Alternate[]): string {
  return `it names only ${shorten(links.map(({ hreflang, href }) => `${href} (${hreflang})`).join(', '), 300)}`
}
