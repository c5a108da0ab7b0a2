// Judges the pages as a set. There may be too many to hold, so only those that resemble another are held.

import { UrlMap } from '../../../model/fingerprints.ts'
import { classify } from '../../../site/pages/classify.ts'
import type { PageFacts } from '../../../site/pages/facts.ts'
import {
  comparedKeysOf,
  contentKeyOf,
  type JudgedPage,
  judgePages,
  type Naming,
  sharedCanonicals,
} from '../../../site/pages/judge.ts'
import type { SpooledMap } from '../../../sitemap/record/spooled-map.ts'
import type { ListedPage, UnlistedFile } from './fetch-pages.ts'

export interface ComparedPages {
  /** By URL: the listed pages that resemble another. */
  readonly listed: ReadonlyMap<string, JudgedPage<unknown>>
  readonly files: readonly JudgedPage<UnlistedFile>[]
  /** The canonicals that a layout must have set. */
  readonly sharedCanonicals: ReadonlySet<string>
}

export function comparePages(listed: SpooledMap<ListedPage>, files: UnlistedFile[], home: string): ComparedPages {
  const counts = new UrlMap()
  for (const pages of [listed, files]) {
    for (const { page } of pages) for (const key of comparedKeysOf(page)) counts.set(key, counts.get(key) + 1)
  }
  const resemblesAnother = (page: PageFacts): boolean => [...comparedKeysOf(page)].some((key) => counts.get(key) > 1)

  const alike: ListedPage[] = []
  const naming: Naming[] = []
  for (const each of listed) {
    const { page } = each
    if (resemblesAnother(page)) alike.push(each)
    if (classify(page) === 'canonical') naming.push({ canonical: page.canonical, contentKey: contentKeyOf(page) })
  }
  alike.sort((first, second) => first.entry.number - second.entry.number)
  const { pages } = judgePages<ListedPage | UnlistedFile>([...alike, ...files], {
    // An unlisted twin of a listed page is the copy.
    rankOf: (item) => ('entry' in item ? 0 : 1),
    listedAlternatesOf: (item) => ('entry' in item ? item.entry.alternates : []),
  })
  return {
    listed: new Map(pages.slice(0, alike.length).map((judged) => [judged.page.url, judged])),
    files: pages.slice(alike.length) as JudgedPage<UnlistedFile>[],
    sharedCanonicals: sharedCanonicals(naming, listed.length, home),
  }
}
