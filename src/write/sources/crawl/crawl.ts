import * as v from 'valibot'
import { atLeast, flag, recordOf, settingsOf } from '../../../config/values.ts'
import { batchSource } from '../../../model/batch-source.ts'
import { isTransient, outcomeText } from '../../../model/delivery.ts'
import type { UrlInput } from '../../../model/entry-input.ts'
import { DataError, UsageError } from '../../../model/errors.ts'
import { LIMITS } from '../../../model/limits.ts'
import type { Batch, Source, SourceContext } from '../../../model/source.ts'
import { countOf, quote } from '../../../model/text.ts'
import { isInFolder } from '../../../model/url.ts'
import { CrawlPolicy } from '../../../site/crawl-policy.ts'
import { EndlessSeries } from '../../../site/endless-series.ts'
import { followLinks } from '../../../site/follow-links.ts'
import { PageFetcher } from '../../../site/page-fetcher.ts'
import { resolveLink } from '../../../site/pages/urls.ts'
import { openTarget, withBrowser } from '../../../site/targets/open-target.ts'
import type { Target } from '../../../site/targets/target.ts'
import { UrlPatterns } from '../../../site/url-patterns.ts'
import { checkOptions, FETCHING, someText } from '../check-options.ts'
import { CrawlResults } from './results.ts'

/** The options of `crawl()`. */
export interface CrawlOptions {
  /** Paths or URLs to start from. Default: the site's home page. A URL on another origin stands in for the site. */
  start?: UrlInput | readonly UrlInput[]
  /** The most URLs to fetch. Default: 50,000. */
  maxPages?: number
  /** At `maxPages`, count what is left as excluded instead of failing. */
  cutAtLimit?: boolean
  /** Leaves a linked URL unfetched and unlisted: a calendar, a filter, a log-out link. */
  skip?: (url: URL) => boolean
  /** Requests at one time. Default: 4. */
  concurrency?: number
  /** The most requests a second. Default: as many as the server bears. */
  rate?: number
  /** Seconds that the server may stay silent. Default: 30. */
  timeout?: number
  /** Sent to the crawled origin alone. */
  headers?: Readonly<Record<string, string>>
  userAgent?: string
  /** Reads each page after its scripts have run, in Chrome, Edge or Chromium. It needs the package `puppeteer-core`. */
  render?: boolean
  /** With `render`: other hosts from which pages may load scripts and data. */
  allowHosts?: readonly string[]
}

type CrawlSettings = CrawlOptions & { maxPages: number; concurrency: number; start: string[] }

const optionsSchema = settingsOf({
  start: v.optional(v.unknown()),
  maxPages: v.optional(atLeast(1), 50_000),
  cutAtLimit: v.optional(flag),
  concurrency: v.optional(atLeast(1), 4),
  headers: v.optional(recordOf(someText, v.string('must be text'))),
  ...FETCHING,
})

/**
 * The indexable pages of a running site, found by following its links. It slows down when the server refuses requests.
 *
 * @example
 * groups: { pages: crawl('http://localhost:3000', { skip: (url) => url.searchParams.has('sort') }) }
 */
export function crawl(options?: CrawlOptions): Source
export function crawl(start: NonNullable<CrawlOptions['start']>, options?: Omit<CrawlOptions, 'start'>): Source
export function crawl(first?: CrawlOptions | CrawlOptions['start'], second?: CrawlOptions): Source {
  const settings = crawlSettings(first, second)
  return batchSource((context) => crawlSite(settings, context))
}

function crawlSettings(first: CrawlOptions | CrawlOptions['start'], second: CrawlOptions | undefined): CrawlSettings {
  const isStart = typeof first === 'string' || first instanceof URL || Array.isArray(first)
  if (second !== undefined) checkOptions('crawl', optionsSchema, second)
  if (first !== undefined && (isStart ? second?.start : second) !== undefined) {
    throw new UsageError('crawl() takes its options once. Write crawl(url, options), or crawl({ start, ...options }).')
  }
  const options = (isStart ? { ...second, start: first } : (first ?? second ?? {})) as CrawlOptions
  const { maxPages, concurrency } = checkOptions('crawl', optionsSchema, options)
  const starts = [options.start ?? []].flat().map(String)
  return { ...options, maxPages, concurrency, start: starts.length > 0 ? starts : ['/'] }
}

async function* crawlSite(settings: CrawlSettings, context: SourceContext): AsyncIterable<Batch> {
  const { site, signal } = context
  const [first = ''] = settings.start
  // A start on another origin is a preview, which stands in for the site.
  const address = new URL('/', /^https?:\/\//i.test(first) && URL.canParse(first) ? first : site.url)
  const opened = await openTarget(address.origin === site.origin ? new URL(site.basePath, address) : address, {
    ...settings,
    site: site.url,
    signal,
  })
  const target = await withBrowser(opened, settings)
  try {
    yield* crawlTarget(target, settings, context)
  } finally {
    for (const note of target.browser?.notes() ?? []) context.note(note)
    await target.browser?.close()
  }
}

async function* crawlTarget(target: Target, settings: CrawlSettings, context: SourceContext): AsyncIterable<Batch> {
  const { site, signal } = context
  const starts = settings.start.map((start) => startUrl(start, target))
  const policy = await loadPolicy(target, settings, context)
  const fetcher = new PageFetcher(target, policy, {
    atOnce: settings.concurrency,
    links: true,
    contentHash: context.wantsContentHash,
    comparesContent: true,
    mostBytes: LIMITS.pageBytes,
    whenLonger: { kind: 'not-allowed', message: 'is over the limit of 64 MiB for one page' },
  })
  const [patterns, series] = [new UrlPatterns(site), new EndlessSeries(site)]
  const results = new CrawlResults(context, { ...settings, isPreview: target.isPreview, starts, patterns, series })
  let fetched = 0
  for await (const found of followLinks(starts, { ...settings, site, policy, fetcher, patterns, series })) {
    signal.throwIfAborted()
    if ('page' in found) fetched++
    const activity = `${countOf(fetched, 'page')} fetched${fetcher.isSlowed ? ', slowed down for the server' : ''}`
    yield { ...results.add(found), activity }
  }
  await results.checkForWall(() => fetcher.endOfProbe(signal))
  yield* results.finish()
}

function startUrl(start: string, { site, name, publicUrlOf }: Target): string {
  const href = resolveLink(start.replace(/^\/(?!\/)/, './'), site.url) ?? ''
  if ([new URL('/', name).href, `${site.origin}/`].includes(href)) return site.url
  const url = publicUrlOf(href)
  if (isInFolder(url, site.url)) return url
  throw new UsageError(`crawl() cannot start at ${quote(url || start)}, which is not under ${site.url}.`)
}

async function loadPolicy(
  target: Target,
  { userAgent }: CrawlSettings,
  { advise }: SourceContext,
): Promise<CrawlPolicy> {
  const policy = new CrawlPolicy(target, userAgent)
  await policy.load(target.site.origin)
  const name = new URL('/robots.txt', target.name).href
  const failed = policy.files.find(isTransient)
  if (failed) {
    throw new DataError(`Could not crawl, since ${name} could not be read: ${outcomeText(failed)}.`, {
      code: 'source-failed',
    })
  }
  if (policy.isPreviewClosed) advise(`${name} disallows everything, as previews do, so the crawl did not apply it.`)
  return policy
}
