import type { Place } from '../../model/finding.ts'
import { worseEffect } from '../../model/finding.ts'
import type { ListedFile, Listing } from '../../rules/audit-events.ts'
import type { FileScope, Subject } from '../../rules/events.ts'
import type { ReadResult } from '../../sitemap/formats/read/types.ts'
import type { Reply } from '../../sitemap/tree/reply.ts'
import type { TreeFile, VisitOutcome } from '../../sitemap/tree/walk.ts'
import { Faults } from './faults.ts'

/** What the audit keeps of one sitemap file. */
export class FileNode implements ListedFile, Subject {
  kind: ReadResult['kind'] = 'unknown'
  /** Both are set once it has been visited. */
  scope: FileScope | undefined
  outcome: Omit<VisitOutcome, 'result'> | undefined
  /** Where a file that only redirects to another of the tree leads. */
  sameAs: FileNode | undefined
  path: string | undefined
  entries = 0
  bytes = 0
  newest: number | undefined
  readonly listings: ChildListing[] = []
  /** Its own, which touch all the URLs in and below it. */
  faults = Faults.NONE
  /** Its page entries have the numbers from `firstEntry` on. */
  firstEntry = 0
  pageEntries = 0
  isNews = false
  /** As its index says, where Mapwright made that. */
  group: string | undefined
  isRedirected = false

  constructor(
    readonly url: string,
    readonly parent: FileNode | undefined,
  ) {}

  get isIndex(): boolean {
    return this.kind === 'index'
  }

  get isWhole(): boolean {
    return this.outcome !== undefined && this.outcome.problem === undefined && !this.sameAs
  }

  finish(reply: Reply, { result, ...outcome }: VisitOutcome, sameAs: FileNode | undefined): void {
    this.outcome = outcome
    this.sameAs = sameAs
    this.path = reply.path
    this.isRedirected = reply.redirects.length > 0
    this.entries = result?.entries ?? 0
    this.bytes = result?.bytes ?? 0
  }

  place(): Place {
    return { file: this.url }
  }
}

/** One way to a file: a child of an index. */
export class ChildListing implements Listing {
  closesLoop = false

  constructor(
    readonly file: FileNode,
    private readonly where: Place,
    readonly lastmod: string | undefined,
    /** They touch the URLs that are reached this way. */
    public faults: Faults,
  ) {}

  place(): Place {
    return this.where
  }
}

/** One node for each file of a walk, in the walk's order. */
export class FileNodes {
  readonly all: FileNode[] = []

  of(file: TreeFile): FileNode {
    const node = this.all[file.id] ?? new FileNode(file.url, file.parent && this.of(file.parent))
    this.all[file.id] = node
    return node
  }
}

/** Marks each listing that leads back to an index on the way to it. */
export function markLoops(nodes: readonly FileNode[]): void {
  const states = new Map<FileNode, 'open' | 'done'>()
  for (const root of nodes.filter((node) => node.isIndex)) {
    if (states.has(root)) continue
    // A stack of our own, since indexes that list each other can form a chain of any length.
    const trail = [{ node: root, next: 0 }]
    states.set(root, 'open')
    for (let step = trail.at(-1); step; step = trail.at(-1)) {
      const listing = step.node.listings[step.next++]
      if (!listing) {
        states.set(step.node, 'done')
        trail.pop()
        continue
      }
      const child = listing.file.sameAs ?? listing.file
      listing.closesLoop = states.get(child) === 'open'
      if (states.has(child)) continue
      states.set(child, 'open')
      trail.push({ node: child, next: 0 })
    }
  }
}

/** For each file, its own faults and those of its lines in indexes. */
export function ownFaultsOf(nodes: readonly FileNode[]): Map<FileNode, Faults> {
  const own = new Map(nodes.map((node) => [node, node.faults]))
  for (const listing of nodes.flatMap(({ listings }) => listings)) {
    const file = listing.file.sameAs ?? listing.file
    own.set(file, listing.faults.union(own.get(file) ?? Faults.NONE))
  }
  return own
}

/** For each file, its own faults and those on the soundest way to it. */
export function faultsOfBestWays(nodes: readonly FileNode[]): Map<FileNode, Faults> {
  const best = new Map<FileNode, Faults>()
  const ways = nodes.filter((node) => !node.parent).map((node): [FileNode, Faults] => [node, Faults.NONE])
  for (const [node, onTheWay] of ways) {
    const faults = node.faults.union(onTheWay)
    const known = best.get(node)
    if (known && worseEffect(faults.effect, known.effect) === faults.effect) continue
    best.set(node, faults)
    if (node.sameAs) ways.push([node.sameAs, faults])
    for (const listing of node.listings) ways.push([listing.file, listing.faults.union(faults)])
  }
  return best
}
