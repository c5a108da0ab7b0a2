import { parseUrl } from '../../model/url.ts'
import { localPathOf } from '../../site/targets/open-target.ts'
import { recordWord } from '../../sitemap/lists/names.ts'
import { auditRows } from '../../write/sources/file.ts'
import type { SideOptions } from './sides.ts'

/**
 * The URLs of an audit's record that a migration must keep, though no sitemap listed them: its unlisted pages, and
 * whatever else had clicks and was not dead already.
 */
export async function unlistedPagesOf(given: string | URL, options: SideOptions): Promise<string[]> {
  const path = localPathOf(given)
  if (path === undefined) return []
  const { encoding, signal = new AbortController().signal } = options
  const urls = new Set<string>()
  for await (const rows of auditRows(path, { encoding, signal, note() {} })) {
    for (const { loc = '', verdict = '', clicks } of rows) {
      const word = recordWord(verdict)
      const isWanted = word === 'unlisted' || (['delisted', 'other'].includes(word) && Number(clicks) > 0)
      const url = isWanted && parseUrl(loc)
      if (url) urls.add(url.href)
    }
  }
  return [...urls]
}
