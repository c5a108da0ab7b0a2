import { parseSite, type Site } from '../../model/site.ts'
import { LONG_AUDIT_SECONDS } from '../audit/progress.ts'
import type { AuditSummary } from '../audit/report.ts'
import { UrlTable } from '../database/site-database.ts'
import { Database } from '../database/sqlite.ts'
import { checkProjectFile, explainFailure, type ProjectFiles } from './files.ts'
import { KnownFaults } from './known-faults.ts'

/** What a kill may lose. */
const COMMIT_EVERY = { ms: 250, writes: 32 }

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
}

/** What an audit's copy knows of itself. */
export interface Unfinished {
  /** Of the user's file, when it was copied. */
  readonly hash: string
  readonly release: string
  /** Where the pages come from: an origin, or a folder. */
  readonly source: string
  readonly isRendered: number
  /** When it last kept something, if it has. */
  readonly activeAt: number | null
  /** Set once it has run to its end, and was incomplete. 0 if it was too short to be worth a retry. */
  readonly retryUntil: number | null
}

/** `restart`: a new audit in an unfinished one's copy, which keeps its evidence and its pages' validators. */
export type Start = 'new' | 'resume' | 'restart'

/** A project during an audit. Made by `openProject`. */
export class Project extends StoredProject {
  readonly audit: RunningAudit
  private knownFaults: KnownFaults | undefined
  private readonly openedAt = Date.now()
  private readonly lastWrites: (() => void)[] = []
  private readonly isInOldCopy: boolean
  /** Set if this run retries an incomplete audit. */
  private readonly retryUntil: number | null
  private committedAt = 0
  private uncommitted = 0
  /** Whether the copy is to outlast this run. */
  private keepsCopy: boolean

  constructor(
    private readonly files: ProjectFiles,
    start: Start,
  ) {
    super({ file: files.copy, explain: files.explain })
    const sql = 'SELECT id, started_at AS startedAt FROM audits ORDER BY id DESC LIMIT 1'
    this.audit = this.row(sql) as RunningAudit
    this.retryUntil = (this.row('SELECT * FROM unfinished') as Unfinished).retryUntil
    this.isInOldCopy = start === 'restart'
    this.keepsCopy = start !== 'new'
  }

  /** Whether this page had a fault when the last audit finished. */
  hasKnownFault(url: string): boolean {
    this.knownFaults ??= new KnownFaults(this, this.site.origin)
    return this.knownFaults.has(url)
  }

  /** Call it after each write that a resume may build on. It commits now and then, and never in between. */
  keep(): void {
    if (++this.uncommitted >= COMMIT_EVERY.writes || Date.now() - this.committedAt >= COMMIT_EVERY.ms) this.commit()
  }

  /** `write` runs in the transaction that ends the audit. */
  atFinish(write: () => void): void {
    this.lastWrites.push(write)
  }

  /**
   * Puts the audit into the user's file. The results go into a second copy, so that the first can be resumed until the
   * rename. Gives the name under which the old file stays, if another program has changed it meanwhile.
   */
  async finish(writeResults?: () => void): Promise<string | undefined> {
    const { files, audit } = this
    try {
      if (this.uncommitted > 0) this.commit()
      const { hash } = this.row('SELECT hash FROM unfinished') as Unfinished
      const next = files.createNext()
      this.moveToCopy(next.path)
      writeResults?.()
      for (const write of this.lastWrites) write()
      this.run('UPDATE audits SET finished_at = ? WHERE id = ?', Date.now(), audit.id)
      this.freeStatements()
      this.exec('DROP TABLE unfinished')
      this.verify()
      this.seal()
      files.lock.confirm()
      const edited = await files.keepIfEdited(hash, audit.startedAt)
      await next.commit()
      this.keepsCopy = false
      return edited
    } catch (error) {
      throw files.explain(error)
    } finally {
      this.uncommitted = 0
    }
  }

  /** For what must not be asked for twice, even after a kill. */
  commit(): void {
    this.files.lock.confirm()
    this.run('UPDATE unfinished SET activeAt = ?, retryUntil = NULL', Date.now())
    this.exec('COMMIT; BEGIN')
    this.keepsCopy = true
    this.committedAt = Date.now()
    this.uncommitted = 0
  }

  /**
   * For an audit that ran to its end, and is incomplete. A long one may be retried for as long again as it has taken,
   * and this gives that deadline. A later audit reads its own pages, and takes over only the evidence.
   */
  endIncomplete(hasEvidence: boolean): number | undefined {
    if (this.uncommitted > 0) this.commit()
    const now = Date.now()
    const isLong = now - this.audit.startedAt > LONG_AUDIT_SECONDS * 1000
    // A retry counts only its own time, or nightly retries would never read a page again.
    const taken = now - (this.retryUntil === null ? this.audit.startedAt : this.openedAt)
    const until = this.keepsCopy && isLong ? Math.max(now + taken, this.retryUntil ?? 0) : undefined
    this.run('UPDATE unfinished SET retryUntil = ?', until ?? 0)
    this.exec('COMMIT; BEGIN')
    this.keepsCopy = this.isInOldCopy || hasEvidence || until !== undefined
    return until
  }

  /** Leaves the project as it was, with nothing to resume. */
  discard(): void {
    this.uncommitted = 0
    this.keepsCopy = false
  }

  override async close(): Promise<void> {
    const { files } = this
    try {
      if (this.uncommitted > 0) this.commit()
    } catch {
      // The disk is full, or the lock is lost. The last commit stands.
    }
    try {
      // After a takeover the files are another audit's, and even closing would write to them.
      if (!files.lock.isHeld) return
      super.close()
      files.sweep({ keepsCopy: this.keepsCopy })
    } catch {
      // Windows may hold a file for a while. The next audit sweeps again.
    } finally {
      await files.lock.release()
    }
  }
}

/** The finished audits. It changes nothing, and may be called during an audit. Close it after use. */
export function readProject(name: string): StoredProject {
  const explain = (error: unknown): unknown => explainFailure(name, error)
  try {
    checkProjectFile(name)
  } catch (error) {
    throw explain(error)
  }
  return new StoredProject({ copyOf: name, explain })
}
