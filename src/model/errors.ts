/** The tool could not do the job: usage, config, an unwritable folder. */
export class UsageError extends Error {
  override readonly name: string = 'UsageError'
  readonly exitCode: number = 2
}

/** The data is at fault: invalid entries, a guard, a failed source. */
export class DataError extends Error {
  override readonly name: string = 'DataError'
  readonly exitCode: number = 1
}

/** Told by shape, because a config file may load a second copy of this package. */
export function isMapwrightError(error: unknown): error is UsageError | DataError {
  const exitCode = (error as Partial<UsageError> | undefined)?.exitCode
  return (exitCode === 1 || exitCode === 2) && /^(Usage|Data|Generate)Error$/.test((error as Error).name)
}

/** An error's message, with the cause that `fetch` and many clients hide one level down. */
export function messageOf(error: unknown): string {
  if (!(error instanceof Error)) return String(error)
  const cause = error.cause instanceof Error ? error.cause.message : ''
  return cause && !error.message.includes(cause) ? `${error.message} (${cause})` : error.message
}

/** The system's code for an error, such as `ENOENT`. */
export function codeOf(error: unknown): string | undefined {
  const code = (error as { code?: unknown } | undefined)?.code
  return typeof code === 'string' ? code : undefined
}
