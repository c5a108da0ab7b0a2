import { quote } from '../../../model/text.ts'
import { UNSET_VALUE } from '../../../pipeline/normalise/loc.ts'
import { isUrlName, looksLikeUrl } from '../names.ts'
import { type Column, mostly, type Row } from './row.ts'

// Nearly any text can be encoded as a path, so these tell the cells that were not meant as one.

const OTHER_HEADERS = /^(?:id|name|title|key|value|handle)$/
const MAY_DIVIDE = /[\n ,;|]/
const SECOND_VALUE = /\n| (?:#|\/\S|https?:\/\/|\d{4}-\d\d-\d\d\S*$)/
// A date, a priority, a frequency or a status code at the end of a line.
const LAST_CELL =
  /[,;|]\d{4}-\d\d-\d\d(?:[T ][\d:.Z+-]+)?$|[ ,;|](?:(?:hour|dai|week|month|year)ly|text\/html)$| (?:0\.\d|\[?(?:200|30[1278]|40[134]|410|50[023])\]?)$/

/** `Total` or an unknown header is likelier than a page of that name. `start` is the line on which the data starts. */
export function strayWordTest(
  urls: Column,
  header: Row | undefined,
  start: number,
): (value: string, row: Row) => boolean {
  const areRooted = mostly(urls, looksLikeUrl)
  const areAbsolute = mostly(urls, (value) => value.includes('://'))
  const hasOtherWords = urls.values.some((value) => !looksLikeUrl(value))
  return (value, row) => {
    if (/^(?:#|n\/a$|-+$)/i.test(value)) return true
    // `loc-invalid` names the cause of an unset value.
    if (/[/.]/.test(value) || UNSET_VALUE.test(value)) return false
    const isAboveData = row.line < start
    const isCapitalised = /^\p{Lu}/u.test(value)
    if (areRooted) return areAbsolute || isCapitalised || (!header && isAboveData && !hasOtherWords)
    if (header) return isAboveData
    const mayBeHeader = start === 0 && value === urls.values[0] && (isUrlName(value) || OTHER_HEADERS.test(value))
    return mayBeHeader || isCapitalised
  }
}

export function strayWordProblem(value: string): string {
  return `${quote(value)} may be a path, a header or a note. Start a path with "/", call a header "url", or remove the row.`
}

/** A bare list has one column and no header, so nothing says where a line's URL ends. */
export function moreThanUrlProblem(loc: string, isBareList: boolean): string | undefined {
  if (!MAY_DIVIDE.test(loc)) return undefined
  if (SECOND_VALUE.test(loc)) return 'More than a URL stands here. Give each URL a row of its own.'
  if (!isBareList || !LAST_CELL.test(loc)) return undefined
  return 'A second value seems to follow the URL. Save the list as CSV with a header, or as one column under the header "url".'
}
