// Tells what a page has of its own, by comparing it with the home page and with the site's not-found page.

import { hash } from 'node:crypto'
import { stableHash } from '../../model/fingerprints.ts'
import { sum } from '../../model/sum.ts'
import { decodePath } from '../../model/url-encoding.ts'
import type { ContentKind, PageFacts } from './facts.ts'
import { type Block, isAround, MEDIA, type Shown } from './html/shown.ts'
import { isSameAs, keyOf, type Reference, withoutChanging } from './reference.ts'
import { pageKeyOf, withoutQuery } from './urls.ts'

/** With none of these, a page is judged by its own markup. */
export interface References {
  readonly home?: Reference
  /** What a URL that cannot exist shows, unless that is the home page. */
  readonly missing?: Reference
  /** A URL that cannot exist shows the home page, and not with its very HTML. */
  readonly hasChangingFallback?: boolean
  /** The pages that the home page links to show the home page too. */
  readonly isUniform?: boolean
  /** The server refused the probe, so nobody knows what such a URL shows. */
  readonly isUnprobed?: boolean
  /** The pages are files. One that equals the home page was put there, and is no fallback. */
  readonly isFolder?: boolean
  /** The home page is no fragment, so a fragment is no page of this site. */
  readonly hasWholePages?: boolean
}

/**
 * Where a block comes from. `repeated`: a reference has it too, but perhaps as content. `minor`: it is content only where
 * the page has no place for more, as a menu is on a page of contents.
 */
type Origin = 'own' | 'frame' | 'repeated' | 'minor' | 'placeholder'

type Page = Pick<PageFacts, 'url' | 'size' | 'alternates' | 'isNamedByPath'>

/** A page with more text of its own than this is no mere notice, whatever it is called or asks for. */
export const NOTICE_BYTES = 400
const WORD = /[A-Za-z\x80-\xff]+/g
const MOST_WORDS = 32
const HEADING = /^h[1-6]$/
const PLACEHOLDER = /(?:^loading|\.\.\.|\xe2\x80\xa6|&hellip;)$/i
const LONGEST_PLACEHOLDER = 48
// For a page that the probe cannot show, since its route answers other unknown URLs with a plain 404.
const STATUS_TEXT = /(?:^|[^\w :] )(?:(?:error )?404\W*|error: )?(?:page )?not found(?:\W*$| [^\w ])/i

export function contentOf(page: Page, shown: Shown, references: References): ContentKind {
  const { home, missing, hasChangingFallback, isUniform, isUnprobed, isFolder } = references
  const isHome = isAt(page, home)
  if (isHome && home?.isShell) return 'empty'
  if (isHome && isUniform) return 'like-not-found'
  if (!isHome && home && isSameAs(home, shown.blocks)) {
    if (home.isShell) return 'empty'
    if (isUniform) return 'like-not-found'
    // A copy with other markup is meant, as a book's first chapter is.
    const isFallback = !isFolder && (hasChangingFallback || page.size === home.size)
    if (isFallback && !isVersionOf(home, page)) return 'home-fallback'
    // An app's server may put each route's path in the title of its shell.
    return page.isNamedByPath && shown.hasScript && shown.emptyContainers.size > 0 ? 'like-home' : 'own'
  }
  const isProbed = isHome || isAt(page, missing)
  if (!isProbed && missing && isSameAs(missing, shown.blocks, home)) return missing.isShell ? 'empty' : 'not-found'
  if (isHome) return ownContentOf(shown, {}) === 'password' ? 'password' : 'own'
  const kind = ownContentOf(shown, isProbed ? { ...references, missing: undefined } : references)
  return kind === 'own' && isUnprobed ? 'unprobed' : kind
}

