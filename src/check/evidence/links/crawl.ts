import { UrlMap } from '../../../model/fingerprints.ts'
import { shorten } from '../../../model/text.ts'
import { EndlessSeries } from '../../../site/endless-series.ts'
import { type Found, followLinks, MOST_UNFETCHED, urlsOfSite } from '../../../site/follow-links.ts'
import { classify, isAnswered } from '../../../site/pages/classify.ts'
import { pageKeyOf } from '../../../site/pages/urls.ts'
import { STOPPED } from '../../../site/targets/stoppable.ts'
import { UrlPatterns } from '../../../site/url-patterns.ts'
import { type PageAccess, pageFetcherOf } from '../../audit/pages/fetch-pages.ts'
import { CrawledPages, StoredQueue } from '../../database/crawl-tables.ts'
import type { SiteDatabase } from '../../database/site-database.ts'
import type { EvidenceOptions } from '../evidence.ts'

const MOST_LIVE_PAGES = 50_000

export interface Crawl {
  readonly pages: CrawledPages
  /** How many URLs it asked for. */
  readonly requests: number
  readonly maxPages: number
  readonly patterns: UrlPatterns
  readonly series: EndlessSeries
  /** Why it may have missed links, apart from its limit. */
  readonly whyCut: string | undefined
  /** False when it met too many URLs that it did not fetch to keep the links to them all. */
  readonly hasAllUnfetched: boolean
  isSkipped(url: string): boolean
  /** The first page that has a `nofollow` link to the URL. */
  nofollowFrom(url: string): string | undefined
}

/** Follows the site's links from its home page, and puts the pages into the database. */
export async function crawlSite(access: PageAccess, database: SiteDatabase, options: EvidenceOptions): Promise<Crawl> {
  const { target, policy, advance } = access
  const { site, folder } = target
  const maxPages = options.crawlLimit ?? (folder ? Number.POSITIVE_INFINITY : MOST_LIVE_PAGES)
  const fetcher = pageFetcherOf(access, { links: true, followsRedirects: false })
  const pages = new CrawledPages(database)
  const queue = new StoredQueue(database)
  const patterns = new UrlPatterns(site)
  const series = new EndlessSeries(site)
  /** By the key of a link's target: the id of the first page that marks it `nofollow`. */
  const nofollow = new UrlMap(site.origin)
  const exclusion =
    options.skip && (await import('../../../write/pipeline/exclusions.ts')).patternsOn({ exclude: options.skip, site })
  const isSkipped = (url: string): boolean => exclusion?.(url) !== undefined
  const skip = exclusion && (({ href }: URL): boolean => isSkipped(href))
  let whyCut: string | undefined
  let [requests, unfetched] = [0, 0]
  for await (const found of followLinks([site.url], {
    site,
    policy,
    fetcher,
    maxPages,
    cutAtLimit: true,
    skip,
    queue,
    patterns,
    series,
  })) {
    whyCut ??= whyUnfollowed(found, access)
    if ('page' in found) {
      pages.add(found.page, found.leadsTo)
      for (const key of urlsOfSite(found.page.nofollowLinks ?? [], site).map(pageKeyOf)) {
        if (nofollow.size < MOST_UNFETCHED && !nofollow.get(key)) nofollow.set(key, database.urls.idOf(found.page.url))
      }
      advance({ crawled: ++requests, toCrawl: Math.min(queue.pushed, maxPages), isSlowed: fetcher.isSlowed })
    } else {
      unfetched++
      if (found.reason !== 'crawl-limit' && found.reason !== 'trap') pages.addUnfetched(found.link.url)
    }
  }
  return {
    pages,
    requests,
    maxPages,
    patterns,
    series,
    whyCut: target.stop?.aborted ? `${STOPPED.message}.` : whyCut,
    isSkipped,
    nofollowFrom: (url) => database.urls.urlOf(nofollow.get(pageKeyOf(url))),
    hasAllUnfetched: unfetched <= MOST_UNFETCHED,
  }
}

/** Why the crawl may have missed a whole part of the site. */
function whyUnfollowed(found: Found, { policy, target }: PageAccess): string | undefined {
  const url = shorten(found.link.url)
  const isStart = found.link.from === undefined
  if ('page' in found) {
    const { page, leadsTo } = found
    if (isStart && !isAnswered(page)) return `${url} could not be read.`
    const isDeadEnd = leadsTo.length === 0 && classify(page) !== 'indexable'
    return isStart && isDeadEnd ? `${url} leads to no page of the site.` : undefined
  }
  if (isStart && found.reason === 'skipped') return 'the home page is among the skipped URLs.'
  if (found.reason !== 'robots') return undefined
  const isOpenToGooglebot = !policy.blocksGooglebot({ href: found.link.url, origin: target.site.origin })
  return isStart || isOpenToGooglebot ? `robots.txt keeps it from ${url}.` : undefined
}
