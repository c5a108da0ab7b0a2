// A page with which others are compared: the home page, or what the site shows for a URL that cannot exist.

import { type Block, isAround, MEDIA, type Shown, withoutTags } from './html/shown.ts'

/** Plain data, so that a thread can be given it. */
export interface Reference {
  /** The URLs that lead to it, or that it names as its canonical. A page at one of these is this very page. */
  readonly urls: readonly string[]
  /** Of its HTML, in bytes. */
  readonly size: number
  /** The blocks that each fetch gave, by `keyOf`. */
  readonly stable: ReadonlyMap<string, Block>
  readonly changing: readonly ChangingPart[]
  readonly emptyContainers: Shown['emptyContainers']
  /** It has no content of its own. */
  readonly isShell: boolean
}

/** A block that differed between two fetches, such as a request id, a clock, or the URL that was asked for. */
export interface ChangingPart extends Block {
  /** What both fetches had at its start and at its end, by `withoutNumbers`. */
  readonly start: string
  readonly end: string
}

const WORD_WITH_DIGIT = /\b(?=[a-z]*\d)[a-z\d]+/gi
const TOKEN = /^[!-~]+$/
const TOKEN_LENGTH_SPREAD = 4
const MOST_CHANGING_PARTS = 200

export function keyOf({ tag, text }: Block, written?: string): string {
  return `${tag} ${tag === 'nav' ? withoutTags(text) : (written ?? text)}`
}

export function referenceOf({ blocks, emptyContainers }: Shown, facts: Pick<Reference, 'urls' | 'size'>): Reference {
  const stable = new Map(blocks.map((block) => [keyOf(block), block.tag === 'nav' ? { ...block, text: '' } : block]))
  return { ...facts, stable, changing: [], emptyContainers, isShell: false }
}

/** Takes in another fetch of the same page. What that lacks is a part that changes. */
export function withFetch(reference: Reference, again: Shown): Reference {
  const keys = new Set(again.blocks.map((block) => keyOf(block)))
  const known = [...reference.changing]
  const added = notIn(reference, again.blocks).filter((block) => !take(known, (part) => fits(part, block)))
  const stable = new Map([...reference.stable].filter(([key]) => keys.has(key)))
  const changing = [...reference.changing]
  for (const [key, block] of reference.stable) {
    if (stable.has(key) || block.zone === 'nav' || changing.length === MOST_CHANGING_PARTS) continue
    const index = added.findIndex((other) => isSameSlot(block, other))
    const [other] = index < 0 ? [] : added.splice(index, 1)
    changing.push({ ...block, ...commonEnds(withoutNumbers(block.text), withoutNumbers(other?.text ?? '')) })
  }
  return { ...reference, stable, changing }
}

/** Whether a page shows what the reference shows, apart from menus and the parts that change there or on `home`. */
export function isSameAs(reference: Reference, shown: readonly Block[], home?: Reference): boolean {
  const blocks = withoutChanging(home, shown)
  const { stable, changing } = reference
  // Of a list in random order, two fetches may share an item by chance.
  const isInRandomList = (block: Block): boolean =>
    changing.filter((part) => isSameSlot(part, block) && !hasContext(part)).length > 1
  const unused = [...changing]
  const isExplained = (block: Block): boolean =>
    block.zone === 'nav' || isIn(reference, block) || take(unused, (part) => fits(part, block)) || isInRandomList(block)
  if (!blocks.every(isExplained)) return false
  const keys = new Set(blocks.flatMap((block) => (block.zone === 'nav' ? [] : spellingsOf(block))))
  return withoutChanging(home, [...stable.values()]).every(
    (block) => block.zone === 'nav' || spellingsOf(block).some((key) => keys.has(key)) || isInRandomList(block),
  )
}

/**
 * A page's blocks without the parts that change on the home page. Where a whole block changes there, it may be the home
 * page's own content, as a quote of the day is. So in the content's zones, only a token of about the same length is taken for another.
 */
