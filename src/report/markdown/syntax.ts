import type { Finding, Place } from '../../model/finding.ts'
import { formatNumber, printable, shorten } from '../../model/text.ts'
import { traitsOf } from '../../rules/all-rules.ts'
import { BASIS_TEXT, placeText, SEVERITY_NAMES } from '../format.ts'
import type { FindingView } from '../view/finding.ts'
import { extentOf, placesOf } from '../view/finding.ts'

export type Block = string | false

/** GitHub refuses a comment of over 65,536 characters. */
const MOST_CHARACTERS = 65_000
const MOST_LISTED = 20

// What GitHub would turn into a link, a mention, a reference or an emoji whatever is escaped in it.
const ACTIVE_WORD = /:\/\/|www\.|@|#\d|gh-\d|:[\w+-]+:/i

/** A user's value, shown as it is. */
export function code(value: string): string {
  const text = printable(shorten(value, 500))
  const fence = '`'.repeat(Math.max(0, ...(text.match(/`+/g) ?? []).map((run) => run.length)) + 1)
  return /^$|^[` ]|[` ]$/.test(text) ? `${fence} ${text} ${fence}` : fence + text + fence
}

/** A sentence that may hold users' text. */
export function sentence(text: string): string {
  return printable(shorten(text, 1500))
    .trim()
    .split(/ +/)
    .map((word) => (ACTIVE_WORD.test(word) ? codeWord(word) : escaped(word)))
    .join(' ')
    .replace(/^(\d+)([.)])(?= )|^(?=[-+=])/, '$1\\$2')
}

function codeWord(word: string): string {
  const [, before = '', inner = '', after = ''] = /^(["(]?)(.*?)([").,;:]{0,2})$/.exec(word) ?? []
  return before + code(inner) + after
}

function escaped(word: string): string {
  return word.replace(/[\\`*_[\]<>&|~#$]/g, '\\$&')
}

/** The first column is text, and the others are numbers unless `textColumns` says more. */
export function table(header: readonly string[], rows: readonly (readonly string[])[], textColumns = 1): string {
  const rule = header.map((_, column) => (column < textColumns ? ':--' : '--:'))
  // A pipe ends a cell even inside a code span. `sentence` has escaped its own.
  const line = (cells: readonly string[]): string =>
    `| ${cells.map((cell) => cell.replace(/(?<!\\)\|/g, '\\|')).join(' | ')} |`
  return [header, rule, ...rows].map(line).join('\n')
}

/** `total` is how many there are, of which `items` may be only the first. */
export function list(items: readonly string[], most: number, total = items.length): string {
  const shown = items.slice(0, most)
  const more = total > shown.length ? [`and ${formatNumber(total - shown.length)} more`] : []
  return [...shown, ...more].map((item) => `- ${item}`).join('\n')
}

export function folded(title: string, body: string): string {
  return `<details><summary>${title}</summary>\n\n${body}\n\n</details>`
}

export function findingBlock(finding: Finding & Partial<FindingView>, origin: string, mostPlaces: number): string {
  const { rule, severity, message, fix, basis, standing, cost } = finding
  const { places, more } = placesOf(finding, mostPlaces, mostPlaces * 4)
  const heading = `### ${SEVERITY_NAMES[severity]}: ${code(rule)}, ${extentOf(finding)}`
  const items = places.map((place) => placeItem(place, origin))
  if (items.length > 0 && more) items.push(`- ${more}`)
  const blocks = [
    standing ? `${heading} (${standing})` : heading,
    `**${sentence(traitsOf(rule).plain.title)}.** ${sentence(message)}${cost ? ` **${cost}**` : ''}`,
    items.join('\n'),
    `**Fix:** ${sentence(fix)} _Based on ${BASIS_TEXT[basis]}._`,
  ]
  return blocks.filter(Boolean).join('\n\n')
}

function placeItem({ loc, detail, ...position }: Place, origin: string): string {
  const values = [placeText(position, origin), loc].flatMap((value) => (value ? code(value) : []))
  return `- ${values.join(' ')}${detail ? `: ${sentence(shorten(detail, 400))}` : ''}`
}

/** A document that fits a pull request's comment. Its lists shrink first; only then are whole blocks left off. */
export function fitted(blocksWith: (mostListed: number) => readonly Block[]): string {
  let blocks: Block[] = []
  for (let mostListed = MOST_LISTED; mostListed > 0; mostListed >>= 1) {
    blocks = blocksWith(mostListed).filter(Boolean)
    if (blocks.join('\n\n').length < MOST_CHARACTERS) return `${blocks.join('\n\n')}\n`
  }
  while (blocks.join('\n\n').length >= MOST_CHARACTERS) blocks.pop()
  return `${blocks.join('\n\n')}\n\n_Cut to fit a comment. The JSON report has the rest._\n`
}
