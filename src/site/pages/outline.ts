// Keeps a few hashes of a page that has content of its own. With them, a later audit can tell without the page's HTML
// that its own probes would give the same facts. Where the hashes cannot show that, the page is read again.

import { stableHash } from '../../model/fingerprints.ts'
import {
  bytesOf,
  hashOf,
  isAt,
  isOwnContent,
  mayBeNotice,
  NOTICE_BYTES,
  ownBlocksOf,
  type References,
} from './content.ts'
import type { PageFacts } from './facts.ts'
import { type Block, isAround, type Shown } from './html/shown.ts'
import { type ChangingPart, keyOf, mayBeTakenForAnother, type Reference, withoutChanging } from './reference.ts'

export interface Outline {
  /** Its blocks outside the main content that the home page had too. They do not count for its `ownHash`. */
  readonly frame: readonly number[]
  /** Those that the home page lacked, and that do count. */
  readonly extras: Uint32Array
  /** Some blocks of its own content. One is enough to show that it has any. */
  readonly samples: readonly Sample[]
  /** It may be a notice, so all the samples are needed: together they are too long for one. */
  readonly needsAllSamples?: boolean
  /** The bit of each slot in which it has a block. Two slots may share one. */
  readonly slots: number
  /** The home page's changing parts in those slots. None of them was found on the page. */
  readonly changing: readonly number[]
}

/** A slot is a block's zone and tag. */
type Sample = readonly [slot: string, hash: number]

const LINKED_PATH = /\bhref\s*=\s*["']?([^"'\s?#]*)/i
const MOST_SAMPLES = 4
const NONE: ReadonlySet<number> = new Set()

/** `page` has been judged by these references. Undefined for a page that must always be read to be judged. */
export function outlineOf(page: PageFacts, shown: Shown, references: References): Outline | undefined {
  const { blocks } = shown
  const { home } = references
  const isNameless = blocks[0]?.text === '' && !blocks.some(({ tag }) => tag === 'h1')
  const hasChangingPart = withoutChanging(home, blocks).length < blocks.length
  if (page.content !== 'own' || isReference(page, references) || isNameless || hasChangingPart) return undefined
  const needsAllSamples = mayBeNotice(shown)
  const own = (needsAllSamples ? longerThanNotice : fromBothEnds)(blocks, (block) => isOwnContent(block, references))
  if (own.length === 0) return undefined

  const [frame, extras, slots] = [new Set<number>(), new Set<number>(), new Set<string>()]
  for (const block of blocks) {
    if (block.zone === 'nav' || block.zone === 'title') continue
    slots.add(slotOf(block))
    if (block.zone === 'main') continue
    const key = keyOf(block)
    const hashes = home?.stable.has(key) ? frame : extras
    hashes.add(stableHash(key))
  }
  const bits = [...slots].reduce((all, slot) => all | bitOf(slot), 0)
  return {
    frame: [...frame],
    extras: Uint32Array.from(extras),
    samples: [blocks[0] as Block, ...own].map((block) => [slotOf(block), stableHash(keyOf(block))]),
    needsAllSamples: needsAllSamples || undefined,
    slots: bits,
    changing: changingIn(home, bits),
  }
}

/** Whether these references would give the page the same `content` and `ownHash` again. */
export function isJudgedAlike(page: PageFacts, outline: Outline, references: References): boolean {
  const { home, missing, isUnprobed } = references
  const { frame, extras, samples, needsAllSamples, slots, changing } = outline
  if (isUnprobed || isReference(page, references)) return false
  const [onHome, onMissing] = [hashesOf(home), hashesOf(missing)]
  const hasSameFrame = frame.every((hash) => onHome.has(hash)) && !extras.some((hash) => onHome.has(hash))
  if (!hasSameFrame || changingIn(home, slots).some((hash) => !changing.includes(hash))) return false

  const own = samples.filter(([, hash]) => !onHome.has(hash) && !onMissing.has(hash))
  const isContent = ([slot]: Sample): boolean => !slot.startsWith('title ')
  const needed = needsAllSamples ? samples.filter(isContent).length : 1
  // In a slot that changes, a reference may show anything.
  const differsFrom = (reference: Reference | undefined): boolean =>
    own.some(([slot]) => !reference?.changing.some((part) => slotOf(part) === slot))
  return own.filter(isContent).length >= needed && differsFrom(home) && differsFrom(missing)
}

/** What a page's date is about: its title, its content and that content's links. A list of the latest posts is not. */
export function mainHashOf(page: PageFacts, shown: Shown, references: References): string | undefined {
  if (page.content !== 'own' || page.doubt) return undefined
  const content = ownBlocksOf(shown, references).filter(({ zone }) => !isAround(zone))
  // A query or a fragment may change with each build.
  const text = shown.mainAnchors.map((attributes) => LINKED_PATH.exec(attributes)?.[1]).join(' ')
  return hashOf([...content, { tag: 'a', zone: 'main', text }])
}

function isReference(page: PageFacts, { home, missing }: References): boolean {
  return isAt(page, home) || isAt(page, missing)
}

/** A home page may come to show the start of a page, but seldom its end too. */
function fromBothEnds(blocks: readonly Block[], isOwn: (block: Block) => boolean): Block[] {
  const found: Block[] = []
  for (let [first, last] = [0, blocks.length - 1]; first <= last && found.length < MOST_SAMPLES; ) {
    const block = blocks[found.length < MOST_SAMPLES / 2 ? first++ : last--] as Block
    if (isOwn(block)) found.push(block)
  }
  return found
}

/** Only paragraphs, since they count wherever they stand. Empty if there are too few. */
function longerThanNotice(blocks: readonly Block[], isOwn: (block: Block) => boolean): Block[] {
  const found: Block[] = []
  for (const block of blocks) {
    if (block.tag === 'p' && isOwn(block) && found.push(block) && bytesOf(found) > NOTICE_BYTES) return found
  }
  return []
}

function slotOf({ zone, tag }: Block): string {
  return `${zone} ${tag}`
}

function bitOf(slot: string): number {
  return 1 << (stableHash(slot) % 32)
}

function changingIn(home: Reference | undefined, slots: number): number[] {
  const isRelevant = (part: ChangingPart): boolean => (slots & bitOf(slotOf(part))) !== 0 && mayBeTakenForAnother(part)
  const parts = home?.changing.filter(isRelevant) ?? []
  return [...new Set(parts.map((part) => stableHash(`${slotOf(part)} ${part.start}\n${part.end}`)))]
}

// Each page is compared with the same blocks.
const hashesByBlocks = new WeakMap<Reference['stable'], ReadonlySet<number>>()

function hashesOf(reference: Reference | undefined): ReadonlySet<number> {
  if (!reference) return NONE
  const { stable } = reference
  const hashes = hashesByBlocks.get(stable) ?? new Set([...stable.keys()].map(stableHash))
  hashesByBlocks.set(stable, hashes)
  return hashes
}