/** For a page that equals no reference. */
export function ownContentOf(shown: Shown, references: References): ContentKind {
  const { home, missing } = references
  const blocks = withoutChanging(home, shown.blocks)
  const [title, ...body] = blocks as [Block, ...Block[]]
  const isOwn = (block: Block): boolean => {
    const origin = originOf(block, title, references)
    const mayBeSpinner = origin === 'minor' && block.tag === 'svg' && block.zone === 'body'
    // Without a script, nothing will replace a placeholder.
    return origin === 'own' || ((origin === 'placeholder' || mayBeSpinner) && !shown.hasScript)
  }
  const own = body.filter((block) => block.zone !== 'nav' && isOwn(block))
  if (own.length > 0) return kindOfOwn(title, own, shown, references)

  const origins = body.map((block) => originOf(block, title, references))
  const repeated = body.filter((_, index) => origins[index] === 'repeated')
  if (repeated.some((block) => missing?.stable.has(keyOf(block)) && !isAround(block.zone)))
    return saysNotFound(title, repeated) ? 'not-found' : 'like-not-found'
  // A category or an archive shows some of the home page's posts. The not-found page shows where the frame ends.
  const showsFrame = origins.some(
    (origin, index) => origin === 'frame' && missing?.stable.has(keyOf(body[index] as Block)),
  )
  const isPart = isPartOf(home, body)
  if (repeated.some(({ zone }) => zone === 'main' || showsFrame)) return isPart ? 'own' : 'like-home'
  // A container that is empty beside the home page's content too is for something else, such as a dialog.
  const isForContent = (container: string): boolean =>
    !(isPart && repeated.length > 0 && home?.emptyContainers.has(container))
  // Alone, a page's header and footer may be all that it has to say.
  const awaitsContent = [...shown.emptyContainers.keys()].some(isForContent) && (shown.hasScript || home !== undefined)
  if (awaitsContent || origins.includes('placeholder') || origins.every((origin) => origin === 'frame')) return 'empty'
  if (repeated.length > 0) return 'like-home'
  return isFragment(title, [], shown, references) ? 'fragment' : 'own'
}

/** Whether the home page shows more than these blocks. A page that has them all may be its shell under another title. */
function isPartOf(home: Reference | undefined, blocks: readonly Block[]): boolean {
  const keys = new Set(blocks.map((block) => keyOf(block)))
  return [...(home?.stable ?? [])].some(([key, { zone }]) => (zone === 'main' || zone === 'body') && !keys.has(key))
}

/** Tells a scan when it has met enough of a page's own content. */
export function untilOwnContent(references: References): (block: Block) => boolean {
  let bytes = 0
  let hasProse = false
  return (block) => {
    if (block.zone === 'nav' || originOf(block, undefined, references) !== 'own') return false
    bytes += bytesOf([block])
    hasProse ||= isProse(block)
    return hasProse && bytes > NOTICE_BYTES
  }
}

/** A block that is content at any URL, and on any site whose references lack it. */
export function isOwnContent(block: Block, references: References): boolean {
  const isInContent = block.zone === 'main' || block.zone === 'body'
  return isInContent && block.written === undefined && originOf(block, undefined, references) === 'own'
}

/** Whether it takes more than one block of its own to show that a page is no error page, and no form for a password. */
export function mayBeNotice({ blocks }: Shown): boolean {
  return blocks.some(
    ({ tag, text }) => tag === 'password' || ((tag === 'title' || tag === 'h1') && STATUS_TEXT.test(text)),
  )
}

/** A page's title and content, apart from the frame and what changes. */
export function ownBlocksOf(shown: Shown, { home }: References): readonly Block[] {
  const isFrame = (block: Block): boolean =>
    block.zone === 'nav' || (block.zone !== 'main' && block.zone !== 'title' && home?.stable.has(keyOf(block)) === true)
  const blocks = withoutChanging(home, shown.blocks)
  const own = blocks.filter((block) => !isFrame(block))
  // A page that is only a menu is told from others by that.
  return own.length > 1 ? own : blocks.map((block) => ({ ...block, text: keyOf(block) }))
}

export function hashOf(blocks: readonly Block[]): string {
  return hash('sha1', Buffer.from(blocks.map(({ text }) => text).join('\n'), 'latin1'), 'base64').slice(0, 16)
}

/** Their hashes. A medium counts as one word. */
export function firstWordsOf(blocks: readonly Block[]): number[] {
  const words = new Set<string>()
  for (const { tag, text } of blocks) {
    if (words.size >= MOST_WORDS) break
    if (tag === 'svg' || tag === 'nav') continue
    for (const word of MEDIA.has(tag) ? [text] : (text.match(WORD) ?? [])) words.add(word)
  }
  return [...words].slice(0, MOST_WORDS).map((word) => stableHash(word) >> 1)
}

