import { addAbortSignal, pipeline, type Readable } from 'node:stream'
import { createGunzip } from 'node:zlib'
import { codeOf, DataError, messageOf, UsageError } from '../../model/errors.ts'
import type { ListEnding } from './formats.ts'
import type { List } from './list.ts'
import { lengthReaches, peek } from './peek.ts'
import { decoderFor } from './text.ts'

const REASONS: Record<string, string> = {
  ENOENT: 'there is no such file. Check the path, which starts from the working folder',
  EISDIR: 'it is a folder. For a folder of built HTML, use fromHtml()',
  EACCES: 'permission is denied',
}

/** A stream's bytes, with its failures put in a user's terms. */
export async function* bytesOf(name: string, stream: Readable, signal: AbortSignal): AsyncGenerator<Uint8Array> {
  try {
    yield* addAbortSignal(signal, stream)
  } catch (error) {
    signal.throwIfAborted()
    const code = codeOf(error) ?? ''
    if (code.startsWith('Z_')) throw new DataError(`${name}: This is not whole gzip data (${messageOf(error)}).`)
    throw new UsageError(`Cannot read ${name}: ${REASONS[code] ?? messageOf(error)}.`)
  }
}

export function gunzipped(stream: Readable): Readable {
  // A failure of either stream surfaces when the result is read.
  return pipeline(stream, createGunzip({ chunkSize: 65_536 }), () => {})
}

/** For input with no name to go by: the ending that its content would have, and the list still to be read. */
export async function recognise(list: List): Promise<{ ending: ListEnding | '.xml' | '.gz'; list: List }> {
  const { head, whole } = await peek(list.bytes, lengthReaches(1024))
  const start = Buffer.concat(head)
  const unread = { ...list, bytes: whole }
  if (start.toString('hex', 0, 4) === '504b0304') return { ending: '.xlsx', list: unread }
  if (start.toString('hex', 0, 2) === '1f8b') return { ending: '.gz', list: unread }
  const text = decoderFor(list, false).decode(start)
  const first = text.split(/[\r\n]/).find((line) => !/^\s*(?:$|#|```)/.test(line)) ?? ''
  if (/^\s*</.test(first)) return { ending: '.xml', list: unread }
  return { ending: /^\s*(?:\{|\[\s*(?:$|["{[\]]))/.test(first) ? '.json' : '.csv', list: unread }
}
