// What differs between the file systems of Linux, macOS and Windows.
import { existsSync, mkdirSync, readdirSync, realpathSync, statSync } from 'node:fs'
import { basename, dirname, join, resolve } from 'node:path'
import { codeOf } from './errors.ts'

export function unlessAbsent<Result>(operation: () => Result): Result | undefined {
  try {
    return operation()
  } catch (error) {
    if (codeOf(error) === 'ENOENT' || codeOf(error) === 'ENOTDIR') return undefined
    throw error
  }
}

export function isFile(path: string): boolean {
  return unlessAbsent(() => statSync(path))?.isFile() === true
}

/**
 * Whether two paths lead to one file or folder, through links or in another letter case or Unicode form. Until it exists,
 * the disk cannot be asked, so such spellings count as one, as they do on macOS.
 */
export function isSameFile(first: string, second: string): boolean {
  const [one, other] = [realPathOf(first), realPathOf(second)]
  if (one === other) return true
  if (one.normalize().toLowerCase() !== other.normalize().toLowerCase()) return false
  // File numbers cannot tell: some drives give one to all files, and some give one to each spelling.
  return existsSync(one) === existsSync(other) && !areListedApart(one, other)
}

/** Whether the folder in which two paths part has both spellings. */
function areListedApart(one: string, other: string): boolean {
  if (dirname(one) === one) return false
  if (dirname(one) !== dirname(other)) return areListedApart(dirname(one), dirname(other))
  const names = unlessAbsent(() => readdirSync(dirname(one))) ?? []
  return names.includes(basename(one)) && names.includes(basename(other))
}

/** Whether `path` is the folder, or lies in it. */
export function isInside(path: string, folder: string): boolean {
  return upwardFrom(realPathOf(path)).some((each) => isSameFile(each, folder))
}

/** Makes a folder and those above it. Gives those that were missing, the deepest first. */
export function makeFolder(path: string): string[] {
  const missing = upwardFrom(path).filter((folder) => !existsSync(folder))
  // Windows refuses to make the root of a drive, though it is there.
  if (missing.length > 0) mkdirSync(path, { recursive: true })
  return missing
}

/** Puts a word before a file's ending: `urls.csv.gz` becomes `urls.partial.csv.gz`. */
export function withInfix(path: string, word: string): string {
  return path.replace(/(?:(?<=[^/\\])(?:\.sarif\.json|\.\w+)(?:\.gz)?)?$/i, `.${word}$&`)
}

/** The absolute path, and each folder above it. */
export function upwardFrom(path: string): string[] {
  const absolute = resolve(path)
  return dirname(absolute) === absolute ? [absolute] : [absolute, ...upwardFrom(dirname(absolute))]
}

/** Follows links, as far as the path exists. */
function realPathOf(path: string): string {
  try {
    return realpathSync.native(path)
  } catch {
    const absolute = resolve(path)
    return dirname(absolute) === absolute ? absolute : join(realPathOf(dirname(absolute)), basename(absolute))
  }
}