/** Puts `/` for a page's own path in its text, encoded or not. A page that says nothing else keeps it. */
export function withoutOwnPath(shown: Shown, url: string): Shown {
  const withQuery = url.slice(url.indexOf('/', 'https://'.length))
  const path = withoutQuery(withQuery)
  const spellings = [withQuery, path, Buffer.from(decodePath(path)).toString('latin1')]
  const isText = ({ tag, text }: Block): boolean => text !== '' && !MEDIA.has(tag) && tag !== 'svg' && tag !== 'nav'
  const hasPath = (block: Block): boolean => isText(block) && spellings.some((each) => block.text.includes(each))
  if (withQuery === '/' || !shown.blocks.some(hasPath) || shown.blocks.slice(1).every(hasPath)) return shown
  const blocks = shown.blocks.map((block) => {
    const { tag, zone, text } = block
    return hasPath(block) ? { tag, zone, text: spellings.reduce(withSlashFor, text), written: text } : block
  })
  return { ...shown, blocks }
}

/** A path that goes on is another page's. */
function withSlashFor(text: string, path: string): string {
  return text.replaceAll(path, (_, at: number) => (/[\w/]/.test(text[at + path.length] ?? '') ? path : '/'))
}

export function isAt({ url }: Page, reference: Reference | undefined): boolean {
  return reference?.urls.some((other) => pageKeyOf(other) === pageKeyOf(url)) ?? false
}

/** A fallback repeats the home page's hreflang links, and those name the versions that exist. */
function isVersionOf(home: Reference, { url, alternates }: Page): boolean {
  return alternates.some(({ href }) => href === url) && alternates.some(({ href }) => home.urls.includes(href))
}

function originOf(block: Block, title: Block | undefined, { home, missing }: References): Origin {
  const key = home || missing ? keyOf(block) : ''
  const [onHome, onMissing] = [home?.stable.has(key), missing?.stable.has(key)]
  if (isPlaceholder(block)) return 'placeholder'
  if (onHome || onMissing) {
    if (isAround(block.zone) || (onHome && (onMissing || home?.isShell)) || (onMissing && missing?.isShell))
      return 'frame'
    // A home page may show a whole post, but it does not take the post's title.
    const isInTitleOf = (page: Iterable<Block>): boolean =>
      [...page].some(({ zone, text }) => zone === 'title' && text.includes(block.text))
    const isOwnHeading = !onMissing && title && HEADING.test(block.tag) && isInTitleOf([title])
    return isOwnHeading && !isInTitleOf(home?.stable.values() ?? []) ? 'own' : 'repeated'
  }
  // A header that the home page lacks holds this page's heading.
  const isContentZone = !isAround(block.zone) || (block.zone === 'header' && home !== undefined)
  const isDecoration = block.tag === 'input' || (block.tag === 'svg' && block.zone !== 'main')
  return isContentZone && !isDecoration ? 'own' : 'minor'
}

function kindOfOwn(title: Block, own: readonly Block[], shown: Shown, references: References): ContentKind {
  if (saysNotFound(title, own)) return 'not-found'
  const field = own.findIndex(({ tag }) => tag === 'password')
  // After the form, only paragraphs count, since a theme may put its lists of other posts there.
  if (field >= 0 && bytesOf(own.filter(({ tag }, index) => index < field || tag === 'p')) <= NOTICE_BYTES)
    return 'password'
  return isFragment(title, own, shown, references) ? 'fragment' : 'own'
}

function saysNotFound(title: Block, content: readonly Block[]): boolean {
  const headings = [title, content.find(({ tag }) => tag === 'h1')]
  return headings.some((block) => block && STATUS_TEXT.test(block.text)) && bytesOf(content) <= NOTICE_BYTES
}

/** Markup that a script loads into a page, such as a menu or a list of search results, has nothing that names it. */
function isFragment(title: Block, own: readonly Block[], shown: Shown, { home, hasWholePages }: References): boolean {
  if (title.text !== '' || shown.blocks.some(({ tag }) => tag === 'h1')) return false
  if (!shown.isWhole) return hasWholePages === true
  const isUntitledSite = home?.stable.has(keyOf(title))
  return shown.hasScript && !shown.hasViewport && !own.some(isProse) && !isUntitledSite
}

/** As "Loading…", in any language. */
function isPlaceholder({ tag, zone, text }: Block): boolean {
  return text.length < LONGEST_PLACEHOLDER && PLACEHOLDER.test(text) && !HEADING.test(tag) && !isAround(zone)
}

export function isProse({ tag }: Block): boolean {
  return tag === 'p' || tag === 'pre' || HEADING.test(tag) || MEDIA.has(tag)
}

/** Of their text. */
export function bytesOf(blocks: readonly Block[]): number {
  return sum(blocks.map(({ tag, text }) => (MEDIA.has(tag) || tag === 'svg' ? 0 : text.length)))
}
