import type { Finding } from '../../model/finding.ts'
import { detached } from '../../model/text.ts'
import type { UnreadFile } from '../../site/targets/list-tree.ts'
import { FIELDS, type Field } from './signatures.ts'
import type { FieldChange, Side, UrlTable } from './url-table.ts'

export type Change = 'added' | 'removed' | 'changed'

/** What has become of a removed URL on the live site. */
export interface Move {
  /** `moved`: one permanent redirect to a listed page. `gone`: a 410. `faulty`: see `rules`. */
  readonly verdict: 'moved' | 'gone' | 'faulty' | 'unchecked'
  readonly rules: string[]
  /** Of the old URL. */
  readonly status?: number
  readonly hops?: number
  readonly finalUrl?: string
  readonly finalStatus?: number
}

/** What happened to one field, on how many of the changed URLs. */
export interface FieldTally {
  readonly field: Field
  readonly change: FieldChange
  urls: number
  /** The first of them. */
  readonly example: string
}

export const FIELD_NAMES: Record<Field, string> = {
  alternates: 'hreflang links',
  lastmod: 'dates',
  images: 'images',
  videos: 'videos',
  news: 'news tags',
  foreign: 'other elements',
  changefreq: 'changefreq',
  priority: 'priority',
}

export type MoveCounts = Record<Move['verdict'], number>

export type UnlistedCounts = MoveCounts & { unchanged: number }

/** What `diff()` returns, and `mapwright diff --format json` prints. */
export interface DiffReport {
  version: 1
  /** The two targets as they were given, without any password or token. */
  targets: { before: string; after: string }
  /** False when a move is unchecked, or a file is `unread`. The latter keeps the guard quiet. */
  complete: boolean
  /** Distinct URLs. When complete, after = before + added - removed. */
  urls: { before: number; after: number; added: number; removed: number; changed: number }
  /** With `redirects`: the removed URLs, by what has become of them. */
  moves?: MoveCounts
  /** With `redirects`, when `before` is an audit's record: the same for its pages that no sitemap listed. */
  unlistedMoves?: UnlistedCounts
  /** URLs on one side only that are not counted as added or removed, because the other side was not read whole. */
  undecided: number
  /** How many of the changed URLs differ in each part. */
  changedIn: Record<(typeof FIELDS)[Field], number>
  /** The same for each field, with losses first. */
  fields: FieldTally[]
  /** Indexes included. */
  files: { before: number; after: number }
  /** URLs in each named group that Mapwright wrote. Null where a side has no such group. */
  groups: { name: string; before: number | null; after: number | null }[]
  /** The first few URLs of each change. Those that moved properly are not among them. */
  examples: Record<Change, string[]>
  unread: (UnreadFile & { side: 'before' | 'after' })[]
  findings: Finding[]
  /** `acceptChanges` overruled the guard, or a `before` that could not be read. */
  accepted: boolean
  notes: string[]
}

/** 1 when the guard fires or a file is at fault; 2 when the comparison is incomplete but might succeed next time. */
export function exitCodeOf({ findings, unread, accepted, complete }: DiffReport): 0 | 1 | 2 {
  if (accepted) return 0
  const isAtFault = findings.some(({ severity }) => severity === 'error') || unread.some((file) => !file.isTransient)
  if (isAtFault) return 1
  return complete ? 0 : 2
}

/** One URL that was added, removed or changed. */
export interface UrlChange {
  /** `unlisted`: one of `unlistedMoves` that is not unchanged. */
  readonly change: Change | 'unlisted'
  readonly url: string
  /** With `redirects`, for a removed or unlisted URL. */
  readonly move?: Move
}

/** Hears every change, a batch at a time. A promise is waited for. */
export type ChangeListener = (changes: UrlChange[]) => unknown

type Tally = Pick<DiffReport, 'urls' | 'undecided' | 'changedIn' | 'fields' | 'examples'>

const MOST_EXAMPLES = 10
const WORST_FIRST: readonly FieldChange[] = ['lost', 'changed', 'added']

/** A URL that a side lacks is added or removed only when that side was read whole. */
export async function tallyChanges(
  table: UrlTable,
  isWhole: Record<Side, boolean>,
  compared: readonly Field[],
  moves: ReadonlyMap<string, Move> | undefined,
  listener: ChangeListener | undefined,
): Promise<Tally> {
  const tally: Tally = {
    urls: { ...table.distinct, added: 0, removed: 0, changed: 0 },
    undecided: 0,
    changedIn: { lastmod: 0, hints: 0, extensions: 0 },
    fields: [],
    examples: { added: [], removed: [], changed: [] },
  }

  function changeAt(row: number, url: string): Change | undefined {
    const absentFrom = table.isOn('before', row) ? (table.isOn('after', row) ? undefined : 'after') : 'before'
    if (absentFrom && isWhole[absentFrom]) return absentFrom === 'before' ? 'added' : 'removed'
    if (absentFrom) {
      tally.undecided++
      return undefined
    }
    let parts: Set<(typeof FIELDS)[Field]> | undefined
    for (const field of compared) {
      const change = table.changeIn(field, row)
      if (change === undefined) continue
      const known = tally.fields.find((each) => each.field === field && each.change === change)
      if (known) known.urls++
      else tally.fields.push({ field, change, urls: 1, example: detached(url) })
      parts = (parts ?? new Set()).add(FIELDS[field])
    }
    for (const part of parts ?? []) tally.changedIn[part]++
    return parts && 'changed'
  }

  let row = 0
  for (const urls of table.urls.batches()) {
    const changes: (UrlChange & { change: Change })[] = []
    for (const url of urls) {
      const change = changeAt(row++, url)
      if (change === undefined) continue
      tally.urls[change]++
      const move = moves?.get(url)
      changes.push(move ? { change, url, move } : { change, url })
    }
    if (changes.length > 0) await listener?.(changes)
    for (const { change, url, move } of changes) {
      const examples = tally.examples[change]
      if (examples.length < MOST_EXAMPLES && move?.verdict !== 'moved') examples.push(detached(url))
    }
  }
  const rank = ({ field, change }: FieldTally): number =>
    WORST_FIRST.indexOf(change) * compared.length + compared.indexOf(field)
  tally.fields.sort((first, second) => rank(first) - rank(second))
  return tally
}
