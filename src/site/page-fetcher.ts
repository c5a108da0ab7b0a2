import { setImmediate } from 'node:timers/promises'
import { anyOf } from '../model/deadline.ts'
import type { Failure } from '../model/delivery.ts'
import { pathStart } from '../model/url.ts'
import { type WorkList, workAhead } from '../model/work-ahead.ts'
import { emptyReply, failureOf, isSuccess, type Reply } from '../sitemap/tree/reply.ts'
import { HostBackoff, type PageResponse } from './backoff.ts'
import { BodyReader } from './body-reader.ts'
import { PageRenderer, type RequestPage } from './browser/page-renderer.ts'
import type { CrawlPolicy } from './crawl-policy.ts'
import { TIMEOUT_SECONDS } from './http/client.ts'
import { isAnswered } from './pages/classify.ts'
import type { PageFacts, PageReply } from './pages/facts.ts'
import { isHtmlType } from './pages/headers.ts'
import { PAGES_AT_ONCE, PageReaders } from './pages/page-readers.ts'
import { type Fetch, Probes } from './pages/probes.ts'
import { type PageOptions, readPage } from './pages/read-page.ts'
import { chainFrom, type RedirectChain, type Stop, stopOf } from './pages/redirects.ts'
import {
  agreesWith,
  conditionsOf,
  isPlainlyPublic,
  NOT_MODIFIED,
  type PageStore,
  type StoredPage,
  storedPageOf,
} from './pages/stored.ts'
import { isHtmlFile } from './pages/urls.ts'
import { unlessStopped } from './targets/stoppable.ts'
import type { Target } from './targets/target.ts'

export interface PageRequest {
  /** In its one spelling. */
  readonly url: string
  /** The spelling to ask for. Default: `url`. */
  readonly address?: string
  /** For a page that others are compared with. */
  readonly isProbe?: boolean
  /** Its URL may hold a secret, so it is stored only if it gives a public page. */
  readonly mayBePrivate?: boolean
}

export interface FetcherOptions extends Pick<PageOptions, 'links' | 'contentHash'> {
  /** Requests at one time. */
  readonly atOnce: number
  readonly mostBytes: number
  /** Why a page that is longer than `mostBytes` fails. Without it, its start is read. */
  readonly whenLonger?: Failure
  /** Gives each page that redirects its `chain`, as far as the allowed hosts and robots.txt permit. */
  readonly followsRedirects?: boolean
  /** Compares each page with the home page, and with what the site shows for a URL that cannot exist. */
  readonly comparesContent?: boolean
  /** Gives each page its `blockedAsset`. */
  readonly checksAssets?: boolean
  /** Pages that were read before, by URL. They are not asked for again. */
  readonly known?: { get(url: string): PageFacts | undefined }
  /** Keeps each page for a resumed audit, and for the next. It needs `comparesContent`. */
  readonly store?: PageStore
}

export interface FetchedPage {
  /** Of the URL that was asked for. A refusal that may not be the page's own fault is given as a `failure`. */
  readonly page: PageFacts
  readonly chain: RedirectChain | undefined
}

// Without these, Vite's dev server answers `/about` with the module `about.jsx`.
const AS_A_BROWSER = { accept: 'text/html,application/xhtml+xml,*/*;q=0.8', 'sec-fetch-dest': 'document' }
// No server should answer a GET so, but one that does has no broken page.
const PRECONDITION_FAILED = 412
const ERROR_PAGE_BYTES = 16 * 1024
// With the usual timeout, this outlasts a limit that is counted by the minute.
const LONGEST_WAIT_IN_TIMEOUTS = 2.5

// By the root of a site. All the fetchers of a run share them, so that they agree and ask once.
const probesByTarget = new WeakMap<Target, Map<string, Probes>>()

