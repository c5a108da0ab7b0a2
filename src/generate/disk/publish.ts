import { renameSync, rmSync, type Stats, statSync } from 'node:fs'
import { type FileHandle, open } from 'node:fs/promises'
import { join } from 'node:path'
import { UsageError } from '../../model/errors.ts'
import type { HashedFile, Ownership } from './ownership.ts'
import { keepCopy } from './replaced.ts'

const PARALLEL_SYNCS = 8

interface Publication {
  readonly out: string
  readonly workspace: string
  readonly ownership: Ownership
  /** Every child that the new index names, changed or not. */
  readonly children: readonly HashedFile[]
  /** The staged names, in the order in which they must appear: children, the index, robots.txt. */
  readonly staged: readonly string[]
  /** Staged names that another tool's file now has. */
  readonly replaced: readonly string[]
  readonly leftovers: readonly string[]
}

/** The names among these that another tool's file has. Refuses to write over another Mapwright index's files. */
export async function findReplaced(names: readonly string[], ownership: Ownership, out: string): Promise<string[]> {
  const replaced: string[] = []
  for (const name of names) {
    const owner = await ownership.of(name)
    if (owner.is === 'another-tool') replaced.push(name)
    if (owner.is === 'another-index') {
      throw new UsageError(
        `${join(out, name)} belongs to ${owner.index}, another Mapwright index in that folder. If you renamed the index, delete ${owner.index}. Otherwise give the two configs different group names.`,
      )
    }
  }
  return replaced
}

/**
 * Moves the staged files into place. Wherever this stops, every file is whole and the index names none that is missing.
 * Gives the paths of the copies it kept.
 */
export async function publish(publication: Publication): Promise<string[]> {
  const { out, workspace, ownership, children, staged, replaced, leftovers } = publication
  for (let start = 0; start < staged.length; start += PARALLEL_SYNCS) {
    await Promise.all(
      staged.slice(start, start + PARALLEL_SYNCS).map((name) => prepare(join(workspace, name), join(out, name))),
    )
  }
  const copies = replaced.map((name) => keepCopy(join(out, name)))
  if (staged.length + leftovers.length > 0) ownership.openJournal(children)
  for (const name of staged) renameSync(join(workspace, name), join(out, name))
  const childByFoldedName = new Map(children.map(({ name }) => [name.toLowerCase(), name]))
  for (const name of leftovers) {
    // Where the file system ignores case, a leftover's name may now lead to a new child.
    const twin = childByFoldedName.get(name.toLowerCase())
    if (!twin || statSync(join(out, twin)).ino !== statSync(join(out, name)).ino)
      rmSync(join(out, name), { force: true })
  }
  ownership.closeJournal()
  return copies
}

/** Gets a staged file onto the disk, with the permissions of the file whose place it takes. */
async function prepare(staged: string, published: string): Promise<void> {
  const before = statSync(published, { throwIfNoEntry: false })
  const file = await open(staged, 'r+')
  try {
    // Some file systems report a full disk only here.
    await file.datasync()
    // Where that is not allowed, or the file system has no owners, the file stays as any new one would be.
    if (before) await copyPermissions(before, file).catch(() => {})
  } finally {
    await file.close()
  }
}

/** The mode comes last: without its group, 640 would lock the web server out. */
async function copyPermissions({ uid, gid, mode }: Stats, file: FileHandle): Promise<void> {
  // Only root may give a file away.
  await file.chown(uid, gid).catch(() => file.chown(-1, gid))
  await file.chmod(mode & 0o777)
}
