import { DAY_MS } from '../../model/date.ts'
import type { Entry } from '../../model/entry.ts'
import type { UrlMap } from '../../model/fingerprints.ts'
import { detached, shorten } from '../../model/text.ts'
import { type ParsedUrl, parseUrl } from '../../model/url.ts'
import { CurrentEntry } from '../../rules/current-entry.ts'
import type { RuleEngine } from '../../rules/engine.ts'
import type { EntryFacts, FileScope } from '../../rules/events.ts'
import { keepable } from '../../rules/findings.ts'
import { SOUND } from '../../rules/verdict.ts'
import type { CrawlPolicy } from '../../site/crawl-policy.ts'
import { parseChildMark } from '../../sitemap/formats/marks.ts'
import type { Fault } from '../../sitemap/formats/read/faults.ts'
import type { IndexChild, SitemapKind } from '../../sitemap/formats/read/types.ts'
import type { TreeFile, TreeSink } from '../../sitemap/tree/walk.ts'
import { Faults, touchOf } from './faults.ts'
import { ChildListing, type FileNode, type FileNodes } from './file-node.ts'
import type { OfferedEntry } from './pages/page-picker.ts'
import type { Advance } from './progress.ts'
import type { AuditRecord } from './record.ts'

/** A page entry, once the rules about entries have seen it. */
export interface CheckedEntry extends OfferedEntry, Pick<EntryFacts, 'alternateUrls'> {
  readonly file: FileNode
}

/** What it takes to check entries, and where they go. */
export interface EntryChecks {
  readonly engine: RuleEngine
  /** The set in which the rules remember the URLs so far. */
  readonly listed: UrlMap
  readonly policy: CrawlPolicy
  readonly now: number
  readonly record: AuditRecord
  readonly advance: Advance
  onEntry(entry: CheckedEntry): void
}

const DATES_TO_COMPARE = 100
const ENTRIES_AT_ONCE = 128

interface BufferedEntry {
  readonly entry: Entry
  readonly url: ParsedUrl | undefined
  readonly line: number
  readonly column: number
  /** Those that the reader found before it. */
  readonly faults: Faults
}

/** Puts what the reader finds in one file before the rules, and adds each entry to the record. */
export class FileChecker implements TreeSink {
  /** The `lastmod` of the first dated entries by `loc`, to compare with a second fetch. */
  readonly firstDates = new Map<string, string>()
  private readonly current: CurrentEntry
  /** An earlier fault that stops a parser touches all the entries after it. */
  private faultsFromHere = Faults.NONE
  /** The fault of an extra `<loc>`, which touches the next entry alone. */
  private faultsOfNext: Faults | undefined
  private latestOrigin = ''
  /** Their robots.txt has to be read, at the reader's next pause, before any more entries are checked. */
  private readonly newOrigins = new Set<string>()
  private sinceLastPause = 0
  /** Look-ups in the set of listed URLs are faster in batches. */
  private buffer: BufferedEntry[] = []
  private line = 0
  private column = 0

  constructor(
    private readonly checks: EntryChecks,
    private readonly nodes: FileNodes,
    private readonly node: FileNode,
    scope: FileScope,
  ) {
    node.firstEntry = checks.record.size
    this.current = new CurrentEntry(scope, () => ({ file: node.url, line: this.line, column: this.column }))
  }

  kind(kind: SitemapKind): void {
    this.node.kind = kind
  }

  entry(entry: Entry, line: number, column: number): void {
    const url = parseUrl(entry.loc)
    if (url !== undefined && url.origin !== this.latestOrigin) {
      this.latestOrigin = url.origin
      if (this.checks.policy.needsLoading(url.origin)) this.newOrigins.add(url.origin)
    }
    this.buffer.push({ entry, url, line, column, faults: this.faultsOfEntry() })
    if (this.buffer.length >= ENTRIES_AT_ONCE && this.newOrigins.size === 0) this.checkBuffered()
  }

  child(child: IndexChild, line: number, column: number, file: TreeFile | undefined): void {
    this.line = line
    this.column = column
    const facts = this.current.become(child, parseUrl(child.loc))
    // A bad date on a child says nothing of the URLs in it.
    const verdict = this.checks.engine.checkChild(facts)
    const faults = this.faultsOfEntry().andHarmful(verdict)
    if (!Number.isNaN(facts.time)) this.noteDate(facts)
    if (!file) return
    const lastmod = child.lastmod && detached(shorten(child.lastmod))
    const place = keepable(facts.place(), undefined)
    for (const violation of verdict.violations) {
      if (violation.effect !== 'none') this.checks.record.noteFileFault(violation, place)
    }
    this.node.listings.push(new ChildListing(this.nodes.of(file), place, lastmod, faults))
  }

  comment(text: string): void {
    const listing = this.node.listings.at(-1)
    const group = listing && parseChildMark(text)?.group
    if (group) listing.file.group = detached(group)
  }

  fault(fault: Fault): void {
    const place = { file: this.node.url, line: fault.line, column: fault.column }
    const verdict = this.checks.engine.emit('fault', { fault, place: () => place })
    if (fault.type === 'extra-loc') {
      this.faultsOfNext = this.faultsFromHere.and(verdict)
      return
    }
    for (const violation of verdict.violations) {
      const touch = touchOf(violation)
      const stopsParser = fault.type === 'malformed' && touch.effect === 'dropped'
      if (stopsParser) this.faultsFromHere = this.faultsFromHere.with(touch)
      this.node.faults = this.node.faults.with(stopsParser ? { ...touch, effect: 'at-risk' } : touch)
    }
  }

  async ready(): Promise<void> {
    for (const origin of this.newOrigins) await this.checks.policy.load(origin)
    this.newOrigins.clear()
    this.checkBuffered()
    this.checks.advance({ urls: this.sinceLastPause })
    this.sinceLastPause = 0
  }

  private checkBuffered(): void {
    const entries = this.buffer
    this.buffer = []
    this.checks.listed.expect(entries)
    for (const entry of entries) this.checkEntry(entry)
    this.sinceLastPause += entries.length
  }

  private faultsOfEntry(): Faults {
    const faults = this.faultsOfNext ?? this.faultsFromHere
    this.faultsOfNext = undefined
    return faults
  }

  private checkEntry({ entry, url, line, column, faults: before }: BufferedEntry): void {
    const { checks, node } = this
    this.line = line
    this.column = column
    const facts = this.current.become(entry, url)
    const number = checks.record.size
    facts.number = number
    const verdict = checks.engine.checkEntry(facts)
    const faults = verdict === SOUND ? before : before.and(verdict)
    const { alternateUrls } = facts
    const hasValidDate = !Number.isNaN(facts.time)
    checks.record.addEntry(entry, line, faults, verdict, hasValidDate)
    checks.onEntry({
      entry,
      url,
      line,
      column,
      number,
      isDropped: faults.effect === 'dropped',
      file: node,
      alternateUrls,
    })
    node.pageEntries++
    if (entry.news) node.isNews = true
    if (hasValidDate) this.noteDate(facts)
  }

  private noteDate({ entry, time }: CurrentEntry): void {
    const { node, firstDates, checks } = this
    if (time > (node.newest ?? 0) && time <= checks.now + DAY_MS) node.newest = time
    if (firstDates.size === DATES_TO_COMPARE || firstDates.has(entry.loc)) return
    firstDates.set(entry.loc, entry.lastmod as string)
  }
}
