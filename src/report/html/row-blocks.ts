// How rows travel inside the page. Both ends are here, so this file uses no API of Node or of a browser.

import type { AuditedFile } from '../../check/audit/report.ts'
import type { PlainWords } from '../../model/finding.ts'
import type { AuditRow } from '../../sitemap/record/rows.ts'
import { type RowState, STATE_COLUMNS } from './row-state.ts'

export const ROWS_PER_BLOCK = 8192

/** The tables that the blocks refer to by position. */
export interface RowTables {
  readonly states: RowState[]
  readonly files: string[]
}

/** What the page's script reads before the blocks. */
export interface RowsHead extends RowTables {
  readonly site: string
  /** All the report's files, each index before those below it. */
  readonly tree: Pick<AuditedFile, 'url' | 'parent'>[]
  readonly columns: (keyof AuditRow)[]
  readonly rules: Record<string, PlainWords>
  /** False for a project's first audit, to which every fault is new. */
  readonly marksNew: boolean
  /** How many rows to take from the blocks. */
  readonly kept: number
  /** Why a URL that has no row may be listed all the same. Empty when it cannot be. */
  readonly doubt: string
}

export interface BlockRows {
  readonly states: number[]
  /** -1 for none. */
  readonly files: number[]
  readonly rows: AuditRow[]
}

type Cell = string | number | boolean | null

/** Like values side by side compress better than whole rows do. */
interface Columns {
  readonly states: number[]
  readonly files: number[]
  /** Each as its distance from the one before. */
  readonly lines: number[]
  readonly locs: string[]
  readonly others: Record<string, Cell[]>
}

const OWN_COLUMNS = new Set(['loc', 'file', 'line', ...STATE_COLUMNS])

export function packBlock({ states, files, rows }: BlockRows): string {
  const columns: Columns = { states, files, lines: [], locs: [], others: {} }
  for (const [index, row] of rows.entries()) {
    columns.locs.push(row.loc ?? '')
    columns.lines.push((row.line ?? 0) - (rows[index - 1]?.line ?? 0))
    for (const name in row) {
      if (OWN_COLUMNS.has(name)) continue
      columns.others[name] ??= new Array(rows.length).fill(null)
      columns.others[name][index] = row[name as keyof AuditRow] as Cell
    }
  }
  return JSON.stringify(columns)
}

/** A block read back. Filters use its columns, and a whole row is made only when it is shown or saved. */
export class Block {
  readonly states: readonly number[]
  readonly files: readonly number[]
  readonly locs: readonly string[]
  private readonly lines: number[]
  private readonly others: Columns['others']

  constructor(
    json: string,
    private readonly tables: RowTables,
    mostRows: number,
  ) {
    const columns: Columns = JSON.parse(json)
    let line = 0
    this.states = columns.states
    this.files = columns.files
    this.locs = columns.locs.slice(0, mostRows)
    this.lines = columns.lines.map((distance) => {
      line += distance
      return line
    })
    this.others = columns.others
  }

  stateAt(index: number): RowState {
    return this.tables.states[this.states[index] as number] as RowState
  }

  /** Of a column that is not the state's, nor the URL, its file or its line. */
  cellAt(index: number, column: string): Cell | undefined {
    return this.others[column]?.[index] ?? undefined
  }

  rowAt(index: number): AuditRow {
    const loc = this.locs[index] as string
    const file = this.tables.files[this.files[index] as number]
    const line = this.lines[index] || undefined
    const others: Record<string, unknown> = {}
    for (const name in this.others) others[name] = this.cellAt(index, name)
    return { loc: loc || undefined, ...this.stateAt(index).cells, file, line, ...others }
  }
}
