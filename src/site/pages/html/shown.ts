// What a page shows, as a list of blocks. It scans the bytes with regular expressions, at a third of a parser's cost.
// Text is UTF-8 with one character for each byte: it is only ever compared.

import { setsLocation } from '../../../sitemap/formats/robots-directives.ts'

/** By the landmarks around a block. `body` is outside all of them, and `side` is a footer or an aside. */
export type Zone = 'title' | 'main' | 'body' | 'header' | 'side' | 'nav'

/** A run of text between two tags that are not inline, or one medium. */
export interface Block {
  readonly tag: string
  readonly zone: Zone
  /** For a medium, its URLs and `alt`. For a `<nav>`, its source, since a long menu is seldom worth reading. */
  readonly text: string
  /** `text` as the page has it, where that depends on the page's URL: a relative URL, or its own path. */
  readonly written?: string
}

export interface Shown {
  /** The first is the title, which may be empty. */
  readonly blocks: readonly Block[]
  readonly hasScript: boolean
  /** The first script near its start that sets `location`. */
  readonly movingScript?: string
  /**
   * The start tag of each empty `<main>`, custom element or element with an id, as an app leaves for its scripts to
   * fill, with the number of blocks before it.
   */
  readonly emptyContainers: ReadonlyMap<string, number>
  /** It has a doctype, `<html>`, `<head>`, `<body>`, `<title>` or `<meta>`. */
  readonly isWhole: boolean
  /** It sets the viewport, which only a page that is opened by itself can do. */
  readonly hasViewport: boolean
  /** A form asks for a password and for no name, so it is a lock and no login. */
  readonly hasLock?: boolean
  /** The attributes of each `<a>` in the zone `main`. */
  readonly mainAnchors: readonly string[]
}

const names = (list: string): ReadonlySet<string> => new Set(list.split(' '))

export const MEDIA = names('img source video audio iframe frame embed object canvas')
const INLINE = names(
  'a abbr b bdi bdo big br cite code data del dfn em font i ins kbd link mark picture q s samp small span strong sub sup time tt u var wbr',
)
const CONTAINERS = names('div section article main header footer aside nav ul ol form')
const DOCUMENT_PARTS = names('html head body title meta')
const ZONES = new Map<string, Zone>([
  ['main', 'main'],
  ['article', 'main'],
  ['header', 'header'],
  ['banner', 'header'],
  ['footer', 'side'],
  ['contentinfo', 'side'],
  ['aside', 'side'],
  ['complementary', 'side'],
  ['nav', 'nav'],
  ['navigation', 'nav'],
])
/** The elements that are passed over whole, each with what finds its end. The last three can hold their like. */
const END_TAGS = new Map([
  ...['script', 'style', 'title', 'noscript', 'noframes'].map(
    (name) => [name, new RegExp(`<(/)${name}`, 'gi')] as const,
  ),
  ...['svg', 'template', 'nav'].map((name) => [name, new RegExp(`<(/?)${name}(?=[\\s>])`, 'gi')] as const),
])

