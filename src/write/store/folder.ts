import {
  closeSync,
  copyFileSync,
  linkSync,
  lstatSync,
  openSync,
  readdirSync,
  readSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs'
import { dirname, join } from 'node:path'
import { codeOf, isMapwrightError, messageOf, UsageError } from '../../model/errors.ts'
import { isFile, unlessAbsent } from '../../model/paths.ts'
import { isHeld, PendingFile } from '../../model/replace-file.ts'
import { hashOf, type StagedFile, type Store, type StoredFile } from './store.ts'

const CHUNK_BYTES = 64 * 1024

const ADVICE: Record<string, string> = {
  ENOSPC: 'Free some space and run again.',
  EDQUOT: 'Free some space and run again.',
  EACCES: "Check the folder's permissions.",
  EPERM: "Check the folder's permissions.",
  EROFS: 'The disk is read-only.',
  ENOTDIR: 'A file stands where a folder should be.',
  EEXIST: 'A file stands where a folder should be.',
}

/** Throws the file system's own errors, for `diskError` to explain. */
export class FolderStore implements Store {
  readonly name: string

  constructor(readonly folder: string) {
    this.name = folder
  }

  async get(name: string): Promise<AsyncIterable<Buffer> | undefined> {
    const path = join(this.folder, name)
    async function* stream(): AsyncGenerator<Buffer> {
      yield* chunksOf(path, () => Buffer.allocUnsafe(CHUNK_BYTES))
    }
    return isFile(path) ? stream() : undefined
  }

  /** One buffer serves every chunk, so memory does not wait for a collector. */
  async quickHash(name: string): Promise<string | undefined> {
    const path = join(this.folder, name)
    const buffer = Buffer.allocUnsafe(CHUNK_BYTES)
    return isFile(path) && !name.endsWith('.gz') ? hashOf(chunksOf(path, () => buffer)) : undefined
  }

  async put(name: string, file: StagedFile): Promise<'done'> {
    const pending = new PendingFile(join(this.folder, name), dirname(file.path))
    try {
      try {
        linkSync(file.path, pending.path)
      } catch {
        // Some file systems have no hard links, and a symbolic link may lead to another disk.
        copyFileSync(file.path, pending.path)
      }
      await pending.commit(join(this.folder, file.name))
      return 'done'
    } finally {
      pending.discard()
    }
  }

  refuseFolders(names: readonly string[]): void {
    const paths = names.map((name) => join(this.folder, name))
    const path = paths.find((each) => unlessAbsent(() => statSync(each))?.isDirectory())
    if (path === undefined) return
    const advice = 'If a route of the site makes it, remove that route. Otherwise move it away.'
    throw new UsageError(`${path} is a folder, so that file cannot be written. ${advice}`, { code: 'cannot-write' })
  }

  async touch(name: string): Promise<void> {
    // Not every file system renews the time when nothing is written.
    writeFileSync(join(this.folder, name), '\n')
  }

  async list(prefix: string): Promise<StoredFile[]> {
    const files = unlessAbsent(() => readdirSync(this.folder, { withFileTypes: true })) ?? []
    return files
      .filter(({ name }) => name.startsWith(prefix))
      .map((file) => {
        const path = join(this.folder, file.name)
        return {
          name: file.name,
          isLink: file.isSymbolicLink(),
          // A site may have many thousands of files here, and few are asked.
          get changedAt() {
            return lstatSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0
          },
        }
      })
  }

  async remove(name: string): Promise<void> {
    rmSync(join(this.folder, name), { force: true })
  }
}

function* chunksOf(path: string, nextBuffer: () => Buffer): Generator<Buffer> {
  // Another job may just have removed it.
  const handle = unlessAbsent(() => openSync(path, 'r'))
  if (handle === undefined) return
  try {
    for (;;) {
      const chunk = nextBuffer()
      const length = readSync(handle, chunk)
      if (length === 0) return
      yield chunk.subarray(0, length)
    }
  } finally {
    closeSync(handle)
  }
}

/** A failed file operation as the user should see it. Any other error stays as it is. */
export function diskError(error: unknown, folder: string): unknown {
  if (isMapwrightError(error) || !(error instanceof Error && 'syscall' in error)) return error
  const advice = isHeld(error)
    ? "If that file is open in another program, close it. Otherwise check the folder's permissions."
    : (ADVICE[codeOf(error) ?? ''] ?? 'Check the disk and run again.')
  return new UsageError(`Cannot write to ${folder}: ${messageOf(error)}. Every published file is whole. ${advice}`, {
    code: 'cannot-write',
    hints: advice.includes('again') ? [] : [{ option: 'out', purpose: 'choose another folder' }],
    cause: error,
  })
}
