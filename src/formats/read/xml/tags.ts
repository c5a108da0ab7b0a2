import { quote } from '../../../model/text.ts'
import type { Reading } from '../reading.ts'
import type { TextWindow } from '../text-window.ts'
import { NO_ATTRIBUTES } from './namespaces.ts'
import type { OpenElements } from './open-elements.ts'
import type { PieceParser } from './piece-parser.ts'

const PLAIN_START_TAG = /^<[A-Za-z_][\w.:-]*>$/
const TAG_NAME = /^<\/?([A-Za-z_:\u00c0-\uffff][\w.:\u00b7-\uffff-]*)/
const END_TAG_REST = /^[ \t\n]*>$/

export interface TagContext {
  readonly window: TextWindow
  readonly reading: Reading
  readonly elements: OpenElements
  readonly parser: PieceParser
}

/** Opens or closes what the piece names, even when it is damaged. False when the piece is better read as text. */
export function readTag(piece: string, context: TagContext): boolean {
  const { window, reading, elements, parser } = context
  if (PLAIN_START_TAG.test(piece)) {
    elements.open(piece.slice(1, -1), NO_ATTRIBUTES)
    return true
  }
  const isEndTag = piece[1] === '/'
  const expected = elements.innermost?.tag
  if (isEndTag && piece.length - 3 === expected?.length && piece.endsWith('>') && piece.startsWith(expected, 2)) {
    elements.close(expected)
    return true
  }
  const tag = TAG_NAME.exec(piece)?.[1]
  if (tag !== undefined && isEndTag) {
    const isSound = END_TAG_REST.test(piece.slice(tag.length + 2))
    if (!isSound) reading.malformed('other', `a damaged end tag, ${quote(piece.trim())}`, window)
    elements.close(tag)
    return true
  }
  const trimmed = piece.trimEnd()
  if (tag === undefined || (!trimmed.endsWith('>') && isInsideValue(elements))) {
    reading.malformed('other', `a bare < in ${quote(trimmed)}`, window)
    return false
  }
  if (!trimmed.endsWith('>')) reading.malformed('other', `a tag without its >, ${quote(trimmed)}`, window)
  const whole = trimmed.endsWith('>') ? trimmed : `${trimmed}>`
  elements.open(tag, parser.attributesOf(whole))
  if (whole.endsWith('/>')) elements.close(tag)
  return true
}

function isInsideValue({ innermost }: OpenElements): boolean {
  const last = innermost?.children.at(-1)
  return typeof last === 'string' && last.trim() !== ''
}
