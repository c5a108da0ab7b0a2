import { deflateSync } from 'node:zlib'
import { Faults } from '../../check/audit/faults.ts'
import { countsUrls } from '../../model/finding.ts'
import { sum } from '../../model/sum.ts'
import { withoutPassword } from '../../model/text.ts'
import { traitsOf } from '../../rules/all-rules.ts'
import type { AuditRow } from '../../sitemap/record/rows.ts'
import type { UrlFilter } from '../view/url-filter.ts'
import { type BlockRows, packBlock, ROWS_PER_BLOCK, type RowTables } from './row-blocks.ts'
import { fits, type RowState, STATE_COLUMNS } from './row-state.ts'

/** What a browser can hold and search with ease. */
export const MOST_ROWS = 1_000_000
const MOST_CHARACTERS = 200_000_000
/** The page reads a block in one go, so very long URLs make shorter blocks. */
const CHARACTERS_PER_BLOCK = 1_500_000

interface PackedBlock {
  readonly text: string
  readonly states: Uint32Array
  readonly characters: number
}

/** The rows of one rank. */
interface RankBuffer {
  readonly blocks: PackedBlock[]
  open: BlockRows & { characters: number }
  rows: number
  characters: number
}

/** How many rows there are, how many of them the page holds, and the clicks of them all. */
interface RowCount {
  all: number
  kept: number
  clicks: number
}

interface StateCount extends RowCount {
  readonly state: RowState
}

export interface PackedRows extends RowTables {
  readonly blocks: string[]
  readonly counts: StateCount[]
  /** The columns in which some row has a value. */
  readonly columns: string[]
}

/** Compresses rows as they come, and puts the worst first, so that a limit cuts off the sound ones. */
export class RowPacker {
  private readonly buffers: RankBuffer[] = []
  private readonly states = new Map<string, StateCount & { number: number; rank: number }>()
  private readonly files = new Map<string, number>()
  private readonly columns = new Set<string>()

  constructor(private readonly mostRows: number) {}

  add(row: AuditRow): void {
    const { loc = '', file, lastmod = '' } = row
    const { number, rank } = this.count(row)
    this.buffers[rank] ??= { blocks: [], open: emptyBlock(), rows: 0, characters: 0 }
    const buffer = this.buffers[rank]
    if (buffer.rows >= this.mostRows || buffer.characters >= MOST_CHARACTERS) return
    if (file !== undefined && !this.files.has(file)) this.files.set(file, this.files.size)
    for (const column in row) this.columns.add(column)
    const { open } = buffer
    open.states.push(number)
    open.files.push(file === undefined ? -1 : (this.files.get(file) as number))
    open.rows.push(loc.includes('@') ? { ...row, loc: withoutPassword(loc) } : row)
    open.characters += loc.length + lastmod.length
    buffer.rows++
    if (open.rows.length === ROWS_PER_BLOCK || open.characters >= CHARACTERS_PER_BLOCK) this.close(buffer)
  }

  finish(): PackedRows {
    const counts = [...this.states.values()].map((count) => ({ ...count }))
    const blocks: string[] = []
    let [rows, characters] = [0, 0]
    for (const block of this.buffers.flatMap((buffer) => this.close(buffer))) {
      if (rows >= this.mostRows || characters >= MOST_CHARACTERS) break
      for (const state of block.states.subarray(0, this.mostRows - rows)) (counts[state] as StateCount).kept++
      blocks.push(block.text)
      rows += block.states.length
      characters += block.characters
    }
    const tables = { states: counts.map(({ state }) => state), files: [...this.files.keys()] }
    return { ...tables, blocks, counts, columns: [...this.columns] }
  }

  private count(row: AuditRow): { number: number; rank: number } {
    const { verdict, rules, newRules, fixedRules, formerRules, reached, missed, clicks = 0 } = row
    const faults = rules && Faults.ofRules(rules)
    const key = `${verdict} ${faults?.id ?? rules} ${newRules} ${fixedRules} ${formerRules} ${reached} ${missed}`
    let known = this.states.get(key)
    if (!known) {
      const state = stateOf(row, faults)
      known = { number: this.states.size, rank: rankOf(state), state, all: 0, kept: 0, clicks: 0 }
      this.states.set(key, known)
    }
    known.all++
    known.clicks += clicks
    return known
  }

  private close(buffer: RankBuffer): PackedBlock[] {
    const { open, blocks } = buffer
    if (open.rows.length === 0) return blocks
    const text = compressed(packBlock(open))
    blocks.push({ text, states: Uint32Array.from(open.states), characters: open.characters })
    buffer.characters += open.characters
    buffer.open = emptyBlock()
    return blocks
  }
}

export function compressed(text: string): string {
  return deflateSync(text).toString('base64')
}

/** For a filter that the rows' states decide. */
export function countRows({ counts }: PackedRows, filter: UrlFilter): RowCount {
  const passed = counts.filter(({ state }) => fits(state, filter))
  const total = (name: keyof RowCount): number => sum(passed.map((count) => count[name]))
  return { all: total('all'), kept: total('kept'), clicks: total('clicks') }
}

function stateOf(row: AuditRow, faults: Faults | undefined): RowState {
  const { verdict, rules, fixedRules } = row
  return {
    cells: { ...Object.fromEntries(STATE_COLUMNS.map((column) => [column, row[column]])), verdict },
    touches: (faults?.touches ?? rules?.map((rule) => ({ rule })) ?? []).filter(concernsUrl),
    fixes: fixedRules?.filter((rule) => concernsUrl({ rule })) ?? [],
  }
}

/** A harmless fault of a file marks the file, and none of its URLs. */
function concernsUrl({ rule, effect }: RowState['touches'][number]): boolean {
  const traits = traitsOf(rule)
  return countsUrls(traits) || (effect ?? traits.effect ?? 'none') !== 'none'
}

function rankOf(state: RowState): number {
  const { cells, touches, fixes } = state
  const hasChanged = fixes.length > 0 || cells.verdict === 'delisted'
  const isWorst = ['dropped', 'at-risk'].map((verdict) => cells.verdict === verdict)
  return [...isWorst, fits(state, { faults: 'to-fix' }), touches.length > 0, hasChanged, true].indexOf(true)
}

function emptyBlock(): RankBuffer['open'] {
  return { states: [], files: [], rows: [], characters: 0 }
}
