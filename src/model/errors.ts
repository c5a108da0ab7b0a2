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
  const message = ownMessageOf(error)
  const cause = error instanceof Error && error.cause instanceof Error ? ownMessageOf(error.cause) : ''
  return message.includes(cause) ? message : `${message} (${cause})`
}

/** Some clients throw plain objects, and Node gives a refused connection to `localhost` as a wordless list of errors. */
function ownMessageOf(error: unknown): string {
  if (typeof error !== 'object' || error === null) return String(error)
  const { message, errors, name } = error as { message?: unknown; errors?: unknown; name?: unknown }
  const texts = [message, Array.isArray(errors) && errors[0]?.message, codeOf(error), name]
  return texts.find((text): text is string => typeof text === 'string' && text !== '') ?? 'an error with no message'
}

/** The system's code for an error, such as `ENOENT`. */
export function codeOf(error: unknown): string | undefined {
  const code = (error as { code?: unknown } | undefined)?.code
  return typeof code === 'string' ? code : undefined
}