// No part after the name can fail, so a tag that never closes costs one pass.
const ATTRIBUTES = String.raw`(?:[^>=]+|=\s*(?:"[^"]*"|'[^']*')?)*`
const VALUE = String.raw`\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s>]*))`
const TAG = new RegExp(String.raw`<(?:(/?)([a-z][^\s/>]*)(${ATTRIBUTES})>?|!--.*?(?:-->|$)|[!?][^>]*>?)`, 'gis')
const MEDIA_ATTRIBUTE = new RegExp(
  String.raw`(?:^|[\s"'])(alt|(?:data-)?(?:lazy-)?src(?:set)?|data|poster)${VALUE}`,
  'gi',
)
const ROLE = /\brole\s*=\s*["']?(\w+)/i
const HAS_ID = /(?:^|[\s"'])id\s*=/i
const IS_NOT_FOR_TEXT = /\btype\s*=\s*["']?(?!text|email|tel|number)\w/i
const IS_PASSWORD = /\btype\s*=\s*["']?password/i
const IS_DATA = /\btype\s*=\s*["']?(?!module|\w+\/(?:x-)?(?:java|ecma)script)\w/i
const LEADS_WITHIN_PAGE = /\bhref\s*=\s*["']?#/i
const NEEDS_NO_BASE = /^(?:\/|[a-z]+:|$)/i
// `\s` would match a byte inside a character.
const BLANKS = /(?:[\t-\r ]|&nbsp;|&#160;|\xc2\xa0){2,}|[\t-\r]|&nbsp;|&#160;|\xc2\xa0/g
const NOT_BLANK = /[^\t-\r ]/
const SKIP_LINK = 'a'
const MOST_STUB_BLOCKS = 30
const MOST_DEPTH = 200

/** `base` resolves the URLs of media. It stops after the first block for which `isEnough`. */
export function readShown(source: string, base: string, isEnough?: (block: Block) => boolean): Shown {
  return new Scanner(source, base, isEnough).scan()
}

/** The text of a `<nav>` block. */
export function withoutTags(source: string): string {
  return oneLine(source.replace(TAG, ' '))
}

/** Makes a search for one attribute of some tags. It gives the values as written, from comments and scripts too. */
export function attributeSearch(tags: string, attribute: string): (source: string) => string[] {
  const tag = new RegExp(String.raw`<(?:${tags})\s(${ATTRIBUTES})`, 'gi')
  const value = new RegExp(String.raw`(?:^|[\s"'])(?:${attribute})${VALUE}`, 'i')
  return (source) =>
    Array.from(source.matchAll(tag), ([, attributes = '']) => {
      const [, double, single, bare] = value.exec(attributes) ?? []
      return asText(double ?? single ?? bare ?? '')
    }).filter(Boolean)
}

function asText(bytes: string): string {
  return Buffer.from(bytes, 'latin1').toString()
}

function oneLine(text: string): string {
  const line = text.replace(BLANKS, ' ')
  return line.slice(line.startsWith(' ') ? 1 : 0, line.endsWith(' ') ? -1 : undefined)
}

interface Container {
  readonly name: string
  readonly attributes: string
  readonly zone: Zone
  /** How many blocks came before it, if it is a place for content. */
  readonly blocksBefore?: number
}

class Scanner {
  private readonly blocks: Block[] = [{ tag: 'title', zone: 'title', text: '' }]
  private readonly facts = {
    hasScript: false,
    isWhole: false,
    hasViewport: false,
    hasLock: false,
    mainAnchors: [] as string[],
  }
  private readonly emptyContainers = new Map<string, number>()
  private readonly containers: Container[] = []
  /** The elements for which a search has found no end tag. */
  private readonly unclosed = new Set<string>()
  private movingScript: string | undefined
  /** The open form has a field to type a name in. */
  private asksForName = false
  private position = 0
  private isDone = false
  /** The block that is being read. */
  private tag = ''
  private text = ''

  constructor(
    private readonly source: string,
    private readonly base: string,
    private readonly isEnough?: (block: Block) => boolean,
  ) {}

  scan(): Shown {
    const { source, blocks, facts } = this
    while (!this.isDone) {
      TAG.lastIndex = this.position
      const found = TAG.exec(source)
      if (found?.index !== this.position) this.text += source.slice(this.position, found?.index)
      if (!found) break
      this.position = TAG.lastIndex
      const name = found[2]?.toLowerCase()
      if (name === undefined) facts.isWhole ||= /^<!doctype/i.test(found[0])
      else if (found[1]) this.close(name)
      else this.open(name, found[3] as string)
    }
    this.endBlock('')
    return { blocks, ...facts, emptyContainers: this.emptyContainers, movingScript: this.movingScript }
  }

  private get zone(): Zone {
    return this.containers.at(-1)?.zone ?? 'body'
  }

  private open(name: string, attributes: string): void {
    if (INLINE.has(name)) {
      if (name === 'a' && this.zone === 'main') this.facts.mainAnchors.push(attributes)
      // "Skip to content" stands before the landmarks, and is no content.
      if (name === 'a' && this.blocks.length === 1 && this.tag === '' && LEADS_WITHIN_PAGE.test(attributes))
        this.endBlock(SKIP_LINK)
      return
    }
    if (name === 'form') this.asksForName = false
    this.facts.isWhole ||= DOCUMENT_PARTS.has(name)
    this.facts.hasViewport ||= name === 'meta' && attributes.includes('viewport')
    if (END_TAGS.has(name) && this.passOver(name, attributes)) return
    if (MEDIA.has(name)) this.addMedium(name, attributes)
    else if (name === 'input') this.addInput(attributes)
    else if (CONTAINERS.has(name) || name.includes('-')) this.openContainer(name, attributes)
    else this.endBlock(DOCUMENT_PARTS.has(name) ? '' : name)
  }

  private addInput(attributes: string): void {
    const isPassword = IS_PASSWORD.test(attributes)
    this.facts.hasLock ||= isPassword && !this.asksForName
    this.asksForName ||= !IS_NOT_FOR_TEXT.test(attributes)
    this.addInline({ tag: isPassword ? 'password' : 'input', text: '' })
  }

  private openContainer(name: string, attributes: string): void {
    this.endBlock('')
    if (this.containers.length === MOST_DEPTH) return
    const outer = this.zone
    const own = ZONES.get(ROLE.exec(attributes)?.[1] ?? '') ?? ZONES.get(name)
    // Inside the content, a header holds its title and an aside a note.
    const zone = own === undefined || (outer === 'main' && own !== 'nav') ? outer : own
    const isForContent = own === 'main' || (!isAround(zone) && (name.includes('-') || HAS_ID.test(attributes)))
    this.containers.push({ name, attributes, zone, blocksBefore: isForContent ? this.blocks.length : undefined })
  }

  private close(name: string): void {
    if (INLINE.has(name) && this.tag !== SKIP_LINK) return
    this.endBlock('')
    if (!CONTAINERS.has(name) && !name.includes('-')) return
    const depth = this.containers.findLastIndex((container) => container.name === name)
    if (depth < 0) return
    const { attributes, blocksBefore } = this.containers[depth] as Container
    if (blocksBefore === this.blocks.length) this.emptyContainers.set(name + attributes, blocksBefore)
    this.containers.length = depth
  }

  /** False for an element that has to be read like any other. */
  private passOver(name: string, attributes: string): boolean {
    if (name === 'template' && /shadowroot/i.test(attributes)) return false
    const start = this.position
    const isSelfClosed = name === 'svg' && attributes.endsWith('/')
    // As in a browser, a script that never closes takes the rest of the page.
    const end = isSelfClosed
      ? start
      : (this.endOf(name) ?? (name === 'nav' || name === 'svg' ? -1 : this.source.length))
    if (end < 0) return false
    this.position = end
    const inner = this.source.slice(start, end)
    if (name === 'script') this.addScript(attributes, inner)
    else if (name === 'svg') this.addInline({ tag: name, text: inner })
    else if (name === 'nav') this.addInline({ tag: name, zone: 'nav', text: inner })
    else if (name === 'title' && this.blocks[0]?.text === '')
      this.blocks[0] = { tag: name, zone: 'title', text: oneLine(inner) }
    return true
  }

  private addScript(attributes: string, code: string): void {
    if (IS_DATA.test(attributes)) return
    this.facts.hasScript = true
    if (this.blocks.length < MOST_STUB_BLOCKS && setsLocation(code)) this.movingScript ??= asText(code)
  }

  private endOf(name: string): number | undefined {
    if (this.unclosed.has(name)) return undefined
    const tags = END_TAGS.get(name) as RegExp
    tags.lastIndex = this.position
    for (let depth = 1, found = tags.exec(this.source); found; found = tags.exec(this.source)) {
      depth += found[1] ? -1 : 1
      if (depth === 0) return found.index
    }
    this.unclosed.add(name)
    return undefined
  }

  private addMedium(tag: string, attributes: string): void {
    let text = ''
    let written = ''
    for (const [, name, double, single, bare] of attributes.matchAll(MEDIA_ATTRIBUTE)) {
      const value = double ?? single ?? bare ?? ''
      const isRelative = name?.toLowerCase() !== 'alt' && !NEEDS_NO_BASE.test(value)
      text += ` ${(isRelative && URL.parse(value, this.base)?.pathname.concat(value.replace(/^[^?]*/, ''))) || value}`
      written += ` ${value}`
    }
    this.addInline({ tag, text, written: written === text ? undefined : written })
  }

  /** Something that may stand in the middle of a line, which goes on after it. */
  private addInline(block: Omit<Block, 'zone'> & { zone?: Zone }): void {
    this.add({ zone: this.zone, ...block })
  }

  private endBlock(nextTag: string): void {
    const text = NOT_BLANK.test(this.text) ? oneLine(this.text) : ''
    if (text !== '') this.add({ tag: this.tag, zone: this.tag === SKIP_LINK ? 'nav' : this.zone, text })
    this.text = ''
    this.tag = nextTag
  }

  private add(block: Block): void {
    this.blocks.push(block)
    this.isDone ||= this.isEnough?.(block) ?? false
  }
}

/** Whether a zone is one that stands around a page's content. */
export function isAround(zone: Zone): boolean {
  return zone === 'header' || zone === 'side' || zone === 'nav'
}
