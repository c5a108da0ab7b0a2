import { withDeadline } from '../model/deadline.ts'
import { endOfRest, Failures } from './failures.ts'

const GRACE_MS = 1000

export interface Copy<Value> {
  readonly value: Value
  readonly freshUntil: number
  /** Its source has failed since. */
  readonly isStale: boolean
}

export interface KeeperOptions<Value> {
  readonly cacheMs: number
  readonly timeoutMs: number
  /** Past `bytes`, the copies that were asked for longest ago are dropped. */
  readonly bound?: { readonly bytes: number; sizeOf(value: Value): number }
}

export interface Job<Value> {
  /** The copy never outlives those that it is made of. */
  make(signal: AbortSignal): Promise<{ value: Value; madeOf?: readonly Copy<unknown>[] }>
  /** Called once for each failed `make`, however many requests wait for it. */
  onFailure(error: unknown, hasCopy: boolean): void
  /** Default: until `freshUntil`. */
  isCurrent?(copy: Copy<Value>): boolean
}

interface Work<Value> {
  readonly result: Promise<Copy<Value>>
  readonly lostAt: number
}

export function isFresh(copy: Copy<unknown> | undefined): boolean {
  return copy !== undefined && Date.now() < copy.freshUntil
}

/** The last good copy, as it is served after a failure, so that not every request waits for the retries. */
export function staleCopy<Value>(value: Value, cacheMs: number): Copy<Value> {
  return { value, freshUntil: endOfRest(cacheMs), isStale: true }
}

/**
 * A cache that makes each value once for simultaneous requests, and falls back on the last good one.
 * It holds plain data only, since workerd lets no request use another's streams or signals.
 */
export class Keeper<Value> {
  /** In the order in which they were last asked for. */
  private readonly copies = new Map<string, Copy<Value>>()
  private readonly underWay = new Map<string, Work<Value>>()
  private readonly options: KeeperOptions<Value>
  private readonly failures: Failures
  private bytes = 0

  constructor(options: KeeperOptions<Value>) {
    this.options = options
    this.failures = new Failures(options.cacheMs)
  }

  peek(key: string): Copy<Value> | undefined {
    return this.copies.get(key)
  }

  /** The copy stays, as the last good one. */
  expire(key: string): void {
    const copy = this.copies.get(key)
    if (copy) this.copies.set(key, { ...copy, freshUntil: 0 })
  }

  async get(key: string, job: Job<Value>): Promise<Copy<Value>> {
    const copy = this.copies.get(key)
    if (copy && (job.isCurrent ?? isFresh)(copy)) return this.keep(key, copy)
    const failure = this.failures.resting(key)
    if (failure && copy) return { ...copy, freshUntil: failure.restUntil, isStale: true }
    if (failure) throw failure.error
    const shared = this.underWay.get(key)
    if (shared && Date.now() < shared.lostAt) return this.waitFor(shared, key, job)
    const own = { result: this.make(key, job), lostAt: Date.now() + this.options.timeoutMs + GRACE_MS }
    this.underWay.set(key, own)
    return own.result.finally(() => this.end(key, own))
  }

  /** In workerd, work stops for good when its request is cancelled, so those who wait keep their own time. */
  private waitFor(work: Work<Value>, key: string, job: Job<Value>): Promise<Copy<Value>> {
    return withDeadline(work.lostAt - Date.now(), (signal) => {
      signal.addEventListener('abort', () => this.end(key, work) && job.onFailure(signal.reason, this.copies.has(key)))
      return work.result
    }).catch((error) => this.lastGood(key, error))
  }

  /** False when it had been ended already. */
  private end(key: string, work: Work<Value>): boolean {
    return this.underWay.get(key) === work && this.underWay.delete(key)
  }

  private async make(key: string, job: Job<Value>): Promise<Copy<Value>> {
    try {
      const { value, madeOf = [] } = await withDeadline(this.options.timeoutMs, job.make)
      this.failures.clear(key)
      const freshUntil = madeOf.reduce((end, part) => Math.min(end, part.freshUntil), Date.now() + this.options.cacheMs)
      return this.keep(key, { value, freshUntil, isStale: madeOf.some(({ isStale }) => isStale) })
    } catch (error) {
      this.failures.note(key, error)
      job.onFailure(error, this.copies.has(key))
      return this.lastGood(key, error)
    }
  }

  private lastGood(key: string, error: unknown): Copy<Value> {
    const copy = this.copies.get(key)
    if (!copy) throw error
    return this.keep(key, staleCopy(copy.value, this.options.cacheMs))
  }

  private keep(key: string, copy: Copy<Value>): Copy<Value> {
    const { bound } = this.options
    this.drop(key)
    const size = bound?.sizeOf(copy.value) ?? 0
    if (bound && size > bound.bytes) return copy
    this.copies.set(key, copy)
    this.bytes += size
    for (const oldest of this.copies.keys()) {
      if (!bound || this.bytes <= bound.bytes) break
      this.drop(oldest)
    }
    return copy
  }

  private drop(key: string): void {
    const copy = this.copies.get(key)
    if (copy) this.bytes -= this.options.bound?.sizeOf(copy.value) ?? 0
    this.copies.delete(key)
  }
}
