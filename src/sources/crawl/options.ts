import * as v from 'valibot'
import { atLeast, callback, flag, numberWhere, recordOf, settingsOf } from '../../config/values.ts'
import type { UrlInput } from '../../model/entry-input.ts'
import { checkOptions, someText } from '../check-options.ts'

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

const optionsSchema = settingsOf({
  start: v.optional(v.unknown()),
  maxPages: v.optional(atLeast(1), 50_000),
  cutAtLimit: v.optional(flag),
  skip: v.optional(callback()),
  concurrency: v.optional(atLeast(1), 4),
  timeout: v.optional(numberWhere((value) => value > 0, 'a number of seconds above 0')),
  headers: v.optional(recordOf(someText, v.string('must be text'))),
  userAgent: v.optional(someText),
})

export function crawlSettings(input: CrawlOptions | UrlInput): CrawlSettings {
  const options = typeof input === 'string' || input instanceof URL ? { start: input } : input
  const { maxPages, concurrency } = checkOptions('crawl', optionsSchema, options)
  const starts = [options.start ?? []].flat().map(String)
  return { ...options, maxPages, concurrency, start: starts.length > 0 ? starts : ['/'] }
}
