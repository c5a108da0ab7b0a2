import type { Group } from '../config/settings.ts'
import type { Batch } from '../model/source.ts'
import { Assembly, type GroupFailure } from './assemble.ts'
import { Failures } from './failures.ts'
import { type Copy, isFresh, Keeper, staleCopy } from './keeper.ts'
import { type Reading, readingOf } from './read-whole.ts'
import type { ServedChild } from './served-file.ts'
import type { Service } from './service.ts'

type Items = readonly Batch[]

/** Each group's children. A group that has failed and has no good copy is absent. */
export type Snapshot = ReadonlyMap<Group, Copy<readonly ServedChild[]>>

/**
 * The groups that have to be read whole. They are assembled together, for de-duplication and links, but read apart:
 * one that fails is stood in for by its last good items, or else left out, and the others are still served.
 */
export class WholeGroups {
  private readonly service: Service
  private readonly readings: ReadonlyMap<Group, Reading>
  private readonly items: Keeper<Items>
  private readonly snapshots: Keeper<Snapshot>
  /** The groups that were left out, whether their reading failed or their entries did. */
  private readonly leftOut: Failures
  /** The latest assembly, and the items that it was made of. */
  private good: { items: Map<Group, Items>; children: Map<Group, ServedChild[]>; freshUntil: number } | undefined

  constructor(service: Service) {
    const { settings, cacheMs, timeoutMs } = service
    const groups = settings.groups.filter(({ isPaged }) => !isPaged)
    this.service = service
    this.readings = new Map(groups.map((group) => [group, readingOf(service, group)]))
    this.items = new Keeper({ cacheMs, timeoutMs })
    this.leftOut = new Failures(cacheMs)
    // Reading may use all its time, and the others are then still to be assembled.
    this.snapshots = new Keeper({ cacheMs, timeoutMs: 2 * timeoutMs })
  }

  /** Reads again only when one of the `wanted` groups has no fresh copy. */
  async snapshot(wanted: readonly Group[]): Promise<Snapshot> {
    if (wanted.length === 0) return new Map()
    const { value, isStale } = await this.snapshots.get('', {
      isCurrent: (copy) => wanted.every((group) => isFresh(copy.value.get(group)) || this.leftOut.resting(group.name)),
      make: async (signal) => ({ value: await this.make(signal) }),
      onFailure: (error, hasCopy) => this.service.problems.failed('the groups that are not paged', error, hasCopy),
    })
    if (!isStale) return value
    return new Map([...value].map(([group, copy]) => [group, isFresh(copy) ? copy : { ...copy, isStale }]))
  }

  private async make(signal: AbortSignal): Promise<Snapshot> {
    const snapshot = await this.assemble(await this.readAll(), signal)
    for (const group of this.readings.keys()) {
      if (snapshot.has(group)) this.leftOut.clear(group.name)
      else this.leftOut.note(group.name)
    }
    return snapshot
  }

  private async readAll(): Promise<Map<Group, Copy<Items>>> {
    const reads = [...this.readings].map(async ([group, read]) => {
      const copy = await this.items
        .get(group.name, {
          make: async (signal) => ({ value: await read(signal) }),
          onFailure: (error) => this.reportFailure(group, error),
        })
        .catch(() => undefined)
      return copy ? [[group, copy] as const] : []
    })
    return new Map((await Promise.all(reads)).flat())
  }

  private async assemble(copies: Map<Group, Copy<Items>>, signal: AbortSignal): Promise<Snapshot> {
    for (;;) {
      try {
        const children = await this.childrenOf(new Map([...copies].map(([group, copy]) => [group, copy.value])), signal)
        return new Map([...copies].map(([group, copy]) => [group, { ...copy, value: children.get(group) ?? [] }]))
      } catch (error) {
        signal.throwIfAborted()
        const { group, cause } = error as GroupFailure
        this.reportFailure(group, cause)
        this.items.expire(group.name)
        const earlier = this.good?.items.get(group)
        if (earlier && earlier !== copies.get(group)?.value) copies.set(group, staleCopy(earlier, this.service.cacheMs))
        else copies.delete(group)
      }
    }
  }

  /** While a group keeps failing, the others are not assembled again for each request. */
  private async childrenOf(items: Map<Group, Items>, signal: AbortSignal): Promise<Map<Group, ServedChild[]>> {
    const { good } = this
    const isSame = good?.items.size === items.size && [...items].every(([group, own]) => good.items.get(group) === own)
    if (isSame && Date.now() < good.freshUntil) return good.children
    const children = await new Assembly(this.service, signal).run(items)
    this.good = { items, children, freshUntil: Date.now() + this.service.cacheMs }
    return children
  }

  private reportFailure(group: Group, error: unknown): void {
    this.service.problems.failed(group.label, error, this.good?.items.has(group) ?? false, group)
  }
}
