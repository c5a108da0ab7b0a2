import { Readable } from 'node:stream'
import { isSitemapKind, NOT_A_SITEMAP } from '../formats/read/kinds.ts'
import { readSitemap } from '../formats/read/read-sitemap.ts'
import type { IndexChild, ReadOptions, ReadResult, SitemapSink } from '../formats/read/types.ts'
import { isTransient, type Outcome, outcomeText } from '../model/delivery.ts'
import { readAhead } from './read-ahead.ts'
import { failureOf, isSuccess, type Reply } from './reply.ts'

/** How reading one sitemap file went. `failure` also covers a download that was cut short. */
export interface FileOutcome extends Outcome {
  /** Undefined when there was no body to read. */
  readonly result?: ReadResult
  /** Why it was not read whole as a sitemap, in a few words. A malformed file is still read whole; see `result`. */
  readonly problem?: string
  /** It was not read whole, and might be next time. */
  readonly isTransient: boolean
}

const PEEK_BYTES = 16 * 1024

/** Reads a reply as a sitemap, and closes it. */
export async function readReply(reply: Reply, sink: SitemapSink, options?: ReadOptions): Promise<FileOutcome> {
  const { status } = reply
  try {
    if (!isSuccess(reply))
      return { status, failure: reply.failure, problem: outcomeText(reply), isTransient: isTransient(reply) }
    const result = await readSitemap(reply.body, sink, options)
    const failure = result.ending.reason === 'input-failed' ? failureOf(result.ending.error) : undefined
    const problem = failure?.message ?? problemOf(result)
    return { status, failure, result, problem, isTransient: isTransient({ status, failure }) }
  } finally {
    reply.close()
  }
}

function problemOf({ kind, ending }: ReadResult): string | undefined {
  if (ending.reason === 'limit') return 'is past a limit of the reader'
  if (ending.reason === 'gzip-corrupt') return 'does not unpack'
  return isSitemapKind(kind) ? undefined : NOT_A_SITEMAP[kind]
}

/** What a reply's first bytes look like, and a reply whose body still has them. */
export async function peekAt(reply: Reply): Promise<{ kind: ReadResult['kind'] | undefined; reply: Reply }> {
  if (!isSuccess(reply)) return { kind: undefined, reply }
  const { body, chunks } = await readAhead(reply.body, PEEK_BYTES)
  const { kind } = await readSitemap(Readable.from([Buffer.concat(chunks).subarray(0, PEEK_BYTES)]), {})
  return { kind, reply: { ...reply, body } }
}

/** Hears the entries or children of a reply until `hear` returns true, and closes it. */
export async function readUntil(reply: Reply, hear: (entry: IndexChild) => boolean): Promise<void> {
  const enough = Symbol('enough')
  function listen(entry: IndexChild): void {
    if (hear(entry)) throw enough
  }
  try {
    await readReply(reply, { entry: listen, child: listen })
  } catch (error) {
    if (error !== enough) throw error
  }
}