/** The one way to fetch pages: politely, in bounded memory, and with results that do not depend on timing. */
export class PageFetcher {
  private readonly hosts = new Map<string, HostBackoff>()
  /** Where redirects lead. Many pages may lead to one. */
  private readonly stops = new Map<string, Promise<Stop | undefined>>()
  /** For each origin, a stored page that worked. A resumed audit may have only refused ones left to ask for. */
  private readonly controls = new Map<string, PageRequest>()
  private readonly renderer: PageRenderer | undefined
  private pagesGiven = 0
  private readers = new PageReaders(0)
  private readonly bodies: BodyReader

  constructor(
    private readonly target: Target,
    private readonly policy: CrawlPolicy,
    private readonly options: FetcherOptions,
  ) {
    this.bodies = new BodyReader(options.mostBytes + 1)
    const request: RequestPage = (url, address, signal) => this.request({ url, address }, signal)
    this.renderer = target.browser && new PageRenderer(target, target.browser, request, options.contentHash)
  }

  /** Whether a server has made the fetcher slow down. */
  get isSlowed(): boolean {
    return [...this.hosts.values()].some((host) => host.isSlowed)
  }

  /**
   * In the order of `items`, which may grow meanwhile. The caller sees to it that robots.txt allows them. After the
   * target's `stop`, each item that would take a request is left out, so that no page is judged by half its facts.
   */
  async *readAll<Item extends PageRequest>(items: WorkList<Item>): AsyncGenerator<[Item, FetchedPage]> {
    const read = async (item: Item, signal: AbortSignal): Promise<FetchedPage> => {
      const page = this.options.known?.get(item.address ?? item.url) ?? this.finished(await this.read(item, signal))
      const isFollowed = this.options.followsRedirects && page.redirect
      const stopAt = (url: string): Promise<Stop | undefined> => this.stopAt(url, !item.mayBePrivate, signal)
      return { page, chain: isFollowed ? await chainFrom(page, stopAt) : undefined }
    }
    const { folder, signal, stop } = this.target
    if (folder) this.readers = new PageReaders(items.length)
    const ahead = { atOnce: folder ? PAGES_AT_ONCE : this.options.atOnce, signal: anyOf(signal, stop) }
    const work = (item: Item, ofWork: AbortSignal): Promise<FetchedPage | undefined> =>
      unlessStopped(read(item, ofWork), this.target)
    let leftOut = 0
    for await (const [item, fetched] of workAhead(items, work, ahead)) {
      leftOut = fetched ? 0 : leftOut + 1
      if (fetched) yield [item, fetched]
      // An earlier run stored its pages in this order, so past those that were under way only a crawled one can come.
      else if (leftOut > ahead.atOnce && !this.options.known) return
      // Files and stored pages are read without waiting, which would keep timers and signals from being heard.
      if (++this.pagesGiven % 256 === 0) await setImmediate()
    }
  }

  /** Where the site redirects a URL that cannot exist. */
  endOfProbe(signal: AbortSignal): Promise<string | undefined> {
    return this.probesOf(this.target.site.url).endOfProbe(this.probeFetch(signal))
  }

  /** From the store, where that is right, and else from the site. */
  private async read(request: PageRequest, signal: AbortSignal): Promise<PageFacts> {
    const { url, address = url } = request
    const { store, links, comparesContent } = this.options
    if (comparesContent || this.renderer) this.probesOf(url).countSectionOf(url)
    const found = store?.get(url, address)
    const stored = links && !found?.page.links ? undefined : found
    if (stored?.isCurrent) return this.resumed(stored.page, request)

    let response = await this.request(request, signal, stored)
    if (stored && response.isStored) {
      if (await this.stillHolds(stored, response, signal)) {
        store?.confirm(address)
        return stored.page
      }
      response = await this.request(request, signal)
    }
    const fetched = await this.rendered(response, address, signal)
    const judged = fetched.shown ? await this.probesOf(url).judge(fetched, this.probeFetch(signal)) : { page: fetched }
    const mayKeep = request.mayBePrivate ? isPlainlyPublic : isAnswered
    if (!store || !mayKeep(judged.page)) return judged.page
    // A stop may have cut off its probes or its scripts.
    signal.throwIfAborted()
    const kept = storedPageOf(judged, response.headers)
    store.set(address, kept)
    return kept.page
  }

