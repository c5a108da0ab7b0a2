import { anyOf } from '../../model/deadline.ts'
import type { Failure } from '../../model/delivery.ts'
import { isMapwrightError } from '../../model/errors.ts'
import { BodyError, emptyReply, type GetOptions, type Reply } from '../../sitemap/tree/reply.ts'
import { openTarget, type TargetOptions } from './open-target.ts'
import { createTarget, type Target } from './target.ts'

export const STOPPED: Failure = { kind: 'stopped', message: 'the audit was stopped' }

/**
 * Opens a target that falls silent once `stop` aborts, so that a job's steps run to their end with no more requests.
 * Its pages are then left out, and after `graceMs` each other request or download fails as `stopped`, which no rule
 * holds against the site. Rejects if the stop comes before the site's robots.txt, since nothing is known then.
 */
export async function openStoppable(
  given: string | URL,
  options: TargetOptions,
  stop: AbortSignal,
  graceMs: number,
): Promise<Target> {
  stop.throwIfAborted()
  const silence = new AbortController()
  let isOpen = false
  const fallSilent = (): void => silence.abort(stop.reason)
  const onStop = (): unknown => (isOpen && graceMs > 0 ? setTimeout(fallSilent, graceMs).unref() : fallSilent())
  stop.addEventListener('abort', onStop, { once: true })
  const { signal } = options
  const target = await openTarget(given, {
    ...options,
    signal: anyOf(signal, silence.signal),
  })
  const robots = await target.robotsOf(target.site.origin)
  stop.throwIfAborted()
  isOpen = true

  async function* untilSilent(body: Reply['body']): AsyncGenerator<Uint8Array> {
    try {
      for await (const chunk of body) {
        silence.signal.throwIfAborted()
        yield chunk
      }
    } catch (error) {
      throw silence.signal.aborted ? new BodyError(STOPPED) : error
    }
  }

  async function get(url: string, asked?: GetOptions): Promise<Reply> {
    try {
      silence.signal.throwIfAborted()
      const reply = await target.get(url, asked)
      return Object.assign({}, reply, { body: untilSilent(reply.body) })
    } catch (error) {
      if (!silence.signal.aborted || signal?.aborted || asked?.signal?.aborted) throw error
      return emptyReply(url, STOPPED)
    }
  }
  return createTarget({ ...target, signal, stop }, { ...target, get }, robots)
}

/** Gives undefined for work that the target's `stop` broke off. */
export function unlessStopped<Result>(work: Promise<Result>, { stop, signal }: Target): Promise<Result | undefined> {
  if (!stop) return work
  return work.catch((error: unknown) => {
    signal?.throwIfAborted()
    if (!stop.aborted || isMapwrightError(error)) throw error
    return undefined
  })
}
