import { monthNumber, parseW3cDate } from '../../model/date.ts'
import type { Entry } from '../../model/entry.ts'
import { countsUrls, type Place } from '../../model/finding.ts'
import { detached, shorten } from '../../model/text.ts'
import { parseUrl } from '../../model/url.ts'
import type { Verdict, Violation } from '../../rules/verdict.ts'
import type { SpooledList } from '../../sitemap/record/spool.ts'
import { Spools } from '../../sitemap/record/spooled-map.ts'
import { Faults } from './faults.ts'
import type { FileNode } from './file-node.ts'
import type { PageResult } from './pages/check-pages.ts'
import type { LastmodHistogram } from './report.ts'

/** What is kept of an entry for its row, and for evidence. */
export interface KeptEntry {
  readonly loc: string
  readonly line: number
  readonly lastmod: string
  readonly number: number
  readonly file: FileNode
  /** What the rules said of the entry itself. */
  readonly details: Details | undefined
}

/** By rule: what it says of one URL. */
export type Details = Readonly<Record<string, string>>

/** What a listed page gave, without what is particular to its URL, so that most pages share one. */
export interface PageOutcome extends Omit<PageResult, 'url' | 'entries' | 'verdict' | 'mainHash' | 'contentKey'> {
  /** Stands for a `canonical` that is the page's own URL. */
  readonly isOwnCanonical: boolean
}

const LONGEST_DETAIL = 1000
const MOST_SHARED = 1000

export function detailsOf(violations: readonly Violation[], known?: Details): Details | undefined {
  let details = known
  for (const { rule, occurrence } of violations) {
    const { detail } = occurrence
    if (detail && !details?.[rule.id]) details = { ...details, [rule.id]: detached(shorten(detail, LONGEST_DETAIL)) }
  }
  return details
}

/**
 * What the audit has learnt of each entry, by the entry's number. Every step adds to it and none takes away, and
 * counts and rows are drawn from it at the end.
 */
export class AuditRecord {
  size = 0
  /** For whatever a step of the audit cannot hold in memory. */
  readonly spools = new Spools()
  /** An entry with no fault has no element. */
  private readonly faults: Faults[] = []
  /** An entry whose page was not asked for has no element. */
  private readonly pages: PageOutcome[] = []
  /** By their JSON. */
  private readonly outcomes = new Map<string, PageOutcome>()
  /** What the rules said of an entry after it was kept. */
  private readonly laterDetails: Details[] = []
  /** The latest of those by their JSON, since a million entries may be told the same. */
  private readonly sharedDetails = new Map<string, Details>()
  /** By the URL of a sitemap or a robots.txt: where each of its faults first occurs. */
  private readonly fileDetails = new Map<string, Record<string, string>>()
  /** Faults that touch each entry with a certain date. They have no effect, so the counts need not know. */
  private readonly byDate: Violation[] = []
  /** How many entries have each `monthNumber`. */
  private readonly months = new Int32Array(10_000 * 12)
  private readonly kept: SpooledList<[loc: string, line: number, lastmod: string, details?: Details]> | undefined

  constructor(keepsEntries: boolean) {
    this.kept = keepsEntries ? this.spools.createList() : undefined
  }

  /** Its number is `size` before the call. */
  addEntry({ loc, lastmod = '' }: Entry, line: number, faults: Faults, verdict: Verdict, hasValidDate: boolean): void {
    if (faults !== Faults.NONE) this.faults[this.size] = faults
    if (hasValidDate) (this.months[monthNumber(lastmod)] as number)++
    this.size++
    const details = this.kept && detailsOf(verdict.violations)
    this.kept?.add(details ? [loc, line, lastmod, details] : [loc, line, lastmod], loc.length + lastmod.length)
  }

  /** A fault that a rule found once it had seen every entry. */
  addLate(violation: Violation): void {
    const { number, hasDate } = violation.subject
    if (number !== undefined) this.addFaults(number, { violations: [violation] })
    else if (hasDate) this.byDate.push(violation)
  }

