// Finds a page's links, scripts and style sheets. They stand all over it, and a search costs a tenth of a parser's pass.

import { decodeHTMLAttribute } from 'entities/decode'
import { type Attributes, wordsOf } from './walk.ts'

/** URLs as written. */
export interface Outgoing {
  /** Without those that are marked `nofollow`. */
  readonly links: string[]
  readonly nofollowLinks: string[]
  /** The scripts and style sheets that a browser loads. */
  readonly assets: string[]
}

// `\s` would match a byte inside a character.
const BLANK = String.raw`\t\n\f\r `
const REST_OF_TAG = `(?:[^>=]+|=[${BLANK}]*(?:"[^"]*"|'[^']*'|[^>${BLANK}]*))*`
const WANTED = `(?:a|area|link|script|style|title|textarea|xmp|/?template|/?noscript)(?=[/>${BLANK}])`
const OTHER = `[^<]+|<!--(?:-?>|.*?(?:--!?>|$))|<(?!${WANTED})(?:/?[a-z][^/>${BLANK}]*${REST_OF_TAG}>?|[!?/][^>]*>?)?`
// Every part may be absent, so it never backtracks. The count bounds the stack that it keeps for that.
const UP_TO_WANTED_TAG = new RegExp(`(?:${OTHER}){0,500}(?:<(${WANTED})(${REST_OF_TAG})(>?))?`, 'isy')
const ATTRIBUTE = new RegExp(`([^/=${BLANK}]+)(?:[${BLANK}]*=[${BLANK}]*(?:"([^"]*)"|'([^']*)'|([^${BLANK}]*)))?`, 'g')
const RAW_TEXT_ENDS = new Map(
  ['script', 'style', 'title', 'textarea', 'xmp'].map((name) => [name, new RegExp(`</${name}[/>${BLANK}]|$`, 'gi')]),
)
const NEEDS_DECODING = /[&\x80-\xff]/
const RUNS = /^\s*(?:$|module|\w+\/(?:x-)?(?:java|ecma)script)/i

/** `source` is UTF-8 with one character for each byte. */
export function outgoingIn(source: string): Outgoing {
  const outgoing: Outgoing = { links: [], nofollowLinks: [], assets: [] }
  let templateDepth = 0
  let isInNoscript = false
  for (let position = 0; position < source.length; ) {
    UP_TO_WANTED_TAG.lastIndex = position
    const [, written, rest = '', end] = UP_TO_WANTED_TAG.exec(source) as RegExpExecArray
    position = UP_TO_WANTED_TAG.lastIndex
    if (!written || !end) continue
    const name = written.toLowerCase()
    if (name.endsWith('template')) templateDepth = Math.max(0, templateDepth + (name === 'template' ? 1 : -1))
    else if (name.endsWith('noscript')) isInNoscript = name === 'noscript'
    else if (templateDepth === 0) addTag(outgoing, name, attributesOf(rest), isInNoscript)
    // In SVG and XHTML, such an element may close itself.
    const rawTextEnd = rest.endsWith('/') ? undefined : RAW_TEXT_ENDS.get(name)
    if (!rawTextEnd) continue
    rawTextEnd.lastIndex = position
    position = (rawTextEnd.exec(source) as RegExpExecArray).index
  }
  return outgoing
}

function addTag(
  { links, nofollowLinks, assets }: Outgoing,
  name: string,
  attributes: Attributes,
  isInNoscript: boolean,
): void {
  const { href, src, rel, type = '', nomodule } = attributes
  const relations = wordsOf(rel)
  const isPagination = name === 'link' && (relations.includes('next') || relations.includes('prev'))
  const isAnchor = name === 'a' || name === 'area'
  const list = isAnchor && relations.includes('nofollow') ? nofollowLinks : links
  if (href?.trim() && (isAnchor || isPagination)) list.push(href)
  if (isInNoscript) return
  if (name === 'script' && src && RUNS.test(type) && nomodule === undefined) assets.push(src)
  else if (name === 'link' && href && relations.includes('stylesheet')) assets.push(href)
}

/** Of two with one name, the first counts. */
function attributesOf(text: string): Attributes {
  const attributes: Attributes = {
    href: undefined,
    src: undefined,
    rel: undefined,
    type: undefined,
    nomodule: undefined,
  }
  ATTRIBUTE.lastIndex = 0
  for (let found = ATTRIBUTE.exec(text); found; found = ATTRIBUTE.exec(text)) {
    const name = (found[1] as string).toLowerCase()
    if (!(name in attributes)) continue
    const value = found[2] ?? found[3] ?? found[4] ?? ''
    attributes[name] ??= NEEDS_DECODING.test(value)
      ? decodeHTMLAttribute(Buffer.from(value, 'latin1').toString())
      : value
  }
  return attributes
}
