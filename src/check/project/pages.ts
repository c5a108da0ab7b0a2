import { hash } from 'node:crypto'
import { deflateRawSync, inflateRawSync } from 'node:zlib'
import { VERSION } from '../../model/package.ts'
import { pathStart } from '../../model/url.ts'
import type { PageFacts } from '../../site/pages/facts.ts'
import type { Outline } from '../../site/pages/outline.ts'
import type { Stop } from '../../site/pages/redirects.ts'
import type { PageStore, StoredPage } from '../../site/pages/stored.ts'
import type { Target } from '../../site/targets/target.ts'
import type { Project } from './project.ts'

interface Row {
  readonly isCurrent: number
  readonly setting: number
  readonly assets: number
  readonly facts: string
  readonly extras: Uint8Array | null
  readonly links: Uint8Array | null
}

/** How a page was read, and the frame that it had. */
interface Setting {
  readonly reader: string
  readonly frame?: Outline['frame']
}

/** The JSON in `facts`. A `canonical` that is the page's own URL is `true` there. */
interface Facts extends Pick<StoredPage, 'validators'> {
  readonly page: Partial<PageFacts>
  readonly outline?: Omit<Outline, 'frame' | 'extras'>
}

/** What most pages have, and is therefore not stored. */
const USUAL: Partial<PageFacts> = {
  status: 200,
  isHtml: true,
  isBotChallenge: false,
  mayBeBlockPage: false,
  hasNoindexHeader: false,
  isEmptyShell: false,
  isNamedByPath: false,
}
const NO_LINKS = { alternates: [] }
const MOST_CACHED_PARTS = 500

/** Each page's latest reading. Nothing of them is held in memory. */
export class ProjectPages implements PageStore {
  /** Facts count only for the release, the server and the browser that gave them. */
  private readonly reader: string
  /** Files cost no request, and may have been built anew since. */
  private readonly keepsPages: boolean
  private readonly parts = new Map<number, unknown>()

  constructor(
    private readonly project: Project,
    private readonly target: Target,
  ) {
    const { folder, browser, name } = target
    this.reader = [VERSION, folder ? 'folder' : URL.parse(name)?.origin, browser ? 'rendered' : 'plain'].join(' ')
    this.keepsPages = !folder || browser !== undefined
    project.atFinish(() => this.tidy())
  }

  get(url: string, address: string): ReturnType<PageStore['get']> {
    const id = this.keepsPages && this.project.urls.idOf(address)
    const sql = `
      SELECT setting_id AS setting, assets_id AS assets, facts, extras, links, url_id IN current_pages AS isCurrent
      FROM pages WHERE url_id = ?`
    const row = id && this.project.row<Row>(sql, id)
    if (!row) return undefined
    const { reader, frame = [] } = this.partOf<Setting>(row.setting)
    if (reader !== this.reader) return undefined
    const { page: facts, validators, outline } = JSON.parse(row.facts) as Facts
    const isCurrent = row.isCurrent === 1
    if (!isCurrent && (!validators || this.target.browser || this.project.hasKnownFault(url))) return undefined
    const page = Object.assign(
      { url },
      USUAL,
      facts,
      row.links ? JSON.parse(inflateRawSync(row.links).toString()) : NO_LINKS,
    )
    page.assets = this.partOf(row.assets)
    if (page.canonical === true) page.canonical = url
    const extras = new Uint32Array(row.extras?.slice().buffer ?? new ArrayBuffer(0))
    return { page, validators, outline: outline && { frame, extras, ...outline }, isCurrent }
  }

  set(address: string, { page, validators, outline }: StoredPage): void {
    if (!this.keepsPages) return
    const { project } = this
    const { url, canonical, links, nofollowLinks, words, alternates, assets = [], ...short } = page
    if (this.hidesSecret([page.redirect, links, alternates])) return
    const unusual = Object.entries(short).filter(([name, value]) => value !== USUAL[name as keyof PageFacts])
    const facts = Object.fromEntries([...unusual, ['canonical', canonical === url || canonical]])
    const { frame, extras, ...rest } = outline ?? {}
    // robots.txt says nothing of other hosts.
    const root = url.slice(0, pathStart(url) + 1)
    const sql = `
      INSERT INTO pages VALUES (?, ?, ?, ?, ?, ?)
      ON CONFLICT DO UPDATE SET (setting_id, assets_id, facts, extras, links) = (?2, ?3, ?4, ?5, ?6)`
    project.run(
      sql,
      project.urls.add(address),
      this.addPart({ reader: this.reader, frame }),
      this.addPart(assets.filter((href) => href.startsWith(root))),
      JSON.stringify({ page: facts, validators, outline: outline && rest }),
      extras?.length ? new Uint8Array(extras.buffer) : null,
      links || alternates.length > 0
        ? deflateRawSync(JSON.stringify({ links, nofollowLinks, words, alternates }))
        : null,
    )
    this.confirm(address)
  }

  confirm(address: string): void {
    this.project.run('INSERT OR IGNORE INTO current_pages VALUES (?)', this.project.urls.idOf(address))
    this.project.keep()
  }

  stopAt(url: string): Stop | undefined {
    const row = this.project.row<{ stop: string }>(
      'SELECT stop FROM current_stops WHERE url = ? AND reader = ?',
      url,
      this.reader,
    )
    return row && JSON.parse(row.stop)
  }

  addStop(stop: Stop): void {
    if (!this.keepsPages || this.hidesSecret(stop.redirect)) return
    this.project.run(
      'INSERT OR REPLACE INTO current_stops VALUES (?, ?, ?)',
      stop.url,
      this.reader,
      JSON.stringify(stop),
    )
    this.project.keep()
  }

  /** A URL whose secret is masked can be asked for only by the run that met it. */
  private hidesSecret(urls: unknown): boolean {
    return this.target.mask !== undefined && JSON.stringify([urls]).includes('***')
  }

  private addPart(part: Setting | readonly string[]): number {
    const json = JSON.stringify(part)
    const id = Number.parseInt(hash('sha1', json).slice(0, 12), 16)
    if (this.parts.has(id)) return id
    this.project.run('INSERT OR IGNORE INTO page_parts VALUES (?, ?)', id, json)
    this.cache(id, json)
    return id
  }

  private partOf<Part>(id: number): Part {
    const sql = 'SELECT json FROM page_parts WHERE id = ?'
    return (this.parts.get(id) ?? this.cache(id, (this.project.row(sql, id) as { json: string }).json)) as Part
  }

  private cache(id: number, json: string): unknown {
    if (this.parts.size === MOST_CACHED_PARTS) this.parts.clear()
    return this.parts.set(id, JSON.parse(json)).get(id)
  }

  private tidy(): void {
    this.project.exec(`
      DELETE FROM current_pages;
      DELETE FROM current_stops;
      DELETE FROM page_parts WHERE id NOT IN (SELECT setting_id FROM pages) AND id NOT IN (SELECT assets_id FROM pages)`)
  }
}
