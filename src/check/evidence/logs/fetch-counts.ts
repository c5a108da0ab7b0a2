import { sectionOf } from '../../../model/sections.ts'
import { detached } from '../../../model/text.ts'
import type { FetchPattern } from '../../audit/report.ts'
import { LEAST_ALIKE } from '../url-matcher.ts'

const MOST_KEPT = 5000
const MOST_REPORTED = 20

interface Counts extends FetchPattern {
  /** Whether its name gives away nothing private. */
  isPublic: boolean
  /** Its different paths, until it is public. */
  readonly paths: Set<string>
}

/** What may be stored of the counts. */
export interface KeptCounts extends Pick<FetchCounts, 'statuses' | 'total' | 'wasted'> {
  readonly patterns: FetchPattern[]
}

/** Googlebot's fetches by status and by URL pattern. */
export class FetchCounts {
  readonly statuses: Record<string, number>
  total: number
  wasted: number
  private readonly byPattern = new Map<string, Counts>()

  constructor(
    private readonly basePath: string,
    kept: KeptCounts = { statuses: {}, total: 0, wasted: 0, patterns: [] },
  ) {
    this.statuses = kept.statuses
    this.total = kept.total
    this.wasted = kept.wasted
    for (const each of kept.patterns) this.byPattern.set(each.pattern, { ...each, isPublic: true, paths: new Set() })
  }

  /** A `count` of -1 takes a fetch back. */
  add(path: string, status: number, isWasted: boolean, isListed: boolean, count: number): void {
    addTo(this.statuses, status, count)
    this.total += count
    if (isWasted) this.wasted += count
    const query = path.indexOf('?')
    const section = sectionOf(path, this.basePath)
    // A page at the top that takes a query, as `/search` does, is a pattern of its own.
    const pattern =
      query < 0 ? `${section}*` : section === this.basePath ? `${path.slice(0, query)}?*` : `${section}*?*`
    let counts = this.byPattern.get(pattern)
    if (!counts) {
      if (this.byPattern.size === MOST_KEPT) return
      counts = {
        pattern: detached(pattern),
        fetches: 0,
        wasted: 0,
        isPublic: pattern === `${this.basePath}*`,
        paths: new Set(),
      }
      this.byPattern.set(counts.pattern, counts)
    }
    counts.fetches += count
    if (isWasted) counts.wasted += count
    counts.isPublic ||= isListed || counts.paths.add(detached(path)).size >= LEAST_ALIKE
  }

  /** Those with the most of one kind of fetches. */
  patternsBy(count: 'fetches' | 'wasted', most = MOST_REPORTED): FetchPattern[] {
    return [...this.byPattern.values()]
      .filter((each) => each[count] > 0 && each.isPublic)
      .sort((first, second) => second[count] - first[count])
      .slice(0, most)
      .map(({ pattern, fetches, wasted }) => ({ pattern, fetches, wasted }))
  }

  toKeep(): KeptCounts {
    const { statuses, total, wasted } = this
    // Half the room stays free for the patterns of later logs.
    return { statuses, total, wasted, patterns: this.patternsBy('fetches', MOST_KEPT / 2) }
  }
}

/** A count that falls to 0 is left out. */
export function addTo(counts: Record<string, number>, name: string | number, count: number): void {
  counts[name] = (counts[name] ?? 0) + count
  if (counts[name] === 0) delete counts[name]
}
