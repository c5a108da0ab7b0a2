import type { Failure } from '../model/delivery.ts'
import { BodyError, failureOf, type Reply } from './reply.ts'

export interface ReadAhead {
  /** What was read. Emptied once `body` is. */
  readonly chunks: readonly Uint8Array[]
  /** The whole body, from its start. */
  readonly body: AsyncGenerator<Uint8Array>
  /** What `body` will throw, when that is already known. */
  readonly failure?: Failure
}

export async function readAhead(whole: Reply['body'], bytes: number): Promise<ReadAhead> {
  const source = whole[Symbol.asyncIterator]()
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
  async function* body(): AsyncGenerator<Uint8Array> {
    yield* chunks.splice(0)
    if (failure) throw new BodyError(failure)
    yield* { [Symbol.asyncIterator]: () => source }
  }
  return { chunks, body: body(), failure }
}
