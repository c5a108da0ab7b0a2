import { pageKeyOf } from '../../formats/html/links.ts'
import { isErrorPage } from '../../formats/html/non-pages.ts'
import type { PageFacts } from '../../formats/html/page-facts.ts'
import { type Batch, excluded, type ItemMark, type SourceContext, unreadable } from '../../model/source.ts'
import { isInFolder } from '../../model/url.ts'
import { CanonicalTally } from '../pages/canonical-tally.ts'
import { entryOfPage, keepListedAlternates, type PageEntry, reasonToLeaveOut } from '../pages/page-entry.ts'
import { PageNotes } from '../pages/page-notes.ts'
import type { Link } from './frontier.ts'

const NOTES: Record<string, string> = {
  'broken-link': 'Linked but not found, and left out',
  restricted: 'Closed to the crawler (401 or 403), and left out',
  'crawl-limit': 'Past maxPages, and left out with whatever they link to',
}

interface Page {
  entry: PageEntry
  canonical: string | undefined
}

/** What became of each URL of a crawl. */
export class CrawlResults {
  private readonly notes = new PageNotes()
  private readonly context: SourceContext
  private readonly tally: CanonicalTally
  private readonly pages: Page[] = []
  private marks: { mark: ItemMark; link: Link }[] = []

  constructor(context: SourceContext) {
    this.context = context
    this.tally = new CanonicalTally(context.site.url)
  }

  leaveOut(link: Link, reason: string): void {
    this.marks.push({ mark: excluded(reason, link.url), link })
    const note = NOTES[reason]
    if (note) this.notes.add(note, link.from ? `${link.url} (on ${link.from})` : link.url)
  }

  fail(link: Link, why: string): void {
    const reason = `the crawl could not read it (${why}), so pages behind it may be missing too; try again, or add it to \`skip\``
    this.marks.push({ mark: unreadable(reason, link.url), link })
  }

  addPage(link: Link, facts: PageFacts): void {
    const { url } = link
    const { canonical = url } = facts
    const path = `/${url.slice(this.context.site.url.length)}`
    const reason = isErrorPage(path, facts) ? 'error-page' : reasonToLeaveOut(facts)
    if (reason) this.leaveOut(link, reason)
    else if (pageKeyOf(canonical) !== pageKeyOf(url)) {
      this.tally.leftOut(path, canonical)
      this.leaveOut(link, 'canonical')
    } else {
      this.tally.listed(facts.canonical !== undefined)
      this.pages.push({ entry: entryOfPage(url, facts, this.notes), canonical: facts.canonical })
    }
  }

  /** The exclusions and failures since the last call. */
  takeMarks(): Batch {
    const marks = this.marks
    this.marks = []
    return {
      items: marks.map(({ mark }) => mark),
      placeOf: (index) => ({ file: marks[index]?.link.from ?? this.context.site.url }),
    }
  }

  /** The entries, sorted, so that a sitemap does not change with the order of a menu. */
  finish(): Batch {
    const { site, note } = this.context
    this.tally.check(note)
    const entries = this.oneSpellingOfEach().sort((first, second) => (first.loc < second.loc ? -1 : 1))
    const locs = new Set(entries.map(({ loc }) => loc))
    const spellings = new Map(entries.map(({ loc }) => [pageKeyOf(loc), loc]))
    for (const entry of entries) {
      keepListedAlternates(entry, (href) =>
        locs.has(href) || !isInFolder(href, site.url) ? href : spellings.get(pageKeyOf(href)),
      )
    }
    this.notes.tell(note)
    return { items: entries, placeOf: (index) => ({ file: entries[index]?.loc ?? site.url }) }
  }

  /**
   * Servers give one page at `/a`, `/a/` and `/a/index.html`. A page whose canonical is another of these still counts
   * if that one did not, since it may well redirect back.
   */
  private oneSpellingOfEach(): PageEntry[] {
    const rank = ({ entry, canonical }: Page): number => (canonical === entry.loc ? 0 : canonical ? 2 : 1)
    const inOrder = this.pages.toSorted(
      (first, second) => rank(first) - rank(second) || first.entry.loc.length - second.entry.loc.length,
    )
    const keptByKey = new Map<string, PageEntry[]>()
    for (const page of inOrder) {
      const { entry } = page
      const kept = keptByKey.get(pageKeyOf(entry.loc)) ?? []
      if (kept.some(({ contentHash }) => rank(page) === 2 || contentHash === entry.contentHash)) {
        this.leaveOut({ url: entry.loc }, rank(page) === 2 ? 'canonical' : 'same-page')
      } else {
        keptByKey.set(pageKeyOf(entry.loc), [...kept, entry])
      }
    }
    return [...keptByKey.values()].flat()
  }
}
