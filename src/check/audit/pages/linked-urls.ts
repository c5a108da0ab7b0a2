// Reads what the checked pages point to: their language versions, and the media that the sitemap gives them.

import type { Alternate } from '../../../model/entry.ts'
import { UrlMap } from '../../../model/fingerprints.ts'
import { type Hint, withHints } from '../../../model/hint.ts'
import { countOf } from '../../../model/text.ts'
import { type ParsedUrl, parseUrl } from '../../../model/url.ts'
import type { FetchedPage } from '../../../site/page-fetcher.ts'
import { classify, type PageKind, withoutNoindexHeader } from '../../../site/pages/classify.ts'
import type { PageFacts } from '../../../site/pages/facts.ts'
import type { SpooledList } from '../../../sitemap/record/spool.ts'
import type { SpooledMap } from '../../../sitemap/record/spooled-map.ts'
import type { ListedPage, ListedPageAccess } from './fetch-pages.ts'
import type { PickedEntry } from './page-picker.ts'

/** A page that was read, with its first entry if it is listed. */
interface ReadPage {
  readonly page: PageFacts
  readonly entry?: PickedEntry
}

export interface ReadPages {
  readonly listed: SpooledMap<ListedPage>
  /** The listed URLs that a folder has no file for. */
  readonly missing: ReadonlySet<string>
  /** A folder's unlisted files. */
  readonly files: readonly ReadPage[]
  readonly ignoresNoindexHeader: boolean
}

export interface LinkedUrls {
  /** Undefined for a URL that was not read. */
  kindOf(url: string): PageKind | undefined
  /** All the hreflang links of an indexable page. Undefined when they are not known. */
  alternatesOf(url: string): readonly Alternate[] | undefined
  /** The first that is not there, and how that shows. */
  brokenMediaOf(entry: PickedEntry): string | undefined
  readonly notChecked: string[]
}

type Noun = readonly [one: string, many: string]

const TURNS = 3
const VERSION: Noun = [
  'language version that a checked page links to',
  'language versions that the checked pages link to',
]
const MEDIUM: Noun = ['image or video of the checked pages', 'images and videos of the checked pages']
const REASONS = {
  outside: 'outside the folder',
  otherHost: 'on another host',
  disallowed: 'disallowed by robots.txt',
  tooMany: 'more than the sample allows',
  noFile: 'no file, but perhaps made on request',
  unanswered: 'no answer',
}
const HINTS: Partial<Record<keyof typeof REASONS, Hint>> = {
  otherHost: { option: 'allowHosts', purpose: 'check those on another host' },
  tooMany: { option: 'pages', value: 'all', purpose: 'check them all' },
}

export async function readLinkedUrls(reading: ListedPageAccess, pages: ReadPages): Promise<LinkedUrls> {
  const { listed, missing, ignoresNoindexHeader } = pages
  const files = new Map(pages.files.map((read) => [read.page.url, read]))
  const isRead = (url: string): boolean => (listed.has(url) && !missing.has(url)) || files.has(url)
  const [versionLinks, mediaLinks] = [new LinksInTurns(reading), new LinksInTurns(reading)]
  for (const { url, page, entry } of listed) {
    if (missing.has(url) || !isIndexed(page)) continue
    // The sitemap's own links are judged by its entries, at no request.
    const isNew = (href: string): boolean => !isRead(href) && !entry.alternates.some((link) => link.href === href)
    versionLinks.add(page.alternates.map(({ href }) => href).filter(isNew))
    mediaLinks.add(entry.media)
  }

  const versions = reading.picker.spools.createMap<ReadPage & { url: string }>()
  const unreadVersions = await readSome(reading, versionLinks, VERSION, (url, { page }) =>
    versions.set({ url, page: ignoresNoindexHeader ? withoutNoindexHeader(page) : page }),
  )
  const absences = new Map<string, string>()
  const unreadMedia = await readSome(reading, mediaLinks, MEDIUM, (url, fetched) => {
    const absence = absenceOf(fetched)
    if (absence) absences.set(url, absence)
  })
  const readPageAt = (url: string): ReadPage | undefined =>
    (missing.has(url) ? undefined : listed.get(url)) ?? files.get(url) ?? versions.get(url)

  return {
    kindOf(url) {
      const page = readPageAt(url)?.page
      return page && classify(page)
    },
    alternatesOf(url) {
      const { page, entry } = readPageAt(url) ?? {}
      // Scripts may add the links of a shell.
      if (!page || page.isEmptyShell || page.doubt || !isIndexed(page)) return undefined
      if (entry) return [...page.alternates, ...entry.alternates]
      // Its entry was not kept, and may hold more links.
      return reading.picker.hasSeenAlternates ? undefined : page.alternates
    },
    brokenMediaOf: (entry) => entry.media.map((url) => absences.get(url)).find(Boolean),
    notChecked: [...unreadVersions, ...unreadMedia],
  }
}

