import pRetry from 'p-retry'
import { withDeadline } from '../../model/deadline.ts'
import { DataError, messageOf } from '../../model/errors.ts'
import { countOf, quote } from '../../model/text.ts'
import type { Count, OffsetSettings } from './options.ts'
import { Slots } from './slots.ts'

const LONGEST_BACKOFF_MS = 30_000

type CallSettings = Pick<OffsetSettings, 'timeoutSeconds' | 'retries' | 'backoffSeconds'> & { concurrency?: number }

/** Makes one API's calls within its limit, each with a timeout and retries. */
export class Calls {
  private readonly settings: CallSettings
  private readonly slots: Slots

  constructor(settings: CallSettings) {
    this.settings = settings
    this.slots = new Slots(settings.concurrency ?? Number.POSITIVE_INFINITY, settings.timeoutSeconds * 1000)
  }

  /** `what` names the call in the error. When calls have to wait, the lowest `rank` goes first. */
  async make<Result>(
    what: string,
    call: (signal: AbortSignal) => Promise<Result>,
    outer: AbortSignal,
    rank = 0,
  ): Promise<Result> {
    const { timeoutSeconds, retries, backoffSeconds } = this.settings
    // Node warns once a signal has over ten listeners, so each call listens to one of its own.
    const signal = AbortSignal.any([outer])
    const attempt = async (tries: number): Promise<Result> => {
      try {
        return await this.slots.use(() => withDeadline(timeoutSeconds * 1000, call, signal), signal, rank)
      } catch (cause) {
        signal.throwIfAborted()
        // p-retry gives up on a TypeError, which is how `data.items` fails on an API's passing error reply.
        throw new DataError(`${what} failed after ${countOf(tries, 'try', 'tries')}: ${messageOf(cause)}`, { cause })
      }
    }
    const minTimeout = backoffSeconds * 1000
    const maxTimeout = Math.max(minTimeout, LONGEST_BACKOFF_MS)
    return pRetry(attempt, { retries, minTimeout, maxTimeout, randomize: true, signal })
  }

  count(count: Count, outer: AbortSignal): Promise<number> {
    return this.make('`count`', async (signal) => checkedCount(await count({ signal })), outer)
  }
}

function checkedCount(count: unknown): number {
  if (typeof count !== 'object' && /^\d{1,15}$/.test(String(count))) return Number(count)
  throw new Error(`it gave ${describe(count)}. Return a whole number.`)
}

/** For a message about a wrong return value. */
export function describe(value: unknown): string {
  if (Array.isArray(value)) return 'an array'
  if (typeof value === 'string') return `the text ${quote(value)}`
  if (typeof value !== 'object' || value === null) return String(value)
  const keys = Object.keys(value).slice(0, 5)
  return keys.length > 0 ? `an object with the keys ${quote(keys.join(', '))}` : 'an object'
}
