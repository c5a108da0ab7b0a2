import type { Hop } from '../model/delivery.ts'
import type { Entry } from '../model/entry.ts'
import type { Place } from '../model/finding.ts'
import type { ParsedUrl } from '../model/url.ts'

/** What a finding is about. */
export interface Subject {
  /** Made only when needed. */
  place(): Place
  /** In an audit, the number of the page entry that it is. A rule that reports the entry later gives it again. */
  readonly number?: number
  /** For a subject that is all the entries of some date: whether it includes one with this `time`. */
  hasDate?(time: number): boolean
}

/** What the rules about URLs need to know of the sitemap file that lists them. */
export interface FileScope {
  /** Tells the files of one run apart. Counted from 0. */
  readonly id: number
  readonly origin: string
  /** The URL of the file's folder, ending in a slash. */
  readonly folder: string
  /** The file itself is named in robots.txt or was submitted. */
  readonly isAnnounced: boolean
  /** The file, or an index above it, was submitted to the engines. */
  readonly isSubmitted?: boolean
  /** Whether that origin's robots.txt names the file, which lets it list that origin's URLs. */
  isVouchedForBy(origin: string): boolean
  /** The line of robots.txt that keeps Googlebot from the URL, if any. Known only to an audit. */
  whyBlocked?(url: ParsedUrl): string | undefined
  /** Whether robots.txt keeps one of Google's other crawlers from a URL. */
  isBlockedFor?(agent: string, href: string): boolean
  /** An RSS or Atom feed, which is meant to repeat the newest pages of a sitemap. */
  readonly isFeed?: boolean
  /** A text sitemap, where no XML parser objects to a character. */
  readonly isText?: boolean
}

/** One page entry. The object is reused for the next entry, so a rule copies what it keeps. */
export interface EntryFacts extends Subject {
  readonly entry: Entry
  /** Undefined when `loc` is no absolute http(s) URL. */
  readonly url: ParsedUrl | undefined
  /** The `href` of each alternate, in order; undefined for one that is no absolute URL. */
  readonly alternateUrls: readonly (ParsedUrl | undefined)[]
  /** `lastmod` in milliseconds; NaN when it is absent or invalid. */
  readonly time: number
  readonly file: FileScope
}

export interface UrlFacts extends EntryFacts {
  readonly url: ParsedUrl
}

/** The events are narrow so that a plain, sound entry wakes few rules. */
export interface EntryEvents {
  /** An entry that could not be brought into shape for writing. */
  misshapen: Subject & { readonly problem: string }
  /** `loc` is absent or no absolute http(s) URL. */
  noUrl: EntryFacts
  url: UrlFacts
  /** The URL has a query, encoded or unusual characters, or an unusual origin spelling. */
  unusualUrl: UrlFacts
  lastmod: EntryFacts
  /** As `url`, for the child of an index. `noUrl` and `unusualUrl` are about children too. */
  childUrl: UrlFacts
  childLastmod: EntryFacts
  hints: EntryFacts
  alternates: EntryFacts
  /** In writing: the URL `first`, of the same locale, has the entry's key already. */
  keyTaken: Subject & { readonly translationKey: string; readonly first: string }
  /** In an audit: an entry of another domain's sitemap, which is not audited itself. */
  linksBack: Pick<UrlFacts, 'url' | 'alternateUrls'>
  /** It has images or videos. */
  media: EntryFacts
  news: EntryFacts
}

export interface TreeCounts {
  readonly urls: number
  readonly files: number
  /** By name. Empty for another tool's output. */
  readonly groups: ReadonlyMap<string, { readonly urls: number; readonly isNews: boolean }>
  readonly isOurs: boolean
  /** Part of the tree was not counted, so only a loss can be told. */
  readonly isPartial?: boolean
}

export interface GuardLimits {
  /** The share of URLs that may go. */
  readonly maxDrop: number
  /** The share by which the URLs may grow: 1 allows doubling. */
  readonly maxGrowth: number
}

/** What a URL that left the sitemap answers now. */
export interface MoveFacts extends Subject {
  readonly hops: readonly Hop[]
  /** What it comes to, after its redirects if it has any. */
  readonly end: 'listed' | 'unlisted' | 'home' | 'dead' | 'wrong'
  /** Where the map says that it leads. If it does not, its end is `wrong`. */
  readonly planned?: string
  /** How many removed URLs are redirected to its last page from another path, if it is one of them. */
  readonly arrivals: number
  /** In a few words: `/a (301) -> /b: answers 404`. */
  readonly route: string
}

export interface ChangeEvents {
  moved: MoveFacts
  change: Subject & {
    readonly before: TreeCounts
    readonly after: TreeCounts
    readonly limits: GuardLimits
    /** From `goneByGroup`, where the URLs are known and not only their counts. */
    readonly gone?: ReadonlyMap<string | undefined, number>
  }
  /** A source's own count, beside the items it really gave. */
  counted: Subject & { readonly claimed: number; readonly actual: number; readonly tolerance: number }
  /** A paged source may have skipped rows. */
  shifted: Subject & { readonly cause: string }
  /** A group with `maxFiles` has more content than fits. `needed` is a lower bound. */
  overCap: Subject & { readonly maxFiles: number; readonly needed: number }
}
