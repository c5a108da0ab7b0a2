import { createGunzip } from 'node:zlib'
import { inBlocks } from './blocks.ts'
import { Interruption } from './interruptions.ts'
import { READ_LIMITS } from './limits.ts'

// Deflate expands about 1,000 times at most, which bounds what one block can unpack to.
const PACKED_BLOCK = 16 * 1024

/** Takes off each layer of gzip. Names and headers often lie about it, so the first two bytes decide. */
export async function* unpacked(
  bytes: AsyncIterable<Uint8Array>,
  onLayer: () => void,
  layersLeft: number = READ_LIMITS.gzipLayers,
): AsyncGenerator<Uint8Array> {
  const opening: number[] = []
  const chunks = bytes[Symbol.asyncIterator]()
  const held: Uint8Array[] = []
  try {
    while (opening.length < 2) {
      const next = await chunks.next()
      if (next.done) break
      held.push(next.value)
      opening.push(...next.value.subarray(0, 2))
    }
    const all = joined(held, chunks)
    if (layersLeft === 0 || opening[0] !== 0x1f || opening[1] !== 0x8b) return yield* all
    onLayer()
    yield* unpacked(gunzip(inBlocks(all, PACKED_BLOCK)), onLayer, layersLeft - 1)
  } finally {
    await chunks.return?.()
  }
}

async function* joined(held: Uint8Array[], rest: AsyncIterator<Uint8Array>): AsyncGenerator<Uint8Array> {
  yield* held.splice(0)
  yield* { [Symbol.asyncIterator]: () => rest }
}

/** Fed by hand, because a pipeline throws away what it has unpacked when either side fails. */
async function* gunzip(blocks: AsyncIterable<Uint8Array>): AsyncGenerator<Uint8Array> {
  const output: Uint8Array[] = []
  let damage: Error | undefined
  let wake = (): void => {}
  const stream = createGunzip({ chunkSize: 64 * 1024 })
    .on('data', (chunk: Uint8Array) => output.push(chunk))
    .on('error', (error) => {
      damage = error
    })
    .on('close', () => wake())

  async function* step(act: (done: () => void) => void): AsyncGenerator<Uint8Array> {
    await new Promise<void>((resolve) => {
      wake = resolve
      if (stream.closed) resolve()
      else act(resolve)
    })
    yield* output.splice(0)
    if (damage) throw new Interruption({ reason: 'gzip-corrupt' }, { type: 'gzip-corrupt', detail: damage.message })
  }

  try {
    for await (const block of blocks) yield* step((done) => stream.write(block, () => done()))
    yield* step(() => stream.end())
  } finally {
    stream.destroy()
  }
}
