import { hash } from 'node:crypto'
import { DAY_MS } from '../../model/date.ts'
import { Fingerprint, FingerprintMap, stableHash } from '../../model/fingerprints.ts'
import { withoutEncoding } from '../../model/url-encoding.ts'
import { Keys } from '../audit/baseline/keys.ts'
import type { SiteDatabase } from '../database/site-database.ts'
import type { Request } from '../evidence/logs/formats.ts'
import type { Project } from './project.ts'

/** What the crawlers' ranges said of a request's address. The file holds the position in this list. */
const STANDINGS = ['genuine', 'unverified', 'impostor'] as const

/** Before the last logged request. Of older fetches, only each URL's first and last are kept. */
const KEPT_MS = 90 * DAY_MS
/** Enough to tell a crawler's requests of one second apart, and too few to test a guess at a private URL. */
const TARGET_VALUES = 256

export type Standing = (typeof STANDINGS)[number]

/** Stands for a URL in `fetches`. Only the end of an audit shows whether one that only logs know may be stored. */
export function fetchKeyOf(url: string): number {
  return Number.parseInt(hash('sha256', withoutEncoding(url)).slice(0, 12), 16)
}

/** What the logs of all a project's audits said. `Totals` is whatever their reader counts beside the fetches. */
export class KeptLogs<Totals> {
  /** Undefined until logs have been given. */
  readonly before: { readonly auditId: number; readonly totals: Totals } | undefined
  /** How often each line has stood in the current file. */
  private repeats = new FingerprintMap()
  private readonly fingerprint = new Fingerprint()
  /** The requests before this time are no longer told apart, so each is taken to be counted. */
  private readonly keptFrom: number

  constructor(private readonly project: Project) {
    const row = project.row<{ audit_id: number; totals: string }>('SELECT * FROM log_totals')
    this.before = row && { auditId: row.audit_id, totals: JSON.parse(row.totals) }
    this.keptFrom = this.startOfKeptTime()
    project.atFinish(() => this.prune())
  }

  /** Keeps all that `read` adds, with the totals that it gives, or else nothing. */
  async adding(read: () => Promise<Totals>): Promise<void> {
    const { project } = this
    project.exec('SAVEPOINT logs')
    const totals = await read().catch((error) => {
      try {
        project.exec('ROLLBACK TO logs')
      } catch {
        // A full disk has rolled back the whole transaction.
      }
      throw error
    })
    project.run('REPLACE INTO log_totals VALUES (1, ?, ?)', project.audit.id, JSON.stringify(totals))
    project.exec('RELEASE logs')
    project.commit()
  }

  /** Equal lines in one file are so many requests. In two files they are the same request, given twice. */
  startFile(): void {
    this.repeats = new FingerprintMap()
  }

  /** Notes that a crawler's request is counted. Gives the standing under which it was counted before, if it was. */
  addRequest(
    { time, method, host, target, status, address, agent, id }: Request,
    standing: Standing,
  ): Standing | undefined {
    const { project, repeats } = this
    if (time < this.keptFrom) return standing
    const part = (stableHash(target) >>> 0) % TARGET_VALUES
    const line = this.fingerprint.stableOf(`${time} ${method} ${host} ${part} ${status} ${address} ${agent} ${id}`)
    const repeat = repeats.get(line)
    repeats.set(line, repeat + 1)
    const values = [Math.floor(time / 1000), (line.low + repeat) | 0]
    const row = project.row<{ standing: number }>(
      'SELECT standing FROM log_lines WHERE second = ? AND key = ?',
      ...values,
    )
    const before = row && STANDINGS[row.standing]
    if (before !== standing)
      project.run('REPLACE INTO log_lines VALUES (?, ?, ?)', ...values, STANDINGS.indexOf(standing))
    return before
  }

