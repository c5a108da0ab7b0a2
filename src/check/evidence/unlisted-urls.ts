import { groupBy } from '../../model/groups.ts'
import { isInFolder, type ParsedUrl } from '../../model/url.ts'
import type { Violation } from '../../rules/verdict.ts'
import type { FetchedPage } from '../../site/page-fetcher.ts'
import type { PageFacts } from '../../site/pages/facts.ts'
import { overviewsAmong } from '../../site/pages/overviews.ts'
import { chainFrom, type RedirectChain, stopOf } from '../../site/pages/redirects.ts'
import { isAsset } from '../../site/pages/urls.ts'
import { type PageAccess, pageFetcherOf } from '../audit/pages/fetch-pages.ts'
import type { Originals } from '../audit/pages/originals.ts'
import type { CrawledPages } from '../database/crawl-tables.ts'
import type { Join } from './join.ts'
import { addsNothing, type Reading, readingOf } from './reading.ts'
import type { UnlistedMatch } from './url-matcher.ts'

/** This many of the unlisted URLs with the most clicks are read, whatever the size of the sample. */
const MOST_CLICKED = 1000
export const BLOCKED = 'is blocked by robots.txt'

/** A URL that links, logs or Search Console know, and that no sitemap lists. */
export interface UnlistedUrl extends Pick<UnlistedMatch, 'url' | 'id' | 'isPrivate'> {
  readonly clicks: number
  /** What suggests that it is a page to list, as `linked from /about`. */
  readonly sign: string | undefined
  reading?: Reading
  /** For one with clicks that names another page of the site as its canonical: what that gave. */
  canonicalReading?: Reading
  /** The listed page whose content it repeats. */
  original?: string
  /** For one with no `reading`. */
  readonly whyUnread: string
  readonly violations: Violation[]
}

export type CrawlAccess = PageAccess & { readonly crawled: CrawledPages | undefined }

export interface ReadingPlan {
  /** How many of the URLs that may be pages to list are read, beside those with the most clicks. */
  readonly sampleSize: number
  readonly readsClicked: boolean
  /** A folder has a file for each listed page, so a link to a URL with none is taken to be broken. */
  readonly hasListedPages: boolean
  /** The user says that a folder is the whole site. Otherwise its host may render or redirect a URL with no file. */
  readonly expectsEveryPage: boolean
  readonly originals: Originals
  isToBeListed(url: string): boolean
}

