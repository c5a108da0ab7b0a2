import type { Hop, Outcome } from '../model/delivery.ts'
import type { Alternate } from '../model/entry.ts'
import type { ParsedUrl } from '../model/url.ts'
import type { PageKind } from '../site/pages/classify.ts'
import type { PageFacts } from '../site/pages/facts.ts'
import type { Copy } from '../site/pages/judge.ts'
import type { RedirectChain } from '../site/pages/redirects.ts'
import type { Fault } from '../sitemap/formats/read/faults.ts'
import type { ReadResult } from '../sitemap/formats/read/types.ts'
import type { FileScope, Subject } from './events.ts'
import type { FailedDay, Fetch, FetchPattern, LogPeriod, Outage } from './evidence/fetches.ts'

export interface ReplyFacts extends Subject {
  readonly url: string
  /** By lower-case name. */
  readonly headers: Readonly<Record<string, string | undefined>>
}

/** A sitemap file, once it has been read or has failed. */
export interface FileFacts extends ReplyFacts, Outcome {
  readonly finalUrl: string
  readonly redirects: readonly Hop[]
  /** Undefined when there was no body to read. */
  readonly result?: ReadResult
  readonly isLocal: boolean
  /** The site is known to have pages, and the audit reads all its sitemaps, or this index. */
  readonly standsForPages: boolean
  /** robots.txt keeps Googlebot from it. */
  readonly isBlocked: boolean
  readonly isBotChallenge: boolean
  readonly hasFalseEncoding: boolean
  /** The tries that went wrong before this reply. */
  readonly failedTries?: readonly Outcome[]
  /** For a file that a folder lacks, the one beside it with nearly the same name. */
  readonly nearName?: string
  readonly passedLimit?: 'indexDepth' | 'files'
}

export interface ListedFile {
  readonly url: string
  readonly isIndex: boolean
  /** Read to its end as a sitemap. */
  readonly isWhole: boolean
  readonly entries: number
  /** The latest `lastmod` of its entries that is not in the future, in milliseconds. */
  readonly newest: number | undefined
}

/** One child in an index. An effect applies to the URLs that are reached this way. */
export interface Listing extends Subject {
  readonly lastmod: string | undefined
  readonly file: ListedFile
  /** It leads back to an index on the way to this one. */
  readonly closesLoop: boolean
}

export interface IndexFacts extends Subject {
  readonly scope: FileScope
  /** Its children that have a URL. */
  readonly listings: readonly Listing[]
}

export interface RobotsFacts extends Subject, Outcome {
  readonly url: string
  readonly isHtml?: boolean
  readonly lines: readonly {
    readonly url: string
    readonly line: number
    readonly problem?: string
    readonly isForeign?: boolean
  }[]
  /** The sitemaps that the audit read, when this file leads to none of them. */
  readonly unnamedSitemaps: readonly string[]
}

export interface ListedPageFacts extends Subject {
  readonly page: PageFacts
  readonly kind: PageKind
  readonly isLocal: boolean
  /** False in a folder, unless every page was asked for: a URL with no file may be rendered on request. */
  readonly trustsAbsence: boolean
  readonly chain: RedirectChain | undefined
  /** So many pages name its canonical that a layout must have set it. */
  readonly sharesCanonical: boolean
  /** The page whose content it repeats. */
  readonly copy: Copy | undefined
  /** The hreflang links that the sitemap gives it. */
  readonly listedAlternates: readonly Alternate[]
  /** The first image or video of its entry that is not there, and how that shows. */
  readonly brokenMedia: string | undefined
  /** Undefined for a page that was not fetched. */
  kindOf(url: string): PageKind | undefined
  /** All the hreflang links of an indexable page that was read: its own, and the sitemap's. Undefined when they are not known. */
  alternatesOf(url: string): readonly Alternate[] | undefined
}

/** A listed URL with no file, in a folder that should have one. */
export interface MissingPageFacts {
  /** Its page lies at another depth. `prefix` is the folders that only one of the two has, with a last slash. */
  readonly misplaced?: { readonly file: string; readonly prefix: string; readonly prefixIsIn: 'url' | 'file' }
  /** Most listed URLs do have a file. */
  readonly isAmongFew?: boolean
}

/** How many listed URLs a part of the site has, and how many of them Googlebot fetched. */
export interface FunnelPart {
  readonly listed: number
  readonly reached: { readonly crawled: number }
}

/** A listed entry, once the evidence has been read. */
export interface JoinedEntryFacts extends Subject {
  /** `lastmod` in milliseconds; NaN when it is absent or invalid. */
  readonly time: number
  /** Another fault of the entry or its page drops it, and explains what the evidence shows. */
  readonly isDropped: boolean
  /** Its page was read, and redirects. */
  readonly isRedirect: boolean
  /** The audit fetched it, and got 200 with no redirect. */
  readonly isServedToAudit: boolean
  readonly funnel: Readonly<Record<'site' | 'file' | 'section', FunnelPart>>
}

