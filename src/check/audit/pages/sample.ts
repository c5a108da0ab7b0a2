import { Fingerprint } from '../../../model/fingerprints.ts'
import { sectionOf } from '../../../model/sections.ts'
import { detached } from '../../../model/text.ts'
import { type ParsedUrl, pathOf } from '../../../model/url.ts'
import { LEAST_PAGES } from '../../../rules/dates/lastmod-untrue.ts'

/** A page, with what is kept of each entry that lists it. */
export interface Chosen<Entry> {
  readonly url: string
  readonly hash: number
  /** 0 for a page that no earlier audit checked. */
  readonly checkedAt: number
  readonly hasKnownFault: boolean
  readonly hasNewDate: boolean
  readonly entries: Entry[]
}

/** What a project's earlier audits checked, so that this one checks other pages. */
export interface Rotation {
  /** A number that differs for each audit, and so draws a new random part. */
  readonly round: number
  checkedAt(url: string): number | undefined
  hasFault(url: string): boolean
  /** Its `lastmod` has changed since its page was last read. */
  hasNewDate?(url: string): boolean
}

/** The pages of one sitemap file, or of one path section. */
interface Stratum<Entry> {
  listed: number
  first?: Chosen<Entry>
}

export interface Choice<Entry> {
  /** Those with the lowest hashes: a simple random sample of all pages, however the strata differ in size. */
  readonly random: Chosen<Entry>[]
  /** The others: a page of each stratum as far as there is room, and those that a rotation prefers. */
  readonly added: Chosen<Entry>[]
}

type Rank = Pick<Chosen<unknown>, 'checkedAt' | 'hash'>

// A site may have a folder for each page. Sections past this many are reached by the random part alone.
const MOST_SECTIONS = 2000
const LEAST_RANDOM_SHARE = { alone: 0.6, inRotation: 1 / 3 }
// A few more than it takes to tell whether dates are true.
const MOST_NEW_DATES = { pages: LEAST_PAGES + 2, share: 1 / 4 }

/**
 * Chooses pages from a stream by a hash of their paths, in bounded memory. The choice follows no pattern in the order,
 * and is the same on a preview. With no rotation it is the same on every run, and changes by a page at most when a URL
 * is added.
 */
export class Sample<Entry> {
  /** How many entries there were to choose from. */
  offered = 0
  readonly sections = new Map<string, Stratum<Entry>>()
  private readonly files = new Map<unknown, Stratum<Entry>>()
  private readonly fingerprint = new Fingerprint()
  private candidates = new Map<string, Chosen<Entry>>()
  /** A page with a higher hash can only be chosen for its stratum. */
  private highestHash = Number.POSITIVE_INFINITY
  private isFullOfSections = false

  constructor(
    private readonly size: number,
    private readonly basePath: string,
    private readonly rotation?: Rotation,
  ) {}

  /** `keep` is called only when the page may be chosen. */
  offer(url: ParsedUrl, file: unknown, keep: () => Entry): void {
    this.offered++
    if (this.size === 0) return
    const { rotation } = this
    const path = pathOf(url)
    const hash = this.fingerprint.stableOf(rotation ? `${rotation.round}${path}` : path).high >>> 0
    const rank = { hash, checkedAt: rotation?.checkedAt(url.href) ?? 0 }
    const inFile = this.files.get(file) ?? this.addStratum(this.files, file)
    const inSection = this.sectionAt(path) ?? inFile
    inFile.listed++
    if (inSection !== inFile) inSection.listed++
    const leads = ({ first }: Stratum<Entry>): boolean => first === undefined || byAge(rank, first) <= 0
    if (hash > this.highestHash && !leads(inFile) && !leads(inSection)) return

    const known = [this.candidates.get(url.href), inFile.first, inSection.first].find((pick) => pick?.url === url.href)
    known?.entries.push(keep())
    const hasKnownFault = rotation?.hasFault(url.href) ?? false
    const hasNewDate = rotation?.hasNewDate?.(url.href) ?? false
    const pick = known ?? {
      url: detached(url.href),
      hash,
      checkedAt: rank.checkedAt,
      hasKnownFault,
      hasNewDate,
      entries: [keep()],
    }
    if (leads(inFile)) inFile.first = pick
    if (leads(inSection)) inSection.first = pick
    if (hash <= this.highestHash) this.candidates.set(pick.url, pick)
    if (this.candidates.size >= 6 * this.size) this.dropOutranked()
  }