  /** Leaves the fetcher as it would be had it read the page itself. */
  private resumed(page: PageFacts, { url, address }: PageRequest): PageFacts {
    if (page.content === undefined || page.redirect) return page
    const origin = url.slice(0, pathStart(url))
    if (!this.controls.has(origin)) this.controls.set(origin, { url, address })
    return page
  }

  private async stillHolds(stored: StoredPage, { headers }: PageResponse, signal: AbortSignal): Promise<boolean> {
    const { page, outline } = stored
    if (!headers || !agreesWith(stored, headers)) return false
    return !outline || this.probesOf(page.url).confirms(page, outline, this.probeFetch(signal))
  }

  /** Without the long lists that the caller has no use for. */
  private finished(page: PageFacts): PageFacts {
    const { url, assets, links } = page
    if (!assets && !links) return page
    const origin = url.slice(0, pathStart(url))
    return {
      ...page,
      links: this.options.links ? links : undefined,
      assets: undefined,
      blockedAsset: assets?.find((href) => this.policy.blocksGooglebot({ href, origin })),
    }
  }

  private probesOf(url: string): Probes {
    const { site, folder, browser } = this.target
    const root = url.startsWith(site.url) ? site.url : new URL('/', url).href
    const byRoot = probesByTarget.get(this.target) ?? new Map<string, Probes>()
    const probes = byRoot.get(root) ?? new Probes(root, folder !== undefined && !browser)
    probesByTarget.set(this.target, byRoot.set(root, probes))
    return probes
  }

  private probeFetch(signal: AbortSignal): Fetch {
    return async (url) => {
      const isAllowed = this.target.folder || this.policy.allowsFetching({ href: url, origin: new URL(url).origin })
      return isAllowed ? this.fetch({ url, isProbe: true }, signal) : undefined
    }
  }

  private stopAt(url: string, mayStore: boolean, signal: AbortSignal): Promise<Stop | undefined> {
    const { target, policy } = this
    const { known, store } = this.options
    const read = async (): Promise<Stop | undefined> => {
      const { origin } = new URL(url)
      // A folder or a preview stands for the site itself, and cannot say how its twin answers.
      if (origin === target.site.origin ? !target.reach(url) : target.reach(url) !== 'direct') return undefined
      await policy.load(origin)
      if (!policy.allowsFetching({ href: url, origin })) return undefined
      const crawled = known?.get(url)
      const earlier = crawled ? stopOf(crawled) : store?.stopAt(url)
      if (earlier) return earlier
      const page = await this.fetch({ url }, signal)
      if (mayStore && isAnswered(page)) store?.addStop(stopOf(page))
      return stopOf(page)
    }
    const stop = this.stops.get(url) ?? read()
    this.stops.set(url, stop)
    return stop
  }

  private async fetch(request: PageRequest, signal: AbortSignal): Promise<PageFacts> {
    return this.rendered(await this.request(request, signal), request.address ?? request.url, signal)
  }

  private rendered(response: PageResponse, address: string, signal: AbortSignal): PageFacts | Promise<PageFacts> {
    return this.renderer ? this.renderer.factsOf(response, address, signal) : response.page
  }

  /** With `stored`, it asks only for a page that has changed. */
  private async request(request: PageRequest, signal: AbortSignal, stored?: StoredPage): Promise<PageResponse> {
    const { url } = request
    signal.throwIfAborted()
    if (this.target.folder) return this.send(request, signal)
    const response = await this.hostOf(url).fetch((signal) => this.send(request, signal, stored), signal)
    if (typeof response !== 'string') return response
    return { page: this.factsOf(url, emptyReply(url, { kind: 'network', message: response })) }
  }

