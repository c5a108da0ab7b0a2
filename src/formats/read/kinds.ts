import type { ReadResult, SitemapKind } from './types.ts'

/** Each follows a file's name in a sentence. */
export const NOT_A_SITEMAP = {
  html: 'is a web page, not a sitemap',
  unknown: 'is not a sitemap, an index, a text list or a feed',
  empty: 'is empty',
}

export function isSitemapKind(kind: ReadResult['kind'] | undefined): kind is SitemapKind {
  return kind !== undefined && !(kind in NOT_A_SITEMAP)
}
