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
  const timer = setTimeout(
    () => clock.abort(new Error(`no answer within ${formatNumber(milliseconds / 1000)} s`)),
    milliseconds,
  )
  try {
    return await untilAborted(() => work(signal), signal)
  } finally {
    clearTimeout(timer)
  }
}

/** Rejects as soon as `signal` aborts, without waiting for `work`. */
export async function untilAborted<Result>(
  work: () => Result | PromiseLike<Result>,
  signal: AbortSignal | undefined,
): Promise<Result> {
  signal?.throwIfAborted()
  let stop = (): void => {}
  try {
    return await new Promise<Result>((resolve, reject) => {
      stop = () => reject(signal?.reason)
      signal?.addEventListener('abort', stop)
      Promise.resolve(work()).then(resolve, reject)
    })
  } finally {
    signal?.removeEventListener('abort', stop)
  }
}

/** Aborts with the first of those that are given. */
export function anyOf(...signals: (AbortSignal | undefined)[]): AbortSignal {
  return AbortSignal.any(signals.filter((signal) => signal !== undefined))
}
