import { hasPrefix } from './text.ts'
import { type ParsedUrl, pathStart } from './url.ts'

const PARTS = 256
const WORDS_PER_SLOT = 3
const FIRST_SLOTS = 8
// Growing costs time, and room to spare costs memory, which matters only once the parts are large.
const MIDDLE_SLOTS = 2048
const LARGE_SLOTS = 8192
const MOST_FULL = { small: 0.55, large: 0.8 }
const GROWTH = { small: 4, middle: 2, large: 1.25 }

const CLOSING_ROUNDS = 3

const encoder = new TextEncoder()
let secret: Int32Array | undefined
let scratch = new Uint8Array()
let words = new DataView(scratch.buffer)

/** The last word of a text may reach past its end. */
function roomFor(characters: number): Uint8Array {
  if (scratch.length < characters * 3 + 4) {
    scratch = new Uint8Array(characters * 4 + 4)
    words = new DataView(scratch.buffer)
  }
  return scratch
}

/** 64 bits that stand for a string. One object is refilled for each string, to spare allocations. */
export class Fingerprint {
  high = 0
  low = 0

  /**
   * Keyed at random for this process, so nobody can prepare two strings that share one. Never store it.
   * It uses the rounds of HalfSipHash-1-3. `start` skips a prefix that all the compared strings share.
   */
  of(text: string, start = 0): this {
    const bytes = roomFor(text.length)
    const view = words
    let end = 0
    let at = start
    for (; at + 3 < text.length; at += 4, end += 4) {
      const first = text.charCodeAt(at)
      const second = text.charCodeAt(at + 1)
      const third = text.charCodeAt(at + 2)
      const fourth = text.charCodeAt(at + 3)
      if ((first | second | third | fourth) >= 0x80) break
      view.setInt32(end, first | (second << 8) | (third << 16) | (fourth << 24), true)
    }
    for (; at < text.length; at++) {
      const code = text.charCodeAt(at)
      if (code >= 0x80) {
        bytes[end++] = 0x80
        bytes[end++] = code >> 8
      }
      bytes[end++] = code
    }
    return this.ofScratch(0, end)
  }

  /** As `of`, for a text whose bytes are in `scratch`. */
  ofScratch(start: number, end: number): this {
    // Workers may not ask for random values while they load.
    secret ??= crypto.getRandomValues(new Int32Array(2))
    const view = words
    let v0 = secret[0] as number
    let v1 = (secret[1] as number) ^ 0xee
    let v2 = v0 ^ 0x6c796765
    let v3 = v1 ^ 0x74656462
    // Each turn takes one word and does one round. The last word holds the length, and zeros follow it.
    for (let at = start; at <= end + CLOSING_ROUNDS * 4; at += 4) {
      let word = at <= end ? view.getInt32(at, true) : 0
      if (at <= end && at + 4 > end) word = (word & ~(-1 << ((end - at) * 8))) | ((end - start) << 24)
      else if (at > end && at <= end + 4) v2 ^= 0xff
      v3 ^= word
      v0 = (v0 + v1) | 0
      v1 = ((v1 << 5) | (v1 >>> 27)) ^ v0
      v0 = (v0 << 16) | (v0 >>> 16)
      v2 = (v2 + v3) | 0
      v3 = ((v3 << 8) | (v3 >>> 24)) ^ v2
      v0 = (v0 + v3) | 0
      v3 = ((v3 << 7) | (v3 >>> 25)) ^ v0
      v2 = (v2 + v1) | 0
      v1 = ((v1 << 13) | (v1 >>> 19)) ^ v2
      v2 = (v2 << 16) | (v2 >>> 16)
      v0 ^= word
    }
    this.high = v0 ^ v2
    this.low = v1 ^ v3
    return this
  }

  /** The same in every run and release, for what is stored. Two strings can be made to share one. */
  stableOf(text: string, start = 0): this {
    const end = text.length
    let high = 0x6a09e667 ^ (end - start)
    let low = 0x3c6ef372
    for (let at = start; at < end; at += 2) {
      const pair = at + 1 < end ? text.charCodeAt(at) | (text.charCodeAt(at + 1) << 16) : text.charCodeAt(at)
      high = Math.imul(high ^ pair, 0x9e3779b1)
      high ^= high >>> 15
      low = Math.imul(low + pair, 0x85ebca77) + high
      low ^= low >>> 13
    }
    return this.mix(high, low)
  }

