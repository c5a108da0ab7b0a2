const LOOK_AGAIN_MS = 1000

/**
 * Limits the calls to one API, over all requests. An ordinary queue would jam in workerd, where a cancelled request
 * stops without running its `finally`, and one that waits without a timer of its own is ended as hung.
 * So a slot is a lease that runs out, and each waiter keeps its own timer.
 */
export class Slots {
  private readonly leases = new Set<{ readonly until: number }>()
  private readonly waiting = new Set<() => void>()
  private readonly size: number
  private readonly leaseMs: number

  constructor(size: number, longestUseMs: number) {
    this.size = size
    this.leaseMs = longestUseMs + LOOK_AGAIN_MS
  }

  async use<Result>(work: () => Promise<Result>, signal: AbortSignal): Promise<Result> {
    while (!signal.aborted && this.isFull()) await this.turn(signal)
    const lease = { until: Date.now() + this.leaseMs }
    this.leases.add(lease)
    try {
      signal.throwIfAborted()
      return await work()
    } finally {
      this.leases.delete(lease)
      this.waiting.values().next().value?.()
    }
  }

  private isFull(): boolean {
    const now = Date.now()
    for (const lease of this.leases) if (lease.until < now) this.leases.delete(lease)
    return this.leases.size >= this.size
  }

  private async turn(signal: AbortSignal): Promise<void> {
    let wake = (): void => {}
    const woken = new Promise<void>((resolve) => {
      wake = () => {
        this.waiting.delete(wake)
        resolve()
      }
    })
    const timer = setTimeout(wake, LOOK_AGAIN_MS)
    signal.addEventListener('abort', wake)
    this.waiting.add(wake)
    await woken
    clearTimeout(timer)
    signal.removeEventListener('abort', wake)
  }
}
