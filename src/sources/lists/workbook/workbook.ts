import readExcelFile from 'read-excel-file/node'
import { isMapwrightError, messageOf, UsageError } from '../../../model/errors.ts'
import type { Batch } from '../../../model/source.ts'
import { quote } from '../../../model/text.ts'
import { type List, listError, optionHint } from '../list.ts'
import { looksLikeBarePath, looksLikeUrl } from '../names.ts'
import { findHeader, holdsUrl } from '../table/header.ts'
import { isBlank, type Row } from '../table/row.ts'
import { readTable, SAMPLE_ROWS } from '../table/table.ts'
import { repack, unpack } from './archive.ts'
import { cellKey, type SheetExtras, sheetExtras } from './extras.ts'

const ROWS_PER_BATCH = 500

interface Sheet {
  name: string
  rows: Row[]
}

export async function* readWorkbook(list: List): AsyncGenerator<Batch> {
  const { rows } = chooseSheet(list, await readSheets(list))
  async function* blocks(): AsyncGenerator<Row[]> {
    for (let start = 0; start < rows.length; start += ROWS_PER_BATCH) yield rows.slice(start, start + ROWS_PER_BATCH)
  }
  yield* readTable(list, blocks())
}

async function readSheets(list: List): Promise<Sheet[]> {
  try {
    const parts = await unpack(list)
    const extras = sheetExtras(list, parts)
    const sheets = await readExcelFile(repack(parts))
    return sheets.map(({ sheet, data }) => ({ name: sheet, rows: rowsOf(data, extras.get(sheet)) }))
  } catch (error) {
    if (isMapwrightError(error)) throw error
    const fix = 'Save it again as .xlsx, with no password, or as CSV.'
    throw listError(list, undefined, `This cannot be read as an .xlsx workbook (${messageOf(error)}). ${fix}`)
  }
}

function rowsOf(data: unknown[][], extras: SheetExtras | undefined): Row[] {
  const rows: Row[] = []
  for (let row = 0; row < (extras?.height ?? data.length); row++) {
    const cells = Array.from({ length: extras?.width ?? data[row]?.length ?? 0 }, (_, column) => {
      const text = extras?.texts.get(cellKey(row, column)) ?? textOf(data[row]?.[column])
      const link = extras?.links.get(cellKey(row, column))
      // Excel keeps the old link when a URL is typed over, so a whole URL that the user sees wins.
      const showsUrl = looksLikeUrl(text) && !/(?:…|\.\.\.)$/.test(text)
      return link === undefined || showsUrl || text === '' ? text : link
    })
    rows.push({ cells, line: row + 1 })
  }
  return rows.filter((row) => !isBlank(row))
}

/** A date cell has no time zone, so only its day is known. */
function textOf(value: unknown): string {
  if (value instanceof Date) return Number.isNaN(value.getTime()) ? '#VALUE!' : value.toISOString().slice(0, 10)
  return String(typeof value === 'number' ? Number(value.toPrecision(15)) : (value ?? ''))
}

function chooseSheet(list: List, sheets: Sheet[]): Sheet {
  const wanted = list.options.sheet
  const namesOf = (some: Sheet[]): string => some.map(({ name }) => quote(name)).join(', ')
  if (wanted !== undefined) {
    const found = sheets.find(({ name }) => name.toLowerCase() === wanted.toLowerCase())
    if (found) return found
    throw new UsageError(`${list.name} has no sheet ${quote(wanted)}. Its sheets are ${namesOf(sheets)}.`)
  }
  const filled = sheets.filter(({ rows }) => rows.length > 0)
  const lists = filled.filter((sheet) => isList(list, sheet))
  const [found = { name: '', rows: [] }, ...others] = lists.length > 0 ? lists : filled
  if (others.length === 0) return found
  const problem = `${lists.length > 0 ? 'More than one sheet holds' : 'No sheet plainly holds'} URLs`
  const fix = `Save the one to read as a file of its own, or name it: ${optionHint('sheet', found.name)}.`
  throw listError(list, undefined, `${problem}: ${namesOf([found, ...others])}. ${fix}`)
}

function isList(list: List, { rows }: Sheet): boolean {
  const sample = rows.slice(0, SAMPLE_ROWS)
  const header = findHeader(list, sample)
  const data = sample.filter((row) => row.line > (header?.line ?? 0))
  const urls = data.filter(holdsUrl).length
  if (urls > 0) return urls * 4 >= data.length
  return header !== undefined && data.some(({ cells }) => cells.some(looksLikeBarePath))
}
