import { ReadStream } from 'node:fs'
import { stat } from 'node:fs/promises'
import { addAbortSignal, pipeline, type Readable } from 'node:stream'
import { createGunzip } from 'node:zlib'
import { codeOf, DataError, messageOf, UsageError } from '../../model/errors.ts'
import type { ListEnding } from './formats.ts'
import type { List } from './list.ts'
import { lengthReaches, peek } from './peek.ts'
import { decoderFor } from './text.ts'

const GZIP_START = '1f8b'
const ZIP_START = '504b0304'
const BLANK_OR_COMMENT = /^\s*(?:$|#|```)/
const JSON_START = /^\s*(?:\{|\[\s*(?:$|["{[\]]))/

const REASONS: Record<string, string> = {
  ENOENT: 'there is no such file. Check the path, which starts from the working folder',
  EACCES: 'permission is denied',
}

function cannotRead(name: string, error: unknown): UsageError {
  return new UsageError(`Cannot read ${name}: ${REASONS[codeOf(error) ?? ''] ?? messageOf(error)}.`)
}

/** False for a pipe. Throws for what cannot be read at all. */
export async function isRegularFile(path: string): Promise<boolean> {
  const facts = await stat(path).catch((error) => Promise.reject(cannotRead(path, error)))
  if (facts.isDirectory()) throw cannotRead(path, 'it is a folder. For a folder of built HTML, use fromHtml()')
  return facts.isFile()
}

/** A stream's bytes, unpacked if they are gzip, with its failures put in a user's terms. */
export async function* bytesOf(name: string, stream: Readable, signal: AbortSignal): AsyncGenerator<Uint8Array> {
  try {
    const { head, whole } = await peek<Uint8Array>(addAbortSignal(signal, stream), lengthReaches(2))
    const isPacked = Buffer.concat(head).toString('hex', 0, 2) === GZIP_START
    // A failure anywhere in the pipeline surfaces when its end is read.
    yield* isPacked ? pipeline(whole, createGunzip({ chunkSize: 65_536 }), () => {}) : whole
  } catch (error) {
    signal.throwIfAborted()
    // Any other stream's failure is a failed source, which the run reports as it does the rest.
    if (!codeOf(error)?.startsWith('Z_')) throw stream instanceof ReadStream ? cannotRead(name, error) : error
    throw new DataError(`${name}: The gzip data is damaged or cut short (${messageOf(error)}). Fetch or pack it again.`)
  }
}

/** For input with no name to go by: the ending that its content would have, and the list still to be read. */
export async function recognise(list: List): Promise<{ ending: ListEnding | '.xml'; list: List }> {
  const { head, whole } = await peek(list.bytes, lengthReaches(1024))
  const start = Buffer.concat(head)
  const unread = { ...list, bytes: whole }
  if (start.toString('hex', 0, 4) === ZIP_START) return { ending: '.xlsx', list: unread }
  const text = decoderFor(list, false).decode(start)
  const first = text.split(/[\r\n]/).find((line) => !BLANK_OR_COMMENT.test(line)) ?? ''
  if (/^\s*</.test(first)) return { ending: '.xml', list: unread }
  return { ending: JSON_START.test(first) ? '.json' : '.csv', list: unread }
}
