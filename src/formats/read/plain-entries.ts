import type { Entry } from '../../model/entry.ts'
import type { Reading } from './reading.ts'
import type { TextWindow } from './text-window.ts'

const BLANKS = String.raw`[ \t\n]*`
const CHARACTERS = String.raw`[^\0- <>&\ufffe\uffff]`
const LOC = `${CHARACTERS}{1,4096}(?:&amp;${CHARACTERS}{0,4096}){0,64}`
const optional = (name: string): string => `(?:<${name}>(${CHARACTERS}{1,64})</${name}>${BLANKS})?`
const FIELDS = ['lastmod', 'changefreq', 'priority'].map(optional).join('')
const PLAIN_ENTRY = new RegExp(`(${BLANKS}<url>${BLANKS})<loc>(${LOC})</loc>${BLANKS}${FIELDS}</url>`, 'y')

/**
 * Most entries are sound and have no extension. One match reads such an entry several times faster than its pieces
 * do, and anything else is left for the scanner.
 */
export function readPlainEntries(window: TextWindow, reading: Reading): void {
  for (;;) {
    PLAIN_ENTRY.lastIndex = window.at
    const match = PLAIN_ENTRY.exec(window.text)
    if (match === null) return
    const end = PLAIN_ENTRY.lastIndex
    const loc = match[2] as string
    const entry: Entry = { loc: loc.includes('&') ? loc.replaceAll('&amp;', '&') : loc }
    if (match[3] !== undefined) entry.lastmod = match[3]
    if (match[4] !== undefined) entry.changefreq = match[4]
    if (match[5] !== undefined) entry.priority = match[5]
    window.advance(window.at + (match[1] as string).length)
    reading.entry(entry, window.line, window.column)
    window.advance(end)
  }
}
