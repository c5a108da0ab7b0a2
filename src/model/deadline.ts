import { formatNumber } from './text.ts'

/**
 * Runs `work` with a signal of its own, and rejects when the time is up or `outer` aborts, even if `work` ignores it.
 */
export async function withDeadline<Result>(
  milliseconds: number,
  work: (signal: AbortSignal) => Result | PromiseLike<Result>,
  outer?: AbortSignal,
): Promise<Result> {
  const clock = new AbortController()
  const signal = outer ? AbortSignal.any([outer, clock.signal]) : clock.signal
  signal.throwIfAborted()
  const timer = setTimeout(
    () => clock.abort(new Error(`no answer within ${formatNumber(milliseconds / 1000)} s`)),
    milliseconds,
  )
  let stop = (): void => {}
  try {
    return await new Promise<Result>((resolve, reject) => {
      stop = () => reject(signal.reason)
      signal.addEventListener('abort', stop)
      Promise.resolve(work(signal)).then(resolve, reject)
    })
  } finally {
    clearTimeout(timer)
    signal.removeEventListener('abort', stop)
  }
}
