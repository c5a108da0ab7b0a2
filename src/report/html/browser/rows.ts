import { parseW3cDate } from '../../../model/date.ts'
import { sectionOf } from '../../../model/sections.ts'
import { parseUrl, pathOf } from '../../../model/url.ts'
import { decodePath } from '../../../model/url-encoding.ts'
import { positionsIn, type UrlFilter } from '../../view/url-filter.ts'
import { withHostsInLetters } from '../letters.ts'
import { Block, ROWS_PER_BLOCK, type RowsHead } from '../row-blocks.ts'
import { fits } from '../row-state.ts'

const LONGEST_BUSY_MS = 15
const ID_RANGE = 2 ** 24

let busySince = 0

/** Lets the browser answer the reader now and then. A timer would crawl while the tab is hidden. */
export async function breathe(signal?: AbortSignal): Promise<void> {
  if (performance.now() - busySince > LONGEST_BUSY_MS) {
    const { port1, port2 } = new MessageChannel()
    await new Promise((resume) => {
      port1.onmessage = resume
      port2.postMessage(0)
    })
    port1.close()
    busySince = performance.now()
  }
  signal?.throwIfAborted()
}

/** A URL as people type it: neither letter case nor the encoding of its host and path counts. */
export function searchable(url: string): string {
  const text = withHostsInLetters(url)
  // Run by run, so that a stray % spoils nothing else.
  const decoded = text.includes('%') ? text.replace(/(?:%[0-9a-f]{2})+/gi, decodePath) : text
  return (/[^ -~]/.test(decoded) ? decoded.normalize() : decoded).toLowerCase()
}

/** All the rows of the page. A row's id tells its block and its place there. */
export class Rows {
  /** How many rows each has. */
  readonly sections = new Map<string, number>()
  readonly files = new Map<string, number>()
  private readonly blocks: { block: Block; texts: string[] }[] = []
  private readonly basePath: string

  private constructor(readonly head: RowsHead) {
    this.basePath = new URL(head.site).pathname
  }

  /** The first element holds the head, and each other one a block. */
  static async read([first, ...elements]: Element[], onProgress: (share: number) => void): Promise<Rows> {
    const rows = new Rows(JSON.parse(await inflated(first?.textContent ?? '')))
    let left = rows.head.kept
    for (const element of elements) {
      const block = new Block(await inflated(element.textContent ?? ''), rows.head, left)
      await breathe()
      rows.add(block)
      left -= block.locs.length
      onProgress(1 - left / rows.head.kept)
    }
    if (left > 0) throw new Error('The file is cut short.')
    return rows
  }

  at(id: number): { block: Block; index: number } {
    return { block: this.blocks[Math.floor(id / ROWS_PER_BLOCK)]?.block as Block, index: id % ROWS_PER_BLOCK }
  }

  /** Empty for what is no URL. */
  sectionOf(loc: string): string {
    const url = parseUrl(loc)
    return url ? sectionOf(pathOf(url), this.basePath) : ''
  }

  async select(filter: UrlFilter, signal?: AbortSignal): Promise<Uint32Array> {
    const { file, section, dates, reason, order } = filter
    const words = wordsOf(filter)
    const states = this.head.states.map((state) => fits(state, filter))
    const files = file ? this.filesIn(file) : undefined
    const ids = await this.where(
      (text, block, index) =>
        states[block.states[index] as number] === true &&
        (!files || files[block.files[index] as number] === true) &&
        words.every((word) => text.includes(word)) &&
        (!section || this.sectionOf(block.locs[index] as string) === section) &&
        (!dates || isDated(String(block.cellAt(index, 'lastmod') ?? ''), dates)) &&
        (!reason || (block.cellAt(index, 'indexReason') === reason && block.cellAt(index, 'indexed') === false)),
      signal,
    )
    return order ? this.ordered(ids, order, signal) : ids
  }

  /** `text` is the row's URL, made searchable. */
  async where(
    test: (text: string, block: Block, index: number) => boolean,
    signal?: AbortSignal,
  ): Promise<Uint32Array> {
    const ids = new Uint32Array(this.head.kept)
    let count = 0
    for (const [number, { block, texts }] of this.blocks.entries()) {
      await breathe(signal)
      for (let index = 0; index < texts.length; index++) {
        if (test(texts[index] as string, block, index)) ids[count++] = number * ROWS_PER_BLOCK + index
      }
    }
    return ids.subarray(0, count)
  }

  /** For each file that rows refer to, whether the filter names it, or an index above it. */
  private filesIn(file: string): boolean[] {
    const runs = positionsIn(file) ?? []
    const named = new Set<string | null>([file])
    for (const [position, { url, parent }] of this.head.tree.entries()) {
      if (named.has(parent) || runs.some(([first, last]) => position >= first && position <= last)) named.add(url)
    }
    return this.head.files.map((url) => named.has(url))
  }

  /** Sorting plain numbers, each a value and an id in one, is many times faster than comparing rows. */
  private async ordered(ids: Uint32Array, column: string, signal?: AbortSignal): Promise<Uint32Array> {
    const keys = new Float64Array(ids.length)
    for (let position = 0; position < ids.length; position++) {
      if (position % ROWS_PER_BLOCK === 0) await breathe(signal)
      const { block, index } = this.at(ids[position] as number)
      keys[position] = (ids[position] as number) - Math.round(Number(block.cellAt(index, column)) || 0) * ID_RANGE
    }
    keys.sort()
    await breathe(signal)
    return ids.map((_, position) => (keys[position] as number) & (ID_RANGE - 1))
  }

  private add(block: Block): void {
    this.blocks.push({ block, texts: block.locs.map(searchable) })
    for (const [index, loc] of block.locs.entries()) {
      countIn(this.sections, this.sectionOf(loc))
      countIn(this.files, this.head.files[block.files[index] as number])
    }
  }
}

/** A URL is searched for without its scheme and fragment, which people seldom type as they are listed. */
function wordsOf({ words = '' }: UrlFilter): string[] {
  const text = words.trim().replace(/^[<"']?https?:\/\/([^#]*?)(?:#.*|[>"'])?$/i, '$1')
  return text.split(/\s+/).filter(Boolean).map(searchable)
}

function isDated(lastmod: string, dates: string): boolean {
  if (Number.isNaN(parseW3cDate(lastmod))) return dates === 'none'
  const [first = '', last = ''] = dates.split('..')
  // A year alone counts as its January.
  const month = `${lastmod}-01`.slice(0, 7)
  return month >= first && month <= last
}

function countIn(counts: Map<string, number>, name: string | undefined): void {
  if (name) counts.set(name, (counts.get(name) ?? 0) + 1)
}

async function inflated(base64: string): Promise<string> {
  const binary = atob(base64)
  const bytes = new Uint8Array(binary.length)
  for (let at = 0; at < binary.length; at++) bytes[at] = binary.charCodeAt(at)
  const stream = new Response(bytes).body?.pipeThrough(new DecompressionStream('deflate'))
  return new Response(stream).text()
}
