import { randomBytes } from 'node:crypto'
import { setTimeout } from 'node:timers/promises'
import { UsageError } from '../../model/errors.ts'
import { isRunning, machine } from '../../model/processes.ts'
import type { Store, StoredFile } from './store.ts'

export const RUN_PREFIX = '.mapwright-run-'
export const HEARTBEAT_MS = 5000

const RUN_NAME = /^\.mapwright-run-(\d+)-(\d+)-\w+(?:\.(\w+))?$/
// Covers a run on another machine, and a dead run whose process id is in use again.
const SILENCE_MS = 120_000
const MOST_WAIT_MS = 3_600_000
const MOST_PAUSE_MS = 3000
const REFUSALS = 4

/**
 * `whole` is held for all of a run, and a second such run is refused. `turn` is held only to publish, so others wait.
 * `dates` guards the content-date file, and is apart from those two.
 */
export type LockKind = 'whole' | 'turn' | 'dates'

/**
 * Each run puts a marker into the store and then looks for others, so of two at once at least one sees the other.
 * That needs no conditional write, which some object stores ignore.
 */
export class Lock {
  private readonly heartbeat: NodeJS.Timeout
  private renewal: Promise<void> = Promise.resolve()
  private renewedAt = Date.now()

  private constructor(
    private readonly store: Store,
    private readonly marker: string,
  ) {
    this.heartbeat = setInterval(() => this.confirm(HEARTBEAT_MS / 2).catch(() => {}), HEARTBEAT_MS).unref()
  }

  /** Also clears the markers of dead runs. */
  static async take(store: Store, kind: LockKind, signal?: AbortSignal): Promise<Lock> {
    const marker = `${runName()}.${kind}`
    try {
      await waitUntilAlone(store, marker, signal)
    } catch (error) {
      await store.remove(marker).catch(() => {})
      throw error
    }
    return new Lock(store, marker)
  }

  /** Throws if this run stalled for so long that another took it for dead. An answer of `mostAge` ms will do. */
  confirm(mostAge = SILENCE_MS / 4): Promise<void> {
    const renew = async (): Promise<void> => {
      const now = Date.now()
      if (now - this.renewedAt < mostAge) return
      if ((await this.store.list(this.marker)).length === 0) {
        const problem = `Another run took over ${this.store.name} while this one was stalled. Every published file is whole. Run again.`
        throw new UsageError(problem, { code: 'busy' })
      }
      await this.store.touch(this.marker)
      this.renewedAt = now
    }
    this.renewal = this.renewal.then(renew, renew)
    return this.renewal
  }

  /** A marker that cannot be removed is cleared by a later run. */
  async release(): Promise<void> {
    clearInterval(this.heartbeat)
    await this.renewal.catch(() => {})
    await this.store.remove(this.marker).catch(() => {})
  }
}

/**
 * Of runs that meet, the one with the lowest name keeps its marker. The others take theirs away, and only look until
 * none is left. If they all tried again, a few dozen jobs on one bucket would keep each other out for good.
 */
async function waitUntilAlone(store: Store, marker: string, signal: AbortSignal | undefined): Promise<void> {
  const giveUpAt = Date.now() + MOST_WAIT_MS
  const isForDates = (name: string): boolean => lockKindOf(name) === 'dates'
  let isMarked = true
  let storeAheadMs = 0
  for (let waits = 0, refusals = 0; ; ) {
    signal?.throwIfAborted()
    if (isMarked) await store.touch(marker)
    const files = await store.list(RUN_PREFIX)
    const own = files.find(({ name }) => name === marker)
    if (own) storeAheadMs = own.changedAt - Date.now()
    const others = files.filter(
      ({ name }) => name !== marker && lockKindOf(name) && isForDates(name) === isForDates(marker),
    )
    const rivals = others.filter((other) => !isDead(other, Date.now() + storeAheadMs)).map(({ name }) => name)
    const [rival] = rivals
    if (rival === undefined && isMarked) {
      for (const { name } of others) await store.remove(name)
      return
    }
    if (rival === undefined) {
      isMarked = true
      waits = 0
      continue
    }
    refusals = lockKindOf(marker) === 'whole' && lockKindOf(rival) === 'whole' ? refusals + 1 : 0
    if (refusals === REFUSALS || Date.now() > giveUpAt) {
      throw new UsageError(
        `Another Mapwright run (process ${RUN_NAME.exec(rival)?.[2]}) is writing to ${store.name}. Wait for it to end. If it is gone, delete ${rival} there.`,
        { code: 'busy' },
      )
    }
    if (isMarked && rivals.some((name) => name < marker)) {
      await store.remove(marker)
      isMarked = false
    }
    await setTimeout(20 + Math.random() * Math.min(60 * 1.4 ** ++waits, MOST_PAUSE_MS))
  }
}

/** Undefined for what is no marker. */
export function lockKindOf(name: string): string | undefined {
  return RUN_NAME.exec(name)?.[3]
}

/** A name for something that this run keeps in a shared place. It tells others whether the run still lives. */
export function runName(): string {
  return `${RUN_PREFIX}${machine()}-${process.pid}-${randomBytes(6).toString('hex')}`
}

export function isDead({ name, changedAt }: StoredFile, now: number): boolean {
  const [, runMachine, processId] = RUN_NAME.exec(name) ?? []
  if (runMachine === undefined) return false
  if (now - changedAt > SILENCE_MS) return true
  return runMachine === machine() && !isRunning(Number(processId))
}
