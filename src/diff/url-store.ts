import { deflateRawSync, inflateRawSync } from 'node:zlib'

const BLOCK_LENGTH = 128 * 1024

/** URLs in order, packed: those of one site share so much that they take a small part of their length. */
export class UrlStore {
  private readonly blocks: Buffer[] = []
  private latest: string[] = []
  private latestLength = 0

  /** `href` is a parsed URL, so it is ASCII and has no line break. */
  add(href: string): void {
    this.latest.push(href)
    this.latestLength += href.length
    if (this.latestLength < BLOCK_LENGTH) return
    // The copy lets go of zlib's larger output buffer.
    this.blocks.push(Buffer.from(deflateRawSync(Buffer.from(this.latest.join('\n'), 'latin1'), { level: 1 })))
    this.latest = []
    this.latestLength = 0
  }

  *batches(): Generator<string[]> {
    for (const block of this.blocks) yield inflateRawSync(block).toString('latin1').split('\n')
    yield this.latest
  }
}
