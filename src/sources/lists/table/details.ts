import type { Alternate } from '../../../model/entry.ts'
import { type List, listError } from '../list.ts'
import { LASTMOD_NAMES, looksLikeDate, looksLikeUrl, plainName, withoutUtcTwins } from '../names.ts'
import { type Column, cellOf, labelOf, mostly, type Row } from './row.ts'

interface TableEntry {
  loc: string
  lastmod?: string
  changefreq?: string
  priority?: string
  images?: string[]
  alternates?: Alternate[]
}

const CHANGEFREQ_NAMES = /^(?:change|update)?freq(?:uency)?$/
const IMAGE_NAMES = /^(?:featured|main)?(?:image|img|photo)s?\d*(?:urls?|loc|src|link)?\d*$/
const LANGUAGE_NAMES =
  /^((?:hreflang|alternate)[\s:_=([-]+)?(x-default|[a-z]{2}(?:[-_][a-z]{4})?(?:[-_][a-z]{2})?)[)\]]?$/i
const UNREAD_NAMES = /^(?:date|datum|alternates?|hreflangs?|videos?|news|video.*(?:url|loc))$/
const PRIORITY = /^(?:0?[.,]\d+|[01]|1[.,]0+)$/
const IMAGE_FILE = /\.(?:jpe?g|png|gif|webp|avif|svg)(?:$|\?)/i
const BETWEEN_IMAGES = /[\n|]|[,;\s](?=https?:\/\/)|(?<=\s|\.\w{3,4}[,;])(?=\/)/

/** Reads what the other columns say about a page. A crawler's "Last Modified" is an HTTP header and is passed over. */
export function detailsReader(
  list: List,
  columns: readonly Column[],
  isCrawl: boolean,
): ((loc: string, row: Row) => TableEntry) | undefined {
  const hasHeader = columns.some(({ name }) => name !== '')
  function find(field: string, names: RegExp, fits: (column: Column) => boolean): number {
    const exact = columns.filter(({ name }) => plainName(name) === field)
    const likely = columns.filter((column) => (hasHeader ? names.test(plainName(column.name)) : fits(column)))
    const found = exact.length > 0 || isCrawl ? exact : withoutUtcTwins(likely, ({ name }) => name)
    if (found.length <= 1) return found[0]?.index ?? -1
    const problem = `More than one column may be ${field}: ${found.slice(0, 5).map(labelOf).join(', ')}.`
    throw listError(list, undefined, `${problem} Give the right one, and no other, the header "${field}".`)
  }
  const lastmod = find('lastmod', LASTMOD_NAMES, (column) => mostly(column, looksLikeDate))
  const changefreq = find('changefreq', CHANGEFREQ_NAMES, (column) => mostly(column, isFrequency))
  const priority = find('priority', /^prio$/, holdsPriorities)
  const images = columns.filter(isImageColumn)
  const languages = columns.flatMap((column) => {
    const sure = languageOf(column)
    // The first rows may have no translation. Then each later cell has to show that it is one.
    const hreflang = sure ?? (column.values.length === 0 ? languageOf({ ...column, values: ['/'] }) : undefined)
    return hreflang ? [{ hreflang, index: column.index, isSure: sure !== undefined }] : []
  })
  noteUnread(list, columns, lastmod >= 0 || isCrawl)
  if (Math.max(lastmod, changefreq, priority) < 0 && images.length + languages.length === 0) return undefined

  return (loc, row) => {
    const entry: TableEntry = { loc, lastmod: optionalCell(row, lastmod) }
    if (changefreq >= 0) entry.changefreq = optionalCell(row, changefreq)
    if (priority >= 0) entry.priority = optionalCell(row, priority)
    if (images.length > 0) entry.images = images.flatMap(({ index }) => imagesIn(optionalCell(row, index)))
    if (languages.length === 0) return entry
    entry.alternates = languages.flatMap(({ hreflang, index, isSure }) => {
      const href = optionalCell(row, index)
      return href && (isSure || looksLikeUrl(href)) ? [{ hreflang, href }] : []
    })
    return entry
  }
}

/** Databases and spreadsheets have several ways to write that there is no value. */
function optionalCell(row: Row, column: number): string | undefined {
  const cell = column < 0 ? '' : cellOf(row, column)
  return cell.length <= 4 && /^(?:|-|null|none|n\/?a|\\N)$/i.test(cell) ? undefined : cell
}

function isFrequency(value: string): boolean {
  return /^(?:always|hourly|daily|weekly|monthly|yearly|never)$/i.test(value)
}

function holdsPriorities({ values }: Column): boolean {
  return values.every((value) => PRIORITY.test(value)) && values.some((value) => value.length > 1)
}

export function isImageColumn(column: Column): boolean {
  const isFile = (value: string): boolean => IMAGE_FILE.test(value)
  if (column.name === '') return mostly(column, (value) => looksLikeUrl(value) && isFile(value))
  const isNamed = IMAGE_NAMES.test(plainName(column.name))
  return isNamed && (column.values.length === 0 || mostly(column, (value) => looksLikeUrl(value) || isFile(value)))
}

/** A comma or a space divides only where a new URL starts, since an image's URL may hold either. */
function imagesIn(cell = ''): string[] {
  return cell
    .split(BETWEEN_IMAGES)
    .map((image) => image.trim().replace(/[,;]$/, ''))
    .filter(Boolean)
}

/** The language of a column such as `hreflang:fr`, or of one called `fr-CA` that holds URLs. */
export function languageOf(column: Column): string | undefined {
  const [, prefix, code] = LANGUAGE_NAMES.exec(column.name) ?? []
  if (prefix !== undefined) return code
  // As headers, these words are far likelier than Indonesian and Tongan.
  return code && !/^(?:id|to)$/i.test(code) && mostly(column, looksLikeUrl) ? code : undefined
}

function noteUnread(list: List, columns: readonly Column[], isDateSettled: boolean): void {
  for (const column of columns) {
    const name = plainName(column.name)
    const isDate = name.startsWith('dat')
    if (!UNREAD_NAMES.test(name) || column.values.length === 0 || (isDate && isDateSettled)) continue
    const fix = isDate
      ? 'If it says when each page last changed, call it "lastmod".'
      : 'Give each language a column such as "hreflang:fr", and videos and news as JSON.'
    list.note(`${list.name}: the column ${labelOf(column)} is not read. ${fix}`)
  }
}
