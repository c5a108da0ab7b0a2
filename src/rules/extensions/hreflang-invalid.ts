import type { Alternate } from '../../model/entry.ts'
import { hreflangProblem } from '../../model/language.ts'
import { quote } from '../../model/text.ts'
import { type ParsedUrl, parseUrl } from '../../model/url.ts'
import { defineRule, type Occurrence } from '../rule.ts'
import { hostProblem, problemsOf } from './field-problems.ts'
import { ownAlternates } from './page-alternates.ts'

const CUT_OFF: Occurrence = {
  severity: 'warning',
  isInPage: true,
  message:
    'Google takes hreflang links only from the head, which ends at the first element or text that belongs in the body.',
  fix: 'Move that element into the body, or put the links before it.',
}

export const hreflangInvalid = defineRule({
  id: 'hreflang-invalid',
  severity: 'error',
  basis: 'google',
  alsoJudgesPages: true,
  when: 'An alternate, in the sitemap or in a page, has a code that Google does not accept (`en-UK`, `en_US`, `cn`), a misspelt `rel`, or an `href` that is relative or on a private host. A page may use a relative `href`. It gets a warning for links that stand after its head has ended.',
  why: 'Google ignores an alternate unless it has an ISO 639-1 language, an optional script and region, and an absolute URL.',
  fix: 'Use codes such as en, en-GB, zh-Hant or x-default, rel="alternate", and full public URLs.',
  plain: {
    title: 'Invalid links to translations',
    harm: 'Google ignores these links, so visitors may be shown a page in the wrong language.',
    todo: 'Use standard language codes and complete addresses.',
  },
  create({ report, site, domains = [] }) {
    // The domains that the user named are taken at their word.
    const named = new Set(domains.length > 0 ? [site, ...domains].map(({ origin }) => origin) : [])
    const accepted = new Set<string>()
    function problemOf(
      { hreflang, href, rel }: Alternate,
      url: ParsedUrl | undefined,
      page: ParsedUrl | undefined,
    ): string | undefined {
      if (rel !== undefined) return `the rel ${quote(rel)} is not "alternate"`
      if (url === undefined) return `the href ${quote(href)} is not an absolute URL`
      const unreachable = url.origin !== page?.origin && !named.has(url.origin) && hostProblem('the href', href, page)
      if (unreachable) return unreachable
      if (accepted.has(hreflang)) return undefined
      const problem = hreflangProblem(hreflang)
      if (problem) return `${quote(hreflang)} ${problem}`
      accepted.add(hreflang)
      return undefined
    }
    function linkProblems(links: readonly Alternate[], page: string): string | undefined {
      const pageUrl = parseUrl(page)
      return problemsOf(links, (link) => problemOf(link, parseUrl(link.href), pageUrl))
    }
    return {
      page(facts) {
        const { url, hreflangCutOff, canonicalConflict } = facts.page
        const own = ownAlternates(facts)
        // An entry with a bad link has been reported.
        if (own.length === 0 || linkProblems(facts.listedAlternates, url)) return
        const problem = linkProblems(own, url)
        if (problem) return report(facts, { isInPage: true, detail: `in the page's own links, ${problem}` })
        // What ended the head has cut off the canonical too, which is `page-canonical-conflict`.
        if (hreflangCutOff && !canonicalConflict) report(facts, { ...CUT_OFF, detail: hreflangCutOff })
      },
      alternates(facts) {
        const alternates = facts.entry.alternates as Alternate[]
        const urls = facts.alternateUrls
        const detail = problemsOf(alternates, (link, index) => problemOf(link, urls[index], facts.url))
        if (detail) report(facts, { detail })
      },
    }
  },
})