export function withoutChanging(home: Reference | undefined, blocks: readonly Block[]): readonly Block[] {
  if (!home?.changing.length) return blocks
  const { stable, changing } = home
  const unused = changing.filter(({ zone }) => zone !== 'title')
  const isSurely = (part: ChangingPart, block: Block): boolean => {
    if (MEDIA.has(part.tag)) return part.start.includes('?')
    const isAsLong = Math.abs(part.text.length - block.text.length) <= TOKEN_LENGTH_SPREAD
    return isAsLong && (hasContext(part) || (TOKEN.test(part.text) && TOKEN.test(block.text)))
  }
  const isChanging = (block: Block): boolean =>
    isAround(block.zone)
      ? changing.some((part) => fits(part, block))
      : take(unused, (part) => fits(part, block) && isSurely(part, block))
  return blocks.filter((block) => block.zone === 'nav' || stable.has(keyOf(block)) || !isChanging(block))
}

/** Whether `withoutChanging` could find this part on any page. */
export function mayBeTakenForAnother(part: ChangingPart): boolean {
  if (isAround(part.zone)) return true
  return MEDIA.has(part.tag) ? part.start.includes('?') : hasContext(part) || TOKEN.test(part.text)
}

/**
 * The keys of the reference's blocks that a page has with other numbers. Two fetches within a second agree on a clock,
 * so only a later one can tell whether these change.
 */
export function withOtherNumbers(reference: Reference, blocks: readonly Block[]): string[] {
  const { stable } = reference
  const known = keysByShape.get(stable) ?? groupByShape(stable)
  keysByShape.set(stable, known)
  if (known.size === 0) return []
  const shapes = new Set(notIn(reference, blocks.filter(hasNumbers)).map(shapeOf))
  return [...shapes].flatMap((shape) => known.get(shape) ?? [])
}

// Each page is compared with the same blocks.
const keysByShape = new WeakMap<Reference['stable'], Map<string, string[]>>()

function groupByShape(stable: Reference['stable']): Map<string, string[]> {
  const groups = new Map<string, string[]>()
  for (const [key, block] of stable) {
    if (hasNumbers(block) && !groups.get(shapeOf(block))?.push(key)) groups.set(shapeOf(block), [key])
  }
  return groups
}

function hasNumbers({ tag, zone, text }: Block): boolean {
  return zone !== 'nav' && tag !== 'svg' && /\d/.test(text)
}

function shapeOf({ tag, zone, text }: Block): string {
  return `${zone} ${tag} ${withoutNumbers(text)}`
}

function notIn({ stable }: Reference, blocks: readonly Block[]): Block[] {
  return blocks.filter((block) => !stable.has(keyOf(block)))
}

/** A server that gives one page at any depth gives its relative URLs unchanged. */
function isIn({ stable }: Reference, block: Block): boolean {
  if (spellingsOf(block).some((key) => stable.has(key))) return true
  return block.written !== undefined && [...stable.values()].some(({ written }) => written === block.written)
}

function spellingsOf(block: Block): string[] {
  return block.written === undefined ? [keyOf(block)] : [keyOf(block), keyOf(block, block.written)]
}

function isSameSlot(first: Block, second: Block): boolean {
  return first.tag === second.tag && first.zone === second.zone
}

function hasContext({ start, end }: ChangingPart): boolean {
  return start !== '' || end !== ''
}

function fits(part: ChangingPart, block: Block): boolean {
  if (!isSameSlot(part, block)) return false
  const text = withoutNumbers(block.text)
  return text.startsWith(part.start) && text.endsWith(part.end)
}

/** Removes the first item that passes the test, and tells whether there was one. */
function take<Item>(items: Item[], test: (item: Item) => boolean): boolean {
  const index = items.findIndex(test)
  return index >= 0 && items.splice(index, 1).length > 0
}

function withoutNumbers(text: string): string {
  return text.replace(WORD_WITH_DIGIT, '0')
}

/** In whole words. Numbers are left off the inner ends, since the next token may have no digit. */
function commonEnds(first: string, second: string): Pick<ChangingPart, 'start' | 'end'> {
  const [ours, theirs] = [first.split(/\b/), second.split(/\b/)]
  const sharedCount = (left: string[], right: string[]): number => {
    const index = left.findIndex((word, at) => word !== right[at] || word === '0')
    return index < 0 ? left.length : index
  }
  const startCount = sharedCount(ours, theirs)
  const endCount = sharedCount(ours.slice(startCount).reverse(), theirs.slice(startCount).reverse())
  // A clock has no word of its own, and is known by its shape.
  if (startCount + endCount === 0 && first === second && ours.length > 1) return { start: first, end: first }
  return { start: ours.slice(0, startCount).join(''), end: ours.slice(ours.length - endCount).join('') }
}
