import type { Place } from '../../model/finding.ts'
import { Fingerprint, FingerprintMap } from '../../model/fingerprints.ts'
import { detached } from '../../model/text.ts'
import type { ParsedUrl } from '../../model/url.ts'

const UP = 1
const DOWN = 2
const BOTH_WAYS = UP | DOWN
const WORDS_PER_ROW = 3
const ROWS_PER_BLOCK = 512
// Past these, a finding gives file, line and language, but no URL.
const MOST_NAMED_LINKS = 20_000
const MOST_CODES = 255
const LONGEST_CODE = 20
const MOST_COMPARED_LINKS = 100

/** Hosts have the numbers below it, and the site's own has 0. A page that has it only returns the links of others. */
export const UNJUDGED = 255

export interface UnreturnedLinks {
  readonly place: Place
  readonly number: number
  /** The URL of each link, or else its language. */
  readonly targets: string[]
}

/** Rows of three integers, in blocks so that growing copies nothing. */
class Rows {
  length = 0
  private readonly blocks: Int32Array[] = []

  push(first: number, second: number, third: number): void {
    const start = (this.length++ % ROWS_PER_BLOCK) * WORDS_PER_ROW
    if (start === 0) this.blocks.push(new Int32Array(ROWS_PER_BLOCK * WORDS_PER_ROW))
    const block = this.blocks[this.blocks.length - 1] as Int32Array
    block[start] = first
    block[start + 1] = second
    block[start + 2] = third
  }

  at(row: number, word: number): number {
    return this.blocks[Math.floor(row / ROWS_PER_BLOCK)]?.[(row % ROWS_PER_BLOCK) * WORDS_PER_ROW + word] as number
  }

  /** The block that starts at this row, if one does. */
  blockAt(row: number): Int32Array | undefined {
    return row % ROWS_PER_BLOCK === 0 ? this.blocks[row / ROWS_PER_BLOCK] : undefined
  }
}

/** A small number for each row. It takes no memory while they are all 0. */
class Bytes {
  private numbers = new Uint8Array()

  at(row: number): number {
    return this.numbers[row] ?? 0
  }

  set(row: number, value: number): void {
    if (value === 0) return
    if (row >= this.numbers.length) {
      const longer = new Uint8Array(2 * row + ROWS_PER_BLOCK)
      longer.set(this.numbers)
      this.numbers = longer
    }
    this.numbers[row] = value
  }
}

/** Finds the links between pages that are never returned, holding numbers in place of URLs. */
export class LinkLedger {
  /** For each page: its entry's number, line and column. */
  private readonly pages = new Rows()
  /** For each link: the fingerprint of its two ends, whichever is the source; then its page's row and its direction. */
  private readonly links = new Rows()
  private readonly pageHosts = new Bytes()
  private readonly targetHosts = new Bytes()
  private readonly targetCodes = new Bytes()
  /** Each language's number in `targetCodes`, from 1. */
  private readonly codes = new Map<string, number>()
  private readonly names: { loc: string; target: string }[] = []
  private readonly files: { name: string; firstPage: number }[] = []
  private readonly page = new Fingerprint()
  private readonly target = new Fingerprint()
  private readonly pair = new Fingerprint()
  private loc = ''
  private pageLinks: number[] = []
  /** A link adds its fingerprint and the link back takes it away, so on a sound site both halves end at 0. */
  private readonly balance = new Int32Array(2)

  /** URLs on `origin` cost less. */
  constructor(private readonly origin: string) {}

  startPage({ href, origin }: ParsedUrl, host: number, { file, line = 0, column = 0 }: Place, number = 0): void {
    if (file !== this.files.at(-1)?.name) this.files.push({ name: file, firstPage: this.pages.length })
    this.pageHosts.set(this.pages.length, host)
    this.pages.push(number, line, column)
    this.page.of(href, origin === this.origin ? origin.length : 0)
    this.loc = href
    this.pageLinks = []
  }

  add({ href, origin }: ParsedUrl, host: number, code = ''): void {
    const { page, target, pair } = this
    target.of(href, origin === this.origin ? origin.length : 0)
    const isUp = page.high === target.high ? page.low < target.low : page.high < target.high
    pair.ofPair(isUp ? page : target, isUp ? target : page)
    // x-default repeats a link, which would upset the balance and so cost the full search.
    if (this.pageLinks.length < MOST_COMPARED_LINKS) {
      const link = pair.high * 2 ** 21 + (pair.low >>> 11)
      if (this.pageLinks.includes(link)) return
      this.pageLinks.push(link)
    }
    this.balance[0] = (this.balance[0] as number) + (isUp ? pair.high : -pair.high)
    this.balance[1] = (this.balance[1] as number) + (isUp ? pair.low : -pair.low)
    this.targetHosts.set(this.links.length, host)
    if (this.names.length < MOST_NAMED_LINKS) this.names.push({ loc: this.loc, target: href })
    else this.targetCodes.set(this.links.length, this.numberOf(code))
    this.links.push(pair.high, pair.low, ((this.pages.length - 1) << 2) | (isUp ? UP : DOWN))
  }

  /** The pages that have such links. Both ends of a link are on `known` hosts. */
  *unreturned(known: ReadonlySet<number | undefined>): Generator<UnreturnedLinks> {
    const { links, pages } = this
    if (this.balance.every((half) => half === 0)) return
    const directions = new FingerprintMap()
    if (this.countOneWayPairs(directions) === 0) return
    const codes = [...this.codes.keys()]
    let targets: string[] = []
    let loc: string | undefined
    let fileIndex = 0
    for (let row = 0; row < links.length; row++) {
      const page = links.at(row, 2) >>> 2
      const isOneWay = directions.get(this.pairAt(row, directions)) !== BOTH_WAYS
      if (isOneWay && known.has(this.pageHosts.at(page)) && known.has(this.targetHosts.at(row))) {
        const code = codes[this.targetCodes.at(row) - 1]
        targets.push(this.names[row]?.target ?? (code ? `its ${code} version` : 'a version'))
        loc ??= this.names[row]?.loc
      }
      const isLastOfPage = row + 1 === links.length || links.at(row + 1, 2) >>> 2 !== page
      if (!isLastOfPage || targets.length === 0) continue
      while (page >= (this.files[fileIndex + 1]?.firstPage ?? pages.length)) fileIndex++
      const file = this.files[fileIndex]?.name as string
      yield {
        place: { file, line: pages.at(page, 1) || undefined, column: pages.at(page, 2) || undefined, loc },
        number: pages.at(page, 0),
        targets,
      }
      targets = []
      loc = undefined
    }
  }

  private numberOf(code: string): number {
    const known = this.codes.get(code)
    if (known !== undefined || this.codes.size === MOST_CODES || code.length > LONGEST_CODE) return known ?? 0
    return this.codes.set(detached(code), this.codes.size + 1).size
  }

  private countOneWayPairs(directions: FingerprintMap): number {
    let returned = 0
    for (let row = 0; row < this.links.length; row++) {
      const pair = this.pairAt(row, directions)
      const before = directions.get(pair)
      const after = before | (this.links.at(row, 2) & BOTH_WAYS)
      directions.set(pair, after)
      if (after === BOTH_WAYS && before !== BOTH_WAYS) returned++
    }
    return directions.size - returned
  }

  private pairAt(row: number, directions: FingerprintMap): Fingerprint {
    const block = this.links.blockAt(row)
    if (block) directions.prefetch(block, WORDS_PER_ROW)
    this.pair.high = this.links.at(row, 0)
    this.pair.low = this.links.at(row, 1)
    return this.pair
  }
}
