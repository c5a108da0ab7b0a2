import type { Group } from '../../config/settings.ts'
import type { Entry } from '../../model/entry.ts'
import { UsageError } from '../../model/errors.ts'
import { withHints } from '../../model/hint.ts'
import { countOf } from '../../model/text.ts'
import { isInFolder } from '../../model/url.ts'
import { pageKeyOf } from '../../site/pages/urls.ts'
import type { Intake } from '../pipeline/intake.ts'
import type { PageEntry } from '../sources/pages/page-list.ts'
import { isWorkingFolderPublished, statePath } from '../store/local-state.ts'
import type { Store } from '../store/store.ts'
import { type PageState, readDatesFile, type SitemapState, writeDatesFile } from './dates-file.ts'
import type { Run } from './run.ts'

const DEFAULT_FILE = 'mapwright-dates.json'

/** `lastmod: 'content'`: a page keeps its date until the hash of its main content changes. */
export class ContentDates {
  private readonly file: string
  private readonly isInUserFolder: boolean
  private readonly isPublished: boolean
  private readonly siteUrl: string
  private readonly indexUrl: string
  private readonly before: SitemapState
  private beforeByKey: Map<string, PageState> | undefined
  private readonly pages: Record<string, PageState> = {}
  private readonly groups = new Set<string>()
  private newlyDated = 0

  constructor(
    private readonly run: Run,
    store: Store | undefined,
  ) {
    const { site, index, datesFile } = run.settings
    this.file = datesFile ?? statePath(DEFAULT_FILE, store)
    this.isInUserFolder = datesFile === undefined && this.file !== DEFAULT_FILE
    this.isPublished = datesFile === undefined && !this.isInUserFolder && isWorkingFolderPublished(store)
    this.siteUrl = site.url
    this.indexUrl = site.url + index
    this.before = readDatesFile(this.file)[this.indexUrl] ?? { groups: [], pages: {} }
  }

  /** `item` is what the source gave for the entry. One with no hash, such as a row of a list, keeps its own date. */
  date(entry: Entry, item: unknown, group: Group): void {
    const hash = (item as Partial<PageEntry>).contentHash
    if (typeof hash !== 'string' || !/^[0-9a-f]{16}$/.test(hash)) return
    // A page of another domain is kept as `//host/path`.
    const { loc } = entry
    const path = isInFolder(loc, this.siteUrl) ? `/${loc.slice(this.siteUrl.length)}` : loc.slice(loc.indexOf('//'))
    this.groups.add(group.name)
    this.pages[path] ??= this.stateOf(this.before.pages[path] ?? this.underOtherSpelling(path), hash, entry, group)
    entry.lastmod = this.pages[path][1]
  }

  /** Runs `release`, and records the run if that published it. */
  async saveWith(release: () => Promise<void>, intake: Intake): Promise<void> {
    const { run, before, groups, pages } = this
    // A page that `--only` or a failure kept out of sight must not seem new when it is back.
    const sawEveryPage = intake.ledgers.size === run.settings.groups.length && intake.total().invalid === 0
    if (groups.size === 0 && sawEveryPage && !run.settings.text) {
      throw new UsageError(
        'Dating by content compares built pages, and no source gave one. Use a folder of HTML, fromHtml(), crawl() or ' +
          "a framework's build, or leave `lastmod` out.",
        { code: 'bad-config' },
      )
    }
    if (run.options.dryRun || groups.size === 0) return release()
    // A job for another group may have saved its pages since this run began.
    const update = (now: SitemapState | undefined): SitemapState =>
      sawEveryPage
        ? { groups: [...groups], pages }
        : { groups: [...new Set([...(now?.groups ?? []), ...groups])], pages: { ...now?.pages, ...pages } }
    await writeDatesFile(this.file, this.indexUrl, update, release)
    const move = (text: string, purpose: string): void => run.note(withHints(text, [{ option: 'datesFile', purpose }]))
    const opening = `${this.file} now records this site's pages, which get dates as their content changes.`
    if (this.isPublished) move(`${this.file} is in the folder that is published. Move it out.`, 'say where it is')
    else if (before.groups.length === 0 && this.isInUserFolder) move(opening, 'keep it where you can commit it')
    else if (before.groups.length === 0) run.note(`${opening} Commit that file, now and whenever it changes.`)
    else if (this.newlyDated > 0) {
      run.note(
        `${countOf(this.newlyDated, 'page')} got a new date in ${this.file}. Commit or keep that file, or the next build gives another date.`,
      )
    }
  }

  /** A page is not new because `trailingSlash` or `cleanUrls` now spells it another way. */
  private underOtherSpelling(path: string): PageState | undefined {
    this.beforeByKey ??= new Map(Object.entries(this.before.pages).map(([known, state]) => [pageKeyOf(known), state]))
    return this.beforeByKey.get(pageKeyOf(path))
  }

  private stateOf(known: PageState | undefined, hash: string, entry: Entry, group: Group): PageState {
    if (known?.[0] === hash) return known
    // Nothing tells when a page changed before it was first watched, unless its source does.
    const isFirstSight = known === undefined && !this.before.groups.includes(group.name)
    if (!isFirstSight) this.newlyDated++
    return [hash, isFirstSight ? entry.lastmod : this.run.moment]
  }
}
