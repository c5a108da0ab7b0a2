import { sum } from '../model/sum.ts'
import { HARM, type Harm, worse } from './effects.ts'
import type { FileNode } from './file-node.ts'
import type { UrlCounts } from './report.ts'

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

/** For each file, the harm of the soundest way to it, its own faults included. */
export function harmOfBestWays(nodes: readonly FileNode[]): Map<FileNode, Harm> {
  const best = new Map<FileNode, Harm>()
  const ways = nodes.filter((node) => !node.parent).map((node): [FileNode, Harm] => [node, HARM.none])
  for (const [node, harmOfWay] of ways) {
    const harm = worse(harmOfWay, node.harm)
    if (harm >= (best.get(node) ?? Number.POSITIVE_INFINITY)) continue
    best.set(node, harm)
    if (node.sameAs) ways.push([node.sameAs, harm])
    for (const listing of node.listings) ways.push([listing.file, worse(harm, listing.harm)])
  }
  return best
}

export function urlCountsOf({ entriesByHarm: [sound, atRisk, dropped] }: FileNode, harm: Harm): UrlCounts {
  const listed = sound + atRisk + dropped
  if (harm === HARM.dropped) return { listed, ok: 0, atRisk: 0, dropped: listed }
  if (harm === HARM['at-risk']) return { listed, ok: 0, atRisk: sound + atRisk, dropped }
  return { listed, ok: sound, atRisk, dropped }
}

export function sumOf(counts: readonly UrlCounts[]): UrlCounts {
  const total = (key: keyof UrlCounts): number => sum(counts.map((each) => each[key]))
  return { listed: total('listed'), ok: total('ok'), atRisk: total('atRisk'), dropped: total('dropped') }
}
