import { hash } from 'node:crypto'
import { detached } from '../../model/text.ts'
import {
  headerSaysNofollow,
  headerSaysNoindex,
  refreshTarget,
  scriptTarget,
} from '../../sitemap/formats/robots-directives.ts'
import {
  contentOf,
  firstWordsOf,
  hashOf,
  ownBlocksOf,
  type References,
  untilOwnContent,
  withoutOwnPath,
} from './content.ts'
import { GOOGLEBOT_PAGE_BYTES, type NonPage, type PageFacts, type PageReply, type Redirect } from './facts.ts'
import { isBotChallenge, isHtmlType, mayTellOfBlock } from './headers.ts'
import { decodePage } from './html/decode.ts'
import { HeadLinks } from './html/head.ts'
import { MainContent } from './html/main-content.ts'
import { DeclaredDates } from './html/modified.ts'
import { outgoingIn } from './html/outgoing.ts'
import { attributeSearch, type Block, isAround, MEDIA, readShown, type Shown, withoutTags } from './html/shown.ts'
import { skim } from './html/skim.ts'
import { PageTags } from './html/tags.ts'
import { walkHtml } from './html/walk.ts'
import { nonPageOf } from './non-pages.ts'
import { readLinks } from './page-links.ts'
import { compareUrls, resolveLink } from './urls.ts'

export interface PageOptions {
  readonly links?: boolean
  readonly assets?: boolean
  readonly contentHash?: boolean
  /** What its content is compared with. */
  readonly references?: References
  /** False for a page that is not to be compared with others. It is then read only as far as its own content. */
  readonly ownHash?: boolean
  /** Keeps `shown`, for a comparison that is still to come. */
  readonly keepsShown?: boolean
  /** Reads the page that comes with an error status too. */
  readonly isProbe?: boolean
  /** A preview that knows its own address writes its links with it. This gives the URL that they stand for. */
  readonly publicUrlOf?: (href: string) => string
  /** A file on disk, in place of which no firewall can have answered. */
  readonly isLocal?: boolean
}

const NO_CONTENT = 204
const OPENING_BYTES = 16 * 1024
const LONGEST_STUB_BYTES = 400
const NO_BYTES = Buffer.alloc(0)
const FRAME_TAG = /^(?:i?frame|embed|object)$/
const framesIn = attributeSearch('i?frame|embed|object', 'src|data-src|data')
const MISSING_PAGES: Record<string, NonPage> = {
  'not-found': { kind: 'error-page', detail: 'a not-found page' },
  'home-fallback': { kind: 'home-fallback', detail: 'a copy of the home page' },
}

