import { DataError } from '../../model/errors.ts'
import { formatNumber } from '../../model/text.ts'

const MOST_TIMES_COUNT = 10
const MOST_EXTRA_ITEMS = 1_000_000
const MOST_REPEATS = 3

/** Ends a read that would go on for ever, as when an API ignores the offset. It looks only past the count. */
export class RunawayWatch {
  private readonly claimed: number
  private latest = ''
  private repeats = 0

  constructor(claimed: number) {
    this.claimed = claimed
  }

  check(offset: number, items: readonly unknown[]): void {
    if (offset < this.claimed) return
    const text = textOf(items) ?? String(offset)
    this.repeats = text === this.latest ? this.repeats + 1 : 0
    this.latest = text
    if (this.repeats < MOST_REPEATS && offset < this.claimed * MOST_TIMES_COUNT + MOST_EXTRA_ITEMS) return
    throw new DataError(
      `\`count\` is ${formatNumber(this.claimed)}, but \`fetch\` still gives ${this.repeats > 0 ? 'the same ' : ''}items at offset ${formatNumber(offset)}. Check that it uses \`offset\`, and gives an empty array past the end.`,
    )
  }
}

/** Undefined for items that have no JSON form, such as records that refer to each other. */
function textOf(items: readonly unknown[]): string | undefined {
  try {
    const text = JSON.stringify(items)
    return text.startsWith('[{}') ? undefined : text
  } catch {
    return undefined
  }
}
