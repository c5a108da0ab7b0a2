import type { Group, Settings } from '../config/settings.ts'
import { type Entry, kindOf } from '../model/entry.ts'
import { Fingerprint, FingerprintMap } from '../model/fingerprints.ts'
import type { ParsedUrl } from '../model/url.ts'

// A value holds the kinds that a URL was listed as in its low four bits, then these, then its latest group's number.
const LINKED = 0x10
const HAS_OWN_LINKS = 0x20
const GROUP_SHIFT = 6
const FLAGS = (1 << GROUP_SHIFT) - 1

/** The URLs accepted so far. Groups are read one after another. */
export class ListedUrls {
  private readonly values = new FingerprintMap()
  private readonly key = new Fingerprint()
  private readonly origin: string
  private group: Group | undefined
  private groupNumber = 0
  private upcoming: readonly (ParsedUrl | undefined)[] = []
  private upcomingKeys = new Int32Array()
  private latest = 0

  constructor({ site }: Settings) {
    this.origin = site.origin
  }

  /** Announces the URLs that `isDuplicate` will be asked about, so that their slots are fetched together. */
  lookAhead(urls: readonly (ParsedUrl | undefined)[]): void {
    if (this.upcomingKeys.length < urls.length * 2) this.upcomingKeys = new Int32Array(urls.length * 2)
    const keys = this.upcomingKeys.subarray(0, urls.length * 2)
    for (let index = 0; index < urls.length; index++) {
      const url = urls[index]
      if (url === undefined) continue
      const { high, low } = this.keyOf(url)
      keys[index * 2] = high
      keys[index * 2 + 1] = low
    }
    this.upcoming = urls
    this.values.prefetch(keys, 2)
  }

  /** A page may stand once in a group, and once among the groups as each of page, image, video and news. */
  isDuplicate(entry: Entry, url: ParsedUrl, group: Group, index = 0): boolean {
    if (group !== this.group) {
      this.group = group
      this.groupNumber++
    }
    if (this.upcoming[index] === url) {
      this.key.high = this.upcomingKeys[index * 2] as number
      this.key.low = this.upcomingKeys[index * 2 + 1] as number
    } else {
      this.keyOf(url)
    }
    this.latest = this.values.get(this.key)
    return (this.latest & kindOf(entry)) !== 0 || this.latest >>> GROUP_SHIFT === this.groupNumber
  }

  /** Adds the entry that `isDuplicate` was last asked about. */
  addLatest(entry: Entry, hasOwnLinks: boolean): void {
    const links = hasOwnLinks ? HAS_OWN_LINKS : this.group?.isLinked ? LINKED : 0
    this.values.set(this.key, (this.latest & FLAGS) | kindOf(entry) | links | (this.groupNumber << GROUP_SHIFT))
  }

  /** Whether a path of the site is listed and will carry derived links, so that a link to it is returned. */
  takesLinks(path: string): boolean {
    return (this.values.get(this.key.of(path)) & (LINKED | HAS_OWN_LINKS)) === LINKED
  }

  private keyOf({ href, origin }: ParsedUrl): Fingerprint {
    return this.key.of(href, origin === this.origin ? origin.length : 0)
  }
}
