import type { Place } from '../../../model/finding.ts'
import type { AuditFinding, Coverage } from '../report.ts'
import { nameOf } from './key-log.ts'
import { KeyMaker, Keys } from './keys.ts'
import type { Baseline } from './load.ts'

/** What the audit that saw a fault had to go by. Only an audit of that kind can show that the fault is gone. */
export interface AuditKind {
  readonly isFolder?: boolean
  readonly isRendered?: boolean
  readonly coverage?: Coverage
}

/** Earlier faults of one rule and severity, from a report or from a project. */
export interface OldFinding {
  readonly finding: Omit<AuditFinding, 'urlsAtStake'> & Partial<AuditFinding>
  /** Undefined when the source cannot say what each fault was about. */
  readonly keys: Keys | undefined
  readonly seenBy: AuditKind
  /** Whether it took their pages to see them. A report does not say. */
  readonly isInPage?: boolean
  /** For a fault that shows only beside another page: that page's key, by its own. */
  readonly otherPages?: ReadonlyMap<number, number>
  /** The places of some of these faults. */
  placesOf(keys: Keys): Place[]
}

export function oldFindingsOf(baseline: Baseline, origin: string): OldFinding[] {
  const { target, coverage, fingerprints } = baseline
  const maker = keyMakerOf(baseline, origin)
  const seenBy = { isFolder: target === undefined ? undefined : !/^https?:/i.test(target), coverage }
  return baseline.findings.map((finding) => {
    const places = Array.isArray(finding.places)
      ? finding.places.filter((place) => typeof place?.file === 'string')
      : []
    const keyOf = (place: Place): number => maker.ofPlace(place, finding.unit ?? 'URL')
    const stored = fingerprints?.faults?.[nameOf(finding)]
    const keys = typeof stored === 'string' ? Keys.decode(stored) : new Keys()
    // A report of 0.1.0 has no keys, but a small finding names all its places, unless it cut a long URL short.
    if (stored === undefined) for (const place of places) if (!isCut(place)) keys.push(keyOf(place))
    return {
      finding: { ...finding, places },
      keys: keys.size === finding.count ? keys : undefined,
      seenBy,
      placesOf: (wanted) => places.filter((place) => wanted.has(keyOf(place))),
    }
  })
}

/** Makes keys for the baseline's URLs, which may be on another origin. */
export function keyMakerOf({ site }: Baseline, origin: string): KeyMaker {
  return new KeyMaker(URL.parse(site ?? '')?.origin ?? origin)
}

/** Which faults of an old finding have been met again. One URL or file may have several. */
export class OldFaults {
  /** For the first place of each key, how often it has been met. */
  private readonly met: Uint32Array

  constructor(
    readonly old: OldFinding,
    readonly keys = old.keys,
  ) {
    this.met = new Uint32Array(keys?.size ?? 0)
  }

  /** Whether this fault is among them, once more than it has been met so far. */
  claim(key: number): boolean {
    const first = this.keys?.indexOf(key) ?? -1
    if (first < 0) return false
    const next = first + (this.met[first] as number)
    if (next >= this.met.length || this.keys?.at(next) !== key) return false
    this.met[first] = next - first + 1
    return true
  }

  /** The keys that were not met again. */
  *gone(): Generator<number> {
    this.keys?.sort()
    let first = 0
    for (let index = 0; this.keys && index < this.keys.size; index++) {
      const key = this.keys.at(index)
      if (key !== this.keys.at(first)) first = index
      if (index - first >= (this.met[first] as number)) yield key
    }
  }
}

function isCut({ loc }: Place): boolean {
  return typeof loc === 'string' && /\.\.\.$|\*\*\*@/.test(loc)
}