/** A pattern of URLs that kept a crawl busy. Its place is the pattern. */
export interface TrapFacts extends Subject {
  readonly fetched: number
  /** Its pages repeat each other. Otherwise even a made-up URL of it leads on to more. */
  readonly isRepeating: boolean
  /** As robots.txt and as `skip` write it. Absent when those would cover a listed URL, or the whole site. */
  readonly patterns?: { readonly robots: string; readonly glob: string }
}

/** The dated pages that an earlier audit read too. The date of `moved` pages is later now, and `untrue` of those are unchanged. */
export interface MovedDates extends Subject {
  readonly compared: number
  readonly moved: number
  readonly untrue: number
  /** One of the unchanged pages, with its two dates in milliseconds. */
  readonly example: { readonly url: string; readonly before: number; readonly now: number }
}

export interface AuditEvents {
  /** Discovery found nothing, though robots.txt could be read or is absent. */
  noSitemap: Subject & { readonly tried: readonly string[] }
  robots: RobotsFacts
  /** What the reader met in a file, at its line. */
  fault: Subject & { readonly fault: Fault }
  file: FileFacts
  /** The reply to a second request for a file, with the header `RSC: 1`. It also stands for files numbered like it. */
  probed: ReplyFacts & { readonly probedUrl: string }
  /** The dates of a file's first entries, at its first and second fetch. */
  refetched: Subject & {
    readonly dates: readonly (readonly [first: string, second: string])[]
    /** Why the second fetch gave no entries, or not all. */
    readonly problem?: string
    readonly failedTries?: readonly Outcome[]
  }
  /** Once the whole tree has been read. */
  index: IndexFacts
  page: ListedPageFacts
  /** With a project, if any date moved on an unchanged page. */
  movedDates: MovedDates
  missingPage: Subject & MissingPageFacts
  /** An indexable page that no sitemap lists. `all` has every such page of the run. */
  unlistedPage: Subject & {
    readonly url: string
    readonly all: readonly string[]
    readonly detail?: string
    /** By page: a sitemap that lists it, but that nothing names. */
    readonly unnamedSitemaps: ReadonlyMap<string, string>
  }
  /** An unlisted URL that had clicks, names no other canonical, and has the content of the listed page `original`. */
  unlistedCopy: Subject & { readonly clicks: number; readonly original: string }
  /** The crawl met no link to it. It could not read `unreadPages` pages, which may have one. */
  unlinked: {
    readonly entry: JoinedEntryFacts
    readonly unreadPages: number
    /** A page whose link to it is marked `nofollow`. */
    readonly nofollowFrom?: string
  }
  trap: TrapFacts
  /** An unlisted URL that gives no page. `answer` says what it gives, as `answers 404`. */
  brokenLink: Subject & {
    readonly answer: string
    readonly linkedFrom: { readonly count: number; readonly first: readonly string[] }
  }
  /** An unlisted URL that had clicks, and that redirects to a page. */
  movedUrl: Subject & {
    readonly clicks: number
    readonly hops: readonly Hop[]
    readonly finalUrl: string
    readonly endsAtHome: boolean
    /** How many pages with clicks, and with another path, end on its page. 0 if it is none of them. */
    readonly arrivals: number
  }
  /** An unlisted URL that had clicks, and whose canonical is no copy of it. `answer` says what that is. */
  wrongCanonical: Subject & { readonly clicks: number; readonly answer: string }
  /** A URL with clicks that gives no indexable page. All such URLs together had `lostShare` of the clicks. */
  lostUrl: Subject & {
    readonly answer: string
    readonly status: number | undefined
    readonly clicks: number
    readonly lostShare: number
    /** robots.txt keeps Googlebot from it, or from where it redirects. */
    readonly isBlocked?: true
    readonly isLocked?: true
  }
  /** With logs: a sitemap file that the audit read whole, and an entry that no other fault drops. */
  loggedFile: Subject & { readonly latest?: Fetch; readonly isInFetchedIndex: boolean; readonly period: LogPeriod }
  loggedUrl: {
    readonly entry: JoinedEntryFacts
    readonly latest?: Fetch
    readonly period: LogPeriod
    readonly outage?: Outage
    /** The audit read the site itself, and no folder or preview. */
    readonly isLive: boolean
  }
  /** All of Googlebot's fetches in the logs. `patterns` has those with the most wasted ones first. */
  loggedFetches: Subject & {
    readonly total: number
    readonly wasted: number
    readonly patterns: readonly FetchPattern[]
    /** The names in the queries of listed URLs. */
    readonly listedParameters: ReadonlySet<string>
  }
  /** A recent day of the logs on which the site was down for Googlebot. Its place is the day. */
  failedDay: Subject & FailedDay
  /** Googlebot's recent fetches of a usual name of a sitemap, where this audit found none. */
  loggedName: Subject & { readonly latest: Fetch; readonly hasFetchedSitemap: boolean }
  /** Logs or Search Console show that Google knows this listed URL. */
  found: { readonly url: ParsedUrl }
  /** Google says so. `canonical` is its choice, where that is another URL. */
  notIndexed: { readonly entry: JoinedEntryFacts; readonly reason?: string; readonly canonical?: string }
}
