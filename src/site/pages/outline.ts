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
  /** Many pages have the same. */
  readonly layout: Layout
  /** Its blocks outside the main content that the home page lacked. They count for its `ownHash`. */
  readonly extras: Uint32Array
  /** Some blocks of its own content. One is enough to show that it has any. */
  readonly samples: readonly Sample[]
  /** It may be a notice, so all the samples are needed: together they are too long for one. */
  readonly needsAllSamples?: boolean
}

export interface Layout {
  /** Its blocks outside the main content that the home page had too. They do not count for its `ownHash`. */
  readonly frame: readonly number[]
  /** The zone and tag of each kind of block that it has. */
  readonly slots: readonly string[]
  /** The home page's changing parts in those slots. None of them was found on the page. */
  readonly changing: readonly number[]
}

type Sample = readonly [slot: string, hash: number]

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
    ;(home?.stable.has(key) ? frame : extras).add(stableHash(key))
  }
  const sorted = [...slots].sort()
  return {
    layout: { frame: [...frame], slots: sorted, changing: changingIn(home, sorted) },
    extras: Uint32Array.from(extras),
    samples: [blocks[0] as Block, ...own].map((block) => [slotOf(block), stableHash(keyOf(block))]),
    needsAllSamples: needsAllSamples || undefined,
  }
}

/** Whether these references would give the page the same `content` and `ownHash` again. */
export function isJudgedAlike(page: PageFacts, outline: Outline, references: References): boolean {
  const { home, missing, isUnprobed } = references
  const { layout, extras, samples, needsAllSamples } = outline
  if (isUnprobed || isReference(page, references)) return false
  const [onHome, onMissing] = [hashesOf(home), hashesOf(missing)]
  const hasSameFrame = layout.frame.every((hash) => onHome.has(hash)) && !extras.some((hash) => onHome.has(hash))
  if (!hasSameFrame || changingIn(home, layout.slots).some((hash) => !layout.changing.includes(hash))) return false

  const own = samples.filter(([, hash]) => !onHome.has(hash) && !onMissing.has(hash))
  const isContent = ([slot]: Sample): boolean => !slot.startsWith('title ')
  const needed = needsAllSamples ? samples.filter(isContent).length : 1
  // In a slot that changes, a reference may show anything.
  const differsFrom = (reference: Reference | undefined): boolean =>
    own.some(([slot]) => !reference?.changing.some((part) => slotOf(part) === slot))
  return own.filter(isContent).length >= needed && differsFrom(home) && differsFrom(missing)
}

/** As `ownHash`, without all that stands around the content, such as a list of the latest posts. */
export function mainHashOf(page: PageFacts, shown: Shown, references: References): string | undefined {
  if (page.content !== 'own' || page.doubt) return undefined
  const own = ownBlocksOf(shown, references)
  const main = own.filter(({ zone }) => !isAround(zone))
  return main.length === own.length ? page.ownHash : hashOf(main)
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

function changingIn(home: Reference | undefined, slots: readonly string[]): number[] {
  const isRelevant = (part: ChangingPart): boolean => slots.includes(slotOf(part)) && mayBeTakenForAnother(part)
  const parts = home?.changing.filter(isRelevant) ?? []
  return [...new Set(parts.map((part) => stableHash(`${slotOf(part)} ${part.start}\n${part.end}`)))].sort()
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
