import { copyFileSync, existsSync, renameSync, rmSync } from 'node:fs'
import { parseSite, type Site } from '../../model/site.ts'
import type { Target } from '../../site/targets/target.ts'
import type { AuditSummary } from '../audit/report.ts'
import { UrlTable } from '../database/site-database.ts'
import { Database } from '../database/sqlite.ts'
import { KnownFaults } from './known-faults.ts'
import { PROJECT_SCHEMA } from './schema.ts'

const COMMIT_EVERY_MS = 1000

/** The tables of a project. Import it only when it is needed, since loading the driver takes time and memory. */
export class StoredProject extends Database {
  private urlTable: UrlTable | undefined

  get site(): Site {
    return parseSite(this.row<{ url: string }>('SELECT url FROM site')?.url)
  }

  /** The finished audits, oldest first. */
  summaries(): AuditSummary[] {
    const rows = this.rows<{ summary: string }>('SELECT summary FROM audits WHERE summary NOT NULL ORDER BY id')
    return [...rows].map(({ summary }) => JSON.parse(summary))
  }

  /** Its index is read from the file at the first use. */
  get urls(): UrlTable {
    this.urlTable ??= new UrlTable(this, this.site.origin)
    return this.urlTable
  }
}

export interface RunningAudit {
  readonly id: number
  /** When its first run began. A resume keeps it. */
  readonly startedAt: number
  readonly isResumed: boolean
}

/** A project during an audit. */
export class Project extends StoredProject {
  readonly audit: RunningAudit
  private knownFaults: KnownFaults | undefined
  private committedAt = Date.now()
  private readonly lastWrites: (() => void)[] = []

  constructor(
    readonly path: string,
    site: Site,
  ) {
    super({ file: `${path}-unfinished` })
    if (!this.row("SELECT 1 FROM sqlite_schema WHERE name = 'site'")) {
      this.exec(PROJECT_SCHEMA)
      this.run('INSERT INTO site VALUES (?)', site.url)
    }
    const sql = 'SELECT id, started_at AS startedAt FROM audits WHERE finished_at IS NULL'
    const isResumed = this.row(sql) !== undefined
    if (!isResumed) this.run('INSERT INTO audits (started_at) VALUES (?)', Date.now())
    this.audit = { ...(this.row(sql) as RunningAudit), isResumed }
    this.exec('COMMIT; BEGIN')
  }

  /** Whether this page had a fault when the last audit finished. */
  hasKnownFault(url: string): boolean {
    this.knownFaults ??= new KnownFaults(this, this.site.origin)
    return this.knownFaults.has(url)
  }

  /** Call it after each write that a resume may build on. It commits about once a second, and nothing else commits before `finish`. */
  keep(): void {
    if (Date.now() - this.committedAt < COMMIT_EVERY_MS) return
    this.exec('COMMIT; BEGIN')
    this.committedAt = Date.now()
  }

  /** `write` runs in the transaction that ends the audit. */
  atFinish(write: () => void): void {
    this.lastWrites.push(write)
  }

  /** `writeResults` runs in one transaction with the audit's end, so that a kill repeats or skips it whole. */
  async finish(writeResults?: () => void): Promise<void> {
    this.exec('COMMIT; BEGIN')
    writeResults?.()
    for (const write of this.lastWrites) write()
    this.run('UPDATE audits SET finished_at = ? WHERE id = ?', Date.now(), this.audit.id)
    this.exec('COMMIT; PRAGMA journal_mode = delete')
    super.close()
    renameSync(`${this.path}-unfinished`, this.path)
  }

  override async close(): Promise<void> {
    super.close()
  }
}

/** Begins an audit, or goes on with the one that did not finish. */
export async function openProject(path: string, { site }: Target, _options: object): Promise<Project> {
  const copy = `${path}-unfinished`
  rmSync(`${copy}.lock`, { recursive: true, force: true })
  if (!existsSync(copy) && existsSync(path)) copyFileSync(path, copy)
  return new Project(path, site)
}

/** The finished audits. It changes nothing, and may be called during an audit. Close it after use. */
export function readProject(path: string): StoredProject {
  return new StoredProject({ copyOf: path })
}