  /** A fingerprint of two others, in this order. */
  ofPair(first: Fingerprint, second: Fingerprint): this {
    return this.mix(Math.imul(first.high, 0x9e3779b1) + second.low, Math.imul(first.low, 0x85ebca77) + second.high)
  }

  private mix(high: number, low: number): this {
    this.high = avalanche(high ^ avalanche(low))
    this.low = avalanche(low + this.high)
    return this
  }
}

/** 32 bits that are the same in every run and release, for names and samples. */
export function stableHash(text: string): number {
  return new Fingerprint().stableOf(text).low >>> 0
}

/** 32 bits of a URL's path that are the same in every run and release, and in every way of reading it. */
export function pathHash(href: string): number {
  const { written } = encoder.encodeInto(href, roomFor(href.length))
  return hashOfBytes(words, pathStart(href), written)
}

/** It reads up to 4 bytes past `end`. */
function hashOfBytes(view: DataView, start: number, end: number): number {
  let hash = end - start
  let at = start
  for (; at + 4 <= end; at += 4) {
    hash = Math.imul(hash ^ view.getInt32(at, true), 0x9e3779b1)
    hash ^= hash >>> 15
  }
  return avalanche(hash ^ (view.getInt32(at, true) & ~(-1 << ((end - at) * 8))))
}

function avalanche(word: number): number {
  let mixed = Math.imul(word ^ (word >>> 16), 0x85ebca6b)
  mixed = Math.imul(mixed ^ (mixed >>> 13), 0xc2b2ae35)
  return mixed ^ (mixed >>> 16)
}

/** The one way to remember many URLs: a set of them, with a non-zero 32-bit integer for each. It keeps no strings. */
export class UrlMap {
  private readonly values = new FingerprintMap()
  private readonly key = new Fingerprint()
  /** The URL that `key` stands for, so that a `get` and then a `set` hash it once. */
  private latest: ParsedUrl | string | undefined
  private readonly root: string
  private expected: readonly ParsedUrl[] = []
  private expectedKeys = new Int32Array()
  private nextExpected = 0

  /** URLs on `origin` cost less, and their paths may stand for them. */
  constructor(private readonly origin = '') {
    this.root = `${origin}/`
  }

  get size(): number {
    return this.values.size
  }

  /** 0 when absent. */
  get(url: ParsedUrl | string): number {
    return this.values.get(this.keyOf(url))
  }

  /** Gives the value that was there before, or 0. */
  set(url: ParsedUrl | string, value: number): number {
    return this.values.set(this.keyOf(url), value)
  }

  /** For use as a plain set. Gives whether the URL is new. */
  add(url: ParsedUrl | string): boolean {
    return this.set(url, 1) === 0
  }

  /** Names the next hundred or so URLs, in order, which makes their look-ups faster. It changes no result. */
  expect(holders: readonly { readonly url?: ParsedUrl | undefined }[]): void {
    if (this.expectedKeys.length < holders.length * 3) this.expectedKeys = new Int32Array(holders.length * 3)
    const urls: ParsedUrl[] = []
    let text = ''
    for (const { url } of holders) {
      if (url === undefined) continue
      urls.push(url)
      text += url.href
    }
    // Encoding them all at once takes a third of the time of reading their characters.
    const isAscii = encoder.encodeInto(text, roomFor(text.length)).written === text.length
    const keys = this.expectedKeys.subarray(0, urls.length * 3)
    for (let index = 0, end = 0; index < urls.length; index++) {
      const url = urls[index] as ParsedUrl
      const start = url.origin === this.origin ? end + url.origin.length : end
      const path = end + url.origin.length
      end += url.href.length
      const { high, low } = isAscii ? this.key.ofScratch(start, end) : this.hash(url)
      keys[index * 3] = high
      keys[index * 3 + 1] = low
      keys[index * 3 + 2] = isAscii ? hashOfBytes(words, path, end) : pathHash(url.href)
    }
    this.expected = urls
    this.nextExpected = 0
    this.latest = undefined
    this.values.prefetch(keys, 3)
  }

  /** The `pathHash`, which costs nothing for an expected URL that has just been looked up. */
  pathHashOf(url: ParsedUrl): number {
    const index = this.nextExpected - 1
    return index >= 0 && this.expected[index] === url
      ? (this.expectedKeys[index * 3 + 2] as number)
      : pathHash(url.href)
  }

