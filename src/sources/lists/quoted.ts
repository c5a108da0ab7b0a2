import { parse } from 'csv-parse/sync'
import { codeOf, type DataError, messageOf } from '../../model/errors.ts'
import { LIST_LIMITS, type List, listError } from './list.ts'
import { looksLikeUrl } from './names.ts'
import type { Row } from './table/row.ts'
import { type Lines, tooLong } from './text.ts'

const CLOSE_IT = 'Close the quote, or put the whole cell in quotes and double those inside it.'

/** The rows of some lines, and the last lines if a quoted cell is still open at their end. */
export function parseQuoted(list: List, { lines, firstLine }: Lines, delimiter: string): { rows: Row[]; open?: Lines } {
  const rows: Row[] = []
  let line = firstLine
  function addRow(cells: string[]): null {
    const continued = cells.flatMap((cell) => (cell.includes('\n') ? cell.split('\n').slice(1) : []))
    if (continued.length > 0 && swallowsRows(cells, continued, delimiter)) throw unclosedQuote(list, line)
    rows.push({ cells: cells.map(withoutPaddedQuotes), line })
    line += 1 + continued.length
    return null
  }
  try {
    const lenient = { relax_column_count: true, relax_quotes: true, ltrim: delimiter !== '\t' }
    parse(`${lines.join('\n')}\n`, { ...lenient, delimiter, record_delimiter: '\n', on_record: addRow })
    return { rows }
  } catch (error) {
    if (codeOf(error) === undefined) throw error
    if (codeOf(error) !== 'CSV_QUOTE_NOT_CLOSED') throw listError(list, line, `${messageOf(error)}. ${CLOSE_IT}`)
  }
  const open = lines.slice(line - firstLine)
  const length = open.reduce((sum, text) => sum + text.length + 1, 0)
  if (length > LIST_LIMITS.recordLength) throw tooLong(list, line, 'row', CLOSE_IT)
  return { rows, open: { lines: open, firstLine: line } }
}

export function unclosedQuote(list: List, line: number): DataError {
  return listError(list, line, `A quote opens in this row and takes in the rows after it. ${CLOSE_IT}`)
}

/** A stray quote makes one cell of everything up to the next quote, and the rows between would vanish. */
function swallowsRows(cells: string[], continued: string[], delimiter: string): boolean {
  const urlColumn = cells.findIndex((cell) => looksLikeUrl(cell))
  const closedBadly = cells.some((cell) => cell[0] === '"' && cell.includes('\n'))
  return continued.some((text) => {
    const parts = text.split(delimiter)
    if (closedBadly) return parts.some((part) => looksLikeUrl(part))
    return parts.length === cells.length && looksLikeUrl(parts[urlColumn] ?? '')
  })
}

/** The parser keeps a cell's quotes when a space follows them. */
function withoutPaddedQuotes(cell: string): string {
  return cell[0] === '"' && cell.endsWith(' ') && cell.trimEnd().endsWith('"') ? cell.trimEnd().slice(1, -1) : cell
}