  private hostOf(url: string): HostBackoff {
    const { site, timeout = TIMEOUT_SECONDS } = this.target
    const { origin } = new URL(url)
    const known = this.hosts.get(origin)
    if (known) return known
    const home = origin === site.origin ? site.url : `${origin}/`
    const control =
      this.controls.get(origin) ?? (this.policy.allowsFetching({ href: home, origin }) ? { url: home } : undefined)
    const host = new HostBackoff(
      control && ((signal) => this.send(control, signal)),
      timeout * 1000 * LONGEST_WAIT_IN_TIMEOUTS,
    )
    this.hosts.set(origin, host)
    return host
  }

  /** One request. A body that breaks off gives a `failure`. */
  private async send(request: PageRequest, signal: AbortSignal, stored?: StoredPage): Promise<PageResponse> {
    const { url, address = url, isProbe } = request
    const { mostBytes, whenLonger } = this.options
    const conditions = stored?.validators && conditionsOf(stored.validators)
    let reply = await this.target.get(address, {
      headers: this.target.browser ? AS_A_BROWSER : conditions,
      followRedirects: false,
      triesOnce: true,
      readAheadBytes: 0,
      signal,
    })
    if (stored && conditions && (reply.status === NOT_MODIFIED || reply.status === PRECONDITION_FAILED)) {
      reply.close()
      return { page: stored.page, isStored: true, headers: reply.status === NOT_MODIFIED ? reply.headers : undefined }
    }
    if (reply.path !== undefined && !isHtmlFile(reply.path)) {
      reply = { ...reply, headers: { ...reply.headers, 'content-type': 'application/octet-stream' } }
    }
    let kept: Buffer | undefined
    const factsFrom = (bytes: Buffer): PageFacts | Promise<PageFacts> => {
      if (bytes.length > mostBytes && whenLonger) return this.factsOf(url, { ...reply, failure: whenLonger })
      if (this.target.browser) kept = Buffer.from(bytes)
      return this.readers.read(...this.readingOf(url, reply, bytes, isProbe))
    }
    try {
      const most = isSuccess(reply) || isProbe ? mostBytes + 1 : ERROR_PAGE_BYTES
      const isRead = !reply.failure && isHtmlType(reply.headers)
      const page = isRead ? await this.bodies.read(reply, most, factsFrom) : this.factsOf(url, reply)
      return { page, headers: reply.headers, bytes: kept, isProbe }
    } catch (error) {
      signal.throwIfAborted()
      return { page: this.factsOf(url, isSuccess(reply) ? { ...reply, failure: failureOf(error) } : reply) }
    } finally {
      reply.close()
    }
  }

  private factsOf(url: string, reply: Reply): PageFacts {
    return readPage(...this.readingOf(url, reply))
  }

  private readingOf(
    url: string,
    { status, failure, headers, path: file }: Reply,
    bytes?: Buffer,
    isProbe = false,
  ): [PageReply, PageOptions] {
    const { site, folder, browser } = this.target
    const { contentHash, checksAssets, store } = this.options
    const keepsShown = this.options.comparesContent || browser !== undefined
    const links = this.options.links || isProbe || browser !== undefined
    // A stored page is judged by a later robots.txt too.
    const assets = checksAssets && (store !== undefined || this.policy.files.some(({ robots }) => robots.hasRules))
    // A folder's links need no change, and a function could not be passed to a thread.
    const publicUrlOf = folder ? undefined : this.target.publicUrlOf
    const path = url.slice(url.startsWith(site.url) ? site.url.length - 1 : new URL(url).origin.length)
    return [
      { url, path, status, failure, headers, bytes },
      { links, assets, contentHash, keepsShown, isProbe, publicUrlOf, isLocal: file !== undefined },
    ]
  }
}
