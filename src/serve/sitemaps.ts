import type { Group } from '../config/settings.ts'
import { childrenNamed } from '../pipeline/layout.ts'
import type { Copy } from './keeper.ts'
import { PartialChild } from './paged-child.ts'
import { PagedGroups } from './paged-groups.ts'
import type { ServedChild, ServedFile } from './served-file.ts'
import type { Service } from './service.ts'
import { SiteIndex } from './site-index.ts'
import { WholeGroups } from './whole-groups.ts'

export interface Found<Value> extends Copy<Value> {
  /** Some of its batches are missing. */
  readonly isPartial?: boolean
}

/** Finds a file by its name. Undefined: there is none. A rejection: it cannot be told now, and that was reported. */
export class Sitemaps {
  private readonly service: Service
  private readonly paged: PagedGroups
  private readonly whole: WholeGroups
  private readonly index: SiteIndex

  constructor(service: Service) {
    this.service = service
    this.paged = new PagedGroups(service)
    this.whole = new WholeGroups(service)
    this.index = new SiteIndex(service, this.paged, this.whole)
  }

  async find(name: string): Promise<Found<ServedFile> | undefined> {
    if (name === this.service.settings.index) return this.findIndex()
    const found = await this.findChild(name)
    return found && { ...found, value: found.value.file }
  }

  private async findIndex(): Promise<Found<ServedFile>> {
    const index = await this.index.get()
    if (typeof index.value !== 'string') return { ...index, value: index.value }
    const only = await this.findChild(index.value)
    if (!only?.value.asWholeSite) throw new Error('The site changed while it was being read')
    const freshUntil = Math.min(only.freshUntil, index.freshUntil)
    return { ...only, value: only.value.asWholeSite, freshUntil, isStale: only.isStale || index.isStale }
  }

  private async findChild(name: string): Promise<Found<ServedChild> | undefined> {
    const candidates = childrenNamed(this.service.settings, name).filter(({ group, number }) =>
      isUnderCap(group, number),
    )
    const paged = candidates.find(({ group }) => group.isPaged)
    const whole = candidates.flatMap(({ group }) => (group.isPaged ? [] : group))
    return (paged && (await this.findPaged(paged.group, paged.number))) ?? this.findWhole(name, whole)
  }

  private async findPaged(group: Group, number: number): Promise<Found<ServedChild> | undefined> {
    try {
      const copy = await this.paged.child(group, number)
      if (copy.value.child) return { ...copy, value: copy.value.child }
      if (copy.isStale) throw new Error('An old "past the content" is no good copy')
      return undefined
    } catch (error) {
      if (!(error instanceof PartialChild)) throw error
      return { value: error.child, freshUntil: 0, isStale: false, isPartial: true }
    }
  }

  private async findWhole(name: string, groups: readonly Group[]): Promise<Found<ServedChild> | undefined> {
    const snapshot = await this.whole.snapshot(groups)
    const copies = groups.map((group) => snapshot.get(group))
    for (const copy of copies) {
      const child = copy?.value.find((candidate) => candidate.name === name)
      if (copy && child) return { ...copy, value: child }
    }
    if (copies.some((copy) => !copy || copy.isStale)) throw new Error('A group that may have this child has failed')
    return undefined
  }
}

function isUnderCap({ maxFiles = Number.POSITIVE_INFINITY }: Group, number: number): boolean {
  return number < maxFiles
}
