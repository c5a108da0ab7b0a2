import { UrlMap } from '../../model/fingerprints.ts'
import type { WorkList } from '../../model/work-ahead.ts'
import { Spool, SpooledList } from './spool.ts'

/** Most jobs have fewer items, and so never wait for the disk. */
const MOST_IN_MEMORY = 20_000

/** Items by their URL, in the order in which the URLs came. Once they are many, they are all kept on disk, as JSON. */
export class SpooledMap<Item extends { readonly url: string }> implements WorkList<Item> {
  /** Each URL's index, plus 1. */
  private readonly positions = new UrlMap()
  private readonly inMemory: Item[] = []
  private readonly spool = new Spool()
  private readonly starts: number[] = []
  private readonly lengths: number[] = []

  get length(): number {
    return this.positions.size
  }

  has(url: string): boolean {
    return this.positions.get(url) > 0
  }

  get(url: string): Item | undefined {
    return this.at(this.positions.get(url) - 1)
  }

  /** An item that replaces another keeps its place. */
  set(item: Item): void {
    const index = (this.positions.get(item.url) || this.length + 1) - 1
    this.positions.set(item.url, index + 1)
    if (this.length <= MOST_IN_MEMORY) {
      this.inMemory[index] = item
      return
    }
    for (const [earlier, each] of this.inMemory.splice(0).entries()) this.write(earlier, each)
    this.write(index, item)
  }

  at(index: number): Item | undefined {
    const start = this.starts[index]
    if (start === undefined) return this.inMemory[index]
    return JSON.parse(this.spool.readText({ start, length: this.lengths[index] as number }))
  }

  *[Symbol.iterator](): Generator<Item> {
    for (let index = 0; index < this.length; index++) yield this.at(index) as Item
  }

  close(): void {
    this.spool.close()
  }

  private write(index: number, item: Item): void {
    const { start, length } = this.spool.append(JSON.stringify(item))
    this.starts[index] = start
    this.lengths[index] = length
  }
}

/** Makes the lists and maps of one job, and closes them together. */
export class Spools {
  private readonly made: { close(): void }[] = []

  createList<Item>(): SpooledList<Item> {
    const list = new SpooledList<Item>()
    this.made.push(list)
    return list
  }

  createMap<Item extends { readonly url: string }>(): SpooledMap<Item> {
    const map = new SpooledMap<Item>()
    this.made.push(map)
    return map
  }

  close(): void {
    for (const each of this.made) each.close()
  }
}