  private keyOf(url: ParsedUrl | string): Fingerprint {
    const { key, expected } = this
    if (url === this.latest) return key
    this.latest = url
    let index = typeof url === 'string' ? expected.length : this.nextExpected
    while (index < expected.length && expected[index] !== url) index++
    if (index === expected.length) return this.hash(url)
    this.nextExpected = index + 1
    key.high = this.expectedKeys[index * 3] as number
    key.low = this.expectedKeys[index * 3 + 1] as number
    return key
  }

  private hash(url: ParsedUrl | string): Fingerprint {
    const { key, origin } = this
    if (typeof url !== 'string') return key.of(url.href, url.origin === origin ? origin.length : 0)
    return key.of(url, origin !== '' && hasPrefix(url, this.root) ? origin.length : 0)
  }
}

/**
 * Maps fingerprints to non-zero 32-bit integers in about 17 bytes each, where a `Map` of URLs takes 160.
 * It grows in 256 separate parts, so growing never holds two copies of the whole.
 */
export class FingerprintMap {
  size = 0
  private readonly parts: Int32Array[] = Array.from(
    { length: PARTS },
    () => new Int32Array(FIRST_SLOTS * WORDS_PER_SLOT),
  )
  private readonly sizes = new Int32Array(PARTS)

  /** Keeps the reads of `prefetch` from being optimised away. */
  prefetched = 0

  /**
   * Brings these fingerprints' slots into the cache. Each lookup waits on main memory, and only in a loop this tight do
   * the waits overlap. `words` holds a fingerprint's high and low half at every `stride`.
   */
  prefetch(words: Int32Array, stride: number): void {
    let sum = 0
    for (let at = 0; at < words.length; at += stride) {
      const part = this.parts[(words[at] as number) & (PARTS - 1)] as Int32Array
      // A search often goes on into the next line of the cache.
      const home = homeOf(part, words[at + 1] as number)
      sum ^= (part[home] as number) ^ (part[Math.min(home + 3 * WORDS_PER_SLOT, part.length) - 1] as number)
    }
    this.prefetched = sum
  }

  /** 0 when absent. */
  get(key: Fingerprint): number {
    const part = this.parts[key.high & (PARTS - 1)] as Int32Array
    return part[slotOf(part, key.high, key.low) + 2] as number
  }

  /** Gives the value that was there before, or 0. */
  set(key: Fingerprint, value: number): number {
    const partNumber = key.high & (PARTS - 1)
    const part = this.parts[partNumber] as Int32Array
    const slot = slotOf(part, key.high, key.low)
    const before = part[slot + 2] as number
    part[slot + 2] = value
    if (before !== 0) return before
    part[slot] = key.high
    part[slot + 1] = key.low
    this.size++
    const size = (this.sizes[partNumber] as number) + 1
    this.sizes[partNumber] = size
    const mostFull = part.length < LARGE_SLOTS * WORDS_PER_SLOT ? MOST_FULL.small : MOST_FULL.large
    if (size * WORDS_PER_SLOT > part.length * mostFull) this.parts[partNumber] = grown(part)
    return 0
  }
}

function homeOf(part: Int32Array, low: number): number {
  return (((low >>> 0) * part.length * (1 / WORDS_PER_SLOT / 2 ** 32)) | 0) * WORDS_PER_SLOT
}

function slotOf(part: Int32Array, high: number, low: number): number {
  let slot = homeOf(part, low)
  while (part[slot + 2] !== 0 && (part[slot + 1] !== low || part[slot] !== high)) {
    slot += WORDS_PER_SLOT
    if (slot === part.length) slot = 0
  }
  return slot
}

function grown(part: Int32Array): Int32Array {
  const slots = part.length / WORDS_PER_SLOT
  const size = slots < MIDDLE_SLOTS ? 'small' : slots < LARGE_SLOTS ? 'middle' : 'large'
  const larger = new Int32Array(Math.ceil(slots * GROWTH[size]) * WORDS_PER_SLOT)
  for (let from = 0; from < part.length; from += WORDS_PER_SLOT) {
    const value = part[from + 2] as number
    if (value === 0) continue
    const high = part[from] as number
    const low = part[from + 1] as number
    const slot = slotOf(larger, high, low)
    larger[slot] = high
    larger[slot + 1] = low
    larger[slot + 2] = value
  }
  // The old part would wait for a full collection. Its memory, handed to a young copy, goes with the next quick one.
  if (size !== 'small') structuredClone(part, { transfer: [part.buffer as ArrayBuffer] })
  return larger
}
