import { type Batch, excluded, unreadable } from '../../../model/source.ts'
import { countOf, quote } from '../../../model/text.ts'
import { batchOf, type List } from '../list.ts'
import { looksLikeUrl } from '../names.ts'
import { lengthReaches, peek } from '../peek.ts'
import { crawlColumns } from './crawl.ts'
import { detailsReader } from './details.ts'
import { dataStart, findHeader, holdsUrl, isTitle, underlineOf } from './header.ts'
import { moreThanUrlProblem, strayWordProblem, strayWordTest } from './not-a-path.ts'
import { cellOf, columnsOf, isBlank, isComment, type Row } from './row.ts'
import { findUrlColumn } from './url-column.ts'

/** How many rows, not counting blank ones, decide what the columns are. */
export const SAMPLE_ROWS = 200

/** Reads rows of cells, whichever format they came from. */
export async function* readTable(list: List, blocks: AsyncIterable<Row[]>): AsyncGenerator<Batch> {
  const { head, whole } = await peek(withoutBlanks(blocks), lengthReaches(SAMPLE_ROWS))
  const sample = head.flat().slice(0, SAMPLE_ROWS)
  if (sample.length === 0) return
  const itemOf = rowReader(list, sample)
  for await (const rows of whole) {
    const items: unknown[] = []
    const lines: number[] = []
    for (const row of rows) {
      const item = itemOf(row)
      if (item === undefined) continue
      items.push(item)
      lines.push(row.line)
    }
    yield batchOf(list, items, lines)
  }
}

async function* withoutBlanks(blocks: AsyncIterable<Row[]>): AsyncGenerator<Row[]> {
  for await (const rows of blocks) yield rows.filter((row) => !isBlank(row))
}

/** Gives each row's item, or undefined for a title, a header or a comment. */
function rowReader(list: List, sample: readonly Row[]): (row: Row) => unknown {
  const header = findHeader(list, sample)
  const underline = underlineOf(header, sample)
  const start = dataStart(header, sample)
  const isHeading = (row: Row): boolean => row === header || row === underline
  const data = sample.filter((row) => row.line >= start && !isHeading(row) && (!isComment(row) || holdsUrl(row)))
  if (sample.every((row) => isHeading(row) || (isComment(row) && row.cells.length === 1))) return () => undefined
  const width = widthOf(header, data)
  const columns = columnsOf(
    header,
    data.filter((row) => row.cells.length <= width),
  )
  const urls = findUrlColumn(list, columns)
  const others = columns.filter((column) => column !== urls && (!header || column.name !== ''))
  const { isCrawl, exclusion } = crawlColumns(others)
  const withDetails = detailsReader(list, others, isCrawl)
  const isStrayWord = strayWordTest(urls, header, start)
  const isBareList = !header && width === 1 && list.options.delimiter === undefined
  const headerText = header?.cells.map((cell) => cell.trim()).join()

  function isNoEntry(row: Row): boolean {
    // In a first column that is not the URL's, `#fff` is a value.
    if (isComment(row) && (urls.index === 0 || cellOf(row, urls.index) === '' || /^# /.test(cellOf(row, 0))))
      return true
    if (isHeading(row) || row.cells.map((cell) => cell.trim()).join() === headerText) return true
    if (row.line >= start || !isTitle(row, urls, header !== undefined)) return false
    if (!header) list.note(`${list.name}:${row.line}: ${quote(row.cells.join(' ').trim())} is read as a title.`)
    return true
  }

  return (row) => {
    const loc = cellOf(row, urls.index)
    if (!looksLikeUrl(loc) || row.line < start) {
      if (isNoEntry(row)) return undefined
      if (loc === '') return unreadable(`The row has no URL in column ${urls.index + 1}. Add one, or remove the row.`)
      if (isStrayWord(loc, row)) return unreadable(strayWordProblem(loc), loc)
    }
    if (row.cells.length > width) {
      const problem = `The row has ${countOf(row.cells.length, 'cell')}, and the table ${countOf(width, 'column')}.`
      return unreadable(`${problem} Put a value that holds the delimiter in quotes.`, loc)
    }
    const problem = moreThanUrlProblem(loc, isBareList)
    if (problem) return unreadable(problem, loc)
    const reason = exclusion?.(row, loc)
    if (reason) return excluded(reason, loc)
    return withDetails ? withDetails(loc, row) : loc
  }
}

/** A row with more cells than this has a delimiter in a value, which may have cut its URL short. */
function widthOf(header: Row | undefined, data: readonly Row[]): number {
  const widths = data.map((row) => row.cells.length).sort((first, second) => first - second)
  // Typed by hand, a list may give details for only some of its URLs.
  if (!header) return widths.at(widths[0] === 1 ? -1 : widths.length >> 1) ?? 0
  const endsEmpty = data.every((row) => cellOf(row, row.cells.length - 1) === '')
  return Math.max(header.cells.length, endsEmpty ? (widths[0] ?? 0) : 0)
}
