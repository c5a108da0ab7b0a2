import type { UrlInput } from '../../model/entry-input.ts'
import { UsageError } from '../../model/errors.ts'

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
  /** Seconds that the server may stay silent. Default: 30. */
  timeout?: number
  /** Sent to the crawled origin alone. */
  headers?: Readonly<Record<string, string>>
  userAgent?: string
}

export type CrawlSettings = CrawlOptions & { maxPages: number; concurrency: number; start: string[] }

export function settingsOf(input: CrawlOptions | UrlInput): CrawlSettings {
  const options = typeof input === 'string' || input instanceof URL ? { start: input } : input
  const { maxPages = 50_000, concurrency = 4, start = [] } = options
  for (const [name, value] of Object.entries({ maxPages, concurrency })) {
    if (!Number.isInteger(value) || value < 1)
      throw new UsageError(`crawl(): ${name} must be a whole number from 1 up.`)
  }
  const starts = [start].flat().map(String)
  return { ...options, maxPages, concurrency, start: starts.length > 0 ? starts : ['/'] }
}
