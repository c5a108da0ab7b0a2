import { allGitFields, gitFields } from './run-git.ts'

/** When a file's content was committed, in milliseconds, or why git cannot tell. */
export type FileDate = number | 'shallow' | 'uncommitted'

interface Change {
  time: number
  inFirstCommit: boolean
  /** A file's blob and path after the change. */
  version: string
  /** Set when only its name or mode changed. */
  sameAs?: string
}

// Every option that a user's git config could change is spelled out.
const LOG = ['log', '-z', '--raw', '--no-abbrev', '--root', '-c', '-M100%', '--date-order', '--no-show-signature']

/**
 * The date of every committed file of a repository, by its path, in one pass over the history. It looks for the commit
 * that gave each file its present content, so a rename, or an edit that a merge threw away, is no change.
 */
export async function readFileDates(root: string, signal: AbortSignal): Promise<Map<string, FileDate>> {
  const ask = (...args: string[]): Promise<string[]> => allGitFields(root, args, signal)
  const isShallow = (await ask('rev-parse', '--is-shallow-repository')).join('').trim() === 'true'
  const sought = new Map<string, string[]>()
  for (const line of await ask('ls-tree', '-r', '-z', 'HEAD')) {
    const [, blob, path] = /^\d+ blob (\w+)\t(.*)$/s.exec(line) ?? []
    if (path !== undefined) sought.set(`${blob} ${path}`, [path])
  }
  const dates = new Map<string, FileDate>()
  for await (const changes of changesOf(root, signal)) {
    for (const { time, inFirstCommit, version, sameAs } of changes) {
      const paths = sought.get(version)
      if (paths === undefined) continue
      sought.delete(version)
      if (sameAs !== undefined) sought.set(sameAs, [...paths, ...(sought.get(sameAs) ?? [])])
      // The oldest commit of a shallow clone seems to add every file.
      else for (const path of paths) dates.set(path.normalize(), isShallow && inFirstCommit ? 'shallow' : time)
    }
  }
  const edited = await ask(
    '-c',
    'core.fileMode=false',
    'diff',
    '-z',
    '--name-only',
    '--no-renames',
    '--ignore-submodules',
    'HEAD',
    '--',
  )
  for (const path of edited) dates.set(path.normalize(), 'uncommitted')
  return dates
}

/** The log's fields are a commit's header, then for each file a line of modes, blobs and status, and its paths. */
async function* changesOf(root: string, signal: AbortSignal): AsyncIterable<Change[]> {
  let commit = { time: 0, inFirstCommit: false }
  let line: string[] | undefined
  let oldPath: string | undefined
  for await (const fields of gitFields(root, [...LOG, '--format=%ct %P', 'HEAD', '--'], signal)) {
    const changes: Change[] = []
    for (const field of fields) {
      if (line === undefined) {
        const words = field.trim().split(' ')
        if (words[0]?.startsWith(':')) line = words
        else if (words[0]) commit = { time: Number(words[0]) * 1000, inFirstCommit: words.length === 1 }
      } else if (oldPath === undefined && line.at(-1) === 'R100') {
        oldPath = field
      } else {
        const blob = line.at(-2)
        const keepsContent = !line[0]?.startsWith('::') && line.at(-3) === blob
        changes.push({
          ...commit,
          version: `${blob} ${field}`,
          sameAs: keepsContent ? `${blob} ${oldPath ?? field}` : undefined,
        })
        line = undefined
        oldPath = undefined
      }
    }
    yield changes
  }
}
