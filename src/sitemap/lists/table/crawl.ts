import { parseUrl } from '../../../model/url.ts'
import { headerSaysNoindex } from '../../formats/robots-directives.ts'
import type { List } from '../list.ts'
import { plainName, recordWord } from '../names.ts'
import { type Column, cellOf, mostly, type Row } from './row.ts'

const STATUS_NAMES = /^(?:http)?(?:status|statuscode|responsecode)$|^(?:httpcode|codehttp)$/
const TYPE_NAMES = /^(?:content|contenttype|mime|mimetype|type)$/
const INDEXABLE_NAMES = /^(?:indexability|(?:is)?indexable(?:page|status)?)$/
const ROBOTS_NAMES = /^(?:metarobots|xrobotstag|robots)\d*$/
const STATUS_CODE = /^(?:0|20[0-46]|30[0-478]|40\d|41[0-8]|42[1-9]|451|50[0-8]|52\d)$/
/** The codes that a price or a count is unlikely to be. */
const TELLING_CODE = /^(?:30[1278]|40[134]|410|429|50[234])$/
const FEWEST_CODES = 10
const DIRECTIVES = /^(?:(?:no)?(?:index|follow)|all|none|max-[\w-]+:\s*\S+)(?:$|\s*,)/i
const UNPUBLISHED = /^(?:(?:auto-)?draft|private|trash|future|scheduled|unpublished)$/i
const RECORD_WORDS =
  /^(?:written|duplicate|excluded|invalid|confirmed|unchecked|at-risk|dropped|unlisted|dead|other|delisted)$/
// Spreadsheets translate FALSE, and PostgreSQL writes `f`.
const NOT_INDEXABLE = /^(?:no|nicht|nein|fals|faux|0|[fn]$)/i

interface CrawlColumns {
  /** Whether the table is a crawler's export. */
  readonly isCrawl: boolean
  /** For a record of Mapwright's, whose other columns leave nothing out. */
  fateOf?(row: Row): string
  /** Why the row's URL has no place in a sitemap, as a key of the ledger. */
  exclusion?(row: Row, loc: string): string | undefined
}

/** Finds what a crawler saw of each URL. Crawlers translate their headers, so the values decide where they can. */
export function crawlColumns(list: List, urls: Column, columns: readonly Column[], rows: readonly Row[]): CrawlColumns {
  const named = (names: RegExp): Column[] => columns.filter(({ name }) => names.test(plainName(name)))
  const fate = named(/^(?:fate|verdict)$/).find((column) =>
    mostly(column, (value) => RECORD_WORDS.test(recordWord(value))),
  )
  if (fate) return { isCrawl: false, fateOf: (row) => recordWord(cellOf(row, fate.index)) }
  const type = columns.find(holdsPageTypes) ?? named(TYPE_NAMES).find((column) => mostly(column, isMediaType))
  const sure =
    named(STATUS_NAMES).find((column) =>
      mostly(column, (value) => /^[1-5]\d\d\b/.test(value) || (value === '0' && /code/i.test(column.name))),
    ) ??
    columns.find(
      (column) => holdsCodes(column, true) && (columns.some(holdsPageTypes) || hasReasonBeside(column, rows)),
    )
  const status = sure ?? likelyStatus(list, columns)
  const indexable = named(INDEXABLE_NAMES)[0]
  const saysNo = indexable
    ? (row: Row) => NOT_INDEXABLE.test(cellOf(row, indexable.index))
    : indexabilityTest(columns, rows, sure)
  const isCrawl = sure !== undefined && (type ?? saysNo ?? named(/^lastmodified$/)[0]) !== undefined
  const isRobots = (column: Column): boolean =>
    isCrawl && mostly(column, (value) => DIRECTIVES.test(value)) && column.values.some((value) => /index/i.test(value))
  const robots = [...named(ROBOTS_NAMES), ...columns.filter(isRobots)]
  const isCanonical = (column: Column): boolean =>
    /[ck]an[oóô]ni/.test(plainName(column.name)) ||
    (isCrawl &&
      rows.filter((row) => cellOf(row, column.index) === cellOf(row, urls.index)).length * 2 > column.values.length)
  const canonicals = status && !saysNo ? columns.filter(isCanonical) : []
  const published = named(/^(?:post)?status$/).find((column) => column !== status)
  if (!status && !saysNo && !published && robots.length === 0) return { isCrawl }

  function exclusion(row: Row, loc: string): string | undefined {
    const read = (column: Column | undefined): string => (column ? cellOf(row, column.index) : '')
    const code = digitsOf(read(status))
    const hasFailed = sure ? !/^200\b/.test(code) && (code !== '' || isCrawl) : code !== '200' && STATUS_CODE.test(code)
    if (hasFailed) return /^3\d\d/.test(code) ? 'redirect' : 'not-200'
    if (isCrawl && type && !/html/i.test(read(type))) return 'not-html'
    if (robots.some((column) => headerSaysNoindex(read(column)))) return 'noindex'
    if (saysNo?.(row)) return 'not-indexable'
    if (UNPUBLISHED.test(read(published))) return 'unpublished'
    return canonicals.some((column) => isAnotherPage(read(column), loc)) ? 'canonical' : undefined
  }
  return { isCrawl, exclusion }
}

