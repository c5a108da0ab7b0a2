import { hash } from 'node:crypto'
import { basename } from 'node:path'
import { DAY_MS } from '../../model/date.ts'
import { UrlMap } from '../../model/fingerprints.ts'
import { dayOf } from '../../rules/evidence/fetches.ts'
import type { Rotation } from '../audit/pages/sample.ts'
import type { Export } from '../evidence/google/exports.ts'
import type { IndexState, Performance } from '../evidence/google/search-console.ts'
import type { Project, StoredProject } from './project.ts'

/** When a source was given, and how it ranks. */
export interface Dating {
  /** The latest day of the sources that were given together, in days since 1970. A later one's figures stand. */
  readonly dated: number
  /** For one that this audit was not given: the day on which an earlier one was. */
  readonly givenOn?: string
}

/** The rows of Search Analytics, page by page. An empty page is the last. */
export interface Analytics {
  readonly property: string
  readonly from: string
  readonly to: string
  readonly pages: AsyncIterable<readonly Performance[]> | Iterable<readonly Performance[]>
}

/** An answer of URL Inspection. It has no state when Google gave no verdict. */
export interface Answer {
  readonly url: string
  readonly at: number
  readonly state: IndexState | undefined
}

interface SourceRow {
  readonly id: number
  readonly digest: string
  readonly given_at: number
  readonly dated: number
  readonly about: string
}

interface AnswerRow {
  readonly url: string
  readonly audit_id: number
  readonly at: number
  readonly is_indexed: number | null
  readonly reason: string | null
  readonly canonical: string | null
}

const ANSWERS = 'SELECT url, inspections.* FROM inspections CROSS JOIN urls ON id = url_id'

/** What Search Console said in all a project's audits. */
export class KeptSearchConsole {
  constructor(private readonly project: Project) {}

  /** The `dated` of sources that are given together. */
  dateOf(sources: readonly { readonly to?: string }[]): number {
    const { startedAt } = this.project.audit
    return Math.floor(
      Math.max(0, ...sources.map(({ to }) => Math.min(Date.parse(to ?? '') || startedAt, startedAt))) / DAY_MS,
    )
  }

  /** Keeps those that are new, under whatever name they come. Gives them with those of earlier audits. */
  withExports(given: readonly Export[], dated: number): (Export & Dating)[] {
    const byDigest = new Map(given.map((table) => [hash('sha256', JSON.stringify({ ...table, name: '' })), table]))
    for (const [digest, { pages, ...about }] of byDigest) {
      if (this.project.row('SELECT 1 FROM search_sources WHERE digest = ?', digest)) continue
      // A project may go to a client, and a folder may name a person.
      this.addPart(this.addSource(digest, dated, { ...about, name: basename(about.name) }), 0, pages)
    }
    const sql = "SELECT * FROM search_sources WHERE digest NOT LIKE 'api %' ORDER BY id"
    return [...this.project.rows<SourceRow>(sql)].map((row) => {
      const table = byDigest.get(row.digest)
      if (table) return { ...table, dated: row.dated }
      return { ...aboutOf<Export>(row), pages: [...this.partsOf(row.id)].flat() } as Export & Dating
    })
  }

  /** Keeps the pages as they arrive. Each day's 90 days are nearly those of the day before, so a month keeps its last. */
  keeping({ pages, ...about }: Analytics, dated: number): Analytics & Dating {
    const digest = `api ${about.to.slice(0, 7)}`
    const { project } = this
    project.run('DELETE FROM search_rows WHERE source_id = (SELECT id FROM search_sources WHERE digest = ?)', digest)
    project.run('DELETE FROM search_sources WHERE digest = ?', digest)
    const id = this.addSource(digest, dated, { ...about, kind: 'performance' })
    const addPart = this.addPart.bind(this, id)
    async function* kept(): AsyncGenerator<readonly Performance[]> {
      let part = 0
      for await (const page of pages) {
        addPart(part++, page)
        yield page
      }
    }
    return { ...about, dated, pages: kept() }
  }

