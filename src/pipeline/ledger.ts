export interface UrlCounts {
  readonly read: number
  readonly written: number
  readonly duplicate: number
  readonly excluded: number
  readonly invalid: number
}

/** Where one group's items went: read = written + duplicate + excluded + invalid. */
export class Ledger implements UrlCounts {
  read = 0
  written = 0
  duplicate = 0
  excluded = 0
  invalid = 0
  readonly reasons = new Map<string, number>()

  exclude(reason: string, count = 1): void {
    this.excluded += count
    this.reasons.set(reason, (this.reasons.get(reason) ?? 0) + count)
  }

  counts(): UrlCounts {
    const { read, written, duplicate, excluded, invalid } = this
    return { read, written, duplicate, excluded, invalid }
  }
}

export function sumLedgers(ledgers: Iterable<Ledger>): Ledger {
  const sum = new Ledger()
  for (const ledger of ledgers) {
    sum.read += ledger.read
    sum.written += ledger.written
    sum.duplicate += ledger.duplicate
    sum.invalid += ledger.invalid
    for (const [reason, count] of ledger.reasons) sum.exclude(reason, count)
  }
  return sum
}
