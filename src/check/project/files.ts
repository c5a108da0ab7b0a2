import { createHash } from 'node:crypto'
import {
  closeSync,
  copyFileSync,
  createReadStream,
  existsSync,
  linkSync,
  openSync,
  readdirSync,
  readSync,
  renameSync,
  rmSync,
} from 'node:fs'
import { join } from 'node:path'
import { formatMoment } from '../../model/date.ts'
import { isMapwrightError, messageOf, UsageError } from '../../model/errors.ts'
import { isFile, unlessAbsent, withInfix } from '../../model/paths.ts'
import { endOfLinks, isHeld, PendingFile } from '../../model/replace-file.ts'
import { isDamage } from '../database/sqlite.ts'
import { isMarker, ProjectLock } from './lock.ts'
import { APPLICATION_ID, PROJECT_VERSION } from './schema.ts'

// The start of every SQLite file, and where it has the schema's two pragmas.
const HEADER = { length: 100, magic: 'SQLite format 3\0', userVersion: 60, applicationId: 68 }
const JOURNALS = ['-journal', '-wal']
const COPY = 'copy'
// On Windows, a virus scanner holds a changed file for a moment.
const WHEN_FREE = { recursive: true, force: true, maxRetries: 8 }
const RESUMES = 'The same command then goes on where this one stopped.'

/**
 * A project on disk. SQLite tools do not see our driver's locks, so an audit never writes to the user's file. It works
 * on a copy in the folder `NAME-unfinished`, and its result takes the file's place in one rename.
 */
export class ProjectFiles {
  /** At the end of any symbolic links. */
  readonly path: string
  readonly copy: string
  readonly lock: ProjectLock
  readonly folder: string

  /** `name` is the path as the user wrote it. */
  constructor(readonly name: string) {
    this.path = endOfLinks(name)
    this.folder = `${this.path}-unfinished`
    this.copy = join(this.folder, COPY)
    this.lock = new ProjectLock(this.folder, name)
  }

  /** Empties the folder of all but its locks, and on request the copy. */
  sweep({ keepsCopy = false } = {}): void {
    const kept = keepsCopy ? [COPY, `${COPY}-wal`] : []
    // First, since a copy without its WAL would pass for a whole one.
    if (!keepsCopy) rmSync(this.copy, WHEN_FREE)
    for (const name of readdirSync(this.folder)) {
      if (!isMarker(name) && !kept.includes(name)) rmSync(join(this.folder, name), WHEN_FREE)
    }
  }

  /** A new file, which becomes the project on `commit`. */
  createNext(): PendingFile {
    return new PendingFile(this.path, this.folder)
  }

  /**
   * Gives the file a second name if another program has changed it, or is about to. That program's journal must go
   * with it, since SQLite would apply it to the next file of this name.
   */
  async keepIfEdited(hash: string, startedAt: number): Promise<string | undefined> {
    const { path } = this
    const sidecars = [...JOURNALS, '-shm'].filter((suffix) => existsSync(path + suffix))
    const kept = withInfix(path, `edited-${formatMoment(startedAt).replace(/[:-]/g, '')}`)
    const isEdited = existsSync(path) && (sidecars.length > 0 || (await hashOf(path)) !== hash)
    for (const suffix of sidecars) renameSync(path + suffix, kept + suffix)
    if (!isEdited) return undefined
    rmSync(kept, { force: true })
    try {
      // With a link, what the program has yet to write arrives too.
      linkSync(path, kept)
    } catch {
      copyFileSync(path, kept)
    }
    return kept
  }

  readonly explain = (error: unknown): unknown => explainFailure(this.name, error)
}

/** Refuses a file that this release cannot take for a project. It only reads. */
export function checkProjectFile(name: string): void {
  const refusal = (problem: string): UsageError => new UsageError(`${name} ${problem}`, { code: 'cannot-read' })
  if (!existsSync(name)) throw refusal('does not exist. An audit with a project makes it.')
  const header = isFile(name) ? firstBytesOf(name) : undefined
  if (header?.length === 0) throw refusal('is empty, so it is no Mapwright project. Delete it, or name another file.')
  if (header?.length !== HEADER.length || header.toString('latin1', 0, HEADER.magic.length) !== HEADER.magic) {
    throw refusal('is no Mapwright project. Name a project, or for a new one a file that does not exist yet.')
  }
  if (header.readUInt32BE(HEADER.applicationId) !== APPLICATION_ID) {
    throw refusal('is the SQLite file of another program, and no Mapwright project. Name another file.')
  }
  const version = header.readUInt32BE(HEADER.userVersion)
  if (version > PROJECT_VERSION) {
    const versions = `It has version ${version}, and this release reads up to version ${PROJECT_VERSION}.`
    throw refusal(`is from a later release of Mapwright. ${versions} Upgrade Mapwright.`)
  }
  // A journal starts with zeros for as long as the file is whole without it.
  const journals = JOURNALS.map((suffix) => endOfLinks(name) + suffix)
  const journal = journals.find((path) => unlessAbsent(() => firstBytesOf(path))?.[0])
  if (journal === undefined) return
  const advice = 'Close that program. If it has crashed, read the project once with any SQLite tool.'
  throw new UsageError(`Another program has changes to ${name} in ${journal}. ${advice}`, { code: 'busy' })
}

function firstBytesOf(path: string): Buffer {
  const file = openSync(path, 'r')
  try {
    const bytes = Buffer.alloc(HEADER.length)
    return bytes.subarray(0, readSync(file, bytes))
  } finally {
    closeSync(file)
  }
}

/** By content, since a cache or a backup restores a file with another date. */
export async function hashOf(path: string): Promise<string> {
  const hash = createHash('sha1')
  for await (const bytes of createReadStream(path)) hash.update(bytes)
  return hash.digest('hex')
}

/** Words an error of SQLite or of the system. Any other is given back. */
export function explainFailure(name: string, cause: unknown): unknown {
  const failure = (problem: string, code: 'cannot-read' | 'cannot-write' | 'busy'): UsageError =>
    new UsageError(problem, { code, cause })
  if (isMapwrightError(cause) || !(cause instanceof Error)) return cause
  const message = messageOf(cause)
  if (isHeld(cause))
    return failure(`Cannot replace ${name}, since another program has it open. Close it there. ${RESUMES}`, 'busy')
  if (isDamage(cause)) {
    return failure(`The project ${name} is damaged: ${message}. Restore a backup, or name a new file.`, 'cannot-read')
  }
  if (/^(?:ENOSPC|EFBIG|EDQUOT)\b|\bdisk\b/.test(message) && !/^E(?:ACCES|PERM|ROFS)\b/.test(message)) {
    return failure(`Cannot write the project ${name}: ${message}. Free some space. ${RESUMES}`, 'cannot-write')
  }
  const isKnown = 'syscall' in cause || cause.name === 'SQLite3Error'
  return isKnown ? failure(`Cannot use the project ${name}: ${message}.`, 'cannot-read') : cause
}
