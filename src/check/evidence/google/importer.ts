import { formatNumber, shorten } from '../../../model/text.ts'
import { parseUrl } from '../../../model/url.ts'
import { withoutTracking } from '../../../site/pages/urls.ts'
import type { SearchConsoleSource } from '../../audit/report.ts'
import type { SiteDatabase } from '../../database/site-database.ts'
import type { Analytics, Answer, Dating } from '../../project/evidence-google.ts'
import type { KnownUrl, UrlMatcher } from '../url-matcher.ts'
import type { Export } from './exports.ts'
import { type Performance, SearchConsoleError } from './search-console.ts'
import { addFigures, addIndexState, wasShownAfter } from './tables.ts'

export const API = 'api'
/** Each kind may overrule those before it. */
const KINDS = ['performance', 'indexed', 'not-indexed']

/** Puts Search Console's rows into the database, and counts them. */
export class Importer {
  readonly sources: SearchConsoleSource[] = []
  readonly gaps: string[] = []

  constructor(
    private readonly database: SiteDatabase,
    private readonly urls: UrlMatcher,
    private readonly origin: string,
  ) {}

  /** Gives whether these were all the rows of the property. */
  async addAnalytics({ from, to, pages, dated = 0, givenOn }: Analytics & Partial<Dating>): Promise<boolean> {
    const about = { name: API, kind: 'performance', from, to, ...(givenOn && { givenOn }) } as const
    const source: SearchConsoleSource = { ...about, rows: 0, listed: 0 }
    let [isAll, cause] = [false, '']
    let firstUrl: string | undefined
    try {
      for await (const page of pages) {
        this.addPerformance(source, page, dated)
        firstUrl ??= page[0]?.url
        isAll = page.length === 0
      }
    } catch (error) {
      // The rows so far are kept when Google refuses more, as when the quota ends.
      if (!(error instanceof SearchConsoleError)) throw error
      cause = ` ${error.problem}`
    }
    this.addSource(source, firstUrl)
    if (!isAll) this.gaps.push(`The pages in Search Analytics past the first ${formatNumber(source.rows)}.${cause}`)
    // A property that was only just added has no data yet.
    return isAll && source.rows > 0
  }

  addExports(tables: readonly (Export & Partial<Dating>)[]): void {
    const isOfIndex = ({ kind }: Export): number => Number(kind !== 'performance')
    const inOrder = tables.toSorted(
      (first, second) =>
        isOfIndex(first) - isOfIndex(second) ||
        (first.dated ?? 0) - (second.dated ?? 0) ||
        KINDS.indexOf(first.kind) - KINDS.indexOf(second.kind),
    )
    for (const table of inOrder) {
      const { pages, dated = 0, ...about } = table
      const source: SearchConsoleSource = { ...about, rows: 0, listed: 0 }
      if (table.kind === 'performance') this.addPerformance(source, table.pages, dated)
      else this.addIndexing(source, table)
      this.addSource(source, pages[0]?.url)
    }
  }

  /** Gives whether it is a verdict on a known URL, and still Google's latest word. */
  addAnswer({ url, at, state }: Answer): boolean {
    const parsed = parseUrl(url)
    const page = parsed && this.urls.find(parsed)
    if (!page || !state || wasShownAfter(this.database, page.id, at)) return false
    addIndexState(this.database, page.id, at, state)
    return true
  }

  private addPerformance(source: SearchConsoleSource, rows: readonly Performance[], dated: number): void {
    const rank = { number: this.sources.length, since: Date.parse(source.from ?? '') || 0, dated }
    for (const row of rows) {
      const url = parseUrl(row.url)
      const page = url && this.urls.match(url, 'search-console')
      count(source, page)
      if (page) addFigures(this.database, page.id, rank, row)
    }
  }

  private addIndexing(source: SearchConsoleSource, table: Exclude<Export, { kind: 'performance' }>): void {
    const { database, urls } = this
    const isIndexed = table.kind === 'indexed'
    for (const { url: text, crawledOn } of table.pages) {
      // That `/a?utm_source=x` is not indexed says nothing of `/a`.
      const url = text.includes('#') ? undefined : parseUrl(text)
      const mayBeUnlisted = url && withoutTracking(url.href) === url.href
      const page = url && (mayBeUnlisted ? urls.match(url, 'search-console') : urls.find(url))
      count(source, page)
      if (!page) continue
      const asOf = Date.parse(table.to ?? crawledOn) || 0
      const isOutdated = table.to !== undefined && wasShownAfter(database, page.id, asOf)
      if (!isOutdated) addIndexState(database, page.id, Math.min(asOf, Date.now()), { isIndexed, reason: table.reason })
    }
  }

  private addSource(source: SearchConsoleSource, firstUrl: string | undefined): void {
    this.sources.push(source)
    const isElsewhere = source.listed === 0 && firstUrl && parseUrl(firstUrl)?.origin !== this.origin
    const name = source.name === API ? 'Search Analytics' : source.name
    if (isElsewhere)
      this.gaps.push(`What ${name} says, since it names no listed URL. Its first is ${shorten(firstUrl)}.`)
  }
}

function count(source: SearchConsoleSource, page: KnownUrl | undefined): void {
  source.rows++
  if (page?.isListed) source.listed++
}
