import { sectionOf } from '../../../model/sections.ts'
import { detached } from '../../../model/text.ts'
import { type FetchPattern, isServed } from '../../../rules/evidence/fetches.ts'
import { LEAST_ALIKE } from '../url-matcher.ts'

const MOST_KEPT = 5000
const MOST_REPORTED = 20
const MOST_PARAMETERS = { named: 5, watched: 20 }

interface Counts extends FetchPattern {
  /** Whether its name gives away nothing private. */
  isPublic: boolean
  /** Its different paths, until it is public. */
  readonly paths: Set<string>
  /** By parameter: its different URLs, until it may be named. */
  pathsByName?: Map<string, Set<string>>
}

/** What may be stored of the counts. */
export interface KeptCounts extends Pick<FetchCounts, 'statuses' | 'total' | 'wasted'> {
  readonly patterns: FetchPattern[]
}

/** Googlebot's fetches by status and by URL pattern. */
export class FetchCounts {
  readonly statuses: Record<string, number> = {}
  total = 0
  wasted = 0
  private readonly byPattern = new Map<string, Counts>()

  constructor(
    private readonly basePath: string,
    kept: readonly KeptCounts[] = [],
  ) {
    for (const { statuses, total, wasted, patterns } of kept) {
      addAll(this.statuses, statuses)
      this.total += total
      this.wasted += wasted
      for (const each of patterns) this.addKept(each)
    }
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
      if (this.byPattern.size >= MOST_KEPT) return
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
    if (!isServed(status)) {
      counts.statuses ??= {}
      addTo(counts.statuses, status, count)
    }
    if (query >= 0 && isWasted) addParameters(counts, path)
    counts.isPublic ||= isListed || counts.paths.add(detached(path)).size >= LEAST_ALIKE
  }

  /** Those with the most of one kind of fetches. */
  patternsBy(count: 'fetches' | 'wasted', most = MOST_REPORTED): FetchPattern[] {
    return [...this.byPattern.values()]
      .filter((each) => each[count] !== 0 && each.isPublic)
      .sort((first, second) => second[count] - first[count])
      .slice(0, most)
      .map(({ pattern, fetches, wasted, statuses = {}, parameters }) => ({
        pattern,
        fetches,
        wasted,
        ...(Object.keys(statuses).length > 0 && { statuses }),
        ...(parameters && { parameters }),
      }))
  }

  toKeep(): KeptCounts {
    const { statuses, total, wasted } = this
    // Room stays free for the patterns of later logs.
    return { statuses, total, wasted, patterns: this.patternsBy('fetches', MOST_KEPT / 10) }
  }

  private addKept({ pattern, fetches, wasted, statuses = {}, parameters }: FetchPattern): void {
    const counts: Counts = this.byPattern.get(pattern) ?? {
      pattern,
      fetches: 0,
      wasted: 0,
      isPublic: true,
      paths: new Set(),
    }
    this.byPattern.set(pattern, counts)
    counts.fetches += fetches
    counts.wasted += wasted
    counts.statuses ??= {}
    addAll(counts.statuses, statuses)
    counts.parameters = parameters ?? counts.parameters
  }
}

/** A name may be a secret too, so it is given only once several URLs have it. */
function addParameters(counts: Counts, path: string): void {
  counts.pathsByName ??= new Map()
  for (const [name] of path.matchAll(/(?<=[?&])[^?&=]+(?==)/g)) {
    const { parameters = [], pathsByName } = counts
    if (parameters.length === MOST_PARAMETERS.named || parameters.includes(name)) continue
    if (!pathsByName.has(name) && pathsByName.size < MOST_PARAMETERS.watched) pathsByName.set(detached(name), new Set())
    if (pathsByName.get(name)?.add(detached(path)).size === LEAST_ALIKE)
      counts.parameters = [...parameters, detached(name)].sort()
  }
}

function addAll(counts: Record<string, number>, more: Readonly<Record<string, number>>): void {
  for (const [name, count] of Object.entries(more)) addTo(counts, name, count)
}

/** A count that falls to 0 is left out. */
export function addTo(counts: Record<string, number>, name: string | number, count: number): void {
  counts[name] = (counts[name] ?? 0) + count
  if (counts[name] === 0) delete counts[name]
}