  /** A `count` of -1 takes a fetch back. One of 0 is counted already, though its row may have been pruned. */
  addFetch(url: string, day: number, status: number, isDoubtful: boolean, count: number, time: number): void {
    this.project.run(
      `INSERT INTO fetches VALUES (?1, ?2, ?3, ?4, ?5 >= 0, ?6)
       ON CONFLICT DO UPDATE SET count = max(0, count + ?5), latest = max(latest, excluded.latest)`,
      ...[fetchKeyOf(url), day, status, isDoubtful, count, time],
    )
  }

  /** For a URL that is no secret, and that the project would not store otherwise. Its fetches then last. */
  addPublic(url: string): void {
    this.project.urls.add(url)
  }

  /** Puts a URL's kept fetches into an audit's own table. `idOf` is asked only for a URL that has some. */
  copyFetches(url: string, database: SiteDatabase, idOf: () => number | undefined): void {
    // A page may have a row for each day of a year, and passing each through the driver would cost ten times as much.
    const { rows = '[]' } =
      this.project.row<{ rows: string }>(
        `SELECT json_group_array(json_array(day, status, is_doubtful, count, latest)) AS rows
         FROM fetches WHERE url_key = ? AND count > 0`,
        fetchKeyOf(url),
      ) ?? {}
    const id = rows === '[]' ? undefined : idOf()
    if (id === undefined) return
    database.run(
      `INSERT OR IGNORE INTO fetches
       SELECT ?, value ->> 0, value ->> 1, value ->> 2, value ->> 3, value ->> 4 FROM json_each(?)`,
      ...[id, rows],
    )
  }

  /** Every URL that the project knows by its text. */
  *knownUrls(): Generator<string> {
    for (const { url } of this.project.rows<{ url: string }>('SELECT url FROM urls')) yield url
  }

  /** Tells the URLs that were known when logs were last given. That the logs lack a newer one says nothing. */
  knownThen(): (url: string) => boolean {
    const { project, before } = this
    // The audit that was given them may never have finished. The next one then stands for it.
    const finished = 'SELECT id FROM audits WHERE id >= ? AND finished_at NOT NULL ORDER BY id LIMIT 1'
    const audit = project.row<{ id: number }>(finished, before?.auditId ?? 0)
    if (!audit) return () => true
    // Ids rise with time.
    const sql = 'SELECT max(url_id) AS last FROM url_states WHERE audit_id <= ?'
    const last = project.row<{ last: number | null }>(sql, audit.id)?.last ?? 0
    return (url) => project.urls.idOf(url) > 0 && project.urls.idOf(url) <= last
  }

  private startOfKeptTime(): number {
    // A wrong clock must not make all later requests look old.
    const sql = 'SELECT max(second) AS last FROM log_lines WHERE second <= ?'
    const last = this.project.row<{ last: number | null }>(sql, this.project.audit.startedAt / 1000)?.last ?? 0
    return Math.floor((last * 1000 - KEPT_MS) / DAY_MS) * DAY_MS
  }

  /** Drops the old requests, and the fetches of all URLs that the project does not name, since a hash can be guessed. */
  private prune(): void {
    const { project } = this
    const from = this.startOfKeptTime()
    const known = new Keys()
    for (const url of this.knownUrls()) known.push(fetchKeyOf(url))
    const unknown = new Keys()
    for (const { key } of project.rows<{ key: number }>('SELECT DISTINCT url_key AS key FROM fetches')) {
      if (!known.has(key)) unknown.push(key)
    }
    for (const key of unknown) project.run('DELETE FROM fetches WHERE url_key = ?', key)
    project.run('DELETE FROM log_lines WHERE second < ?', from / 1000)
    project.run(
      `DELETE FROM fetches WHERE day < ?
       AND day > (SELECT min(day) FROM fetches AS other WHERE other.url_key = fetches.url_key AND count > 0)
       AND day < (SELECT max(day) FROM fetches AS other WHERE other.url_key = fetches.url_key AND count > 0)`,
      from / DAY_MS,
    )
  }
}
