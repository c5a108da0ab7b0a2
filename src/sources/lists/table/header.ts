import type { List } from '../list.ts'
import { isUrlName, looksLikeDate, looksLikeUrl, plainName } from '../names.ts'
import { cellOf, isComment, type Row } from './row.ts'

export function holdsUrl(row: Row): boolean {
  return row.cells.some((cell) => looksLikeUrl(cell.trim()))
}

/** The header among a table's first rows, none of them blank. */
export function findHeader(list: List, rows: readonly Row[]): Row | undefined {
  const { column } = list.options
  const isWanted = (cell: string): boolean =>
    typeof column === 'string' ? plainName(cell) === plainName(column) : isUrlName(cell)
  const firstData = rows.findIndex((row) => holdsUrl(row) && !isComment(row))
  const names = rows.filter((row) => isHeaderLike(row) && row.cells.some((cell) => isWanted(cell) && isName(cell)))
  const above = rows.slice(0, Math.max(firstData, 0))
  const nearest = above.findLast((row) => !isComment(row))
  if (firstData < 0) return names[0]
  return (
    // A title such as "Pages" may stand above the header proper.
    names.findLast((row) => above.includes(row) && filled(row) >= filled(nearest ?? row)) ??
    names.find((row) => isUnderTitles(row, rows)) ??
    (nearest && isUnknownHeader(nearest, rows[firstData] as Row) ? nearest : undefined) ??
    names.findLast((row) => above.includes(row))
  )
}

function filled(row: Row): number {
  return row.cells.filter((cell) => cell.trim() !== '').length
}

/** `page/` and `url.html` are paths. */
function isName(cell: string): boolean {
  return !/[/.]/.test(cell)
}

function isHeaderLike(row: Row): boolean {
  const isValue = (cell: string): boolean => looksLikeDate(cell.trim()) || /^\s*\d{1,3}\s*$/.test(cell)
  return !holdsUrl(row) && !row.cells.some(isValue) && !(isComment(row) && filled(row) === 1)
}

/** A title may name the site, as in "Property,https://example.com", so a header can come after the first URL. */
function isUnderTitles(header: Row, rows: readonly Row[]): boolean {
  const below = rows.filter((row) => row.line > header.line)
  const isUrlColumn = (cell: string, column: number): boolean =>
    isUrlName(cell) && below.some((row) => looksLikeUrl(cellOf(row, column)))
  return header.cells.some(isUrlColumn)
}

/** A header in words that are not known here, as another language gives. A row such as `about,About us` is data. */
function isUnknownHeader(row: Row, firstData: Row): boolean {
  const name = cellOf(
    row,
    firstData.cells.findIndex((cell) => looksLikeUrl(cell.trim())),
  )
  const isLabel = /^(?:\p{Lu}|\p{Lo})|\s|url/u.test(name) || row.cells.some((cell) => /^lastmod$/i.test(cell.trim()))
  return filled(row) > 1 && isHeaderLike(row) && name !== '' && isName(name) && isLabel
}

/** Whether a row above the first URL is words about the list. Anything that may be an entry is not. */
export function isTitle(row: Row, urlColumn: number, hasHeaderBelow: boolean): boolean {
  const cell = cellOf(row, urlColumn)
  if (looksLikeUrl(cell) || /^[^\s/]*\/|^\S+\.[a-z]+$/i.test(cell)) return hasHeaderBelow && looksLikeDate(cell)
  return hasHeaderBelow || (filled(row) === 1 && !holdsUrl(row) && (cell === '' || /\s|:$/.test(cell)))
}
