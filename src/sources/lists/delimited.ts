import type { Batch } from '../../model/source.ts'
import { findDelimiter, SEPARATOR_LINE } from './delimiter.ts'
import type { List } from './list.ts'
import type { QuotedRows } from './quoted.ts'
import type { Row } from './table/row.ts'
import { readTable } from './table/table.ts'
import { type Lines, linesOf, openText } from './text.ts'

export function readCsv(list: List): AsyncIterable<Batch> {
  return readDelimited(list, true)
}

/** One URL a line. Spreadsheets save tables as .txt too, so columns are read where they cannot be anything else. */
export function readText(list: List): AsyncIterable<Batch> {
  return readDelimited(list, false)
}

async function* readDelimited(list: List, expectsColumns: boolean): AsyncGenerator<Batch> {
  const { sample, text } = await openText(list)
  const delimiter = list.options.delimiter ?? findDelimiter(list, sample, expectsColumns)
  yield* readTable(list, rowsOf(list, linesOf(list, text), delimiter))
}

async function* rowsOf(list: List, blocks: AsyncIterable<Lines>, delimiter: string | false): AsyncGenerator<Row[]> {
  let quoted: QuotedRows | undefined
  for await (const block of blocks) {
    if (block.firstLine === 1 && SEPARATOR_LINE.test(block.lines[0] ?? '')) block.lines[0] = ''
    const simple = quoted?.isInsideCell ? undefined : simpleRows(block, delimiter)
    if (simple) yield simple
    else {
      quoted ??= new (await import('./quoted.ts')).QuotedRows(list, delimiter as string)
      yield quoted.read(block)
    }
  }
  if (quoted) yield quoted.end()
}

/** Most exports quote no cell or every cell. Splitting those is several times faster than a full parser. */
function simpleRows({ lines, firstLine }: Lines, delimiter: string | false): Row[] | undefined {
  const rows: Row[] = []
  for (let index = 0; index < lines.length; index++) {
    const text = lines[index] as string
    const cells = delimiter === false ? [wholeLine(text)] : simpleCells(text, delimiter)
    if (!cells) return undefined
    rows.push({ cells, line: firstLine + index })
  }
  return rows
}

function simpleCells(text: string, delimiter: string): string[] | undefined {
  if (!text.includes('"')) return text.split(delimiter)
  if (text.length < 2 || text[0] !== '"' || !text.endsWith('"')) return undefined
  const cells = text.slice(1, -1).split(`"${delimiter}"`)
  return cells.some((cell) => cell.includes('"')) ? undefined : cells
}

function wholeLine(text: string): string {
  if (text[0] === 'h' || text[0] === '/') return text
  const line = text.trim()
  if (/^[,;|\t]+$/.test(line)) return ''
  return /^".*",?$/.test(line) ? line.slice(1, line.lastIndexOf('"')).replaceAll('""', '"') : line
}
