import type { Link, LinkQueue } from '../../site/follow-links.ts'
import { isAnswered } from '../../site/pages/classify.ts'
import type { PageFacts } from '../../site/pages/facts.ts'
import type { SiteDatabase } from './site-database.ts'

const MOST_LINKING_PAGES = 5

interface LinksRow {
  readonly url_id: number
  readonly is_redirect: number
  readonly targets: string
}

/** The crawl's queue, on disk. */
export class StoredQueue implements LinkQueue {
  /** How many links it has ever taken. */
  pushed = 0

  constructor(private readonly database: SiteDatabase) {}

  /** A URL is new when it is queued, so the ids keep the order. */
  push({ url, from }: Link, round: number): void {
    const { urls } = this.database
    this.database.run('INSERT INTO queue VALUES (?, ?, ?)', round, urls.add(url), from ? urls.add(from) : null)
    this.pushed++
  }

  shift(): Link | undefined {
    const { database } = this
    const row = database.row<{ round: number; url_id: number; found_on: number | null }>(
      'SELECT * FROM queue ORDER BY round, url_id LIMIT 1',
    )
    if (!row) return undefined
    database.run('DELETE FROM queue WHERE round = ? AND url_id = ?', row.round, row.url_id)
    return { url: database.urls.urlOf(row.url_id) as string, from: database.urls.urlOf(row.found_on ?? 0) }
  }
}

/** The pages that the crawl has read, and their links. */
export class CrawledPages {
  private readonly inTraps = new Set<number>()

  constructor(private readonly database: SiteDatabase) {}

  add(page: PageFacts, leadsTo: readonly string[]): void {
    const { database } = this
    const id = database.urls.add(page.url)
    const targets = leadsTo.map((url) => database.urls.add(url))
    database.run(
      'INSERT INTO pages VALUES (?, ?, ?)',
      id,
      isAnswered(page),
      JSON.stringify({ ...page, links: undefined, nofollowLinks: undefined }),
    )
    database.run('INSERT INTO links VALUES (?, ?, ?)', id, page.redirect?.by === 'status', JSON.stringify(targets))
  }

  addUnfetched(url: string): void {
    const id = this.database.urls.idOf(url)
    if (id > 0) this.database.run('INSERT OR IGNORE INTO unfetched VALUES (?)', id)
  }

  markInTrap(url: string): void {
    this.inTraps.add(this.database.urls.idOf(url))
  }

  latest(url: string): PageFacts | undefined {
    const id = this.database.urls.idOf(url)
    const row = id && this.database.row<{ facts: string }>('SELECT facts FROM pages WHERE url_id = ?', id)
    return row ? JSON.parse(row.facts) : undefined
  }

  /** Undefined also for a page that gave no lasting answer, so that it is asked for again. */
  get(url: string): PageFacts | undefined {
    const page = this.latest(url)
    return page && isAnswered(page) ? page : undefined
  }

  has(url: string): boolean {
    const id = this.database.urls.idOf(url)
    return id > 0 && this.database.row('SELECT 1 FROM pages WHERE url_id = ? AND is_answered', id) !== undefined
  }

  /** In the order in which the crawl met them. */
  *all(): Generator<PageFacts> {
    const sql = 'SELECT facts FROM pages ORDER BY url_id'
    for (const { facts } of this.database.rows<{ facts: string }>(sql)) yield JSON.parse(facts)
  }

  *unfetched(): Generator<string> {
    const sql = 'SELECT url FROM unfetched CROSS JOIN urls ON id = url_id'
    for (const { url } of this.database.rows<{ url: string }>(sql)) yield url
  }

  /** The ids of the URLs that a page leads to. */
  linksOf(id: number): { targets: number[]; isRedirect: boolean } {
    const row = this.database.row<LinksRow>('SELECT * FROM links WHERE url_id = ?', id)
    return { targets: row ? JSON.parse(row.targets) : [], isRedirect: row?.is_redirect === 1 }
  }

  /**
   * For each of these URLs that has links: how many pages have one, and the first few. The pages of traps count only
   * where no other page has the link. It reads the whole table.
   */
  pagesLinkingTo(ids: readonly number[]): Map<number, { count: number; first: string[] }> {
    const wanted = new Set(ids)
    const found = new Map<number, { count: number; first: string[] }>()
    const foundInTraps: typeof found = new Map()
    if (wanted.size === 0) return found
    for (const row of this.database.rows<LinksRow>('SELECT * FROM links WHERE NOT is_redirect')) {
      const tallies = this.inTraps.has(row.url_id) ? foundInTraps : found
      for (const target of JSON.parse(row.targets) as number[]) {
        if (!wanted.has(target) || target === row.url_id) continue
        const linking = tallies.get(target) ?? { count: 0, first: [] }
        tallies.set(target, linking)
        if (++linking.count <= MOST_LINKING_PAGES) linking.first.push(this.database.urls.urlOf(row.url_id) as string)
      }
    }
    return new Map([...foundInTraps, ...found])
  }
}
