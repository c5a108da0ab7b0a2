import { accessSync, constants, existsSync, mkdtempSync, readFileSync, writeFileSync } from 'node:fs'
import { homedir, tmpdir } from 'node:os'
import { join, relative, resolve } from 'node:path'
import { buffer } from 'node:stream/consumers'
import { messageOf, UsageError } from '../../model/errors.ts'
import { isInside, unlessAbsent } from '../../model/paths.ts'
import { replaceFile } from '../../model/replace-file.ts'
import { hashOf, type Store } from './store.ts'

// What a run keeps on this machine. It belongs in the working folder, unless that is published or read-only.

const OWN_FOLDER = '.mapwright'

// What hosts say of the kind of build. A preview shares production's cache, but not its data.
const BUILD_VARIABLES = ['VERCEL_ENV', 'CONTEXT', 'CF_PAGES_BRANCH', 'WORKERS_CI_BRANCH', 'AWS_BRANCH']

/** As after `generate .`. */
export function isWorkingFolderPublished(store: Store | undefined): boolean {
  return store?.folder !== undefined && isInside('.', store.folder)
}

/** Where a file goes that has no place of its own yet. */
export function statePath(name: string, store: Store | undefined): string {
  if (existsSync(name)) return name
  try {
    accessSync('.', constants.W_OK)
    if (!isWorkingFolderPublished(store)) return name
  } catch {
    // The user's own folder takes it.
  }
  return join(userFolder(), name)
}

function userFolder(): string {
  const home = process.env.XDG_STATE_HOME || join(homedir(), '.local', 'state')
  return join(home, 'mapwright', keyOf(resolve('.')))
}

/** Keeps a copy of another tool's file before it is replaced, never over an earlier copy. Gives the copy's path. */
export async function keepCopy(store: Store, name: string): Promise<string> {
  const bytes = await buffer((await store.get(name)) as AsyncIterable<Buffer>)
  const places = [
    () => (isWorkingFolderPublished(store) ? undefined : join(OWN_FOLDER, 'replaced')),
    () => join(userFolder(), 'replaced'),
    // A name that others can guess would let them plant a link there.
    () => mkdtempSync(join(tmpdir(), 'mapwright-replaced-')),
  ]
  let failure: unknown
  for (const place of places) {
    try {
      const folder = place()
      if (!folder) continue
      const copy = await copyInto(folder, name, bytes)
      if (folder.startsWith(OWN_FOLDER)) writeFileSync(join(OWN_FOLDER, '.gitignore'), '*\n')
      return copy
    } catch (error) {
      failure = error
    }
  }
  throw new UsageError(
    `${name} was not written by Mapwright, and a copy cannot be kept: ${messageOf(failure)}. Nothing was replaced. Run from a folder that can be written to, or move that file away.`,
    { code: 'cannot-write', cause: failure },
  )
}

async function copyInto(folder: string, name: string, bytes: Buffer): Promise<string> {
  for (let number = 0; ; number++) {
    const copy = join(folder, number === 0 ? name : name.replace('.', `.${number}.`))
    const earlier = unlessAbsent(() => readFileSync(copy))
    if (!earlier) await replaceFile(copy, (path) => writeFileSync(path, bytes))
    if (!earlier || earlier.equals(bytes)) return copy
  }
}

/**
 * A file in `node_modules/.cache`, which hosts keep between builds. Each subject, output folder and kind of build has its
 * own. There is none where no build could empty the output. Outside a project it is in the user's own folder.
 */
export function cachePath(store: Store | undefined, subject: string): string | undefined {
  if (store?.folder === undefined || isWorkingFolderPublished(store)) return undefined
  const key = keyOf(subject, relative('.', store.folder), ...BUILD_VARIABLES.map((name) => process.env[name] ?? ''))
  const isProject = ['node_modules', 'package.json', '.git'].some((name) => existsSync(name))
  return join(isProject ? join('node_modules', '.cache', 'mapwright') : join(userFolder(), 'cache'), `${key}.json`)
}

function keyOf(...parts: string[]): string {
  return hashOf([Buffer.from(JSON.stringify(parts))]).slice(0, 16)
}