/** A log or an export cannot show a noindex, a canonical or a page that is gone, so some of their URLs are read. */
export async function readUnlistedUrls(
  join: Join,
  access: CrawlAccess,
  { sampleSize, readsClicked, hasListedPages, expectsEveryPage, originals, isToBeListed }: ReadingPlan,
): Promise<UnlistedUrl[]> {
  const { target, policy, crawled, advance } = access
  const read = (fetched: FetchedPage): Reading => {
    const trustsAbsence = expectsEveryPage || (hasListedPages && crawled?.has(fetched.page.url) === true)
    const reading = readingOf(fetched, target, trustsAbsence)
    const isFiller = reading.contentKey !== undefined && join.isFiller?.(fetched.page)
    return isFiller ? { ...reading, isFiller, answer: 'is an empty page of a crawl trap' } : reading
  }
  const urls: UnlistedUrl[] = []
  for (const match of join.unlisted) {
    const { url, id, isPrivate } = match
    // A twin of the site's host has a robots.txt of its own.
    if (readsClicked && policy.needsLoading(url.origin) && target.reach(url.href) === 'direct')
      await policy.load(url.origin)
    const page = crawled?.latest(url.href)
    urls.push({
      url,
      id,
      isPrivate,
      clicks: join.clicksOf(match),
      sign: isToBeListed(url.href) && !policy.blocksGooglebot(url) ? join.signOfPage(match) : undefined,
      reading: page && read({ page, chain: await chainIn(crawled as CrawledPages, page) }),
      whyUnread: whyUnread(url, access),
      violations: [],
    })
  }

  const allowed = urls
    .filter(({ url }) => policy.allowsFetching(url) && !policy.blocksGooglebot(url))
    .sort((first, second) => second.clicks - first.clicks)
  const clicked = new Set(readsClicked ? allowed.slice(0, MOST_CLICKED).filter(({ clicks }) => clicks > 0) : [])
  const unread = allowed.filter((each) => each.sign && !each.reading && !clicked.has(each))
  // Pagination must not use up the sample.
  const overviews = overviewsAmong(
    unread.map(({ url }) => url.href),
    target.site.url,
    (url) => join.isListed(url),
  )
  const rankOf = ({ url }: UnlistedUrl): number => Number(overviews.has(url.href))
  const sample = unread.sort((first, second) => rankOf(first) - rankOf(second)).slice(0, sampleSize)
  const requests = [...clicked, ...sample].map((unlisted) => ({
    url: unlisted.url.href,
    mayBePrivate: unlisted.isPrivate,
    unlisted,
  }))
  const fetcher = pageFetcherOf(access, { links: join.isFiller !== undefined })
  for await (const [{ unlisted }, fetched] of fetcher.readAll(requests)) {
    unlisted.reading = read(fetched)
    advance({})
  }
  const byCanonical = groupBy(
    [...clicked].filter(({ reading }) => reading?.kind === 'canonical'),
    ({ reading }) => reading?.canonical ?? '',
  )
  const canonicals = [...byCanonical.keys()]
    .filter((href) => isInFolder(href, target.site.url) && policy.allowsFetching({ href, origin: target.site.origin }))
    .map((url) => ({ url }))
  for await (const [{ url }, fetched] of fetcher.readAll(canonicals)) {
    for (const unlisted of byCanonical.get(url) ?? []) unlisted.canonicalReading = read(fetched)
  }
  const byContent = originals.find(urls.flatMap(({ reading }) => reading?.contentKey ?? []))
  for (const each of urls) each.original = byContent.get(each.reading?.contentKey ?? '')
  return urls
}

/**
 * Of the pages that a project knows to be unlisted, those that are no longer pages to list. Evidence may never name
 * them again, so it reads those that `known` has not read.
 */
export async function findGonePages(
  earlier: readonly ParsedUrl[],
  known: readonly UnlistedUrl[],
  access: PageAccess,
  sampleSize: number,
): Promise<UnlistedUrl[]> {
  const { target, policy } = access
  const byHref = new Map(known.map((each) => [each.url.href, each]))
  const pages = earlier.map(
    (url): UnlistedUrl => ({
      ...(byHref.get(url.href) ?? { url, id: 0, clicks: 0, whyUnread: '', violations: [] }),
      // An earlier report has named it.
      isPrivate: false,
      sign: undefined,
    }),
  )
  const requests = pages
    .filter(({ url, reading }) => !reading && target.reach(url.href) && policy.allowsFetching(url))
    .slice(0, sampleSize)
    .map((page) => ({ url: page.url.href, page }))
  for await (const [{ page }, fetched] of pageFetcherOf(access).readAll(requests)) {
    page.reading = readingOf(fetched, target, false)
  }
  return pages.filter(
    (page) =>
      addsNothing(page) || (page.reading && !['indexable', 'respelled', 'unanswered'].includes(page.reading.kind)),
  )
}

/** As far as the crawl followed it, with no new request. */
function chainIn(crawled: CrawledPages, page: PageFacts): Promise<RedirectChain | undefined> {
  return chainFrom(page, async (url) => {
    const next = crawled.latest(url)
    return next && stopOf(next)
  })
}

function whyUnread(url: ParsedUrl, { policy }: PageAccess): string {
  if (policy.blocksGooglebot(url)) return BLOCKED
  return isAsset(url.href) ? 'is a file, which was not read' : 'was not read'
}
