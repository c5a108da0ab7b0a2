const REST_MS = 10_000
const MOST_IN_A_ROW = 5

export interface Failure {
  readonly error: unknown
  readonly inARow: number
  readonly restUntil: number
}

/** When a source that has just failed is tried again. */
export function endOfRest(cacheMs: number): number {
  return Date.now() + Math.min(cacheMs, REST_MS)
}

/** Rests what keeps failing. With no copy to serve, each request of a stranger would otherwise reach the source. */
export class Failures {
  private readonly latest = new Map<string, Failure>()
  private readonly cacheMs: number

  constructor(cacheMs: number) {
    this.cacheMs = cacheMs
  }

  note(key: string, error?: unknown): void {
    const inARow = (this.latest.get(key)?.inARow ?? 0) + 1
    this.latest.set(key, { error, inARow, restUntil: inARow < MOST_IN_A_ROW ? 0 : endOfRest(this.cacheMs) })
  }

  clear(key: string): void {
    this.latest.delete(key)
  }

  /** The latest failure, for as long as its source is to be left alone. */
  resting(key: string): Failure | undefined {
    const failure = this.latest.get(key)
    return failure && Date.now() < failure.restUntil ? failure : undefined
  }
}
