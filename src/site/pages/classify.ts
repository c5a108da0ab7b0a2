import { isTransient } from '../../model/delivery.ts'
import type { ContentKind, NonPage, PageFacts } from './facts.ts'
import { compareUrls, mayBePage } from './urls.ts'

/**
 * What a URL is to a crawler. A page has one kind, the first that applies: a redirect stub also says noindex, names
 * a canonical and has no text. Sources take their ledger reason from it, and page rules start from it.
 */
export type PageKind =
  /** No reply, or one that says nothing of the page: 304, 407, 408, 429, a bot challenge. */
  | 'unanswered'
  /** 401 or 403. */
  | 'restricted'
  /** Another error status, or a redirect that cannot be followed. */
  | 'broken'
  | 'redirect'
  | 'noindex'
  | NonPage['kind']
  /** Its canonical names another page. */
  | 'canonical'
  /** A PDF, an image, an empty 204. It may be listed, but no source of pages lists it. */
  | 'not-html'
  /** Its canonical is another spelling of its own URL. */
  | 'respelled'
  | 'indexable'

const SAYS_NOTHING_OF_THE_PAGE = new Set([304, 407, 408, 429])

export function classify(page: PageFacts): PageKind {
  const { status = 0, failure } = page
  if (failure) return failure.kind === 'redirects' ? 'broken' : 'unanswered'
  if (page.isBotChallenge || SAYS_NOTHING_OF_THE_PAGE.has(status)) return 'unanswered'
  if (status === 401 || status === 403) return 'restricted'
  if (status < 200 || status >= 400) return 'broken'
  if (page.redirect) return 'redirect'
  if (page.noindex || page.hasNoindexHeader) return 'noindex'
  if (page.nonPage) return page.nonPage.kind
  const canonical = compareUrls(page.canonical ?? page.url, page.url)
  if (canonical === 'other') return 'canonical'
  if (!page.isHtml) return 'not-html'
  return canonical === 'same' || page.canonicalLeads === 'back' ? 'indexable' : 'respelled'
}

/** Whether the answer is likely to last. */
export function isAnswered(page: PageFacts): boolean {
  return classify(page) !== 'unanswered' && !isTransient(page)
}

/** A preview's host sends that header with every page, so there it says nothing of the page. */
export function withoutNoindexHeader(page: PageFacts): PageFacts {
  return { ...page, hasNoindexHeader: false }
}

/** The ledger's reason, or undefined for a page that belongs in a sitemap. `404.html` is an error page, noindex or not. */
export function reasonToLeaveOut(page: PageFacts): string | undefined {
  const kind = classify(page)
  return kind === 'indexable' || kind === 'respelled' ? undefined : (page.nonPage?.kind ?? kind)
}

const DOUBTS: Partial<Record<ContentKind, string>> = {
  'like-not-found': 'it shows nothing that the not-found page lacks',
  'like-home': 'it shows nothing that the home page lacks',
  fragment: 'it is a fragment of HTML, with no title or heading',
  password: 'it asks for a password',
  unprobed: 'a request for a URL that cannot exist was refused, so a soft 404 cannot be ruled out',
}
// After Google's "File types indexable by Google": media, text with source code, office files, and other documents.
const INDEXED_TYPES = [
  /^(?:image|video)\/|mpegurl$/,
  /^text\/(?:plain|csv|markdown|rtf|xml|vnd\.wap\.wml|x-(?:c(?:\+\+)?(?:src|hdr)?|csharp|java(?:-source)?|perl|python|tex))$/,
  /^application\/(?:msword|rtf|vnd\.(?:ms-(?:excel|powerpoint|word)|openxmlformats|oasis\.opendocument)|.*hwp)/,
  /^application\/(?:pdf|postscript|xml|epub\+zip|gpx\+xml|x-(?:la)?tex|x-perl|vnd\.google-earth.*)$/,
]
// These may or may not be one: a feed, or a file whose type the server does not know.
const UNCLEAR_TYPE = /\+xml$|octet-stream$/

function isIndexed(type: string): boolean {
  return INDEXED_TYPES.some((pattern) => pattern.test(type))
}

/** The reply is neither HTML nor a document that engines index. */
export function hasWrongType({ url, otherType }: PageFacts): boolean {
  if (otherType === undefined || isIndexed(otherType)) return false
  return !UNCLEAR_TYPE.test(otherType) || (otherType.endsWith('octet-stream') && mayBePage(url))
}

/** Why a page with no known fault is still not confirmed. */
export function whyUnproven(page: PageFacts): string | undefined {
  const { url, nonPage, content, otherType, doubt } = page
  if (doubt) return doubt
  if (nonPage) return `it is ${nonPage.detail}`
  // At a page's URL, plain text may be HTML with the wrong header, or an error message.
  const isUnclear = otherType && (!isIndexed(otherType) || (otherType.startsWith('text/') && mayBePage(url)))
  return isUnclear ? `it is ${otherType}` : content && DOUBTS[content]
}
