import { detached } from '../model/text.ts'
import type { Change, DiffReport } from './report.ts'
import { PARTS, type Side, type UrlTable } from './url-table.ts'

export interface UrlChange {
  readonly change: Change
  readonly url: string
}

/** Hears every change, a batch at a time. A promise is waited for. */
export type ChangeListener = (changes: UrlChange[]) => unknown

type Tally = Pick<DiffReport, 'urls' | 'undecided' | 'changedIn' | 'examples'>

const MOST_EXAMPLES = 10

/** A URL that a side lacks is added or removed only when that side was read whole. */
export async function tallyChanges(
  table: UrlTable,
  isWhole: Record<Side, boolean>,
  listener?: ChangeListener,
): Promise<Tally> {
  const tally: Tally = {
    urls: { ...table.distinct, added: 0, removed: 0, changed: 0 },
    undecided: 0,
    changedIn: { lastmod: 0, hints: 0, extensions: 0 },
    examples: { added: [], removed: [], changed: [] },
  }

  function changeAt(row: number): Change | undefined {
    const absentFrom = table.isOn('before', row) ? (table.isOn('after', row) ? undefined : 'after') : 'before'
    if (absentFrom && isWhole[absentFrom]) return absentFrom === 'before' ? 'added' : 'removed'
    if (absentFrom) {
      tally.undecided++
      return undefined
    }
    const parts = PARTS.filter((_, part) => table.differsIn(part, row))
    for (const part of parts) tally.changedIn[part]++
    return parts.length > 0 ? 'changed' : undefined
  }

  let row = 0
  for (const urls of table.urls.batches()) {
    const changes: UrlChange[] = []
    for (const url of urls) {
      const change = changeAt(row++)
      if (change === undefined) continue
      if (tally.urls[change]++ < MOST_EXAMPLES) tally.examples[change].push(detached(url))
      if (listener) changes.push({ change, url })
    }
    if (changes.length > 0) await listener?.(changes)
  }
  return tally
}