  latestAnalytics(): (Analytics & Dating) | undefined {
    const row = this.project.row<SourceRow>(
      "SELECT * FROM search_sources WHERE digest LIKE 'api %' ORDER BY digest DESC LIMIT 1",
    )
    return row && { ...aboutOf(row), pages: this.partsOf(row.id) }
  }

  /** It is committed at once, since it took from a day's quota. */
  addAnswer({ url, at, state }: Answer): void {
    const { project } = this
    project.run(
      'REPLACE INTO inspections VALUES (?, ?, ?, ?, ?, ?)',
      ...[project.urls.add(url), project.audit.id, at],
      ...[state?.isIndexed ?? null, state?.reason ?? null, state?.canonical ?? null],
    )
    project.commit()
  }

  /** The answer that this audit got before it was stopped. */
  answerOf(url: string): Answer | undefined {
    const { urls, audit } = this.project
    const row = this.project.row<AnswerRow>(`${ANSWERS} WHERE url_id = ? AND audit_id = ?`, urls.idOf(url), audit.id)
    return row && answerIn(row)
  }

  /** Each URL's latest verdict in an earlier audit. */
  *earlierAnswers(): Generator<Answer> {
    const sql = `SELECT url, inspections.*, max(audit_id) FROM inspections CROSS JOIN urls ON id = url_id
      WHERE audit_id < ? AND is_indexed NOT NULL GROUP BY url_id`
    for (const row of this.project.rows<AnswerRow>(sql, this.project.audit.id)) yield answerIn(row)
  }

  /** It rests on the earlier audits alone, so that a resume draws the same sample. */
  rotation(): Rotation {
    const { audit, site } = this.project
    /** The last audit that asked about a URL, negative where it was not indexed. */
    const askedIn = new UrlMap(site.origin)
    for (const row of this.project.rows<AnswerRow>(
      `${ANSWERS} WHERE audit_id < ? ORDER BY url_id, audit_id`,
      audit.id,
    )) {
      askedIn.set(row.url, row.is_indexed === 0 ? -row.audit_id : row.audit_id)
    }
    return { round: audit.id, checkedAt: (url) => Math.abs(askedIn.get(url)), hasFault: (url) => askedIn.get(url) < 0 }
  }

  private addSource(digest: string, dated: number, about: object): number {
    const sql = 'INSERT INTO search_sources VALUES (NULL, ?, ?, ?, ?) RETURNING id'
    const values = [digest, this.project.audit.startedAt, dated, JSON.stringify(about)]
    return (this.project.row(sql, ...values) as { id: number }).id
  }

  private addPart(id: number, part: number, rows: readonly object[]): void {
    this.project.run('INSERT INTO search_rows VALUES (?, ?, ?)', id, part, JSON.stringify(rows))
  }

  private *partsOf<Row>(id: number): Generator<Row[]> {
    const sql = 'SELECT rows FROM search_rows WHERE source_id = ? ORDER BY part'
    for (const { rows } of this.project.rows<{ rows: string }>(sql, id)) yield JSON.parse(rows)
  }
}

/** Oldest first. */
export function answersAbout(project: StoredProject, url: string): Answer[] {
  return [...project.rows<AnswerRow>(`${ANSWERS} WHERE url_id = ? ORDER BY audit_id`, project.urls.idOf(url))].map(
    answerIn,
  )
}

function aboutOf<About>({ about, dated, given_at }: SourceRow): About & Dating {
  return { ...JSON.parse(about), dated, givenOn: dayOf(given_at) }
}

function answerIn({ url, at, is_indexed, reason, canonical }: AnswerRow): Answer {
  const state = { isIndexed: is_indexed === 1, reason: reason ?? undefined, canonical: canonical ?? undefined }
  return { url, at, state: is_indexed === null ? undefined : state }
}
