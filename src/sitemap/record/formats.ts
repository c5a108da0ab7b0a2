import { printable } from '../../model/text.ts'

type Cell = string | number | boolean | readonly string[] | undefined

export type Columns<Row> = readonly (keyof Row & string)[]

/** Turns rows into text, each as one line with its control characters escaped. */
export interface RowFormat<Row> {
  readonly heading: string
  readonly isJson?: boolean
  lines(rows: readonly Row[]): string
}

const PLAIN_CSV_CELL = /^(?![ =+@-])[ !#-+\--:<-~]*$/
// In many countries a spreadsheet starts a new cell, and so perhaps a formula, at each semicolon.
const FORMULA_START = /(^|;)(?=[\s"]*[=+@\-＝＋＠－])/g

const PLAIN_JSON_TEXT = /^[ !#-[\]-~]*$/

// In both formats, a cell that repeats the one above keeps its text, since looking for what to escape is the main cost.

/** The one CSV writer. A `'` stands before whatever a spreadsheet would run as a formula. */
export function csvFormat<Row>(columns: Columns<Row>, lineEnd = '\n'): RowFormat<Row> {
  // A line is built from its end. `rest` is its text from this column on, which lasts until a cell in it changes.
  const backwards = columns.map((column) => ({ column, cell: null as Cell | null, text: '', rest: '' })).reverse()
  function lineOf(row: Row): string {
    let rest = lineEnd
    let isNew = false
    for (const above of backwards) {
      const cell = row[above.column] as Cell
      if (cell !== above.cell) {
        above.cell = cell
        above.text = above === backwards[0] ? csvCell(cell) : `${csvCell(cell)},`
        isNew = true
      }
      if (isNew) above.rest = above.text + rest
      rest = above.rest
    }
    return rest
  }
  return { heading: columns.join(',') + lineEnd, lines: (rows) => joined(rows, lineOf) }
}

/** For a file. Without the mark, Excel reads it in a local encoding. */
export function excelCsv<Row>(columns: Columns<Row>): RowFormat<Row> {
  const csv = csvFormat(columns, '\r\n')
  return { ...csv, heading: `\ufeff${csv.heading}` }
}

export function ndjsonFormat<Row>(): RowFormat<Row> {
  const fields: { key: string; label: string; cell: unknown; text: string }[] = []
  function lineOf(row: Row): string {
    let line = ''
    let position = 0
    for (const key in row) {
      const cell = row[key]
      if (cell === undefined) continue
      let above = fields[position]
      if (above?.key !== key) {
        above = { key, label: `${position === 0 ? '{' : ','}"${key}":`, cell: undefined, text: '' }
        fields[position] = above
      }
      if (cell !== above.cell) {
        above.cell = cell
        above.text = above.label + jsonCell(cell)
      }
      line += above.text
      position++
    }
    return `${line}}\n`
  }
  return { heading: '', isJson: true, lines: (rows) => joined(rows, lineOf) }
}

function joined<Row>(rows: readonly Row[], lineOf: (row: Row) => string): string {
  let text = ''
  for (const row of rows) text += lineOf(row)
  return text
}

function jsonCell(cell: unknown): string {
  if (typeof cell === 'number') return String(cell)
  return typeof cell === 'string' && PLAIN_JSON_TEXT.test(cell) ? `"${cell}"` : printable(JSON.stringify(cell))
}

function csvCell(cell: Cell): string {
  if (typeof cell === 'object') return csvCell(cell.join(' '))
  if (typeof cell !== 'string') return String(cell ?? '')
  if (PLAIN_CSV_CELL.test(cell)) return cell
  const text = printable(cell).replace(FORMULA_START, "$1'")
  return /[",]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text
}
