// The one judge of a set of pages, for a build, a crawl and an audit. `classify` judges each page alone.

import type { Alternate } from '../../model/entry.ts'
import { groupBy } from '../../model/groups.ts'
import { isSuccess } from '../../sitemap/tree/reply.ts'
import { classify, type PageKind, reasonToLeaveOut, withoutNoindexHeader } from './classify.ts'
import type { PageFacts } from './facts.ts'
import { isErrorPage, mayBeErrorPage } from './non-pages.ts'
import { pageKeyOf, withoutQuery } from './urls.ts'

export interface JudgedPage<Item> {
  readonly item: Item
  /** The item's facts, without a noindex header that is the preview's. */
  page: PageFacts
  readonly kind: PageKind
  copy?: Copy
  /** The ledger's reason, or undefined for a page that belongs in a sitemap. */
  reason: string | undefined
}

export interface Copy {
  /** The URL of the page that has the same content. */
  readonly of: string
  /** `same-page`: another spelling of one URL. `duplicate`: another URL, which may be meant, as `/latest/` beside `/v2/`. */
  readonly kind: 'same-page' | 'duplicate'
}

export interface Judgement<Item> {
  /** In the order in which they were given. */
  readonly pages: JudgedPage<Item>[]
  /** Every page that was served has a noindex header, so it is the preview's and was set aside. */
  readonly ignoresNoindexHeader: boolean
}

export interface JudgeOptions<Item> {
  readonly mayBePreview?: boolean
  /** Of equal pages, the one with the lowest rank is the original, and then the one with the shortest URL. */
  rankOf?(item: Item): number
  /** The hreflang links that a sitemap gives the page. */
  listedAlternatesOf?(item: Item): readonly Alternate[]
}

export function judgePages<Item extends { readonly page: PageFacts }>(
  items: readonly Item[],
  { mayBePreview, rankOf, listedAlternatesOf }: JudgeOptions<Item> = {},
): Judgement<Item> {
  const ignoresNoindexHeader = mayBePreview === true && isAllNoindex(items.map(({ page }) => page))
  const pages = items.map((item): JudgedPage<Item> => {
    const page = ignoresNoindexHeader ? withoutNoindexHeader(item.page) : item.page
    return { item, page, kind: classify(page), reason: reasonToLeaveOut(page) }
  })
  const ranked = pages
    .filter(({ reason }) => reason === undefined)
    .map((judged) => ({ judged, rank: rankOf?.(judged.item) ?? 0 }))
    .sort((first, second) => first.rank - second.rank || first.judged.page.url.length - second.judged.page.url.length)
    .map(({ judged }) => judged)
  markSpellings(ranked)
  markDuplicates(ranked, ({ item, page }) => [...page.alternates, ...(listedAlternatesOf?.(item) ?? [])])
  return { pages, ignoresNoindexHeader }
}

/** Whether each page that was served has a noindex header, as a preview's host sends it. */
export function isAllNoindex(pages: Iterable<PageFacts>): boolean {
  let hasServed = false
  for (const page of pages) {
    if (!isServedPage(page)) continue
    if (!page.hasNoindexHeader) return false
    hasServed = true
  }
  return hasServed
}

export function isServedPage(page: PageFacts): boolean {
  return isSuccess(page) && page.isHtml && classify(page) !== 'unanswered'
}

/** What `judgePages` compares a page by. One that shares none of these with another is judged the same when alone. */
export function comparedKeysOf(page: PageFacts): Set<string> {
  if (reasonToLeaveOut(page)) return new Set()
  const { url, canonical, rendering } = page
  const keys = [url, spellingKeyOf(page), contentKeyOf(page), rendering && withoutQuery(url)]
  if (classify(page) === 'respelled') keys.push(canonical, `${canonical}.html`)
  return new Set(keys.filter((key) => key !== undefined))
}

/** An app's shell is the same for each query, and its scripts make each a page of its own. */
function spellingKeyOf({ url, ownHash, isEmptyShell }: PageFacts): string | undefined {
  return ownHash && ownHash + pageKeyOf(isEmptyShell ? url : withoutQuery(url))
}

/**
 * Servers give one page at `/a`, `/a/` and `/a?from=menu`. A page whose canonical is another of these still counts if
 * that one did not, since it may well redirect back.
 */
function markSpellings(pages: readonly JudgedPage<unknown>[]): void {
  const keptByUrl = new Map<string, PageFacts>()
  const keptByContent = new Map<string, PageFacts>()
  for (const judged of pages) {
    const { page, kind } = judged
    const { url, canonical = url } = page
    const key = spellingKeyOf(page)
    const twin =
      (key === undefined ? undefined : keptByContent.get(key)) ?? placeIn(keptByUrl.get(withoutQuery(url)), page)
    // Hosts serve `/a` from `a.html`.
    const named =
      kind === 'respelled' ? (keptByUrl.get(canonical) ?? keptByUrl.get(`${canonical}.html`)) : keptByUrl.get(url)
    const original = named ?? (twin && !areVersions(twin, page) && twin)
    if (original && kind === 'respelled') judged.reason = 'canonical'
    else if (original) Object.assign(judged, { reason: 'same-page', copy: { of: original.url, kind: 'same-page' } })
    else {
      keptByUrl.set(url, page)
      if (key && !twin) keptByContent.set(key, page)
    }
  }
}

