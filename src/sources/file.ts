import { createReadStream } from 'node:fs'
import { extname } from 'node:path'
import type { Readable } from 'node:stream'
import { UsageError } from '../model/errors.ts'
import { type Batch, defineSource, type Source, type SourceContext } from '../model/source.ts'
import { isListEnding, LIST_FORMATS } from './lists/formats.ts'
import { checkOptions, type FileOptions, type List } from './lists/list.ts'
import { bytesOf, gunzipped, recognise } from './lists/open.ts'

export type { FileOptions }

/** The entries of a list file, read by its ending. A relative path starts from the working folder. */
export function fromFile(path: string, options: FileOptions = {}): Source {
  checkOptions(path, options)
  return defineSource(async function* (context) {
    const isPacked = /\.gz$/i.test(path)
    const ending = extname(isPacked ? path.slice(0, -3) : path).toLowerCase()
    if (ending !== '' && !isListEnding(ending)) {
      const endings = Object.keys(LIST_FORMATS).join(' ')
      throw new UsageError(`Cannot read ${path}: ${ending} is not a list format. Save it as one of ${endings}.`)
    }
    const file = createReadStream(path)
    yield* read(path, isPacked ? gunzipped(file) : file, ending, options, context)
  })
}

/** The entries piped to the process, in any list format. */
export function fromStdin(): Source {
  return defineSource((context) => read('stdin', process.stdin, '', {}, context))
}

async function* read(
  name: string,
  stream: Readable,
  givenEnding: string,
  options: FileOptions,
  context: SourceContext,
): AsyncGenerator<Batch> {
  // A file may fail to open while its reader is still loading. Reading it then throws the same error.
  stream.on('error', () => {})
  const opened: List = {
    name,
    bytes: bytesOf(name, stream, context.signal),
    options: { ...options, encoding: options.encoding ?? context.encoding },
    note: (message) => context.note(message),
  }
  try {
    const { ending, list } = givenEnding === '' ? await recognise(opened) : { ending: givenEnding, list: opened }
    if (!isListEnding(ending)) throw new UsageError(`Cannot read ${name}: it is not a list.`)
    const reader = await LIST_FORMATS[ending]()
    yield* reader(list)
  } finally {
    stream.destroy()
  }
}
