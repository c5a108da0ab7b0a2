import { DAY_MS, parseW3cDate } from '../../model/date.ts'
import { countOf } from '../../model/text.ts'
import { type ParsedUrl, parseUrl } from '../../model/url.ts'
import type { MovedDates } from '../../rules/audit-events.ts'
import { LEAST_PAGES, lastmodUntrue } from '../../rules/dates/lastmod-untrue.ts'
import type { RuleEngine } from '../../rules/engine.ts'
import type { SpooledList } from '../../sitemap/record/spool.ts'
import type { CheckedEntry } from '../audit/file-checker.ts'
import type { PageResult } from '../audit/pages/check-pages.ts'
import type { Rotation } from '../audit/pages/sample.ts'
import type { Project } from './project.ts'

/** What it takes to tell whether a page's date moved with its content. */
interface Dated {
  readonly lastmod: number | null
  /** The `mainHash` that the page has had at each check with this date. Null once that has changed. */
  readonly content: string | null
}

type Check = [id: number, isRead: boolean, lastmod: Dated['lastmod'], content: Dated['content']]

/**
 * When each page was last checked, and with which date and content. A page that was read only because another one
 * leads to it does not count. This audit's checks are written at its finish, so a resume sees what its first run saw.
 */
export class PageChecks {
  /** By the URL's id. 0 for never. */
  private readonly times: Readonly<Record<'asked' | 'read' | 'lastmod', Float64Array>>
  /** By the URL's id. 1 where its date is not the one of their last reading. */
  private readonly newlyDated: Uint8Array
  /** By the entry's number. NaN for no valid date. */
  private readonly lastmods: number[] = []
  private readonly counts = { dated: 0, compared: 0, changed: 0, moved: 0, untrue: 0 }
  private example: MovedDates['example'] | undefined

  constructor(
    private readonly project: Project,
    private readonly checks: SpooledList<Check>,
  ) {
    const size = project.urls.size + 1
    const times = { asked: new Float64Array(size), read: new Float64Array(size), lastmod: new Float64Array(size) }
    const sql = 'SELECT url_id AS id, asked_at AS asked, read_at AS read, lastmod FROM page_checks'
    for (const row of project.rows<Dated & { id: number; asked: number; read: number | null }>(sql)) {
      times.asked[row.id] = row.asked
      times.read[row.id] = row.read ?? 0
      times.lastmod[row.id] = row.lastmod ?? 0
    }
    this.times = times
    this.newlyDated = new Uint8Array(size)
    project.atFinish(() => this.save())
  }

  /** The start of the last finished audit that read the page. */
  readAt(url: string): number | undefined {
    return this.times.read[this.project.urls.idOf(url)] || undefined
  }

  /** A first audit has none, and so checks the sample that it would without a project. */
  get rotation(): Rotation | undefined {
    const { project, times } = this
    if (!times.asked.some(Boolean)) return undefined
    return {
      round: project.audit.id,
      // A page that never answers would otherwise head the queue for ever.
      checkedAt: (url) => times.asked[project.urls.idOf(url)],
      hasFault: (url) => project.hasKnownFault(url),
      hasNewDate: (url) => this.newlyDated[project.urls.idOf(url)] === 1,
    }
  }

  /** The pages that were in no sitemap at their last check, the longest ago read first. */
  unlistedPages(): ParsedUrl[] {
    const sql = "SELECT loc FROM faults WHERE finding_id IN (SELECT id FROM findings WHERE finding ->> 'rule' = ?)"
    const urls = [...this.project.rows<{ loc: string }>(sql, 'page-unlisted')].flatMap(({ loc }) => parseUrl(loc) ?? [])
    const askedAt = (url: ParsedUrl): number => this.times.asked[this.project.urls.idOf(url)] ?? 0
    return urls.sort((first, second) => askedAt(first) - askedAt(second))
  }