  addFaults(entry: number, verdict: Pick<Verdict, 'violations'>): void {
    if (verdict.violations.length === 0) return
    this.faults[entry] = this.faultsOf(entry).and(verdict)
    const details = this.kept && detailsOf(verdict.violations, this.laterDetails[entry])
    if (!details) return
    const key = JSON.stringify(details)
    if (this.sharedDetails.size === MOST_SHARED) this.sharedDetails.clear()
    if (!this.sharedDetails.has(key)) this.sharedDetails.set(key, details)
    this.laterDetails[entry] = this.sharedDetails.get(key) as Details
  }

  /** Keeps what the rows need of a fault of a file, or of its address in an index. */
  noteFileFault({ rule, occurrence }: Violation, { file, line, loc }: Place): void {
    if (!this.kept) return
    // The fault of a line in an index is that of the child that the line names.
    const owner = parseUrl(loc ?? '')?.href ?? file
    const details = this.fileDetails.get(owner) ?? {}
    const whose = countsUrls(rule) ? "its sitemap's address: " : ''
    const what = whose + shorten(occurrence.detail ?? rule.plain.title, LONGEST_DETAIL)
    details[rule.id] ??= detached(
      `${what}, ${rule.unit === 'place' ? 'first ' : ''}in ${line ? `${file}:${line}` : file}`,
    )
    this.fileDetails.set(owner, details)
  }

  addPage({ url, entries, verdict, canonical, mainHash: _, contentKey: _key, ...rest }: PageResult): void {
    const isOwnCanonical = canonical === url
    // With the spread first, V8 would make a hidden class for each page.
    const key = JSON.stringify({ isOwnCanonical, canonical: isOwnCanonical ? undefined : canonical, ...rest })
    const outcome: PageOutcome = this.outcomes.get(key) ?? JSON.parse(key)
    this.outcomes.set(key, outcome)
    for (const entry of entries) {
      if (verdict) this.addFaults(entry, verdict)
      this.pages[entry] = outcome
    }
  }

  /** Its own and its page's. With its `lastmod`, also those of its date. */
  faultsOf(entry: number, lastmod?: string): Faults {
    const faults = this.faults[entry] ?? Faults.NONE
    if (!lastmod || this.byDate.length === 0) return faults
    const time = parseW3cDate(lastmod)
    return faults.and({ violations: this.byDate.filter(({ subject }) => subject.hasDate?.(time)) })
  }

  detailsOf({ number, details }: KeptEntry): Details | undefined {
    const later = this.laterDetails[number]
    return later ? { ...later, ...details } : details
  }

  /** Of the file, its robots.txt and the indexes above it. The nearest counts. */
  detailsOfFile({ url, parent }: FileNode): Details {
    const ofRobots = this.fileDetails.get(new URL('/robots.txt', url).href)
    return { ...(parent && this.detailsOfFile(parent)), ...ofRobots, ...this.fileDetails.get(url) }
  }

  pageOf(entry: number): PageOutcome | undefined {
    return this.pages[entry]
  }

  /** In the order of reading. Empty unless entries are kept. */
  *entries(files: readonly FileNode[]): Generator<KeptEntry> {
    const rest = files.values()
    let file: FileNode | undefined
    let number = 0
    for (const batch of this.kept?.batches() ?? []) {
      for (const [loc, line, lastmod, details] of batch) {
        while (!file || number >= file.firstEntry + file.pageEntries) file = rest.next().value as FileNode
        yield { loc, line, lastmod, number: number++, file, details }
      }
    }
  }

  lastmodHistogram(): LastmodHistogram {
    const months: LastmodHistogram['months'] = []
    this.months.forEach((urls, index) => {
      if (urls === 0) return
      const month = `${String(Math.floor(index / 12)).padStart(4, '0')}-${String((index % 12) + 1).padStart(2, '0')}`
      months.push({ month, urls })
    })
    return { months, undated: months.reduce((left, { urls }) => left - urls, this.size) }
  }
}
