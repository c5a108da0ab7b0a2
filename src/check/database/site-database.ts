import { UrlMap } from '../../model/fingerprints.ts'
import type { ParsedUrl } from '../../model/url.ts'
import { SCHEMA } from './schema.ts'
import { Database } from './sqlite.ts'

/** The tables of one site. Import it only when it is needed, since loading the driver takes time and memory. */
export class SiteDatabase extends Database {
  readonly urls: UrlTable

  constructor(origin: string) {
    super()
    this.exec(SCHEMA)
    this.urls = new UrlTable(this, origin)
  }
}

/** Gives each URL the id by which the other tables know it. Ids count from 1. */
export class UrlTable {
  /** The table's index, at 17 bytes a URL. An id is negative while its URL is not stored. */
  private readonly ids: UrlMap
  /** Not the count, since a project's rows may have been rolled back or deleted. */
  private lastId = 0

  constructor(
    private readonly database: Database,
    origin: string,
  ) {
    this.ids = new UrlMap(origin)
    for (const { id, url } of database.rows<{ id: number; url: string }>('SELECT id, url FROM urls')) {
      this.ids.set(url, id)
      this.lastId = id
    }
  }

  get size(): number {
    return this.lastId
  }

  /** 0 for a URL that has none. */
  idOf(url: ParsedUrl | string): number {
    return Math.abs(this.ids.get(url))
  }

  urlOf(id: number): string | undefined {
    return this.database.row<{ url: string }>('SELECT url FROM urls WHERE id = ?', id)?.url
  }

  /** Stores the URL if it is new, and gives its id. */
  add(url: ParsedUrl | string): number {
    const known = this.ids.get(url)
    if (known > 0) return known
    const id = -known || ++this.lastId
    this.ids.set(url, id)
    this.database.run('INSERT INTO urls VALUES (?, ?)', id, typeof url === 'string' ? url : url.href)
    return id
  }

  /** Gives a URL an id, and does not store it. */
  reserveId(url: ParsedUrl): number {
    if (this.ids.get(url) === 0) this.ids.set(url, -++this.lastId)
    return this.idOf(url)
  }
}
