import type { IncomingMessage } from 'node:http'
import { pipeline, Readable } from 'node:stream'
import { createBrotliDecompress, createUnzip } from 'node:zlib'
import type { Failure } from '../../model/delivery.ts'
import { codeOf, messageOf } from '../../model/errors.ts'
import { BodyError } from '../reply.ts'
import type { Patience } from './patience.ts'

type Chunks = AsyncGenerator<Uint8Array>

export interface Download {
  readonly body: Chunks
  readonly hasFalseEncoding: boolean
  /** What the body will throw, when that is already known. */
  readonly failure?: Failure
}

/** Removes the declared encoding, and fetches the first `readAheadBytes`. */
export async function download(response: IncomingMessage, patience: Patience, readAheadBytes: number): Promise<Download> {
  const encoding = response.headers['content-encoding']?.trim().toLowerCase() ?? ''
  const raw = await readAhead(timed(response, patience), 2)
  const opening = Buffer.concat(raw.chunks, 2)
  const isDeclaredGzip = encoding.includes('gzip')
  const isGzip = isDeclaredGzip && opening[0] === 0x1f && opening[1] === 0x8b
  const isEncoded = raw.chunks.length > 0 && (isGzip || encoding === 'br' || encoding === 'deflate')
  const { body, failure } = await readAhead(isEncoded ? decoded(raw.body, encoding) : raw.body, readAheadBytes)
  return { body, failure, hasFalseEncoding: isDeclaredGzip && !isGzip && raw.chunks.length > 0 }
}

async function* timed(response: IncomingMessage, patience: Patience): Chunks {
  const chunks = response[Symbol.asyncIterator]()
  try {
    for (let next = await patience.waitFor(chunks.next()); !next.done; next = await patience.waitFor(chunks.next())) {
      yield next.value
    }
  } catch (error) {
    throw error instanceof BodyError ? error : new BodyError({ kind: 'network', message: 'the download was cut short' })
  } finally {
    response.destroy()
  }
}

async function* decoded(chunks: Chunks, encoding: string): Chunks {
  const decoder = encoding === 'br' ? createBrotliDecompress() : createUnzip({ chunkSize: 64 * 1024 })
  try {
    // The decoder's own iterator throws whatever the pipeline meets.
    yield* pipeline(Readable.from(chunks, { highWaterMark: 1 }), decoder, () => {})
  } catch (error) {
    if (error instanceof BodyError) throw error
    throw new BodyError({ kind: 'encoding', message: `its Content-Encoding does not unpack: ${messageOf(error)}` })
  }
}

async function readAhead(source: Chunks, bytes: number): Promise<{ chunks: Uint8Array[]; body: Chunks; failure?: Failure }> {
  const chunks: Uint8Array[] = []
  let failure: Failure | undefined
  try {
    for (let length = 0; length < bytes; ) {
      const next = await source.next()
      if (next.done) break
      chunks.push(next.value)
      length += next.value.length
    }
  } catch (error) {
    failure = failureOf(error)
  }
  async function* body(): Chunks {
    yield* chunks.splice(0)
    if (failure) throw new BodyError(failure)
    yield* source
  }
  return { chunks: chunks.slice(0, 2), body: body(), failure }
}

const NETWORK_TEXT: Record<string, string> = {
  ECONNREFUSED: 'the connection was refused',
  ECONNRESET: 'the connection was reset',
  ENOTFOUND: 'the host name is unknown',
  EAI_AGAIN: 'the host name could not be looked up',
  EPROTO: 'the server does not speak https on this port',
}

export function failureOf(error: unknown): Failure {
  if (error instanceof BodyError) return error.failure
  const code = codeOf(error) ?? ''
  return { kind: 'network', message: NETWORK_TEXT[code] ?? (messageOf(error) || code) }
}
