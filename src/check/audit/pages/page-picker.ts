import type { Alternate, Entry } from '../../../model/entry.ts'
import { sum } from '../../../model/sum.ts'
import { detached } from '../../../model/text.ts'
import { isInFolder, type ParsedUrl, parseUrl } from '../../../model/url.ts'
import type { CrawlPolicy } from '../../../site/crawl-policy.ts'
import { htmlFilesIn } from '../../../site/targets/folder-site.ts'
import type { Target } from '../../../site/targets/target.ts'
import type { SpooledMap, Spools } from '../../../sitemap/record/spooled-map.ts'
import { FolderPages, type Missing } from './folder-pages.ts'
import { type Choice, type Rotation, Sample } from './sample.ts'

export interface OfferedEntry {
  readonly entry: Entry
  readonly url: ParsedUrl | undefined
  readonly line: number
  readonly column: number
  /** Its number in the record. */
  readonly number: number
  readonly isDropped: boolean
}

/** What is kept of an entry whose page may be checked. */
export interface PickedEntry extends Pick<OfferedEntry, 'line' | 'column' | 'number'> {
  readonly file: string
  /** What a crawler asks for, where that is not the URL's one spelling: it repairs no bare `%`. */
  readonly address: string | undefined
  readonly alternates: readonly Alternate[]
  /** The URLs of its images, videos and thumbnails. */
  readonly media: readonly string[]
}

/** A page to check, with the first entry that lists it. */
export interface PickedPage {
  readonly url: string
  readonly entry: PickedEntry
}

/** An entry as the record has it, without its extensions. */
export interface ClickedEntry extends Pick<PickedEntry, 'file' | 'line' | 'number'> {
  readonly url: ParsedUrl
  readonly loc: string
  readonly clicks: number
}

export interface PickerInputs {
  readonly target: Target
  readonly policy: CrawlPolicy
  /** Every listed page that a crawl has read is checked, since that costs no request. The sample is of the others. */
  readonly crawled?: { has(url: string): boolean }
  readonly rotation?: Rotation
}

const LIVE_SAMPLE = 50
/** Even an audit of all pages starts with a sample, so that its first requests reach all parts of the site. */
const FIRST_OF_ALL = 1000
const MOST_LINK_SETS = 20_000
const NONE: readonly never[] = []

/** Chooses the pages to check while the entries stream by, and counts why others cannot be. */
export class PagePicker {
  /** Infinite for all of them. */
  readonly wanted: number
  readonly sample: Sample<PickedEntry>
  /** Every page to check. The sample's join them in `choose`. */
  readonly pages: SpooledMap<PickedPage>
  /** Present for a local target whose pages are checked. */
  readonly folder: FolderPages<PickedEntry> | undefined
  /** A listed URL that a folder has no HTML file for is asked for all the same. */
  readonly expectsEveryPage: boolean
  readonly skipped = { noFile: 0, elsewhere: 0, disallowed: 0 }
  /** How many entries have a page that could be checked. */
  offered = 0
  /** Whether any entry had a URL at all. */
  hasSeenUrl = false
  /** Whether any entry had hreflang links. */
  hasSeenAlternates = false
  /** The numbers of the later entries, for a page that is listed more than once. */
  private readonly repeats = new Map<string, number[]>()
  private readonly linkSets = new Map<string, readonly Alternate[]>()
  private mostClicked: PickedPage[] = []
  private recent = { origin: '', isReachable: false }

  constructor(
    pages: number | 'all' | undefined,
    private readonly inputs: PickerInputs,
    readonly spools: Spools,
  ) {
    const { folder, site, host } = inputs.target
    // A lone file may lie anywhere, such as among downloads, so its folder is searched only on request.
    const byDefault = !folder ? LIVE_SAMPLE : folder.namedFile ? 0 : Number.POSITIVE_INFINITY
    this.wanted = pages === 'all' ? Number.POSITIVE_INFINITY : (pages ?? byDefault)
    this.expectsEveryPage = pages === 'all'
    this.folder = folder && this.wanted > 0 ? new FolderPages(htmlFilesIn(folder), site, host?.hasCleanUrls) : undefined
    this.sample = this.takesAll
      ? new Sample(folder ? 0 : FIRST_OF_ALL, site.basePath)
      : new Sample(this.wanted, site.basePath, inputs.rotation)
    this.pages = spools.createMap()
  }

  private get takesAll(): boolean {
    return this.wanted === Number.POSITIVE_INFINITY
  }

  /** Whether some pages that could be checked are not. */
  get isSample(): boolean {
    return this.pages.length + sum([...this.repeats.values()].map(({ length }) => length)) < this.offered
  }

  offer(offered: OfferedEntry, file: { readonly url: string }): void {
    const { url, isDropped } = offered
    const { target, policy, crawled } = this.inputs
    if (url === undefined || (this.wanted === 0 && !crawled?.has(url.href))) return
    this.hasSeenUrl = true
    this.hasSeenAlternates ||= offered.entry.alternates !== undefined
    const keep = (): PickedEntry => this.picked(offered, file.url)
    const mayAsk = !isDropped && this.isReachable(url)
    const hasFile = this.folder?.mark(url, file.url, mayAsk ? keep : undefined) ?? true
    if (isDropped) return
    if (!mayAsk) this.skipped.elsewhere++
    else if (!hasFile && !this.expectsEveryPage && !target.browser) this.skipped.noFile++
    else if (!policy.allowsFetching(url)) this.skipped.disallowed++
    else {
      const isCrawled = crawled?.has(url.href)
      this.offered++
      if (!isCrawled) this.sample.offer(url, file, keep)
      if (this.takesAll || isCrawled) this.add(url.href, keep())
    }
  }

