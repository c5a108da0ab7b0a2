import { statSync } from 'node:fs'
import { extname } from 'node:path'
import type { Readable } from 'node:stream'
import * as v from 'valibot'
import { atLeast, settingsOf } from '../../config/values.ts'
import { batchSource } from '../../model/batch-source.ts'
import { UsageError } from '../../model/errors.ts'
import type { Batch, Source, SourceContext } from '../../model/source.ts'
import { type FileOptions, isZip, type List, type RecordItem, zipError } from '../../sitemap/lists/list.ts'
import { withList } from '../../sitemap/lists/open.ts'
import { decoderFor } from '../../sitemap/lists/text.ts'
import { checkOptions, someText } from './check-options.ts'

const ENDINGS = {
  table: ['.txt', '.csv', '.tsv', '.xlsx', '.zip'],
  json: ['.json', '.ndjson', '.jsonl'],
  sitemap: ['.xml', '.rss', '.atom'],
}
const BLANK_OR_COMMENT = /^\s*(?:$|#|```)/
const JSON_START = /^\s*(?:\{|\[\s*(?:$|["{[\]]))/

type ListContext = Pick<SourceContext, 'encoding' | 'signal' | 'note'>
type Format = keyof typeof ENDINGS

const isDelimiter = (value: unknown): boolean =>
  value === false || (typeof value === 'string' && /^[^"\r\n]$/.test(value))

const optionsSchema = settingsOf({
  encoding: v.optional(someText),
  column: v.optional(v.union([someText, atLeast(1)], 'must be a name or a number from 1')),
  delimiter: v.optional(v.custom(isDelimiter, 'must be one character or false')),
  sheet: v.optional(someText),
  key: v.optional(someText),
})

/**
 * The entries of a list file or a sitemap, read by its ending. A relative path starts from the working folder.
 *
 * @example
 * groups: { products: fromFile('catalogue.xlsx', { sheet: 'Live' }) }
 */
export function fromFile(path: string, options: FileOptions = {}): Source {
  if (!v.is(someText, path)) throw new UsageError('fromFile() needs the path of a file, as a string.')
  checkOptions('fromFile', optionsSchema, options)
  return batchSource(
    async function* (context) {
      const ending = endingOf(path)
      const format = (Object.keys(ENDINGS) as Format[]).find((each) => ENDINGS[each].includes(ending))
      if (ending !== '' && !format) {
        const endings = [...ENDINGS.table, ...ENDINGS.json].join(' ')
        throw new UsageError(`Cannot read ${path}: ${ending} is not a list format. Save it as one of ${endings}.`)
      }
      const encoding = options.encoding ?? context.encoding
      yield* withList({ name: path, options: { ...options, encoding } }, context, (list) => {
        if (/xlsx|zip/.test(ending) && !isZip(list)) throw zipError(list, 'it is in another format')
        return read(list, format ?? formatOf(list), statSync(path).isFile(), context)
      })
    },
    [path],
  )
}

/** Whether the name is one that a list may have: a list format's ending, or none. */
export function mayBeList(path: string): boolean {
  return ['', ...ENDINGS.table, ...ENDINGS.json].includes(endingOf(path))
}

function endingOf(path: string): string {
  return extname(path.toLowerCase().replace(/\.gz$/, ''))
}

/** The entries in a stream of bytes or text, such as stdin, in any format that `fromFile` reads. */
export function fromStream(input: Readable, name: string): Source {
  return batchSource((context) => {
    const stream = input.readableEncoding
      ? input.map((text) => Buffer.from(text, input.readableEncoding ?? undefined))
      : input
    const options = { encoding: context.encoding }
    return withList({ name, stream, options }, context, (list) => read(list, formatOf(list), false, context))
  })
}

/** For input with no ending to go by. */
function formatOf(list: List): Format {
  const lines = decoderFor(list, false)
    .decode(list.start)
    .split(/[\r\n]/)
  const first = lines.find((line) => !BLANK_OR_COMMENT.test(line)) ?? ''
  if (/^\s*</.test(first)) return 'sitemap'
  return JSON_START.test(first) ? 'json' : 'table'
}

/** Each reader is loaded when it is needed. Unlike a pipe, a file may have an index's children beside it. */
async function* read(list: List, format: Format, isFile: boolean, context: SourceContext): AsyncGenerator<Batch> {
  if (format !== 'sitemap') {
    const record: Batch[] = []
    for await (const batch of await itemsOf({ ...list, givesAuditRows: context.isWriting }, format)) {
      if (record.length > 0 || holdsAuditRows(batch)) record.push(batch)
      else yield batch
    }
    if (record.length > 0) yield* (await import('./repair.ts')).repair(record, context)
    return
  }
  const { fromSitemap, fromSitemapStream } = await import('./sitemap.ts')
  yield* (isFile ? fromSitemap(list.name) : fromSitemapStream(list.bytes, list.name)).read(context)
}

async function itemsOf(list: List, format: Format): Promise<AsyncIterable<Batch>> {
  if (format === 'table') return (await import('../../sitemap/lists/table/table.ts')).readTable(list)
  return (await import('../../sitemap/lists/json.ts')).readJson(list)
}

function holdsAuditRows({ items }: Batch): boolean {
  return items.some((item) => (item as Partial<RecordItem> | null)?.auditRow !== undefined)
}

export function isSitemapName(path: string): boolean {
  return ENDINGS.sitemap.includes(endingOf(path))
}

/** The first rows of an audit's record. Empty for any other file. */
export async function firstAuditRows(path: string, context: ListContext): Promise<RecordItem['auditRow'][]> {
  for await (const rows of auditRows(path, context)) return rows
  return []
}

/** The rows of an audit's record, in batches. Of any other file, only the start is read. */
export async function* auditRows(path: string, context: ListContext): AsyncGenerator<RecordItem['auditRow'][]> {
  if (isSitemapName(path) || !statSync(path, { throwIfNoEntry: false })?.isFile()) return
  async function* start(list: List): AsyncGenerator<Batch> {
    const format = formatOf(list)
    if (format !== 'sitemap') yield* await itemsOf({ ...list, givesAuditRows: true, note() {} }, format)
  }
  for await (const { items } of withList({ name: path, options: { encoding: context.encoding } }, context, start)) {
    const rows = items.map((item) => (item as Partial<RecordItem> | null)?.auditRow).filter((row) => row !== undefined)
    if (rows.length > 0) yield rows
    else if (items.length > 0) return
  }
}