  /** With `coversFiles`, the other pages give way until each file has one, if the size allows that. */
  choose({ coversFiles = false } = {}): Choice<Entry> {
    const isByFile = coversFiles && this.files.size <= this.size
    const ofStrata = this.firstOfStrata(isByFile ? [this.files] : [this.sections, this.files])
    if (this.rotation) return this.chooseInRotation(ofStrata, isByFile)
    const random = this.lowestHashes()
    const missed = (): Chosen<Entry>[] => ofStrata.filter(({ hash }) => hash > (random.at(-1)?.hash ?? -1))
    const fewest = isByFile ? 0 : Math.ceil(this.size * LEAST_RANDOM_SHARE.alone)
    while (random.length > fewest && random.length + missed().length > this.size) {
      random.length = Math.max(fewest, this.size - missed().length)
    }
    return { random, added: missed().slice(0, Math.max(0, this.size - random.length)) }
  }

  /**
   * Unread pages say nothing of those that were read and then repaired, or broken. So a part is drawn from all pages
   * anew, for the estimate. A few pages with a new date follow, to test the dates. Known faults and the strata each get
   * half of the room left, and the oldest get the rest.
   */
  private chooseInRotation(ofStrata: readonly Chosen<Entry>[], isByFile: boolean): Choice<Entry> {
    const random = this.lowestHashes().slice(0, Math.round(this.size * LEAST_RANDOM_SHARE.inRotation))
    const chosen = new Set(random)
    const take = (picks: readonly Chosen<Entry>[], shareOfRoom: number): void => {
      const most = chosen.size + Math.round((this.size - chosen.size) * shareOfRoom)
      for (const pick of picks) if (chosen.size < most) chosen.add(pick)
    }
    take(this.newlyDated(), 1)
    take(this.oldest('hasKnownFault'), 0.5)
    take(ofStrata, isByFile ? 1 : 0.5)
    take(this.oldest(), 1)
    return { random, added: [...chosen].slice(random.length) }
  }

  private dropOutranked(): void {
    let kept = this.lowestHashes()
    if (this.rotation) kept = kept.concat(this.newlyDated(), this.oldest('hasKnownFault'), this.oldest())
    else this.highestHash = (kept.at(-1) as Chosen<Entry>).hash
    this.candidates = new Map(kept.map((pick) => [pick.url, pick]))
  }

  private lowestHashes(): Chosen<Entry>[] {
    return [...this.candidates.values()].sort((first, second) => first.hash - second.hash).slice(0, this.size)
  }

  private newlyDated(): Chosen<Entry>[] {
    return this.oldest('hasNewDate').slice(0, Math.min(MOST_NEW_DATES.pages, this.size * MOST_NEW_DATES.share))
  }

  private oldest(only?: 'hasKnownFault' | 'hasNewDate'): Chosen<Entry>[] {
    const picks = [...this.candidates.values()].filter((pick) => !only || pick[only])
    return picks.sort(byAge).slice(0, this.size)
  }

  /** Sections and files take turns, the largest first. */
  private firstOfStrata(kinds: readonly Map<unknown, Stratum<Entry>>[]): Chosen<Entry>[] {
    const ranked = kinds.flatMap((strata) =>
      [...strata.values()]
        .sort((first, second) => second.listed - first.listed)
        .map(({ first }, rank) => ({ rank, pick: first as Chosen<Entry> })),
    )
    ranked.sort((first, second) => first.rank - second.rank)
    return [...new Map(ranked.map(({ pick }) => [pick.url, pick])).values()]
  }

  private sectionAt(path: string): Stratum<Entry> | undefined {
    const name = sectionOf(path, this.basePath)
    const known = this.sections.get(name)
    if (known || this.isFullOfSections) return known
    if (this.sections.size === MOST_SECTIONS) {
      for (const [other, { listed }] of this.sections) if (listed === 1) this.sections.delete(other)
      this.isFullOfSections = this.sections.size > MOST_SECTIONS / 2
    }
    return this.addStratum(this.sections, detached(name))
  }

  private addStratum<Key>(strata: Map<Key, Stratum<Entry>>, key: Key): Stratum<Entry> {
    const stratum = { listed: 0, first: undefined }
    strata.set(key, stratum)
    return stratum
  }
}

function byAge(first: Rank, second: Rank): number {
  return first.checkedAt - second.checkedAt || first.hash - second.hash
}