  /**
   * A random sample would miss the page whose loss costs most, so a live one gains as many pages by their clicks.
   * Not where entries have hreflang links: a page would be misjudged without them, and the record keeps none.
   */
  addMostClicked(entries: Iterable<ClickedEntry>): void {
    const { target, policy } = this.inputs
    if (this.takesAll || this.wanted === 0 || target.folder || this.hasSeenAlternates) return
    this.mostClicked = [...entries]
      .filter(({ url }) => !this.pages.has(url.href) && this.isReachable(url) && policy.allowsFetching(url))
      .sort((first, second) => second.clicks - first.clicks)
      .slice(0, this.wanted)
      .map(({ url, loc, line, number, file }) => ({
        url: url.href,
        entry: this.picked({ entry: { loc }, url, line, column: 0, number, isDropped: false }, file),
      }))
  }

  /** Whether the page is checked because a crawl has read it. */
  isCrawled(url: string): boolean {
    return this.inputs.crawled?.has(url) === true
  }

  /** Draws the sample, once every entry has been offered. */
  choose(): Choice<PickedEntry> {
    const choice = this.sample.choose()
    const sampled = [...choice.random, ...choice.added]
    const inSample = new Set(sampled.map(({ url }) => url))
    const entries = sampled
      .filter(({ url }) => !this.pages.has(url))
      .flatMap(({ url, entries }) => entries.map((entry) => ({ url, entry })))
      .concat(this.mostClicked.filter(({ url }) => !inSample.has(url)))
    entries.sort((first, second) => first.entry.number - second.entry.number)
    for (const { url, entry } of entries) this.add(url, entry)
    return choice
  }

  /** The numbers of the entries that list a page. */
  entriesOf({ url, entry }: PickedPage): number[] {
    return [entry.number].concat(this.repeats.get(url) ?? NONE)
  }

  /** With a browser, a folder is asked for the URLs with no file too. One that is no route of an app counts as skipped. */
  skipIfAbsent(page: PickedPage, status: number | undefined): boolean {
    const isAbsent = status === 404 && this.folder !== undefined && !this.expectsEveryPage
    if (!isAbsent || !this.inputs.target.browser) return false
    this.skipped.noFile += this.entriesOf(page).length
    return true
  }

  /** The entries whose files the folder should have had. They no longer count as skipped. */
  takeMissing(unlistedPages: ReadonlySet<string>, isApp: boolean): Missing<PickedEntry>[] {
    // An app's routes have no files. With every page asked for, a few that have none are broken.
    const missing = (this.folder?.missing(unlistedPages) ?? []).filter(
      ({ misplaced, isAmongFew }) => misplaced || !(isApp || (isAmongFew && this.expectsEveryPage)),
    )
    if (!this.expectsEveryPage) this.skipped.noFile -= missing.length
    return missing
  }

  /** The versions of a page all name the same links, so one copy of each set is kept. */
  shared(links: readonly Alternate[]): readonly Alternate[] {
    if (links.length === 0) return NONE
    const key = JSON.stringify(links)
    if (this.linkSets.size > MOST_LINK_SETS) this.linkSets.clear()
    // Parsing makes strings that are no slices of a large text.
    const known = this.linkSets.get(key) ?? (JSON.parse(key) as Alternate[])
    this.linkSets.set(key, known)
    return known
  }

  private add(url: string, entry: PickedEntry): void {
    if (!this.pages.has(url)) this.pages.set({ url: detached(url), entry })
    else if (!this.repeats.get(url)?.push(entry.number)) this.repeats.set(detached(url), [entry.number])
  }

  private picked({ entry, url, line, column, number }: OfferedEntry, file: string): PickedEntry {
    const isRespelled = entry.loc !== url?.href && URL.canParse(entry.loc)
    const address = isRespelled ? detached(addressOf(new URL(entry.loc))) : undefined
    const links = entry.alternates?.flatMap(({ hreflang, href }) => {
      const parsed = parseUrl(href)
      return parsed ? { hreflang, href: parsed.href } : []
    })
    return { file, line, column, number, address, alternates: this.shared(links ?? NONE), media: mediaOf(entry) }
  }

  /** A folder or a preview stands for the site itself, and cannot say how its twin answers. */
  isReachable({ href, origin }: ParsedUrl): boolean {
    const { target } = this.inputs
    const { site, folder } = target
    if (origin === site.origin) return !folder || site.basePath === '/' || isInFolder(href, site.url)
    if (origin !== this.recent.origin) this.recent = { origin, isReachable: target.reach(href) === 'direct' }
    return this.recent.isReachable
  }
}

function mediaOf({ images = [], videos = [] }: Entry): readonly string[] {
  if (images.length + videos.length === 0) return NONE
  const written = [
    ...images.map(({ loc }) => loc),
    ...videos.flatMap((video) => [video.thumbnailLoc, video.contentLoc]),
  ]
  return written.flatMap((href) => parseUrl(href ?? '')?.href ?? []).map(detached)
}

function addressOf({ origin, pathname, search }: URL): string {
  return origin + pathname + search
}
