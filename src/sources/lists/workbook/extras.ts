import { posix } from 'node:path'
import type { Unzipped } from 'fflate'
import { SaxesParser } from 'saxes'
import { formatNumber } from '../../../model/text.ts'
import { LIST_LIMITS, type List } from '../list.ts'
import { overLimit } from './archive.ts'

const COLUMNS_IN_A_SHEET = 16_384

/** What the workbook library does not tell about a sheet. */
export interface SheetExtras {
  height: number
  width: number
  /** Where each linked cell leads, by `cellKey`. */
  links: Map<number, string>
  /** Cells that it would give as empty or in local time: errors, formulas never calculated, and ISO dates. */
  texts: Map<number, string>
}

type Attributes = Record<string, string | undefined>

export function cellKey(row: number, column: number): number {
  return row * COLUMNS_IN_A_SHEET + column
}

/** By sheet name. Refuses a workbook whose grids would not fit in memory. */
export function sheetExtras(list: List, parts: Unzipped): Map<string, SheetExtras> {
  const sheets = new Map<string, SheetExtras>()
  const paths = relationsOf(parts, 'xl/workbook.xml')
  let cells = 0
  readElements(parts['xl/workbook.xml'], (element, { name = '', id = '' }) => {
    if (element !== 'sheet') return
    const sheet = readSheet(parts, posix.resolve('/xl', paths.get(id) ?? '').slice(1))
    sheets.set(name, sheet)
    cells += Math.max(sheet.height, sheet.lastRow) * Math.max(sheet.width, 1)
    if (cells > LIST_LIMITS.workbookCells) throw overLimit(list, `${formatNumber(LIST_LIMITS.workbookCells)} cells`)
  })
  return sheets
}

function readSheet(parts: Unzipped, path: string): SheetExtras & { lastRow: number } {
  const sheet = { height: 0, width: 0, lastRow: 0, links: new Map<number, string>(), texts: new Map<number, string>() }
  const targets = relationsOf(parts, path)
  let inCell: { v?: string; f?: string; is?: string } = {}
  readElements(parts[path], (element, { r = '', t, ref = '', id = '', location }, text) => {
    if (element === 'v' || element === 'f' || element === 'is') inCell[element] = text
    if (element === 'row') sheet.lastRow = Math.max(sheet.lastRow + 1, Number(r) || 0)
    const target = element === 'hyperlink' ? targets.get(id) : undefined
    if (target && /^https?:/i.test(target)) {
      sheet.links.set(cellKey(...positionOf(ref)), location ? `${target}#${location}` : target)
    }
    if (element !== 'c') return
    const { v: value, f: formula, is: inline } = inCell
    inCell = {}
    if ((value ?? formula ?? inline) === undefined) return
    const [row, column] = positionOf(r)
    sheet.height = Math.max(sheet.height, row + 1)
    sheet.width = Math.max(sheet.width, column + 1)
    const link = /^HYPERLINK\("([^"]+)"\s*[,;)]/i.exec(formula ?? '')?.[1]
    if (link) sheet.links.set(cellKey(row, column), link)
    if (value && (t === 'e' || t === 'd')) sheet.texts.set(cellKey(row, column), value)
    if (formula !== undefined && !value && t !== 'str') sheet.texts.set(cellKey(row, column), '#UNCALCULATED!')
  })
  return sheet
}

/** `B3` as row 2, column 1. */
function positionOf(reference: string): [row: number, column: number] {
  const [, letters, digits] = /^([A-Z]+)(\d+)/.exec(reference) ?? []
  if (letters === undefined) throw new Error('a cell has no address')
  return [Number(digits) - 1, [...letters].reduce((column, letter) => column * 26 + letter.charCodeAt(0) - 64, 0) - 1]
}

function relationsOf(parts: Unzipped, path: string): Map<string, string> {
  const targets = new Map<string, string>()
  readElements(parts[`${posix.dirname(path)}/_rels/${posix.basename(path)}.rels`], (_, { Id, Target }) => {
    if (Id && Target) targets.set(Id, Target)
  })
  return targets
}

/** Visits each element as it closes. Names come without their prefixes, which differ between programs. */
function readElements(
  part: Uint8Array | undefined,
  visit: (element: string, attributes: Attributes, text: string) => void,
): void {
  if (!part) return
  const parser = new SaxesParser()
  let text = ''
  parser.on('opentag', () => {
    text = ''
  })
  parser.on('text', (more) => {
    text += more
  })
  parser.on('closetag', ({ name, attributes }) => {
    const idKey = Object.keys(attributes).find((key) => key.endsWith(':id'))
    visit(name.slice(name.indexOf(':') + 1), idKey ? { ...attributes, id: attributes[idKey] } : attributes, text)
  })
  parser.write(new TextDecoder().decode(part)).close()
}