/** The facts of a reply. Any bytes are accepted. */
export function readPage(reply: PageReply, options: PageOptions = {}): PageFacts {
  const { url, status, failure, headers, bytes } = reply
  const isHtml = status !== NO_CONTENT && isHtmlType(headers)
  const isServed = status !== undefined && status < 300
  const isRead = bytes !== undefined && isHtml && (isServed || options.isProbe === true)
  const { bytes: utf8, pieces } = decodePage(isRead ? bytes : NO_BYTES, headers['content-type'])
  const source = utf8.toString('latin1', 0, GOOGLEBOT_PAGE_BYTES)
  const [tags, head, dates] = [new PageTags(), new HeadLinks(), new DeclaredDates()]
  const main = isRead && options.contentHash ? new MainContent() : undefined
  const maySkim = !main && utf8.length === source.length
  const { last = Number.POSITIVE_INFINITY, mayHaveFrames = true } = maySkim ? skim(source) : {}
  walkHtml(pieces, main ? [tags, head, dates, main] : [tags, head, dates], last)

  const base = (tags.base !== undefined && resolveLink(tags.base, url)) || url
  const resolve = (href: string | undefined, from = base): string | undefined => {
    const resolved = href === undefined ? undefined : resolveLink(href, from)
    return resolved && (options.publicUrlOf?.(resolved) ?? resolved)
  }
  const resolveAll = (hrefs: string[], from = base): string[] =>
    distinct(hrefs.map((href) => resolve(href, from))).filter((href) => href !== undefined)

  function redirectOf(): Redirect | undefined {
    if (status !== undefined && status >= 300 && status < 400)
      return { to: resolve(headers.location, url), by: 'status' }
    const script = shown?.movingScript && isStub(shown) ? shown.movingScript : undefined
    // A refresh in `<noscript>` is a fallback for a working page, unless a script on a stub does the same.
    const refresh = tags.refresh ?? (script && tags.refreshInNoscript)
    const ways = [
      { to: resolve(refreshTarget(headers.refresh ?? ''), url), by: 'Refresh header' },
      { to: resolve(refresh), by: 'meta refresh' },
      { to: resolve(script && scriptTarget(script)), by: 'script' },
    ] as const
    return ways.find(({ to }) => to !== undefined && to !== url)
  }

  // A crawl follows the links that lie past what Googlebot reads, too.
  const whole = options.links && utf8.length > source.length ? utf8.toString('latin1') : source
  const { links = [], nofollowLinks = [], assets = [] } = options.links || options.assets ? outgoingIn(whole) : {}
  const declared = readLinks(url, head, headers.link, resolve)
  const modified = dates.modified(declared.canonical ?? url)
  const { references = {} } = options
  // Pages that name one canonical are compared with each other, since a layout may have set it.
  const ownHash = options.ownHash !== false || compareUrls(declared.canonical ?? url, url) === 'other'
  const shown = isRead ? withoutOwnPath(shownOf(source, utf8, base, ownHash ? undefined : references), url) : undefined
  const frames = mayHaveFrames && (options.links || options.isLocal) ? resolveAll(framesIn(source)) : []
  // The frames of a page that has nothing else are what it stands for, so they count as its links.
  const isWrapper = frames.length > 0 && shown !== undefined && onlyWrapsFrames(shown)
  const heading = shown?.blocks.find((block) => isName(block) && block.text !== '')
  const hasOtherType = isServed && status !== NO_CONTENT && !isHtml
  const page: PageFacts = {
    url,
    status,
    failure,
    isBotChallenge: !options.isLocal && isBotChallenge(headers, bytes?.toString('utf8', 0, OPENING_BYTES) ?? ''),
    mayBeBlockPage: !options.isLocal && heading && mayTellOfBlock(heading.text),
    isHtml,
    otherType: hasOtherType && !options.isLocal ? mediaTypeOf(headers['content-type']) : undefined,
    nonPage: nonPageOf(reply.path, shown && source, shown?.blocks[0]?.text),
    redirect: redirectOf(),
    noindex: tags.noindex,
    expiresAt: tags.expiresAt,
    hasNoindexHeader: headerSaysNoindex(headers['x-robots-tag']),
    isNofollow: tags.isNofollow || headerSaysNofollow(headers['x-robots-tag']) || undefined,
    ...declared,
    modified: modified && detached(modified),
    isEmptyShell: status === NO_CONTENT,
    size: bytes?.length ?? 0,
    links: options.links ? resolveAll(isWrapper ? [...links, ...framesIn(source)] : links) : undefined,
    nofollowLinks: options.links && nofollowLinks.length > 0 ? resolveAll(nofollowLinks) : undefined,
    embeds: options.isLocal && !isWrapper && frames.length > 0 ? frames : undefined,
    assets: options.assets && isRead ? resolveAll(assets) : undefined,
    contentHash: main?.hash,
    isNamedByPath: shown?.blocks.some((block) => isName(block) && block.written !== undefined),
    bytesHash: options.isProbe && isRead ? hash('sha1', bytes) : undefined,
    shown: options.keepsShown ? shown : undefined,
    // Copies of an object are small and quick to make only while they gain no field.
    content: undefined,
    ownHash: undefined,
    words: undefined,
    isLocked: undefined,
    mainHash: undefined,
    doubt: undefined,
    blockedAsset: undefined,
  }
  // Backoff compares a server's replies at once. A file's hash can wait for its comparison.
  const wantsHash = ownHash && !(options.keepsShown && options.isLocal)
  return shown ? withContent(page, shown, references, wantsHash) : page
}

/** Adds what a page has of its own, in place of any earlier judgement of that. */
export function withContent(page: PageFacts, shown: Shown, references: References, wantsHash = true): PageFacts {
  const found = contentOf(page, shown, references)
  // A script that we refused may be why it has nothing of its own.
  const doubt = page.doubt ?? (found === 'own' ? undefined : page.rendering?.doubt)
  const content = doubt ? 'own' : found
  const isByContent = page.nonPage?.detail === MISSING_PAGES[page.content ?? '']?.detail
  const nonPage = (isByContent ? undefined : page.nonPage) ?? MISSING_PAGES[content]
  const own = wantsHash && !doubt ? ownBlocksOf(shown, references) : undefined
  const [ownHash, words] = [own && hashOf(own), own && page.links && firstWordsOf(own)]
  // A page that answers at any depth would lead a crawl on without end.
  const links = page.links && references.home && content in MISSING_PAGES ? [] : page.links
  const isLocked = (content === 'password' && shown.hasLock) || undefined
  return { ...page, content, nonPage, isEmptyShell: content === 'empty', isLocked, ownHash, words, links, doubt }
}

/** With `references`, only up to the page's own content. What Googlebot does not read stands as one block. */
function shownOf(source: string, bytes: Buffer, base: string, references: References | undefined): Shown {
  const shown = readShown(source, base, references && untilOwnContent(references))
  if (bytes.length === source.length) return shown
  const rest = { tag: 'p', zone: 'body', text: hash('sha1', bytes.subarray(source.length)) } as const
  return { ...shown, blocks: [...shown.blocks, rest] }
}

function isName({ tag }: Block): boolean {
  return tag === 'title' || tag === 'h1'
}

function isStub({ blocks }: Shown): boolean {
  const texts = blocks.filter(({ tag }) => tag !== 'title' && tag !== 'svg' && !MEDIA.has(tag))
  return withoutTags(texts.map(({ text }) => text).join('')).length < LONGEST_STUB_BYTES
}

function onlyWrapsFrames({ blocks }: Shown): boolean {
  return blocks.every((block) => FRAME_TAG.test(block.tag) || isName(block) || isAround(block.zone))
}

function mediaTypeOf(header = ''): string {
  return detached((header.split(';', 1)[0] as string).trim().toLowerCase().slice(0, 100))
}

function distinct<Value>(values: Value[]): Value[] {
  return values.length < 2 ? values : [...new Set(values)]
}
