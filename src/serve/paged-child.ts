import type { Group } from '../config/settings.ts'
import { DataError, messageOf } from '../model/errors.ts'
import { batchAt, isItemMark, type Paging, type Source } from '../model/source.ts'
import { countOf, formatNumber } from '../model/text.ts'
import { GroupReader } from '../pipeline/group-reader.ts'
import { Intake } from '../pipeline/intake.ts'
import { childName, rangeOf } from '../pipeline/layout.ts'
import type { Ledger } from '../pipeline/ledger.ts'
import { type Child, Splitter } from '../pipeline/splitter.ts'
import { refuseEmpty, refuseInvalid, refuseUnlinked } from './entry-faults.ts'
import { type ServedChild, servedChild, TextBody } from './served-file.ts'
import type { Service } from './service.ts'

/** A failure that still has something to serve. It is thrown so that it is never kept as a good copy. */
export class PartialChild extends DataError {
  readonly child: ServedChild

  constructor(child: ServedChild, gaps: readonly unknown[]) {
    super(`${countOf(gaps.length, 'batch', 'batches')} did not arrive: ${messageOf(gaps[0])}`, { cause: gaps[0] })
    this.child = child
  }
}

export interface PagedChild {
  /** Undefined past the content. */
  readonly child: ServedChild | undefined
  /** How many of its offsets hold an item. */
  readonly items: number
}

export function pagingOf(group: Group): Paging {
  return (group.source as Source).paging as Paging
}

/** Makes one child from its own range of the source, and from nothing else. */
export async function makePagedChild(
  service: Service,
  group: Group,
  number: number,
  signal: AbortSignal,
): Promise<PagedChild> {
  const { start, end } = rangeOf(group, number)
  const gaps: unknown[] = []
  const onGap = service.allowPartial ? (error: unknown) => gaps.push(error) : undefined
  const items = await pagingOf(group).range(start, end, signal, onGap)
  if (items.length === 0) {
    if (number === 0) refuseEmpty(group)
    return { child: undefined, items: 0 }
  }
  if (gaps.length > 0 && items.every(isItemMark)) throw gaps[0]
  const child = await servedChild(service, render(service, group, number, items), number === 0)
  if (gaps.length > 0) throw new PartialChild(child, gaps)
  return { child, items: items.length }
}

function render(service: Service, group: Group, number: number, items: readonly unknown[]): Child<TextBody> {
  const { settings, problems, entryDate } = service
  const { start } = rangeOf(group, number)
  const name = childName(settings, group, number)
  let child: Child<TextBody> = { name, group, number, body: new TextBody(), urls: 0, newest: undefined, uses: 0 }
  const splitter = new Splitter(settings, group, {
    createBody: () => new TextBody(),
    complete(filled) {
      child = filled
    },
  })
  const intake = new Intake(settings, Date.now())
  const reader = new GroupReader(group, intake, start)
  reader.take(batchAt(start, items, group.name), (entry, slot) => {
    refuseUnlinked(settings, group, entry)
    entry.lastmod ??= entryDate
    splitter.add(entry, slot)
  })
  Array.from(splitter.finish())
  refuseInvalid(settings, reader.ledger, intake.invalid)
  problems.found(intake.engine.findings(), group)
  warnOfLosses(service, child, reader.ledger)
  return child
}

/** A served child has no ledger to show these in, and each may be a slip that loses URLs. */
function warnOfLosses({ problems }: Service, { name, group }: Child<TextBody>, ledger: Ledger): void {
  if (ledger.written === 0 && !group.news) {
    const reasons = [...ledger.reasons].map(([reason, count]) => `${formatNumber(count)} ${reason}`).join(', ')
    const message = `${name} has no entries (${reasons || 'all invalid'}). If that is not meant, check \`map\`.`
    problems.warn('child-empty', message, group)
  }
  if (ledger.duplicate > 0) {
    const message = `${name} had ${countOf(ledger.duplicate, 'duplicate')}. If the API's order is not stable, it also skips items: sort by a unique key.`
    problems.warn('child-duplicates', message, group)
  }
}
