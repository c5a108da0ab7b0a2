import type { Place } from '../../model/finding.ts'
import { Fingerprint, FingerprintMap } from '../../model/fingerprints.ts'
import type { Subject } from '../events.ts'

const OPEN = 1
const RETURNED = 2
const WORDS_PER_LINK = 6
const LINKS_PER_BLOCK = 8192
const MOST_NAMED_LINKS = 200

export interface UnreturnedLink {
  readonly place: Place
  readonly target?: string
}

/** Finds the links between pages that are never returned, holding numbers in place of URLs. */
export class LinkLedger {
  private readonly states = new FingerprintMap()
  private readonly page = new Fingerprint()
  private readonly target = new Fingerprint()
  private readonly link = new Fingerprint()
  private pageNumber = 0
  private sharedPrefix = 0
  /** Each link that was open when first seen: its fingerprint's halves, page number, file, line and column. */
  private readonly blocks: Int32Array[] = []
  private logged = 0
  private readonly fileNumbers = new Map<string, number>()
  /** The URLs of the first few links that are still open, by the low half of their fingerprint. */
  private readonly names = new Map<number, { high: number; loc: string; target: string }>()

  startPage(href: string, sharedPrefix: number): void {
    this.page.of(href, sharedPrefix)
    this.sharedPrefix = sharedPrefix
    this.pageNumber++
  }

  add(targetHref: string, subject: Subject): void {
    const { page, target, link, states } = this
    target.of(targetHref, this.sharedPrefix)
    if (states.get(link.ofPair(target, page)) !== 0) {
      states.set(link, RETURNED)
      this.names.delete(link.low)
      return
    }
    if (states.set(link.ofPair(page, target), OPEN) === RETURNED) states.set(link, RETURNED)
    else this.log(targetHref, subject.place())
  }

  /** One link for each page that has any. */
  *unreturned(): Generator<UnreturnedLink> {
    const files = [...this.fileNumbers.keys()]
    let reportedPage = 0
    for (let number = 0; number < this.logged; number++) {
      const start = (number % LINKS_PER_BLOCK) * WORDS_PER_LINK
      const block = this.blocks[Math.floor(number / LINKS_PER_BLOCK)] as Int32Array
      this.link.high = block[start] as number
      this.link.low = block[start + 1] as number
      if (block[start + 2] === reportedPage || this.states.get(this.link) !== OPEN) continue
      const [high, low = 0, page = 0, file = 0, line, column] = block.subarray(start, start + WORDS_PER_LINK)
      reportedPage = page
      const name = this.names.get(low)
      const named = name?.high === high ? name : undefined
      const place = {
        file: files[file] as string,
        line: line || undefined,
        column: column || undefined,
        loc: named?.loc,
      }
      yield { place, target: named?.target }
    }
  }

  private log(target: string, place: Place): void {
    const { high, low } = this.link
    const start = (this.logged++ % LINKS_PER_BLOCK) * WORDS_PER_LINK
    if (start === 0) this.blocks.push(new Int32Array(LINKS_PER_BLOCK * WORDS_PER_LINK))
    if (!this.fileNumbers.has(place.file)) this.fileNumbers.set(place.file, this.fileNumbers.size)
    const block = this.blocks[this.blocks.length - 1] as Int32Array
    block[start] = high
    block[start + 1] = low
    block[start + 2] = this.pageNumber
    block[start + 3] = this.fileNumbers.get(place.file) as number
    block[start + 4] = place.line ?? 0
    block[start + 5] = place.column ?? 0
    if (this.names.size < MOST_NAMED_LINKS) this.names.set(low, { high, loc: place.loc ?? '', target })
  }
}
