import { stableHash, UrlMap } from '../model/fingerprints.ts'
import { LIMITS } from '../model/limits.ts'
import { onOwnOrigin, type Site } from '../model/site.ts'
import { sum } from '../model/sum.ts'
import { isInFolder } from '../model/url.ts'
import type { CrawlPolicy } from './crawl-policy.ts'
import { EndlessSeries } from './endless-series.ts'
import type { PageFetcher } from './page-fetcher.ts'
import type { PageFacts } from './pages/facts.ts'
import { isAsset, withoutQuery, withoutTracking } from './pages/urls.ts'
import { roundOf, UrlPatterns } from './url-patterns.ts'

export interface Link {
  readonly url: string
  /** The page on which it was first seen. Absent for a start, and for where a start redirects. */
  readonly from?: string
}

type Reason = 'not-html' | 'too-long' | 'skipped' | 'robots' | 'trap' | 'crawl-limit'

/** What became of one URL of the site: it was fetched, or there is a reason why not. */
export type Found =
  /** `isTrap`: it and the page that links to it each repeat the page before, at a longer URL. Its links are not followed. */
  | { readonly link: Link; readonly page: PageFacts; readonly leadsTo: readonly string[]; readonly isTrap: boolean }
  | { readonly link: Link; readonly reason: Reason }

/** The URLs to fetch. `shift` gives those of the earliest round first, in the order in which they came. */
export interface LinkQueue {
  push(link: Link, round: number): void
  shift(): Link | undefined
}

export interface LinkWalk {
  readonly site: Site
  readonly policy: CrawlPolicy
  /** Made with `links: true`. */
  readonly fetcher: PageFetcher
  readonly maxPages: number
  readonly skip?: (url: URL) => boolean
  /** The caller accepts a crawl that ends at `maxPages`. The URL patterns then take turns, so that none uses it up. */
  readonly cutAtLimit?: boolean
  /** Default: one in memory. */
  readonly queue?: LinkQueue
  /** For a caller that wants to know what became of each pattern. */
  readonly patterns?: UrlPatterns
  /** For a caller that wants to know the series that have no end. */
  readonly series?: EndlessSeries
}

/**
 * Filters and calendars link to URLs without end, so only this many unfetched ones are remembered. A later one is left
 * out of `leadsTo`, and is given with its reason each time that it is met.
 */
export const MOST_UNFETCHED = 1_000_000

