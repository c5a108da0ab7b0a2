import type { PageFacts } from '../../formats/html/page-facts.ts'
import type { Alternate } from '../../model/entry.ts'

/** The entry for an indexable page. */
export interface PageEntry {
  loc: string
  lastmod?: string
  alternates?: Alternate[]
  contentHash?: string
}

/** The ledger's reason for leaving out a page that asks not to be indexed. Stubs often say both, and count as redirects. */
export function reasonToLeaveOut(facts: PageFacts): 'redirect' | 'noindex' | undefined {
  if (facts.redirect !== undefined) return 'redirect'
  return facts.noindex ? 'noindex' : undefined
}

export function entryOfPage(loc: string, facts: PageFacts): PageEntry {
  const alternates = facts.alternates.length > 0 ? facts.alternates : undefined
  return { loc, lastmod: facts.modified, alternates, contentHash: facts.contentHash }
}

/** Keeps the links to versions that exist. `listedAs` gives the spelling under which a URL is listed, if it is. */
export function keepListedAlternates(entry: PageEntry, listedAs: (href: string) => string | undefined): void {
  const links = new Map<string, Alternate>()
  for (const { hreflang, href } of entry.alternates ?? []) {
    const listed = listedAs(href)
    if (listed !== undefined) links.set(`${hreflang.toLowerCase()} ${listed}`, { hreflang, href: listed })
  }
  const kept = [...links.values()]
  entry.alternates = kept.some(({ href }) => href !== entry.loc) ? kept : undefined
}
