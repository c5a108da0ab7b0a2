interface Part<Item> {
  readonly source: unknown
  items: Item[]
  offered: number
  /** Every `stride`th item is kept. */
  stride: number
}

// Past this many kept items, each further source keeps one.
const ROOM = 20_000

/** An even choice of items from each source of a stream, in bounded memory and the same on every run. */
export class Sample<Item> {
  /** How many items there were to choose from. */
  offered = 0
  private readonly size: number
  private readonly parts: Part<Item>[] = []
  private keptBefore = 0

  constructor(size: number) {
    this.size = size
  }

  /** Counts an item. When true, `add` must follow; asking first spares making the others. */
  wantsNext(source: unknown): boolean {
    let part = this.parts.at(-1)
    if (!part || part.source !== source) {
      this.keptBefore += part?.items.length ?? 0
      part = { source, items: [], offered: 0, stride: 1 }
      this.parts.push(part)
    }
    this.offered++
    return part.offered++ % part.stride === 0
  }

  add(item: Item): void {
    const part = this.parts.at(-1) as Part<Item>
    const share = this.keptBefore > ROOM + this.size ? 1 : this.size
    if (part.items.push(item) < 2 * share) return
    part.items = part.items.filter((_, index) => index % 2 === 0)
    part.stride *= 2
  }

  /** Sources get equal shares, and what a small one leaves goes to the others. */
  chosen(): Item[] {
    const parts = evenlySpaced(this.parts, this.size)
    const shares = new Map<Part<Item>, number>()
    let left = this.size
    for (const part of parts.toSorted((first, second) => first.items.length - second.items.length)) {
      const share = Math.min(part.items.length, Math.floor(left / (parts.length - shares.size)))
      shares.set(part, share)
      left -= share
    }
    // The offset keeps a share of one from being the first page of every file.
    return parts.flatMap((part, index) => evenlySpaced(part.items, shares.get(part) ?? 0, index / parts.length))
  }
}

function evenlySpaced<Item>(items: readonly Item[], count: number, offset = 0): readonly Item[] {
  if (items.length <= count) return items
  return Array.from(
    { length: count },
    (_, index) => items[Math.floor(((index + offset) * items.length) / count)] as Item,
  )
}
