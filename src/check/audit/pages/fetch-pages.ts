import { join } from 'node:path'
import { encodeUrl } from '../../../model/url-encoding.ts'
import type { WorkList } from '../../../model/work-ahead.ts'
import type { CrawlPolicy } from '../../../site/crawl-policy.ts'
import { type FetchedPage, type FetcherOptions, PageFetcher, type PageRequest } from '../../../site/page-fetcher.ts'
import { classify } from '../../../site/pages/classify.ts'
import type { PageFacts } from '../../../site/pages/facts.ts'
import { isAllNoindex, isServedPage } from '../../../site/pages/judge.ts'
import { compareUrls, urlPathOfFile } from '../../../site/pages/urls.ts'
import type { Target } from '../../../site/targets/target.ts'
import type { SpooledMap } from '../../../sitemap/record/spooled-map.ts'
import { isSuccess } from '../../../sitemap/tree/reply.ts'
import type { Project } from '../../project/project.ts'
import type { Advance } from '../progress.ts'
import type { PagePicker, PickedPage } from './page-picker.ts'

/** What it takes to read an audit's pages. */
export interface PageAccess {
  readonly target: Target
  readonly policy: CrawlPolicy
  /** The pages that a crawl has read, so that none is fetched again. */
  readonly crawled?: FetcherOptions['known']
  /** With a project: the pages of earlier audits, and of this one before it was stopped. */
  readonly store?: FetcherOptions['store']
  readonly advance: Advance
  readonly project?: Project
}

/** What the steps that read the listed pages share. */
export interface ListedPageAccess {
  readonly access: PageAccess
  readonly fetcher: PageFetcher
  readonly picker: PagePicker
}

export interface ListedPage extends PickedPage, FetchedPage {}

export interface UnlistedFile {
  /** Its name in the folder. */
  readonly name: string
  readonly path: string
  readonly page: PageFacts
}

const AT_ONCE = 8
const MOST_BYTES = 15 * 1024 * 1024

export function pageFetcherOf(
  { target, policy, crawled, store }: PageAccess,
  more?: Partial<FetcherOptions>,
): PageFetcher {
  const options = {
    atOnce: AT_ONCE,
    mostBytes: MOST_BYTES,
    followsRedirects: true,
    comparesContent: true,
    checksAssets: true,
    known: crawled,
    store,
  }
  return new PageFetcher(target, policy, { ...options, ...more })
}

/** Fetches the picked pages, starting with those of `first`. */
export async function fetchListed(
  reading: ListedPageAccess,
  first: readonly string[],
): Promise<SpooledMap<ListedPage>> {
  const { access, fetcher, picker } = reading
  const listed = picker.spools.createMap<ListedPage>()
  const respelled: string[] = []
  function keep({ url, entry }: PickedPage, { page, chain }: FetchedPage): void {
    if (picker.skipIfAbsent({ url, entry }, page.status)) return
    const kept = page.alternates.length === 0 ? page : { ...page, alternates: picker.shared(page.alternates) }
    listed.set({ url, entry, page: kept, chain })
    if (classify(page) === 'respelled') respelled.push(url)
  }
  for await (const [picked, fetched] of fetcher.readAll(requestsFor(picker.pages, first))) {
    keep(picked, fetched)
    access.advance({ pages: 1, pagesToCheck: picker.pages.length, isSlowed: fetcher.isSlowed })
  }
  for await (const [picked, again] of fetcher.readAll(refusedBeforeFirstServed(listed))) keep(picked, again)
  await followCanonicals(respelled, listed, reading)
  return listed
}

/** In the order of the sitemaps, after those of `first`. */
function requestsFor(pages: SpooledMap<PickedPage>, first: readonly string[]): WorkList<PickedPage & PageRequest> {
  function* inOrder(): Generator<PickedPage> {
    for (const url of first) yield pages.get(url) as PickedPage
    const done = new Set(first)
    for (const page of pages) if (!done.has(page.url)) yield page
  }
  const rest = inOrder()
  return { length: pages.length, at: () => requestFor(rest.next().value) }
}

function requestFor({ url, entry }: PickedPage): PickedPage & PageRequest {
  return { url, entry, address: entry.address }
}

/** Nothing could be held against these pages, since the server had not yet shown that it serves any. */
function refusedBeforeFirstServed(listed: Iterable<ListedPage>): (PickedPage & PageRequest)[] {
  const refused: (PickedPage & PageRequest)[] = []
  for (const each of listed) {
    if (isSuccess(each.page)) return refused
    if (each.page.failure && each.page.status) refused.push(requestFor(each))
  }
  return []
}

/** A canonical that is another spelling of its page's URL can be listed in its place only if it gives the page. */
async function followCanonicals(
  urls: readonly string[],
  listed: SpooledMap<ListedPage>,
  { access, fetcher }: ListedPageAccess,
): Promise<void> {
  const asked = urls
    .map((listedUrl) => ({ url: listed.get(listedUrl)?.page.canonical as string, listedUrl }))
    .filter(({ url }) => access.policy.allowsFetching({ href: url, origin: new URL(url).origin }))
  for await (const [{ listedUrl }, { page, chain }] of fetcher.readAll(asked)) {
    const canonicalLeads = chain?.finalUrl === listedUrl ? 'back' : page.status === 404 ? 'nowhere' : undefined
    const each = listed.get(listedUrl) as ListedPage
    if (canonicalLeads) listed.set({ ...each, page: { ...each.page, canonicalLeads } })
  }
}

/** Whether a preview's host sends a noindex header with every page. The home page tells that from a sample's chance. */
export async function isNoindexPreview(
  { access, fetcher }: ListedPageAccess,
  listed: SpooledMap<ListedPage>,
): Promise<boolean> {
  const { site, isPreview } = access.target
  if (!isPreview || !isAllNoindex(factsOf(listed))) return false
  if (listed.has(site.url) || !access.policy.allowsFetching({ href: site.url, origin: site.origin })) return true
  for await (const [, { page }] of fetcher.readAll([{ url: site.url }])) {
    if (isServedPage(page) && !page.hasNoindexHeader) return false
  }
  return true
}

/** Reads a folder's HTML files that no entry leads to. */
export async function fetchUnlistedFiles(
  reading: ListedPageAccess,
  listed: Iterable<ListedPage>,
): Promise<UnlistedFile[]> {
  const { access, fetcher, picker } = reading
  const { target, policy, advance } = access
  const { site, folder } = target
  const unlisted: UnlistedFile[] = []
  const files = (picker.folder?.unlistedFiles(listed) ?? [])
    .map((name) => ({ name, url: encodeUrl(site.url + urlPathOfFile(name).slice(1)) as string }))
    .filter(({ url }) => !policy.blocksGooglebot({ href: url, origin: site.origin }))
    // Where `/a` has moved, a host may still serve `/a.html`, which is no page to list.
    .filter(({ url }) => !access.target.host?.hasMoved(url.replace(/\.html$/, '')))
  for await (const [{ name, url }, { page, chain }] of fetcher.readAll(files)) {
    // The host may serve `a.html` only as `/a`.
    const isRespelled = page.redirect?.by === 'status' && chain?.end && compareUrls(chain.finalUrl, url) === 'spelling'
    if (isRespelled) files.push({ name, url: chain.finalUrl })
    else
      unlisted.push({
        name,
        path: join(folder?.path ?? '', name),
        page: { ...page, alternates: picker.shared(page.alternates) },
      })
    advance({})
  }
  return unlisted
}

export function* factsOf(pages: Iterable<{ readonly page: PageFacts }>): Generator<PageFacts> {
  for (const { page } of pages) yield page
}
