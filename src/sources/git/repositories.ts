import { existsSync, realpathSync, statSync } from 'node:fs'
import { dirname, join, relative, sep } from 'node:path'
import { messageOf } from '../../model/errors.ts'
import { type FileDate, readFileDates } from './history.ts'

/** Why a file has no date, in the words of a note. */
export const NO_DATE = {
  shallow:
    'this clone is shallow, and the last change lies before its oldest commit. Fetch the whole history ' +
    '(git fetch --unshallow, or fetch-depth: 0 in GitHub Actions)',
  uncommitted: 'the file is not committed as it stands',
  missing: 'the file does not exist. Check the paths that the function returns',
  folder: 'the function returned a folder. Name the files in it',
  noRepository: 'the file is in no git repository. Build from a clone that has its .git folder',
} as const

/** Finds each file's own repository, a submodule too, and reads each repository's history once. */
export class Repositories {
  private readonly rootOfFolder = new Map<string, string | undefined>()
  private readonly datesOfRoot = new Map<string, Map<string, FileDate> | string>()
  private readonly signal: AbortSignal

  constructor(signal: AbortSignal) {
    this.signal = signal
  }

  /** When the file last changed, in milliseconds, or why that is not known. */
  async dateOf(file: string): Promise<number | string> {
    if (!existsSync(file)) return NO_DATE.missing
    if (statSync(file).isDirectory()) return NO_DATE.folder
    const real = realpathSync.native(file)
    const root = this.rootOf(dirname(real))
    if (root === undefined) return NO_DATE.noRepository
    const dates = this.datesOfRoot.get(root) ?? (await this.read(root))
    if (typeof dates === 'string') return dates
    const date = dates.get(relative(root, real).replaceAll(sep, '/').normalize()) ?? 'uncommitted'
    return typeof date === 'number' ? date : NO_DATE[date]
  }

  private async read(root: string): Promise<Map<string, FileDate> | string> {
    const dates = await readFileDates(root, this.signal).catch(
      (error: unknown) => `the history of ${root} could not be read: ${messageOf(error)}`,
    )
    this.signal.throwIfAborted()
    this.datesOfRoot.set(root, dates)
    return dates
  }

  private rootOf(folder: string): string | undefined {
    if (!this.rootOfFolder.has(folder)) {
      const outer = (): string | undefined => (dirname(folder) === folder ? undefined : this.rootOf(dirname(folder)))
      this.rootOfFolder.set(folder, existsSync(join(folder, '.git')) ? folder : outer())
    }
    return this.rootOfFolder.get(folder)
  }
}
