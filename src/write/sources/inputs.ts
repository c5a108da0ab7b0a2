import { statSync } from 'node:fs'
import { batchSource } from '../../model/batch-source.ts'
import type { Entry } from '../../model/entry.ts'
import { DataError, UsageError } from '../../model/errors.ts'
import { byFrequency } from '../../model/groups.ts'
import { masked } from '../../model/secrets.ts'
import type { Source, SourceContext } from '../../model/source.ts'
import { parseUrl } from '../../model/url.ts'
import { patternsOn } from '../pipeline/exclusions.ts'
import type { CrawlOptions } from './crawl/crawl.ts'
import { firstAuditRows, fromFile, fromStream, isSitemapName, mayBeList } from './file.ts'
import type { HtmlOptions } from './html.ts'

export function isFolder(path: string): boolean {
  try {
    return statSync(path).isDirectory()
  } catch {
    // Reading it as a file tells the user what is wrong.
    return false
  }
}

export function isUrl(input: string): boolean {
  return /^https?:\/\//i.test(input)
}

export interface InputOptions extends Omit<HtmlOptions & CrawlOptions, 'skip'> {
  /** Patterns, as for `exclude`. */
  readonly skip?: readonly string[]
}

/** The inputs of the command line, one after another: list files, sitemaps, folders of built HTML, sites, and `-`. */
export function fromInputs(inputs: readonly string[], options: InputOptions = {}): Source {
  const file = inputs.find((input) => isUrl(input) && /\.(?:xml|gz|txt|csv|json)(?:\?|$)/i.test(input))
  if (file) {
    throw new UsageError(
      `${masked(file)} is a URL of a file, and only a site is crawled. To read a live sitemap, pipe the output of \`mapwright urls\` in.`,
    )
  }
  if (inputs.indexOf('-') !== inputs.lastIndexOf('-')) throw new UsageError('stdin can be read only once. Give - once.')
  return batchSource(
    async function* (given) {
      const sitemaps = await sitemapsBesideRecord(inputs, given)
      const context = sitemaps.length > 0 ? { ...given, readOldSitemap: readerOf(sitemaps, given) } : given
      for (const input of inputs.filter((each) => !sitemaps.includes(each))) {
        let isEmpty = true
        for await (const batch of (await sourceOf(input, options, context)).read(context)) {
          isEmpty &&= batch.items.length === 0
          yield batch
        }
        if (isEmpty) {
          throw new DataError(
            `${input === '-' ? 'stdin' : input} is empty of entries, and an empty input is never published. Check what made it.`,
            { code: 'empty' },
          )
        }
      }
    },
    inputs.map((input) => (input === '-' ? '/dev/stdin' : input)),
  )
}

/** Beside an audit's record, a sitemap is the one to repair. Read as an input, it would bring back what is left out. */
async function sitemapsBesideRecord(inputs: readonly string[], context: SourceContext): Promise<string[]> {
  const sitemaps = inputs.filter(isSitemapName)
  for (const input of sitemaps.length > 0 ? inputs : [])
    if ((await firstAuditRows(input, context)).length > 0) return sitemaps
  return []
}

/** The origin on which most URLs of an audit's record end. Undefined when no input is a record with full URLs. */
export async function siteOfRecord(
  inputs: readonly string[],
  encoding: string | undefined,
): Promise<string | undefined> {
  const context = { encoding, signal: new AbortController().signal, note() {} }
  for (const input of inputs.filter(mayBeList)) {
    // A failure comes again when the list is read.
    const rows = await firstAuditRows(input, context).catch(() => [])
    const [origin] =
      byFrequency(rows.flatMap(({ loc = '', finalurl }) => parseUrl(finalurl || loc)?.origin ?? []))[0] ?? []
    if (origin) return origin
  }
  return undefined
}

function readerOf(sitemaps: readonly string[], context: SourceContext): SourceContext['readOldSitemap'] {
  return async (hear) => {
    for (const path of sitemaps) {
      for await (const { items, placeOf } of fromFile(path).read(context)) {
        for (const [index, item] of items.entries()) hear(item as Entry, placeOf(index))
      }
    }
  }
}

async function sourceOf(input: string, options: InputOptions, { site }: SourceContext): Promise<Source> {
  if (input === '-') return fromStream(process.stdin, 'stdin')
  if (!isUrl(input) && !isFolder(input)) return fromFile(input)
  const { cleanUrls, headers, skip: exclude, ...shared } = options
  const exclusion = patternsOn({ exclude, site })
  const skip = exclusion && (({ href }: URL): boolean => exclusion(href) !== undefined)
  if (isUrl(input)) return (await import('./crawl/crawl.ts')).crawl(input, { ...shared, skip, headers })
  return (await import('./html.ts')).fromHtml(input, { ...shared, skip, cleanUrls })
}
