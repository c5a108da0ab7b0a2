import type { Group } from '../config/settings.ts'
import type { Entry } from '../model/entry.ts'
import { DataError, messageOf } from '../model/errors.ts'
import type { Batch } from '../model/source.ts'
import { shorten } from '../model/text.ts'
import type { Intake } from './intake.ts'
import { capacityOf, childAt } from './layout.ts'
import { Ledger } from './ledger.ts'
import type { Slot } from './splitter.ts'

// What the intake fetches ahead for this many is still in the processor's cache when their turn comes.
const ITEMS_AT_ONCE = 128

export type EntrySink = (entry: Entry, slot: Slot, item: unknown) => void

/** Passes one group's items through the intake, and gives each accepted entry its slot in the layout. */
export class GroupReader {
  readonly ledger = new Ledger()
  private readonly group: Group
  private readonly intake: Intake
  private readonly firstOffset: number
  private readonly cutAt: number

  /** `firstOffset` is where reading starts in a paged group. */
  constructor(group: Group, intake: Intake, firstOffset = 0) {
    this.group = group
    this.intake = intake
    this.firstOffset = firstOffset
    this.cutAt = group.overCap === 'cut' ? capacityOf(group) : Number.POSITIVE_INFINITY
  }

  /** `sink` also hears the item that each entry came from. */
  take(batch: Batch, sink: EntrySink): void {
    for (let start = 0; start < batch.items.length; start += ITEMS_AT_ONCE) {
      const items = batch.items.slice(start, start + ITEMS_AT_ONCE)
      this.takeFew({ items, placeOf: (index) => batch.placeOf(start + index) }, sink)
    }
  }

  private takeFew(batch: Batch, sink: EntrySink): void {
    const { group, intake, ledger } = this
    intake.begin(batch)
    for (let index = 0; index < batch.items.length; index++) {
      const offset = this.firstOffset + ledger.read
      if ((group.isPaged ? offset : ledger.written) >= this.cutAt) {
        ledger.read++
        ledger.exclude('over-cap')
        continue
      }
      const entry = intake.accept(index, group, ledger)
      if (entry !== undefined)
        sink(entry, group.isPaged ? childAt(group, offset) : this.keyOf(entry), batch.items[index])
    }
  }

  private keyOf(entry: Entry): string | undefined {
    const { partition, label } = this.group
    if (partition === undefined) return undefined
    try {
      const key: unknown = partition(entry) ?? ''
      if (typeof key === 'object') throw new Error('it gave an object or a promise, not a string or a number')
      return String(key)
    } catch (error) {
      throw new DataError(`The partition of ${label} failed for ${shorten(entry.loc)}: ${messageOf(error)}`, {
        cause: error,
      })
    }
  }
}