/** `base`, if the page is that with a query that only names a place in it, as docsify's `?id=` does. */
function placeIn(base: PageFacts | undefined, { rendering }: PageFacts): PageFacts | undefined {
  const hasOnlyItsText =
    rendering?.hasShellsTitle && !rendering.doubt && rendering.textHash === base?.rendering?.textHash
  return hasOnlyItsText ? base : undefined
}

function markDuplicates<Item>(
  pages: readonly JudgedPage<Item>[],
  alternatesOf: (page: JudgedPage<Item>) => Alternate[],
): void {
  const versionsOf = (judged: JudgedPage<Item>): Versions => ({
    url: judged.page.url,
    alternates: alternatesOf(judged),
  })
  const originalsByHash = new Map<string, JudgedPage<Item>[]>()
  for (const judged of pages) {
    const key = contentKeyOf(judged.page)
    if (key === undefined || judged.reason) continue
    const originals = originalsByHash.get(key) ?? []
    const original = originals.find((other) => !areVersions(versionsOf(other), versionsOf(judged)))
    // A script that we refused may be why the two are alike.
    const doubt = judged.page.rendering?.doubt
    if (!original) originalsByHash.set(key, [...originals, judged])
    else if (doubt) for (const each of [original, judged]) each.page = { ...each.page, doubt }
    else judged.copy = { of: original.page.url, kind: 'duplicate' }
  }
}

/** The same for copies of one page. The routes of an app differ, though their shells do not. */
export function contentKeyOf({ url, ownHash, isEmptyShell, isNamedByPath }: PageFacts): string | undefined {
  return isEmptyShell || isNamedByPath ? url : ownHash
}

type Versions = Pick<PageFacts, 'url' | 'alternates'>

/** The versions for two regions may be alike, and each has its place. A copy repeats the links, and none names it. */
function areVersions(first: Versions, second: Versions): boolean {
  const named = new Set([...first.alternates, ...second.alternates].map(({ href }) => href))
  const isNamed = ({ url }: Versions): boolean => named.has(url) || named.has(url.replace(/(?:index)?\.html$|\/$/, ''))
  return isNamed(first) && isNamed(second) && pageKeyOf(first.url) !== pageKeyOf(second.url)
}

/** How many different pages must name the home page, or else one URL that most pages name, to show a layout's mistake. */
const SHARING = { home: 10, most: 3 }

export interface Naming {
  readonly canonical?: string
  readonly contentKey?: string
}

/** The URLs that so many different pages, out of `total`, name as their canonical that a layout must have set it. */
export function sharedCanonicals(naming: readonly Naming[], total: number, home: string): Set<string> {
  const byCanonical = groupBy(naming, ({ canonical = '' }) => canonical)
  const isShared = ([canonical, pages]: [string, Naming[]]): boolean => {
    const different = new Set(pages.map(({ contentKey }) => contentKey)).size
    if (pageKeyOf(canonical) === pageKeyOf(home) && different >= SHARING.home) return true
    return different >= SHARING.most && pages.length * 2 > total
  }
  return new Set([...byCanonical].filter(isShared).map(([canonical]) => canonical))
}

export function hasShellAsHome(pages: readonly PageFacts[], root: string): boolean {
  return pages.some(({ url, isEmptyShell, redirect }) => url === root && isEmptyShell && !redirect)
}

/**
 * The files of a folder that are pages only if the site offers them, each with the reason to leave it out otherwise.
 * Where the home page is a shell, only scripts know the links, so the other shells may well be routes.
 */
export function doubtfulFiles(pages: readonly PageFacts[], root: string): Map<PageFacts, string> {
  const isApp = hasShellAsHome(pages, root)
  const embedded = new Set(pages.flatMap(({ embeds = [] }) => embeds.map((url) => pageKeyOf(withoutQuery(url)))))

  function doubtOf(page: PageFacts): string | undefined {
    const { url, content } = page
    const path = url.slice(root.length)
    const kind = classify(page)
    if (kind === 'error-page') return isErrorPage(path) ? undefined : kind
    if (kind !== 'indexable' && kind !== 'respelled') return undefined
    if (content === 'like-not-found' || mayBeErrorPage(path)) return 'error-page'
    if (embedded.size > 0 && embedded.has(pageKeyOf(url))) return 'embedded'
    if (content === 'fragment') return 'not-a-page'
    return content === 'empty' && !isApp ? 'empty' : undefined
  }

  const doubtful = new Map<PageFacts, string>()
  for (const page of pages) {
    const reason = page.url === root ? undefined : doubtOf(page)
    if (reason) doubtful.set(page, reason)
  }
  return doubtful
}
