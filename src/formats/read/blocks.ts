import { Interruption, tooManyBytes } from './interruptions.ts'
import { READ_LIMITS } from './limits.ts'

/**
 * The same blocks wherever the stream's own chunks are cut, so that the first one holds all that tells a format.
 * What arrived before a failure is given before the failure is thrown.
 */
export async function* inBlocks(bytes: AsyncIterable<Uint8Array>, size: number): AsyncGenerator<Uint8Array> {
  let block = new Uint8Array(size)
  let filled = 0
  let room = READ_LIMITS.bytes
  let failure: Interruption | undefined
  try {
    for await (const whole of bytes) {
      const chunk = whole.subarray(0, room)
      for (let at = 0; at < chunk.length; ) {
        const part = chunk.subarray(at, at + size - filled)
        block.set(part, filled)
        at += part.length
        filled += part.length
        if (filled < size) break
        filled = 0
        yield block
        block = new Uint8Array(size)
      }
      room -= whole.length
      if (room < 0) throw tooManyBytes()
    }
  } catch (error) {
    failure = error instanceof Interruption ? error : new Interruption({ reason: 'input-failed', error })
  }
  if (filled > 0) yield block.subarray(0, filled)
  if (failure) throw failure
}
