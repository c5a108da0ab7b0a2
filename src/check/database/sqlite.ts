import { chmodSync, constants, copyFileSync, mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import driver from 'node-sqlite3-wasm'
import { messageOf } from '../../model/errors.ts'
import { temporaryFileError } from '../../sitemap/record/spool.ts'

type Value = string | number | boolean | Uint8Array | null

// With this driver's default journal, a killed process corrupts the file. Its WAL works only under an exclusive lock.
const SETTINGS = `
  PRAGMA locking_mode = exclusive;
  PRAGMA journal_mode = wal;
  PRAGMA foreign_keys = off;
  PRAGMA secure_delete = on;
  PRAGMA cache_size = -16000;`
const MOST_READ_AHEAD = 1024

export interface DatabaseSource {
  /** Default: a temporary file. It loses its name once it is open, so not even a killed process leaves it behind. */
  readonly file?: string
  /** What the temporary file starts as. */
  readonly copyOf?: string
  /** Turns the driver's error into one for the user. */
  readonly explain?: (error: unknown) => unknown
}

/**
 * A SQLite database, and the only module that knows the driver. The driver sorts in memory, so a query over many rows
 * must follow an index. A transaction is always open.
 */
export class Database {
  private connection!: driver.Database
  private readonly statements = new Map<string, driver.Statement>()
  private folder: string | undefined
  /** SQLite may have rolled back, so a later write could refer to rows that are gone. */
  private diskFailure: unknown

  constructor(private readonly source: DatabaseSource = {}) {
    try {
      this.open(source.file ?? this.createTemporaryFile(), source.file === undefined ? 'off' : 'normal')
    } finally {
      this.removeFolder()
    }
  }

  /** Runs statements that take no values, such as a schema. */
  exec(sql: string): void {
    if (this.diskFailure) throw this.diskFailure
    try {
      this.connection.exec(sql)
    } catch (error) {
      throw this.explained(error, sql)
    }
  }

  run(sql: string, ...values: Value[]): void {
    if (this.diskFailure) throw this.diskFailure
    try {
      this.prepared(sql).run(values)
    } catch (error) {
      throw this.explained(error, sql)
    }
  }

  *rows<Row>(sql: string, ...values: Value[]): Generator<Row> {
    try {
      yield* this.prepared(sql).iterate(values) as Iterable<Row>
    } catch (error) {
      throw this.explained(error, sql)
    }
  }

  row<Row>(sql: string, ...values: Value[]): Row | undefined {
    return [...this.rows<Row>(sql, ...values)][0]
  }

  /**
   * Looks up rows by `id`, in a table that no longer changes. `sql` takes the first and the last id of a range, which
   * grows while the ids come in order: a query for each of a million URLs would double the time of an audit.
   */
  rowsById<Row extends { id: number }>(sql: string): (id: number) => readonly Row[] {
    let range: Row[][] = []
    let first = 0
    return (id) => {
      const end = first + range.length
      if (id < first || id >= end) {
        const length = id === end ? Math.min(2 * range.length + 1, MOST_READ_AHEAD) : 1
        range = new Array(length)
        first = id
        for (const row of this.rows<Row>(sql, id, id + length - 1)) {
          if (!range[row.id - id]?.push(row)) range[row.id - id] = [row]
        }
      }
      return range[id - first] ?? []
    }
  }

  /** Reads the whole file, and throws if it is damaged. */
  verify(): void {
    const sql = 'PRAGMA quick_check(1)'
    const answer = this.row<{ quick_check: string }>(sql)?.quick_check
    if (answer !== 'ok') throw this.explained(new Error('database disk image is malformed'), sql)
  }

  /** Commits, and closes it as one plain file, which any tool can read even in a read-only folder. */
  seal(): void {
    this.freeStatements()
    this.exec('COMMIT; PRAGMA journal_mode = delete')
    this.disconnect()
  }

  /** What is not committed is lost. */
  close(): void {
    this.disconnect()
    this.removeFolder()
  }

  /** Commits, and goes on in a copy. The first file stays as it is now. */
  protected moveToCopy(file: string): void {
    this.freeStatements()
    this.exec('COMMIT; PRAGMA wal_checkpoint(truncate)')
    this.disconnect()
    copyFileSync(this.source.file as string, file, constants.COPYFILE_FICLONE)
    this.open(file, 'off')
  }

  private createTemporaryFile(): string {
    const { copyOf } = this.source
    try {
      this.folder = mkdtempSync(join(tmpdir(), 'mapwright-'))
      const file = join(this.folder, 'site.db')
      if (copyOf === undefined) return file
      copyFileSync(copyOf, file, constants.COPYFILE_FICLONE)
      chmodSync(file, 0o600)
      return file
    } catch (error) {
      throw temporaryFileError(error)
    }
  }

  /** With `normal`, the file also survives a loss of power. */
  private open(file: string, synchronous: 'off' | 'normal'): void {
    try {
      this.connection = new driver.Database(file)
      // The first read opens the WAL, which needs the folder.
      this.connection.exec(`${SETTINGS} PRAGMA synchronous = ${synchronous}; BEGIN; SELECT 1 FROM sqlite_schema;`)
    } catch (error) {
      this.disconnect()
      throw this.explained(error, '')
    }
  }

  private disconnect(): void {
    this.freeStatements()
    if (this.connection?.isOpen) this.connection.close()
  }

  protected freeStatements(): void {
    for (const statement of this.statements.values()) statement.finalize()
    this.statements.clear()
  }

  private removeFolder(): void {
    try {
      if (this.folder) rmSync(this.folder, { recursive: true, force: true })
    } catch {
      // Windows may keep an open file's name, and so its folder, until the file is closed.
    }
  }

  private prepared(sql: string): driver.Statement {
    const statement = this.statements.get(sql) ?? this.connection.prepare(sql)
    this.statements.set(sql, statement)
    return statement
  }

  private explained(error: unknown, sql: string): unknown {
    try {
      this.statements.get(sql)?.finalize()
    } catch {
      // A statement that has failed throws the same error again when it is freed.
    }
    this.statements.delete(sql)
    const isOfDisk = /\bdisk\b/.test(messageOf(error))
    const explained = this.source.explain?.(error) ?? (isOfDisk ? temporaryFileError(error) : error)
    if (isOfDisk) this.diskFailure = explained
    return explained
  }
}

export function isDamage(error: unknown): boolean {
  return /\bmalformed\b|is not a database/.test(messageOf(error))
}
