import type { Alternate } from '../../model/entry.ts'
import { type ParsedUrl, parseUrl } from '../../model/url.ts'

type Urls = readonly (ParsedUrl | undefined)[]

let recentAlternates: readonly Alternate[] = []
let recentUrls: Urls = []

/** Parses an entry's links once for all the hreflang rules. The versions of one page repeat the same links. */
export function urlsOfAlternates(alternates: readonly Alternate[]): Urls {
  if (alternates !== recentAlternates) {
    recentUrls = alternates.map(({ href }, index) =>
      href === recentAlternates[index]?.href ? recentUrls[index] : parseUrl(href),
    )
    recentAlternates = alternates
  }
  return recentUrls
}
