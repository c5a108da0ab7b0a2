import { countsUrls, type Finding, type Place } from '../../../model/finding.ts'
import { Fingerprint } from '../../../model/fingerprints.ts'
import { hasPrefix } from '../../../model/text.ts'

// Keys are stored in reports. Whatever changes one needs a new `FINGERPRINTS_VERSION`.
export const FINGERPRINTS_VERSION = 1
const KEY_BITS = 48
// In a sitemap's query: a range of ids, which moves as the site grows, and a time or a hash of its content.
const MOVING = /\b(?:from|to)=\d+|[\da-f]{8,}/gi

/** Makes the 48-bit number that stands for what a fault is about, the same from one audit to the next. */
export class KeyMaker {
  private readonly root: string
  private readonly fingerprint = new Fingerprint()

  /** The site's own origin is left out, since it moves with every preview. */
  constructor(origin: string) {
    this.root = `${origin}/`
  }

  ofUrl(url: string): number {
    const { high, low } = this.fingerprint.stableOf(url, hasPrefix(url, this.root) ? this.root.length - 1 : 0)
    return (high >>> 16) * 2 ** 32 + (low >>> 0)
  }

  /** Each key that a fault of the file may have, or of its line in an index. */
  ofFile(file: string): number[] {
    return [this.ofUrl(file), this.ofPlace({ file }, 'file'), this.ofPlace({ file }, 'place')]
  }

  /** Never by its line, which moves with every edit. */
  ofPlace({ file, loc }: Place, unit: Finding['unit']): number {
    if (loc && countsUrls({ unit })) return this.ofUrl(loc)
    const name = (loc || file).replace(/(sitemap[^/?]*)(\?.*)/is, (_, stem, query) => stem + query.replace(MOVING, ''))
    // A fault inside a file may slide into the next of a numbered run.
    return this.ofUrl(loc || unit === 'file' ? name : name.replace(/\d+(?=[^\d/]*$)/, '0'))
  }
}

/** A list of keys, at 8 bytes each. */
export class Keys {
  size = 0
  private values = new Float64Array(16)
  private isSorted = true

  push(key: number): void {
    if (this.size === this.values.length) {
      const larger = new Float64Array(Math.ceil(this.size * 1.5))
      larger.set(this.values)
      this.values = larger
    }
    this.isSorted &&= this.size === 0 || key >= this.at(this.size - 1)
    this.values[this.size++] = key
  }

  at(index: number): number {
    return this.values[index] as number
  }

  [Symbol.iterator](): Iterator<number> {
    return this.values.subarray(0, this.size).values()
  }

  has(key: number): boolean {
    return this.indexOf(key) >= 0
  }

  /** Sorts the list, and gives the first place of the key in it, or -1. */
  indexOf(key: number): number {
    this.sort()
    let [from, to] = [0, this.size]
    while (from < to) {
      const middle = (from + to) >>> 1
      if (this.at(middle) < key) from = middle + 1
      else to = middle
    }
    return from < this.size && this.at(from) === key ? from : -1
  }

  /** The gaps between the sorted keys, as LEB128 numbers in base64. `bits` keeps only that many of each key. */
  encode(bits = KEY_BITS): string {
    this.sort()
    const bytes = Buffer.allocUnsafe(this.size * Math.ceil(KEY_BITS / 7))
    let [length, previous] = [0, 0]
    for (let index = 0; index < this.size; index++) {
      const key = shortened(this.at(index), bits)
      let gap = key - previous
      for (; gap >= 128; gap = Math.floor(gap / 128)) bytes[length++] = (gap & 127) | 128
      bytes[length++] = gap
      previous = key
    }
    return bytes.toString('base64', 0, length)
  }

  static decode(text: string): Keys {
    const keys = new Keys()
    let [key, scale] = [0, 1]
    for (const byte of Buffer.from(text, 'base64')) {
      key += (byte & 127) * scale
      scale = byte < 128 ? 1 : scale * 128
      if (byte < 128) keys.push(key)
    }
    return keys
  }

  sort(): void {
    if (!this.isSorted) this.values.subarray(0, this.size).sort()
    this.isSorted = true
  }
}

export function shortened(key: number, bits: number): number {
  return bits === KEY_BITS ? key : Math.floor(key / 2 ** (KEY_BITS - bits))
}
