import { UrlMap } from '../../model/fingerprints.ts'
import { LIMITS } from '../../model/limits.ts'
import { onOwnOrigin, type Site } from '../../model/site.ts'
import { detached } from '../../model/text.ts'
import { isInFolder, type ParsedUrl, parseUrl } from '../../model/url.ts'
import { withoutEncoding } from '../../model/url-encoding.ts'
import { mayBePage, withoutTracking } from '../../site/pages/urls.ts'
import type { UrlTable } from '../database/site-database.ts'

export const MOST_UNLISTED = 200_000
/** The start of a URL that only logs know may be its private part. It is named only if this many URLs share it. */
export const LEAST_ALIKE = 5
const MOST_ORIGINS = 1000
const MOST_QUERY_SHAPES = 1000

/** A URL of the site, with its id in the database. */
export interface KnownUrl {
  readonly url: ParsedUrl
  readonly id: number
  readonly isListed: boolean
}

export interface UnlistedMatch extends KnownUrl {
  /** False for what looks like a filter, a search, a feed or an endpoint. */
  readonly mayBePage: boolean
  /** Only logs know it. Its text is not in the database. */
  readonly isPrivate: boolean
}

type Source = 'crawl' | 'search-console' | 'logs'

/** Says which page evidence means by a URL, which may be encoded in another way or carry tracking parameters. */
export class UrlMatcher {
  /** The URLs that evidence names and no sitemap lists, in the order in which they were named. */
  readonly unlisted: UnlistedMatch[] = []
  /** One kind of evidence named more unlisted URLs than are kept. */
  isFull = false
  /** The origins of the listed URLs, the site's first. */
  readonly origins: Set<string>
  private readonly counts: Record<Source, number> = { crawl: 0, 'search-console': 0, logs: 0 }
  /** By the decoded URL. The id of an unlisted page is negative. */
  private readonly ids: UrlMap
  /** Spares each pass over the entries a million look-ups. */
  private readonly idsOfEntries: number[] = []
  /** The parameters that listed URLs have, as `?id&lang`. */
  private readonly queryShapes = new Set([''])

  constructor(
    private readonly table: UrlTable,
    private readonly site: Site,
  ) {
    this.ids = new UrlMap(site.origin)
    this.origins = new Set([site.origin])
  }

  /** Every listed URL comes before any evidence. */
  addListed(url: ParsedUrl, entry: number): void {
    const spelling = decoded(url)
    const id = this.ids.get(spelling) || this.table.reserveId(url)
    this.ids.set(spelling, id)
    this.idsOfEntries[entry] = id
    if (url.origin !== this.site.origin && this.origins.size < MOST_ORIGINS) this.origins.add(url.origin)
    if (!url.isPlain && this.queryShapes.size < MOST_QUERY_SHAPES)
      this.queryShapes.add(detached(queryShapeOf(url.href)))
  }

  get listedParameters(): Set<string> {
    return new Set([...this.queryShapes].flatMap((shape) => shape.split(/[?&]/)))
  }

  /** Undefined for an entry with no URL. */
  ofEntry(entry: number, loc: string): KnownUrl | undefined {
    const url = parseUrl(loc)
    return url && { url, id: this.idsOfEntries[entry] as number, isListed: true }
  }

  /** Undefined for a URL that is not listed, and that no evidence has named. */
  find(url: ParsedUrl): KnownUrl | undefined {
    const id = this.ids.get(decoded(url))
    return id === 0 ? undefined : { url, id: Math.abs(id), isListed: id > 0 }
  }

  /** The URL that evidence means. Logs come last, and add only what may be a page. Undefined for one that is not kept. */
  match(url: ParsedUrl, namedBy: Source): KnownUrl | undefined {
    const known = this.find(url)
    if (known) return known
    const href = withoutTracking(url.href)
    if (href !== url.href) return this.match(parseUrl(href) as ParsedUrl, namedBy)
    // Visitors still come to the site's `http://` and `www` twins. Such a URL is never a page to list.
    const own = namedBy === 'search-console' ? onOwnOrigin(href, this.site) : href
    if (!isInFolder(own, this.site.url) || href.length > LIMITS.locLength) return undefined
    // Filters and searches are endless, so a query counts only if listed URLs have the same parameters.
    // The crawl reads the page, so there the look of its path does not matter.
    const isPageLike =
      own === href && this.queryShapes.has(queryShapeOf(href)) && (namedBy === 'crawl' || mayBePage(href))
    if (namedBy === 'logs' && !isPageLike) return undefined
    if (++this.counts[namedBy] <= MOST_UNLISTED) return this.addUnlisted(url, isPageLike, namedBy === 'logs')
    this.isFull = true
    return undefined
  }

  addUnlisted(url: ParsedUrl, isPageLike: boolean, isPrivate: boolean): KnownUrl {
    const id = isPrivate ? this.table.reserveId(url) : this.table.add(url)
    // Neither string may keep alive the text that it was sliced from.
    const origin = url.origin === this.site.origin ? this.site.origin : detached(url.origin)
    const kept = { href: detached(url.href), origin, isPlain: url.isPlain }
    const match = { url: kept, id, isListed: false, mayBePage: isPageLike, isPrivate }
    this.ids.set(decoded(url), -id)
    this.unlisted.push(match)
    return match
  }

  /** Whether `/a` is listed as `/a/`, `/a.html` or `/a/index.html`, or the other way round. */
  hasListedTwin({ href }: ParsedUrl): boolean {
    const stem = href.replace(/(?:\/index)?\.(?:html?|php)$|\/$/, '')
    return ['', '/', '.html', '/index.html'].some((ending) => this.ids.get(withoutEncoding(stem + ending)) > 0)
  }
}

function decoded(url: ParsedUrl): ParsedUrl | string {
  return url.isPlain ? url : withoutEncoding(url.href)
}

function queryShapeOf(href: string): string {
  const start = href.indexOf('?')
  return start < 0 ? '' : `?${href.slice(start + 1).replace(/=[^&]*/g, '')}`
}
