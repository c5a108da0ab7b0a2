import type { Reply } from '../sitemap/tree/reply.ts'

const LARGE_PAGE_BYTES = 1024 * 1024

/** Reads many replies at once in bounded memory. */
export class BodyReader {
  /** Large pages are read one at a time, all into this buffer. */
  private largeBuffer: Buffer | undefined
  private largeQueue: Promise<void> = Promise.resolve()

  constructor(private readonly mostBytes: number) {}

  /** Lends `use` the body's first `most` bytes. */
  async read<Result>(reply: Reply, most: number, use: (bytes: Buffer) => Result | Promise<Result>): Promise<Result> {
    const chunks: Uint8Array[] = []
    let length = 0
    let large: Buffer | undefined
    let release = (): void => {}
    try {
      for await (const chunk of reply.body) {
        if (!large && length + chunk.length > LARGE_PAGE_BYTES) {
          const turn = this.largeQueue
          this.largeQueue = new Promise((resolve) => {
            release = resolve
          })
          await turn
          this.largeBuffer ??= Buffer.allocUnsafeSlow(this.mostBytes)
          large = this.largeBuffer
          large.set(Buffer.concat(chunks.splice(0)))
        }
        const part = chunk.length > most - length ? chunk.subarray(0, most - length) : chunk
        if (large) large.set(part, length)
        else chunks.push(part)
        length += part.length
        if (length === most) break
      }
      const [first] = chunks
      if (first?.length === length) return use(Buffer.from(first.buffer, first.byteOffset, length))
      return use(large ? large.subarray(0, length) : Buffer.concat(chunks))
    } finally {
      release()
    }
  }
}
