import { fitsSchema, formatMoment, parseW3cDate } from '../../model/date.ts'

export type DateFormat = 'dmy' | 'mdy' | undefined

const MONTHS = 'january february march april may june july august september october november december'.split(' ')
// The zones that RFC 822 names. Others, such as IST and BST, have several meanings.
const ZONE_HOURS: Record<string, number> = { est: -5, edt: -4, cst: -6, cdt: -5, mst: -7, mdt: -6, pst: -8, pdt: -7 }
const LONGEST_DATE = 100

const TIME =
  /(?:t|,? (?:at )?)(\d\d?):(\d\d)(?::(\d\d)(?:[.,](\d+))?)? ?([ap]m)? ?(z|(?:gmt|utc)? ?[+-]\d\d?(?::?\d\d)?|[a-z]{2,4})?(?: \(.*\))?$/
const WEEKDAY = /^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? /

/**
 * Converts a date that has one clear meaning to the form that the schema and Google accept.
 * Anything else comes back as text, for a rule to refuse: nothing is rolled over or guessed.
 */
export function normaliseDate(value: string | number | Date, format: DateFormat): string {
  if (typeof value === 'object') {
    return Number.isNaN(value.getTime()) ? 'Invalid Date' : value.toISOString().replace('.000Z', 'Z')
  }
  const text = String(value)
  if (!Number.isNaN(parseW3cDate(text)) && fitsSchema(text)) return text
  const converted =
    text.length > LONGEST_DATE ? undefined : convert(text.trim().replace(/\s+/g, ' ').toLowerCase(), format)
  return converted !== undefined && !Number.isNaN(parseW3cDate(converted)) ? converted : text.trim()
}

function convert(text: string, format: DateFormat): string | undefined {
  // Seconds or milliseconds since 1970, from 2001 to 2065. Other numbers may be a compact day and hour.
  if (/^1\d{9}(?:\.\d+)?$/.test(text)) return formatMoment(Number(text) * 1000)
  if (/^1\d{12}$/.test(text)) return normaliseDate(new Date(Number(text)), format)
  const spaced = text.replace(/^(\d{8})t(\d\d)(\d\d)(\d\d)/, '$1t$2:$3:$4')
  const time = TIME.exec(spaced)
  const day = dayOf(spaced.slice(0, time?.index).replace(WEEKDAY, ''), format)
  if (day === undefined || time === null) return day
  const clock = clockOf(time)
  if (clock === undefined) return undefined
  // Without a zone the moment is unknown, but the day is still true.
  const zone = zoneOf(time[6])
  return zone === undefined ? day : `${day}T${clock}${zone}`
}

function dayOf(text: string, format: DateFormat): string | undefined {
  const yearFirst = /^(\d{4})[-/.] ?(\d\d?)[-/.] ?(\d\d?)\.?$/.exec(text) ?? /^(\d{4})(\d\d)(\d\d)$/.exec(text)
  if (yearFirst) return isoDay(yearFirst[1], yearFirst[2], yearFirst[3])
  const dayFirst = /^(\d\d?)(?:st|nd|rd|th|\.)?[ -](?:of )?([a-z]+)\.?,?[ -](\d{4}|\d\d)$/.exec(text)
  if (dayFirst) return isoDay(dayFirst[3], monthOf(dayFirst[2]), dayFirst[1])
  const monthFirst = /^([a-z]+)\.? (\d\d?)(?:st|nd|rd|th)?,? (\d{4})$/.exec(text)
  if (monthFirst) return isoDay(monthFirst[3], monthOf(monthFirst[1]), monthFirst[2])
  const [, first, second, year] = /^(\d\d?)[-/.] ?(\d\d?)[-/.] ?(\d{4}|\d\d)$/.exec(text) ?? []
  if (year === undefined) return undefined
  const order = format ?? (year.length === 4 ? onlyOrder(Number(first), Number(second)) : undefined)
  return order && (order === 'dmy' ? isoDay(year, second, first) : isoDay(year, first, second))
}

function onlyOrder(first: number, second: number): DateFormat {
  if (first > 12 || first === second) return 'dmy'
  return second > 12 ? 'mdy' : undefined
}

function monthOf(name = ''): string {
  return String(name.length < 3 ? 0 : MONTHS.findIndex((month) => month.startsWith(name)) + 1)
}

function isoDay(year = '', month = '', day = ''): string {
  const century = year.length === 4 ? '' : Number(year) < 70 ? '20' : '19'
  return `${century}${year}-${month.padStart(2, '0')}-${day.padStart(2, '0')}`
}

function clockOf([, hours, minutes, seconds = '00', fraction, half]: RegExpExecArray): string | undefined {
  if (Number(hours) > (half ? 12 : 23) || Number(minutes) > 59 || Number(seconds) > 59) return undefined
  const hour = half ? (Number(hours) % 12) + (half === 'pm' ? 12 : 0) : Number(hours)
  return `${String(hour).padStart(2, '0')}:${minutes}:${seconds}${fraction ? `.${fraction}` : ''}`
}

function zoneOf(text = ''): string | undefined {
  if (/^(?:z|gmt|utc?)$/.test(text)) return 'Z'
  const [, sign, hours, minutes = '00'] = /([+-])(\d\d?):?(\d\d)?$/.exec(String(ZONE_HOURS[text] ?? text)) ?? []
  return hours && `${sign}${hours.padStart(2, '0')}:${minutes}`
}
