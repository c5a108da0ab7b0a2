import type { Group } from '../config/settings.ts'
import { DataError } from '../model/errors.ts'
import { formatNumber } from '../model/text.ts'
import { Intake } from '../pipeline/intake.ts'
import { capacityOf, childName, filesFor, rangeOf } from '../pipeline/layout.ts'
import { reportCount, reportOverCap } from './caps.ts'
import { refuseEmpty } from './entry-faults.ts'
import { type Copy, isFresh, Keeper } from './keeper.ts'
import { makePagedChild, type PagedChild, pagingOf } from './paged-child.ts'
import { findRealEnd } from './real-end.ts'
import type { ServedChild } from './served-file.ts'
import type { Service } from './service.ts'

/** What a cached "past the content" counts for. */
const LEAST_BYTES = 100

/** The groups whose children are fixed ranges of offsets. */
export class PagedGroups {
  /** The newest entry of each child that has been made. It outlasts the cached bytes. */
  readonly dates = new Map<string, string | undefined>()
  private readonly service: Service
  private readonly sizes: Keeper<number>
  private readonly children: Keeper<ServedChild | undefined>

  constructor(service: Service) {
    const { cacheMs, timeoutMs, cacheBytes } = service
    this.service = service
    this.sizes = new Keeper({ cacheMs, timeoutMs })
    this.children = new Keeper({ cacheMs, timeoutMs, bound: { bytes: cacheBytes, sizeOf } })
  }

  /** How many items the group really has under its cap. */
  size(group: Group): Promise<Copy<number>> {
    return this.sizes.get(group.name, {
      make: async (signal) => ({ value: await this.measure(group, signal) }),
      onFailure: (error, hasCopy) => this.service.problems.failed(`the index of ${group.label}`, error, hasCopy, group),
    })
  }

  /** The latest size, without asking the source. */
  knownSize(group: Group): number | undefined {
    return this.sizes.peek(group.name)?.value
  }

  /** The copy's value is undefined past the content. */
  child(group: Group, number: number): Promise<Copy<ServedChild | undefined>> {
    const name = childName(this.service.settings, group, number)
    return this.children.get(name, {
      isCurrent: (copy) => isFresh(copy) && (copy.value !== undefined || this.itemsExpected(group, number) === 0),
      make: async (signal) => {
        const made = await makePagedChild(this.service, group, number, signal)
        await this.confirmShortfall(group, number, made)
        this.dates.set(name, made.child?.newest)
        return { value: made.child }
      },
      onFailure: (error, hasCopy) => this.service.problems.failed(name, error, hasCopy, group),
    })
  }

  private async measure(group: Group, signal: AbortSignal): Promise<number> {
    const { service } = this
    const paging = pagingOf(group)
    const capacity = capacityOf(group)
    const claimed = await paging.count(signal)
    const found = await findRealEnd(paging, claimed, capacity + 1, signal)
    const { engine } = new Intake(service.settings, Date.now())
    if (found > capacity) reportOverCap(service, engine, group, filesFor(group, found))
    else reportCount(engine, group, claimed, found)
    service.problems.found(engine.findings(), group)
    if (found === 0) refuseEmpty(group)
    return Math.min(found, capacity)
  }

  private itemsExpected(group: Group, number: number): number {
    const { start, end } = rangeOf(group, number)
    return Math.max(0, Math.min(this.knownSize(group) ?? 0, end) - start)
  }

  /** A child with fewer items than the index found means that the content shrank, or that a batch came back empty. */
  private async confirmShortfall(group: Group, number: number, { items }: PagedChild): Promise<void> {
    if (items >= this.itemsExpected(group, number)) return
    this.sizes.expire(group.name)
    const size = await this.size(group)
    if (items >= this.itemsExpected(group, number)) return
    const offset = formatNumber(rangeOf(group, number).start + items)
    throw new DataError(
      `\`fetch\` gave nothing at offset ${offset}, but the group has ${formatNumber(size.value)} items. Let it throw when a call fails.`,
    )
  }
}

function sizeOf(child: ServedChild | undefined): number {
  return child ? child.file.bytes.length + (child.asWholeSite?.bytes.length ?? 0) : LEAST_BYTES
}
