import type { Entry } from '../model/entry.ts'
import type { Slot } from '../pipeline/splitter.ts'
import type { Extent, Spool } from './disk/spool.ts'

const ENTRIES_PER_EXTENT = 500

/** Holds a group's entries on disk until every group is read, since only then is it known which versions exist. */
export class WaitingEntries {
  private readonly spool: Spool
  private readonly extents: Extent[] = []
  private pending: [Entry, Slot | null][] = []

  constructor(spool: Spool) {
    this.spool = spool
  }

  add(entry: Entry, slot: Slot): void {
    if (this.pending.push([entry, slot]) < ENTRIES_PER_EXTENT) return
    this.extents.push(this.spool.append(JSON.stringify(this.pending)))
    this.pending = []
  }

  /** JSON gives an absent slot back as null. */
  *batches(): Generator<[Entry, Slot | null][]> {
    for (const extent of this.extents) yield JSON.parse(this.spool.readText(extent))
    yield this.pending
  }
}