  addEntry({ entry, url, number }: CheckedEntry): void {
    const lastmod = parseW3cDate(entry.lastmod ?? '')
    this.lastmods[number] = lastmod
    const id = url && lastmod ? this.project.urls.idOf(url) : 0
    const before = this.times.lastmod[id]
    if (before && before !== lastmod) this.newlyDated[id] = 1
  }

  addListed({ url, entries, verdict, mainHash }: PageResult): void {
    const id = this.project.urls.add(url)
    const lastmod = this.lastmods[entries[0] as number] || null
    const isDated = lastmod !== null && mainHash !== undefined
    if (lastmod !== null) this.counts.dated++
    const content = isDated ? this.compare(id, url, { lastmod, content: mainHash }) : null
    this.checks.add([id, verdict !== undefined, isDated ? lastmod : null, content], 0)
  }

  addUnlisted(url: string): void {
    this.checks.add([this.project.urls.add(url), true, null, null], 0)
  }

  /** Puts the dates before the rules, at the site's first sitemap. Gives a sentence for what could not be checked. */
  judgeDates(
    engine: RuleEngine,
    file: string,
    onCleared: ((rule: string, loc: string) => void) | undefined,
  ): { notChecked: string[] } {
    const { counts, example } = this
    if (example) engine.emit('movedDates', { ...counts, example, place: () => ({ file }) })
    const hasEnough = counts.compared >= LEAST_PAGES
    // Dates that stand still prove nothing, since the site may not have been built since.
    // Nor is it fixed when too few of its untrue dates were met.
    if (hasEnough ? counts.changed > 0 && counts.untrue * 2 <= counts.changed : !this.lastmods.some(Boolean))
      onCleared?.(lastmodUntrue.id, file)
    if (hasEnough || counts.dated === 0 || !engine.hears('movedDates')) return { notChecked: [] }
    const compared = counts.compared === 0 ? 'no dated page' : `only ${countOf(counts.compared, 'dated page')}`
    return {
      notChecked: [
        `Whether dates move only with the content, since ${compared} could be compared with an earlier audit.`,
      ],
    }
  }

  /** Gives the content to keep. A sitemap may follow a change late, so the next move after any change is a true one. */
  private compare(id: number, url: string, now: { lastmod: number; content: string }): Dated['content'] {
    const { counts } = this
    const sql = 'SELECT lastmod, content FROM page_checks WHERE url_id = ?'
    const before = this.times.read[id] ? this.project.row<Dated>(sql, id) : undefined
    if (!before?.lastmod) return now.content
    counts.compared++
    const isSame = before.content === now.content
    if (now.lastmod === before.lastmod) return isSame ? now.content : null
    counts.changed++
    if (!isLater(now.lastmod, before.lastmod)) return now.content
    counts.moved++
    if (isSame && ++counts.untrue === 1) this.example = { url, before: before.lastmod, now: now.lastmod }
    return now.content
  }

  private save(): void {
    const { project } = this
    const { startedAt } = project.audit
    const asked = 'INSERT INTO page_checks (url_id, asked_at) VALUES (?, ?) ON CONFLICT DO UPDATE SET asked_at = ?2'
    const read = `
      INSERT INTO page_checks VALUES (?1, ?2, ?2, ?3, ?4)
      ON CONFLICT DO UPDATE SET (asked_at, read_at, lastmod, content) = (?2, ?2, ?3, ?4)`
    for (const batch of this.checks.batches()) {
      for (const [id, isRead, lastmod, content] of batch) {
        if (isRead) project.run(read, id, startedAt, lastmod, content)
        else project.run(asked, id, startedAt)
      }
    }
  }
}

/** A date that goes back is being corrected, and a day that gains its time has not moved. */
function isLater(now: number, before: number): boolean {
  const gainsTime = before % DAY_MS === 0 && now % DAY_MS !== 0 && now - before < 2 * DAY_MS
  return now > before && !gainsTime
}
