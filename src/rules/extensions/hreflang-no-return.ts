import type { Alternate } from '../../model/entry.ts'
import { shorten } from '../../model/text.ts'
import { isInFolder, type ParsedUrl } from '../../model/url.ts'
import { at, defineRule } from '../rule.ts'
import { LinkLedger, UNJUDGED } from './link-ledger.ts'
import { linksTo, ownAlternates } from './page-alternates.ts'

export const hreflangNoReturn = defineRule({
  id: 'hreflang-no-return',
  severity: 'warning',
  basis: 'google',
  needs: 'all-entries',
  alsoJudgesPages: true,
  when: "An alternate is not listed, or does not link back. One on another host counts when its sitemap was read too. A page's own link counts when the page it leads to was read.",
  why: 'Google ignores a pair of language versions unless each has its own entry that links to the other.',
  fix: 'List every version, and give all of them the same set of alternates.',
  plain: {
    title: 'Translations that do not point back',
    harm: 'Google pairs translations only when each names the other. Visitors may be shown the wrong language.',
    todo: 'List every translation, and have each name all the others.',
  },
  create({ report, site, domains = [] }) {
    const links = new LinkLedger(site.origin)
    const hosts = new Map([[site.origin, 0]])

    function hostOf({ origin, href }: ParsedUrl): number {
      if (origin === site.origin) return site.basePath === '/' || isInFolder(href, site.url) ? 0 : UNJUDGED
      if (hosts.size < UNJUDGED && !hosts.has(origin)) hosts.set(origin, hosts.size)
      return hosts.get(origin) ?? UNJUDGED
    }

    function addLinks(url: ParsedUrl, targets: readonly (ParsedUrl | undefined)[], alternates?: Alternate[]): void {
      for (let index = 0; index < targets.length; index++) {
        const target = targets[index]
        const host = target && target.href !== url.href ? hostOf(target) : UNJUDGED
        if (host !== UNJUDGED) links.add(target as ParsedUrl, host, alternates?.[index]?.hreflang)
      }
    }

    return {
      alternates(facts) {
        const { url } = facts
        if (url === undefined) return
        links.startPage(url, hostOf(url), facts.place(), facts.number)
        addLinks(url, facts.alternateUrls, facts.entry.alternates)
      },
      page(facts) {
        const { page, listedAlternates, alternatesOf } = facts
        const own = ownAlternates(facts)
        // A set that lacks the page is `hreflang-no-self`, and mostly names the home page of each language.
        if (!linksTo([...own, ...listedAlternates], page.url)) return
        const oneWay = own.filter((link) => {
          const isJudgedElsewhere = linksTo([link], page.url) || linksTo(listedAlternates, link.href)
          const back = isJudgedElsewhere ? undefined : alternatesOf(link.href)
          return back !== undefined && !linksTo(back, page.url)
        })
        if (oneWay.length === 0) return
        report(facts, {
          isInPage: true,
          detail: `in the page's own links, ${noLinkBack(oneWay.map(({ href }) => href))}`,
        })
      },
      linksBack({ url, alternateUrls }) {
        links.startPage(url, UNJUDGED, { file: '' })
        addLinks(url, alternateUrls)
      },
      end({ isComplete, otherOrigins = [] }) {
        if (!isComplete) return
        const known = [site.origin, ...domains.map(({ origin }) => origin), ...otherOrigins]
        for (const { place, number, targets } of links.unreturned(new Set(known.map((origin) => hosts.get(origin))))) {
          report(at(place, number), { detail: noLinkBack(targets) })
        }
      },
    }
  },
})

function noLinkBack(targets: readonly string[]): string {
  return `no link back from ${shorten([...new Set(targets)].join(', '), 1000)}`
}
