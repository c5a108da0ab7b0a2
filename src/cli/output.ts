import { once } from 'node:events'
import type { Command } from 'commander'
import { libraryWording, type OptionWording, reword, rewordReport } from '../model/hint.ts'
import { shellWord } from '../model/shell.ts'
import { printable } from '../model/text.ts'
import { type Colors, colorsFor } from '../report/finding-text.ts'
import type { RowFormat } from '../sitemap/record/formats.ts'

let isUnread = false
let running: Command | undefined

export function noteRunningCommand(command: Command): void {
  running = command
}

/** Names the running command's flag for an option, or else the config's setting. */
const wording: OptionWording = (option, value) => {
  // A flag that may be repeated is named in the singular.
  const flag = running?.options.find((each) => [each.attributeName(), `${each.attributeName()}s`].includes(option))
  if (flag === undefined) return `${libraryWording(option, value)} in the config`
  // A build script with several commands has no way to pass a flag just once.
  if (option === 'acceptChanges') {
    return `pass ${flag.long} to mapwright itself, or set the variable MAPWRIGHT_ACCEPT_CHANGES to 1 for \`npm run build\``
  }
  const variable = flag.envVar ? `, or set ${flag.envVar}` : ''
  return `pass ${flag.long}${value === undefined || typeof value === 'boolean' ? '' : ` ${shellWord(String(value))}`}${variable}`
}

/** A job's report, with its hints in the command line's words. */
export function worded<Report>(report: Report): Report {
  return rewordReport(report, wording)
}

/** A reader such as `head` may close the pipe early. The command still finishes, so that the exit code is its own. */
export function watchStdout(): void {
  process.stdout.on('error', (error: NodeJS.ErrnoException) => {
    isUnread = true
    if (error.code === 'EPIPE') return
    writeHint(`error: cannot write the result: ${error.message}`)
    process.exit(2)
  })
  // Nobody is left to tell.
  process.stderr.on('error', () => {})
}

/** For a command whose only job is to print. */
export function isPipeClosed(): boolean {
  return isUnread
}

/** Windows PowerShell decodes what it redirects by an old code page, so only ASCII arrives as it was sent. */
const needsAscii = process.platform === 'win32' && !process.stdout.isTTY

function asciiJson(json: string): string {
  return json.replace(/[^\0-\x7f]/g, (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`)
}

/** A percent-encoded URL is the same URL. */
function withAsciiUrls<Row>(row: Row): Row {
  const encoded = (cell: unknown): unknown =>
    typeof cell === 'string' && /^\s*(?:https?:)?\//i.test(cell) ? cell.replace(/[^\0-\x7f\p{Cs}]+/gu, encodeURI) : cell
  return Object.fromEntries(Object.entries(row as object).map(([name, cell]) => [name, encoded(cell)])) as Row
}

/** Writes to stdout, and waits while a slow reader catches up. `watchStdout` hears any error. */
export async function writeResult(result: string, format = 'text'): Promise<void> {
  const text = needsAscii && (format === 'json' || format === 'sarif') ? asciiJson(result) : result
  if (!isUnread && !process.stdout.write(text)) await once(process.stdout, 'drain').catch(() => {})
}

/** The heading waits for the first call, so that a target that cannot be read leaves stdout empty. */
export function rowPrinter<Row>(format: RowFormat<Row>): (rows: readonly Row[]) => Promise<void> {
  let { heading } = format
  return (rows) => {
    const text = heading + format.lines(needsAscii && !format.isJson ? rows.map(withAsciiUrls) : rows)
    heading = ''
    return writeResult(text, format.isJson ? 'json' : 'text')
  }
}

type Render<Report> = (report: Report, colors: Colors) => string

export function writeReport<Report>(report: Report, format: string, toText: Render<Report>): Promise<void> {
  const render = format === 'json' ? toJson : toText
  return writeResult(render(worded(report), colorsFor(process.stdout)), format)
}

/** `JSON.stringify` leaves C1 controls and direction overrides raw; their escapes mean the same and are safe to print. */
export function toJson(value: unknown): string {
  return `${printableLines(JSON.stringify(value, null, 2))}\n`
}

/** Writes a line to stderr, with its hints in the command line's words. */
export function writeHint(text: string): void {
  process.stderr.write(`${printableLines(reword(text, wording))}\n`)
}

function printableLines(text: string): string {
  return text.split('\n').map(printable).join('\n')
}

const REDRAW_MS = 100
const CLEAR_LINE = '\r\u001b[K'

/** One line on stderr that redraws itself, and only on a terminal. */
export function createProgressLine(): { show(text: string): void; clear(): void } {
  let drawnAt = 0
  return {
    show(text) {
      if (!process.stderr.isTTY || Date.now() - drawnAt < REDRAW_MS) return
      drawnAt = Date.now()
      process.stderr.write(CLEAR_LINE + printable(text).slice(0, (process.stderr.columns || 80) - 1))
    },
    clear() {
      if (drawnAt > 0) process.stderr.write(CLEAR_LINE)
      drawnAt = 0
    },
  }
}