export function holdsPageTypes(column: Column): boolean {
  return mostly(column, isMediaType) && column.values.some((value) => /^text\/html/i.test(value))
}

/** Spreadsheets and pandas write 200 as `200.0` or `2.00E+02`. */
function digitsOf(value: string): string {
  return value.length === 3 && value < '~' ? value : String(Number(value.normalize('NFKC').replace(',', '.')) || value)
}

/** With other signs of a crawler, a few cells may hold something else, such as `n/a`. */
function holdsCodes({ values }: Column, mayHaveGaps = false): boolean {
  const codes = values.map(digitsOf).filter((value) => STATUS_CODE.test(value))
  const isEnough = mayHaveGaps ? codes.length * 4 >= values.length * 3 : codes.length === values.length
  return isEnough && codes.includes('200')
}

function hasReasonBeside({ index }: Column, rows: readonly Row[]): boolean {
  return rows.some((row) => digitsOf(cellOf(row, index)) === '200' && cellOf(row, index + 1) === 'OK')
}

/** With no other sign of a crawler, it takes many rows to tell status codes from an ordinary list's numbers. */
function likelyStatus(list: List, columns: readonly Column[]): Column | undefined {
  const found = columns.find((column) => holdsCodes(column) && column.values.some((value) => TELLING_CODE.test(value)))
  if (!found || (found.values.length >= FEWEST_CODES && mostly(found, (value) => value === '200'))) return found
  list.note(
    `${list.name}: column ${found.index + 1} is not read. If it holds HTTP status codes, call it "status code".`,
  )
  return undefined
}

/** The column has two values, such as "Indexierbar" and "Nicht indexierbar". Screaming Frog puts it after "200,OK". */
function indexabilityTest(
  columns: readonly Column[],
  rows: readonly Row[],
  status: Column | undefined,
): ((row: Row) => boolean) | undefined {
  const isWord = (value: string): boolean => /^(?:\p{L}+[ -])?ind[ei]\p{L}*(?:bar|bile|ble|vel)$/iu.test(value)
  const place = status && hasReasonBeside(status, rows) ? status.index + 2 : -1
  for (const { index, name, values } of columns) {
    const words = [...new Set(values)].sort((first, second) => first.length - second.length)
    const [yes = '', no] = words
    const isInPlace = index === place && no?.toLowerCase().includes(yes.toLowerCase()) === true && /\p{L}{3}/u.test(yes)
    const isSaid = (status !== undefined || name === '') && words.length > 0 && words.every(isWord)
    if (words.length > 2 || !(isInPlace || isSaid)) continue
    if (no === undefined && NOT_INDEXABLE.test(yes)) return (row) => cellOf(row, index) === yes
    return (row) => ![yes, ''].includes(cellOf(row, index))
  }
  return undefined
}

/** The two may be spelled differently, and `loc` may be a path. */
function isAnotherPage(canonical: string, loc: string): boolean {
  // Semrush gives a verdict in place of the URL.
  if (/^canonical to (?:an)?other/i.test(canonical)) return true
  const url = canonical === loc ? undefined : parseUrl(canonical)
  if (url === undefined) return false
  return url.href !== parseUrl(loc[0] === '/' ? url.origin + loc : loc)?.href
}

function isMediaType(value: string): boolean {
  return /^(?:text|image|application|font|video|audio)\/[\w.+-]+(?:$|\s*;)/i.test(value)
}
