import type { Outcome } from '../../model/delivery.ts'
import type { Alternate } from '../../model/entry.ts'
import type { Shown } from './html/shown.ts'

/** Googlebot reads this much of a page, after any `Content-Encoding` is removed. */
export const GOOGLEBOT_PAGE_BYTES = 2 * 1024 * 1024

/** By lower-case name. */
export type PageHeaders = Readonly<Record<string, string | undefined>>

/** What a server answered for a URL, or would answer for a file. */
export interface PageReply extends Outcome {
  /** The public URL, in its one spelling. */
  readonly url: string
  /** Where it lies under the site's root: its file's name, or else its URL path. */
  readonly path: string
  readonly headers: PageHeaders
  /** Absent when the body was not read. */
  readonly bytes?: Buffer
}

/**
 * What a reply tells a crawler, with no judgement: `classify` makes that. URLs are absolute and in their one spelling.
 * Many thousands are held at once, so no string here may be long, or be a slice of the page's text.
 */
export interface PageFacts extends Outcome {
  readonly url: string
  /** A firewall answered in place of the site. */
  readonly isBotChallenge: boolean
  /** It is worded as a rate limit or a firewall words its page. So may an article be. */
  readonly mayBeBlockPage?: boolean
  /** By its `Content-Type`. */
  readonly isHtml: boolean
  /** Its `Content-Type`, where that is not HTML. */
  readonly otherType?: string
  /** What it is instead of a page of the site. */
  readonly nonPage?: NonPage
  readonly redirect?: Redirect
  /** How the document says so, for all robots or for Googlebot. */
  readonly noindex?: 'meta tag' | 'unavailable_after'
  /** The time of its `unavailable_after`, past or to come, in milliseconds. */
  readonly expiresAt?: number
  /** `X-Robots-Tag` says noindex. It stands apart because a preview's host sends it with every page. */
  readonly hasNoindexHeader: boolean
  /** A robots meta tag or `X-Robots-Tag` asks engines to follow none of its links. */
  readonly isNofollow?: boolean
  /** Absent when the page names none, or several that differ. A lone one in `<body>` counts if it is on the same site. */
  readonly canonical?: string
  /** For a canonical that is another spelling of its URL, and was asked for: it redirects to the page, or gives none. */
  readonly canonicalLeads?: 'back' | 'nowhere'
  /** Why Google may take no canonical from the page, though it names one. */
  readonly canonicalConflict?: string
  /** Its hreflang links, from its tags and its `Link` header. */
  readonly alternates: readonly Alternate[]
  /** Says so when they stand after something that ends the head, where Google ignores them. */
  readonly hreflangCutOff?: string
  /** The declared modified date as written, valid or not. */
  readonly modified?: string
  /** What it has of its own. Absent when no HTML was read. */
  readonly content?: ContentKind
  /** It has no content of its own, or answers 204. */
  readonly isEmptyShell: boolean
  /** A password stands in place of its content, and it is no login page. */
  readonly isLocked?: true
  /** Of the bytes that were read. */
  readonly size: number
  /** The same for pages with the same title and content, apart from the site's frame and what changes with each request. */
  readonly ownHash?: string
  /** With `links`: hashes of the first different words and media of its own. Numbers are no words. */
  readonly words?: readonly number[]
  /** For a page that is stored: a hash of its content and that content's links, without headers, footers and sidebars. */
  readonly mainHash?: string
  /** Its title or heading holds its own path, which `ownHash` sets aside. That tells it from pages with the same hash. */
  readonly isNamedByPath?: boolean
  /** Of a probe's HTML. */
  readonly bytesHash?: string
  /** In a folder: the URLs that it shows in frames, beside content of its own. */
  readonly embeds?: readonly string[]
  /** Only on the way from `readPage` to `Probes`, since it is large. */
  readonly shown?: Shown
  /** On request: the URLs of its scripts and style sheets. The fetcher keeps only the first that robots.txt disallows. */
  readonly assets?: readonly string[]
  readonly blockedAsset?: string
  /** On request: the URLs that it links to, each once. */
  readonly links?: readonly string[]
  /** With `links`: those that it marks `nofollow`, if any. */
  readonly nofollowLinks?: readonly string[]
  /** Why it is not checked, though it answered. A source keeps such a page. */
  readonly doubt?: string
  /** Present when it was put in a browser. */
  readonly rendering?: {
    /** Which of `content`, `links` and `canonical` exist only after its scripts. */
    readonly needsScript?: readonly string[]
    /** Its scripts gave it no title of its own. */
    readonly hasShellsTitle?: boolean
    /** Of its content, without the title. */
    readonly textHash?: string
    /** A folder has no file for it, and its app's fallback answered. */
    readonly isRoute?: boolean
    /** Why a fault in what it shows may be our doing, such as a script that we refused. */
    readonly doubt?: string
  }
  /** On request: a hash of the main content. */
  readonly contentHash?: string
}

export type ContentKind =
  | 'own'
  /** Nothing but the site's frame. */
  | 'empty'
  /** What the site shows for a URL that cannot exist. */
  | 'not-found'
  /** The home page, at a URL that is not meant for it. */
  | 'home-fallback'
  /** Only a part of what one of those shows. */
  | 'like-not-found'
  | 'like-home'
  /** Markup with no title or heading, made to be loaded into a page. */
  | 'fragment'
  /** Little but a form that asks for a password. */
  | 'password'
  /** It may be its own, but the probe was refused. */
  | 'unprobed'

export interface NonPage {
  readonly kind: 'error-page' | 'home-fallback' | 'not-a-page' | 'verification-file'
  /** The evidence, in a few words. */
  readonly detail: string
}

export interface Redirect {
  /** Absent for a 3xx with no usable `Location`. */
  readonly to: string | undefined
  readonly by: 'status' | 'Refresh header' | 'meta refresh' | 'script'
}