/** Gives each URL of the site that `starts` lead to, once, in an order that does not depend on timing. */
export async function* followLinks(starts: readonly string[], walk: LinkWalk): AsyncIterable<Found> {
  const { site, policy, fetcher, maxPages, skip, queue = new MemoryQueue(), patterns = new UrlPatterns(site) } = walk
  const { series = new EndlessSeries(site) } = walk
  const seen = new UrlMap(site.origin)
  const repeats = new Repeats(site)
  /** How many URLs were queued for each round. */
  const rounds: number[] = []
  let queued = 0
  /** A start page that says nofollow shows a preview or a template, and obeying it would hide the whole site. */
  let obeysNofollowPages = true
  const isFull = (): boolean => seen.size - queued >= MOST_UNFETCHED

  function whyNotFetch(url: string): Reason | undefined {
    if (isAsset(url)) return 'not-html'
    if (url.length > LIMITS.locLength) return 'too-long'
    if (skip?.(new URL(url))) return 'skipped'
    return policy.allowsFetching({ href: url, origin: site.origin }) ? undefined : 'robots'
  }

  async function fetchProbe(url: string): Promise<PageFacts | undefined> {
    if (!whyNotFetch(url)) for await (const [, { page }] of fetcher.readAll([{ url }])) return page
    return undefined
  }

  /** Gives the reason if the URL is not queued. */
  function push(link: Link): Reason | undefined {
    const pattern = patterns.of(link.url)
    const round = walk.cutAtLimit ? roundOf(pattern) : 0
    if (sum(rounds.slice(0, round + 1)) >= maxPages) return cutByLimit(link)
    queue.push(link, round)
    rounds[round] = (rounds[round] ?? 0) + 1
    queued++
    pattern.queued++
    return undefined
  }

  function cutByLimit({ url }: Link): Reason {
    patterns.of(url).isCutByLimit = true
    return 'crawl-limit'
  }

  /** Queues the new URLs, and gives those of them that will not be fetched. */
  function enqueue(urls: readonly string[], from?: string, inTrap?: ReadonlySet<string>): Found[] {
    const unfetched: Found[] = []
    for (const url of urls) {
      if (seen.get(url)) continue
      const link = { url, from }
      const reason = whyNotFetch(url) ?? (inTrap?.has(url) ? 'trap' : push(link))
      if (!reason || !isFull()) seen.add(url)
      if (reason) unfetched.push({ link, reason })
    }
    return unfetched
  }

  yield* enqueue(urlsOfSite(starts, site))
  /** Queued before their trap was known, and yet to be given. */
  const left: Found[] = []
  let dropped = 0
  let next: Link | undefined
  const due = {
    get length(): number {
      for (next ??= queue.shift(); next && series.isLeft(next.url, next.from); next = queue.shift()) {
        patterns.of(next.url).isCutAsEndless = true
        left.push({ link: next, reason: 'trap' })
        dropped++
      }
      return Math.min(queued - dropped, maxPages)
    },
    at(): Link | undefined {
      const link = next ?? queue.shift()
      next = undefined
      return link
    },
  }
  for await (const [link, fetched] of fetcher.readAll<Link>(due)) {
    if (link.from === undefined && fetched.page.isNofollow) obeysNofollowPages = false
    const page = obeysNofollowPages && fetched.page.isNofollow ? withLinksAsNofollow(fetched.page) : fetched.page
    const pattern = patterns.of(link.url)
    const isOnRepeat = patterns.addPage(page)
    const isTrap = repeats.isSecondInRow(link, page)
    pattern.isCutAsRepeating ||= isTrap
    const { redirect, canonical, alternates, links = [] } = isTrap ? { ...page, links: [] } : page
    const urls = urlsOfSite([redirect?.to, canonical, ...alternates.map(({ href }) => href), ...links], site)
    const wanted = (): string[] => urls.filter((url) => !seen.get(url) && !whyNotFetch(url))
    const inTrap = await series.add(page, wanted, fetchProbe)
    for (const url of inTrap) patterns.of(url).isCutAsEndless = true
    for (const url of isOnRepeat ? wanted().filter((each) => patterns.of(each) === pattern) : []) {
      pattern.isCutAsRepeating = true
      inTrap.add(url)
    }
    const unfetched = enqueue(urls, redirect?.by === 'status' ? link.from : link.url, inTrap)
    yield { link, page, isTrap, leadsTo: isFull() ? urls.filter((url) => seen.get(url)) : urls }
    yield* unfetched
    yield* left.splice(0)
  }
  yield* left
  for (let link = due.at(); link; link = due.at()) yield { link, reason: cutByLimit(link) }
}

function withLinksAsNofollow(page: PageFacts): PageFacts {
  const { links = [], nofollowLinks = [] } = page
  return { ...page, links: [], nofollowLinks: [...links, ...nofollowLinks] }
}

class MemoryQueue implements LinkQueue {
  private readonly rounds: { readonly links: Link[]; taken: number }[] = []

  push(link: Link, round: number): void {
    this.rounds[round] ??= { links: [], taken: 0 }
    this.rounds[round].links.push(link)
  }

  shift(): Link | undefined {
    const round = this.rounds.find(({ links, taken }) => taken < links.length)
    return round?.links[round.taken++]
  }
}

/** Finds the pages that have the content of the page that links to them, under its path. */
class Repeats {
  private readonly hashes: UrlMap
  private readonly repeating: UrlMap

  constructor({ origin }: Site) {
    this.hashes = new UrlMap(origin)
    this.repeating = new UrlMap(origin)
  }

  /** One such page may be meant, as `/docs/intro/` is beside `/docs/`. */
  isSecondInRow({ url, from }: Link, { ownHash, isEmptyShell }: PageFacts): boolean {
    if (ownHash === undefined || isEmptyShell) return false
    const hash = stableHash(ownHash) >>> 1 || 1
    this.hashes.set(url, hash)
    if (from === undefined || this.hashes.get(from) !== hash || !url.startsWith(withoutQuery(from))) return false
    this.repeating.add(url)
    return this.repeating.get(from) !== 0
  }
}

export function urlsOfSite(hrefs: readonly (string | undefined)[], site: Site): string[] {
  const urls = new Set<string>()
  for (const href of hrefs) {
    const url = href && withoutTracking(onOwnOrigin(href, site))
    if (url && isInFolder(url, site.url)) urls.add(url)
  }
  return [...urls]
}
