import { randomBytes } from 'node:crypto'
import { lstatSync, readlinkSync, realpathSync, renameSync, rmSync, type Stats, statSync, writeFileSync } from 'node:fs'
import { type FileHandle, open } from 'node:fs/promises'
import { basename, dirname, join, resolve } from 'node:path'
import { setTimeout } from 'node:timers/promises'
import { codeOf } from './errors.ts'
import { makeFolder } from './paths.ts'

// A virus scanner holds a new file for a moment.
const RENAME_WAITS_MS = [10, 30, 100, 300, 1000, 2000]

/** The one way to replace a file: it is whole, or untouched. A symbolic link is followed, and permissions are kept. */
export class PendingFile {
  /** Write the new content here. */
  readonly path: string
  private readonly target: string

  /** The content waits beside the file, or in `folder`, which must be on the same disk. */
  constructor(path: string, folder?: string) {
    const before = statSync(path, { throwIfNoEntry: false })
    // A pipe or a device, such as /dev/stdout, can only be written to.
    const isStream = before !== undefined && !before.isFile() && !before.isDirectory()
    this.target = isStream ? path : endOfLinks(path)
    const name = `.${basename(this.target).slice(0, 60)}.${randomBytes(4).toString('hex')}.tmp`
    this.path = isStream ? path : join((this.target === path && folder) || dirname(this.target), name)
  }

  /** Makes missing folders, and fails at once where the file cannot be written. */
  static beside(path: string): PendingFile {
    makeFolder(dirname(path))
    const pending = new PendingFile(path)
    // For a folder, that is the system's own refusal.
    const probe = statSync(path, { throwIfNoEntry: false })?.isDirectory() ? path : pending.path
    if (pending.path !== pending.target) writeFileSync(probe, '')
    return pending
  }

  /** Puts the content in place, with the permissions of the file `like`. */
  async commit(like = this.target): Promise<void> {
    if (this.path === this.target) return
    const before = statSync(like, { throwIfNoEntry: false })
    const file = await open(this.path, 'r+')
    try {
      // Some file systems report a full disk only here.
      await file.datasync()
      // Where that is not allowed, or the file system has no owners, the file stays as any new one would be.
      if (before?.isFile()) await copyPermissions(before, file).catch(() => {})
    } finally {
      await file.close()
    }
    await renameWhenFree(this.path, this.target)
  }

  /** Harmless after `commit`. */
  discard(): void {
    if (this.path !== this.target) rmSync(this.path, { force: true })
  }
}

/** Replaces a file with what `write` puts at the path that it is given. */
export async function replaceFile(path: string, write: (temporaryPath: string) => unknown): Promise<void> {
  const pending = PendingFile.beside(path)
  try {
    await write(pending.path)
    await pending.commit()
  } finally {
    pending.discard()
  }
}

/** Waits a few seconds for another program to close either file. */
export async function renameWhenFree(from: string, to: string): Promise<void> {
  for (const wait of RENAME_WAITS_MS) {
    try {
      return renameSync(from, to)
    } catch (error) {
      if (!isHeld(error)) throw error
      await setTimeout(wait)
    }
  }
  renameSync(from, to)
}

/** Windows refuses to replace a file that another program has open. */
export function isHeld(error: unknown): boolean {
  return (error as NodeJS.ErrnoException).syscall === 'rename' && /^E(?:PERM|BUSY|ACCES)$/.test(codeOf(error) ?? '')
}

/** Unlike `realpath`, it also follows a link to a file that is not there yet. */
export function endOfLinks(path: string): string {
  if (!lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink()) return path
  return endOfLinks(resolve(realpathSync(dirname(path)), readlinkSync(path)))
}

/** The mode comes last: without its group, 640 would lock the web server out. */
async function copyPermissions({ uid, gid, mode }: Stats, file: FileHandle): Promise<void> {
  // Only root may give a file away.
  await file.chown(uid, gid).catch(() => file.chown(-1, gid))
  await file.chmod(mode & 0o777)
}