function isIndexed(page: PageFacts): boolean {
  return ['indexable', 'not-html'].includes(classify(page))
}

/** The URLs that pages link to, each once: the first of each page, then the second of each, and then the rest. */
class LinksInTurns {
  private readonly turns: SpooledList<string>[]

  constructor({ picker }: ListedPageAccess) {
    this.turns = Array.from({ length: TURNS }, () => picker.spools.createList())
  }

  add(ofOnePage: readonly string[]): void {
    for (const [turn, url] of ofOnePage.entries()) this.turns[Math.min(turn, TURNS - 1)]?.add(url, url.length)
  }

  *[Symbol.iterator](): Generator<string> {
    const seen = new UrlMap()
    for (const turn of this.turns) for (const urls of turn.batches()) yield* urls.filter((url) => seen.add(url))
  }
}

/** A sample of pages gets as many requests again. Gives the sentence on those that were not read. */
async function readSome(
  { access, fetcher, picker }: ListedPageAccess,
  links: Iterable<string>,
  noun: Noun,
  onRead: (url: string, fetched: FetchedPage) => void,
): Promise<string[]> {
  const { target, policy, crawled, advance } = access
  const reasons = new Set<keyof typeof REASONS>()
  const asked = picker.spools.createMap<{ url: string }>()
  let unread = 0
  let requestsLeft = target.folder ? Number.POSITIVE_INFINITY : picker.wanted
  for (const href of links) {
    unread++
    const url = parseUrl(href) as ParsedUrl
    const isReachable = picker.isReachable(url)
    if (isReachable) await policy.load(url.origin)
    if (!isReachable) reasons.add(target.folder ? 'outside' : 'otherHost')
    else if (!policy.allowsFetching(url)) reasons.add('disallowed')
    else if (crawled?.get(href) || requestsLeft-- > 0) asked.set({ url: href })
    else reasons.add('tooMany')
  }

  // A folder that lacks some of its listed pages is served by something that may make other files too.
  const isWholeFolder = picker.expectsEveryPage || picker.skipped.noFile === 0
  for await (const [{ url }, result] of fetcher.readAll(asked)) {
    const mayBeMadeOnRequest = target.folder && result.page.status === 404 && (!isWholeFolder || url.includes('?'))
    if (mayBeMadeOnRequest) reasons.add('noFile')
    else if (classify(result.page) === 'unanswered') reasons.add('unanswered')
    else {
      onRead(url, result)
      unread--
    }
    advance({})
  }
  if (reasons.size === 0) return []
  const why = [...reasons].map((reason) => REASONS[reason]).join('; ')
  const hints = [...reasons].flatMap((reason) => HINTS[reason] ?? [])
  return [withHints(`${countOf(unread, ...noun)} (${why}).`, hints)]
}

/** A refusal or a server's error does not show that a file is gone: many hosts turn strangers away from their media. */
function absenceOf({ page, chain }: FetchedPage): string | undefined {
  const { status } = chain?.end ?? page
  if (status === 404 || status === 410) return `${page.url} answers ${status}`
  const kind = classify(page)
  if (kind === 'error-page' || kind === 'home-fallback') return `${page.url} gives ${page.nonPage?.detail}`
  return page.isEmptyShell && !page.redirect ? `${page.url} gives an empty page` : undefined
}
