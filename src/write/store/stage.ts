import {
  closeSync,
  mkdir,
  mkdirSync,
  openSync,
  readFileSync,
  rmdir,
  rmdirSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs'
import { writeFile } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { dirname, join, resolve } from 'node:path'
import { promisify } from 'node:util'
import { gzip, gzipSync } from 'node:zlib'
import { makeFolder } from '../../model/paths.ts'
import { diskError, FolderStore } from './folder.ts'
import { HEARTBEAT_MS, isDead, lockKindOf, RUN_PREFIX, runName } from './lock.ts'
import { hashOf, type StagedFile } from './store.ts'

const MOST_GZIPPING = 2

/** A run's own folder, where finished files wait until they are published. */
export class Stage {
  readonly path: string
  /** Those that had to be made, the deepest first. */
  readonly madeFolders: readonly string[]
  private readonly heartbeat: NodeJS.Timeout
  private readonly gzipping: Promise<void>[] = []

  /** Inside the output folder, publishing copies nothing. */
  private constructor(parent: string) {
    this.madeFolders = makeFolder(parent)
    this.path = join(parent, runName())
    mkdirSync(this.path, 0o700)
    // A change inside the folder renews its time by the file system's clock, on which all machines agree.
    const beat = join(this.path, '.heartbeat')
    this.heartbeat = setInterval(() => mkdir(beat, () => rmdir(beat, () => {})), HEARTBEAT_MS).unref()
  }

  /** Also clears the stages of dead runs. */
  static async open(parent = tmpdir()): Promise<Stage> {
    const stage = new Stage(resolve(parent))
    const now = statSync(stage.path).mtimeMs
    // A shared temporary folder may not be listed.
    for (const other of await new FolderStore(parent).list(RUN_PREFIX).catch(() => [])) {
      if (!lockKindOf(other.name) && isDead(other, now)) removeIfPossible(join(parent, other.name))
    }
    return stage
  }

  /** Gzips the file if its name says so. The parts may be overwritten as soon as this returns. */
  add(name: string, parts: readonly Buffer[]): void {
    const path = join(this.path, name)
    if (name.endsWith('.gz')) {
      const written = promisify(gzip)(Buffer.concat(parts), { chunkSize: 256 * 1024 }).then((bytes) =>
        writeFile(path, bytes),
      )
      // `settle` reports the failure.
      written.catch(() => {})
      this.gzipping.push(written)
      return
    }
    try {
      writeParts(path, parts)
    } catch (error) {
      throw diskError(error, dirname(this.path))
    }
  }

  /** Waits until few enough files are being gzipped off the main thread. */
  async settle(most = MOST_GZIPPING): Promise<void> {
    try {
      while (this.gzipping.length > most) await this.gzipping.shift()
    } catch (error) {
      throw diskError(error, dirname(this.path))
    }
  }

  /** A child that was added. */
  fileOf({ name, hash }: Omit<StagedFile, 'path'>): StagedFile {
    return { name, hash, path: join(this.path, name) }
  }

  /** Adds a file that is not gzipped. One name may be added in several versions. */
  addVersion(name: string, bytes: Buffer): StagedFile {
    const hash = hashOf([bytes])
    writeFileSync(join(this.path, hash), bytes)
    return { name, hash, path: join(this.path, hash) }
  }

  /** The same content under another name, gzipped if that name says so. */
  addCopy(name: string, file: StagedFile): StagedFile {
    const bytes = readFileSync(file.path)
    const path = join(this.path, hashOf([Buffer.from(name + file.hash)]))
    writeFileSync(path, name.endsWith('.gz') ? gzipSync(bytes) : bytes)
    return { ...file, name, path }
  }

  async close(): Promise<void> {
    clearInterval(this.heartbeat)
    await Promise.allSettled(this.gzipping)
    removeIfPossible(this.path)
    try {
      for (const folder of this.madeFolders) rmdirSync(folder)
    } catch {
      // It now holds output.
    }
  }
}

function writeParts(path: string, parts: readonly Buffer[]): void {
  const handle = openSync(path, 'wx')
  try {
    for (const part of parts) writeFileSync(handle, part)
  } finally {
    closeSync(handle)
  }
}

function removeIfPossible(folder: string): void {
  try {
    rmSync(folder, { recursive: true, force: true })
  } catch {
    // A later run tries again.
  }
}
