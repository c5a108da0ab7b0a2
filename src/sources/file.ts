import { createReadStream } from 'node:fs'
import { extname } from 'node:path'
import type { Readable } from 'node:stream'
import * as v from 'valibot'
import { atLeast, settingsOf } from '../config/values.ts'
import { UsageError } from '../model/errors.ts'
import { type Batch, defineSource, type Source, type SourceContext } from '../model/source.ts'
import { checkOptions, someText } from './check-options.ts'
import { isListEnding, LIST_FORMATS } from './lists/formats.ts'
import type { FileOptions, List } from './lists/list.ts'
import { bytesOf, isRegularFile, recognise } from './lists/open.ts'

export type { FileOptions }

const READ_BYTES = 256 * 1024
const SITEMAP_ENDING = /^\.(?:xml|rss|atom)$/

const isDelimiter = (value: unknown): boolean =>
  value === false || (typeof value === 'string' && /^[^"\r\n]$/.test(value))

const optionsSchema = settingsOf({
  encoding: v.optional(someText),
  column: v.optional(v.union([someText, atLeast(1)], 'must be a name or a number from 1')),
  delimiter: v.optional(v.custom(isDelimiter, 'must be one character or false')),
  sheet: v.optional(someText),
  key: v.optional(someText),
})

/** The entries of a list file or a sitemap, read by its ending. A relative path starts from the working folder. */
export function fromFile(path: string, options: FileOptions = {}): Source {
  if (!v.is(someText, path)) throw new UsageError('fromFile() needs the path of a file, as a string.')
  checkOptions('fromFile', optionsSchema, options)
  return defineSource(async function* (context) {
    const ending = extname(path.toLowerCase().replace(/\.gz$/, ''))
    if (ending !== '' && !isListEnding(ending) && !SITEMAP_ENDING.test(ending)) {
      const endings = Object.keys(LIST_FORMATS).join(' ')
      throw new UsageError(`Cannot read ${path}: ${ending} is not a list format. Save it as one of ${endings}.`)
    }
    const isFile = await isRegularFile(path)
    const stream = createReadStream(path, { highWaterMark: READ_BYTES })
    yield* read({ name: path, stream, ending, isFile }, options, context)
  })
}

/** The entries in a stream of bytes or text, such as stdin, in any format that `fromFile` reads. */
export function fromStream(stream: Readable, name: string): Source {
  return defineSource((context) => {
    const bytes = stream.readableEncoding
      ? stream.map((text) => Buffer.from(text, stream.readableEncoding ?? undefined))
      : stream
    return read({ name, stream: bytes, ending: '', isFile: false }, {}, context)
  })
}

interface Input {
  name: string
  stream: Readable
  /** Empty when the content must tell the format. */
  ending: string
  /** Unlike a pipe, a file can be opened again, and may have an index's children beside it. */
  isFile: boolean
}

async function* read(input: Input, options: FileOptions, context: SourceContext): AsyncGenerator<Batch> {
  const { name, stream } = input
  // A file may fail to open while its reader is still loading. Reading it then throws the same error.
  stream.on('error', () => {})
  try {
    const opened: List = {
      name,
      bytes: bytesOf(name, stream, context.signal),
      options: { ...options, encoding: options.encoding ?? context.encoding },
      note: (message) => context.note(message),
    }
    const { ending, list } = input.ending === '' ? await recognise(opened) : { ending: input.ending, list: opened }
    if (isListEnding(ending)) return yield* (await LIST_FORMATS[ending]())(list)
    const { fromSitemap, fromSitemapStream } = await import('./sitemap.ts')
    yield* (input.isFile ? fromSitemap(name) : fromSitemapStream(list.bytes, name)).read(context)
  } finally {
    stream.destroy()
  }
}
