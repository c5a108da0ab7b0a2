import { codeOf, isMapwrightError, messageOf, UsageError } from '../../model/errors.ts'

const ADVICE: Record<string, string> = {
  ENOSPC: 'Free some space and run again.',
  EDQUOT: 'Free some space and run again.',
  EACCES: "Check the folder's permissions, or choose another with --out.",
  EPERM: "Check the folder's permissions, or choose another with --out.",
  EROFS: 'Choose a writable folder with --out.',
  ENOTDIR: 'A file stands where a folder should be. Check --out.',
  EEXIST: 'A file stands where a folder should be. Check --out.',
  EISDIR: 'A folder has the name of a file that is to be written. Move it away.',
}

/** A failed file operation as the user should see it. Any other error stays as it is. */
export function diskError(error: unknown, folder: string): unknown {
  if (isMapwrightError(error) || !(error instanceof Error && 'syscall' in error)) return error
  const advice = ADVICE[codeOf(error) ?? ''] ?? 'Check the disk and run again.'
  return new UsageError(`Cannot write to ${folder}: ${messageOf(error)}. Every published file is whole. ${advice}`, {
    cause: error,
  })
}

export function unlessAbsent<Result>(operation: () => Result): Result | undefined {
  try {
    return operation()
  } catch (error) {
    if (codeOf(error) === 'ENOENT') return undefined
    throw error
  }
}
