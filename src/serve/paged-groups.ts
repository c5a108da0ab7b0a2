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
import type { Service } from './service.ts'

/** What a cached "past the content" counts for. */
const LEAST_BYTES = 100

/** The groups whose children are fixed ranges of offsets. */
export class PagedGroups {
  /** The newest entry of each child that has been made. It outlasts the cached bytes. */
  readonly dates = new Map<string, string | undefined>()
  private readonly service: Service
  private readonly sizes: Keeper<number>
  private readonly children: Keeper<PagedChild>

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

  child(group: Group, number: number): Promise<Copy<PagedChild>> {
    const name = childName(this.service.settings, group, number)
    return this.children.get(name, {
      // Content that the index has seen since must not be missing from the child that it lists.
      isCurrent: (copy) => isFresh(copy) && (copy.isStale || !this.isShort(group, number, copy.value)),
      make: async (signal) => {
        const made = await this.makeWhole(group, number, signal)
        this.dates.set(name, made.child?.newest)
        return { value: made }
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

  /** Whether the group's latest size puts more items in the child's range than the child has. */
  private isShort(group: Group, number: number, { items }: PagedChild): boolean {
    return items < group.urlsPerFile && rangeOf(group, number).start + items < (this.knownSize(group) ?? 0)
  }

  /** An error that `fetch` swallows looks like the end of the content, so only the group's size can confirm that end. */
  private async makeWhole(group: Group, number: number, signal: AbortSignal): Promise<PagedChild> {
    const first = await makePagedChild(this.service, group, number, signal)
    if (first.items === group.urlsPerFile) return first
    // The content may have shrunk since it was measured.
    if (this.isShort(group, number, first)) this.sizes.expire(group.name)
    const size = await this.size(group)
    if (!this.isShort(group, number, first)) return first
    // Or it may have grown since it was read.
    const second = await makePagedChild(this.service, group, number, signal)
    if (!this.isShort(group, number, second)) return second
    const offset = formatNumber(rangeOf(group, number).start + second.items)
    throw new DataError(
      `\`fetch\` gave nothing at offset ${offset}, but the group has ${formatNumber(size.value)} items. Let it throw when a call fails.`,
    )
  }
}

function sizeOf({ child }: PagedChild): number {
  return child ? child.file.bytes.length + (child.asWholeSite?.bytes.length ?? 0) : LEAST_BYTES
}
