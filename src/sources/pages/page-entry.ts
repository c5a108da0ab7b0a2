import type { PageFacts } from '../../formats/html/page-facts.ts'
import { DAY_MS, fitsSchema, parseW3cDate } from '../../model/date.ts'
import type { Alternate } from '../../model/entry.ts'
import { hreflangProblem, normaliseHreflang } from '../../model/language.ts'
import { quote } from '../../model/text.ts'
import { normaliseDate } from '../../pipeline/normalise/date.ts'
import type { PageNotes } from './page-notes.ts'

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

/** What a page's markup gets wrong is noted and left off, since the page itself is sound and belongs in the sitemap. */
export function entryOfPage(loc: string, facts: PageFacts, notes: PageNotes): PageEntry {
  const alternates = facts.alternates.filter(({ hreflang }) => {
    const isAccepted = hreflangProblem(normaliseHreflang(hreflang)) === undefined
    if (!isAccepted)
      notes.add('An hreflang link with a code that Google does not accept was left off', `${loc} (${quote(hreflang)})`)
    return isAccepted
  })
  return {
    loc,
    lastmod: facts.modified && usableDate(facts.modified, loc, notes),
    alternates: alternates.length > 0 ? alternates : undefined,
    contentHash: facts.contentHash,
  }
}

function usableDate(declared: string, loc: string, notes: PageNotes): string | undefined {
  const date = normaliseDate(declared, undefined)
  // Generators print an unset date as the year 1 or 1970.
  if (parseW3cDate(date) >= DAY_MS && fitsSchema(date)) return date
  notes.add(
    'A declared modified date that is unset or has no clear meaning was left off',
    `${loc} (${quote(declared)})`,
  )
  return undefined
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
