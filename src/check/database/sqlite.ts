import { constants, copyFileSync, mkdtempSync, rmSync } from 'node:fs'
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
  PRAGMA synchronous = off;
  PRAGMA foreign_keys = off;
  PRAGMA cache_size = -16000;`
const MOST_READ_AHEAD = 1024

/**
 * A SQLite database, and the only module that knows the driver. The driver sorts in memory, so a query over many rows
 * must follow an index. A transaction is always open.
 */
export class Database {
  private readonly connection: driver.Database
  private readonly statements = new Map<string, driver.Statement>()
  private folder: string | undefined

  /**
   * Opens `file`, or else a temporary file, which is empty or a copy. A temporary file loses its name once it is open,
   * so not even a killed process leaves it behind.
   */
  constructor({ file, copyOf }: { file?: string; copyOf?: string } = {}) {
    try {
      if (file === undefined) this.folder = mkdtempSync(join(tmpdir(), 'mapwright-'))
      const path = file ?? join(this.folder as string, 'site.db')
      if (copyOf !== undefined) copyFileSync(copyOf, path, constants.COPYFILE_FICLONE)
      this.connection = new driver.Database(path)
      // The first read opens the WAL, which needs the folder.
      this.connection.exec(`${SETTINGS} BEGIN; SELECT 1 FROM sqlite_schema;`)
    } catch (error) {
      throw temporaryFileError(error)
    } finally {
      this.removeFolder()
    }
  }

  /** Runs statements that take no values, such as a schema. */
  exec(sql: string): void {
    try {
      this.connection.exec(sql)
    } catch (error) {
      throw this.explained(error, sql)
    }
  }

  run(sql: string, ...values: Value[]): void {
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

  /** What is not committed is lost. */
  close(): void {
    if (!this.connection.isOpen) return
    for (const statement of this.statements.values()) statement.finalize()
    this.connection.close()
    this.removeFolder()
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
    return /\bdisk\b/.test(messageOf(error)) ? temporaryFileError(error) : error
  }
}
