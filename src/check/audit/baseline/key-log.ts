import type { Finding, Place, Severity } from '../../../model/finding.ts'
import { SEVERITY_ORDER } from '../../../rules/findings.ts'
import type { Violation } from '../../../rules/verdict.ts'
import type { CheckedEntry } from '../file-checker.ts'
import type { PageResult } from '../pages/check-pages.ts'
import type { Fingerprints } from '../report.ts'
import { FINGERPRINTS_VERSION, KeyMaker, Keys } from './keys.ts'

// Past this, the keys of every listed URL would make up most of a report.
const MOST_LISTED = 100_000
// With this many bits to spare, fewer than 1 in 1,000 new URLs is taken for an old one.
const SPARE_BITS = 10

export function nameOf({ rule, severity }: Pick<Finding, 'rule' | 'severity'>): string {
  return `${rule} ${severity}`
}

/** Notes what each fault is about, so that this audit can be compared exactly with an earlier or a later one. */
export class KeyLog {
  readonly maker: KeyMaker
  /** Every listed URL, while that is needed. */
  readonly listed = new Keys()
  readonly judgedPages = new Keys()
  /** By rule: the URLs that evidence shows to be free of it. */
  readonly cleared = new Map<string, Keys>()
  private readonly faults = {
    error: new Map<string, Keys>(),
    warning: new Map<string, Keys>(),
    info: new Map<string, Keys>(),
  }
  private readonly mostListed: number
  /** The entries that a rule may report at the end, when their URLs are gone: their numbers in order, and their keys. */
  private readonly linked = { numbers: new Keys(), keys: new Keys() }

  constructor(origin: string, keepsAllListed: boolean) {
    this.maker = new KeyMaker(origin)
    this.mostListed = keepsAllListed ? Number.POSITIVE_INFINITY : MOST_LISTED
  }

  addEntry({ entry: { loc, alternates }, url, number }: CheckedEntry): void {
    if (this.listed.size <= this.mostListed) {
      this.listed.push(this.maker.ofUrl(loc))
      if (url && !url.isPlain && url.href !== loc) this.listed.push(this.maker.ofUrl(url.href))
    }
    if (alternates === undefined) return
    this.linked.numbers.push(number)
    this.linked.keys.push(this.maker.ofUrl(loc))
  }

  addPage({ url, verdict }: PageResult): void {
    if (verdict) this.judgedPages.push(this.maker.ofUrl(url))
  }

  addCleared(rule: string, loc: string): void {
    if (!this.cleared.has(rule)) this.cleared.set(rule, new Keys())
    this.cleared.get(rule)?.push(this.maker.ofUrl(loc))
  }

  /** Gives the fault's key. One that stands for many URLs at once has none. */
  addFault({ rule, severity, subject, occurrence }: Violation, place: Place): number | undefined {
    if (occurrence.count !== undefined) return undefined
    const linked = subject.number === undefined || 'entry' in subject ? -1 : this.linked.numbers.indexOf(subject.number)
    const key = linked < 0 ? this.maker.ofPlace(place, rule.unit ?? 'URL') : this.linked.keys.at(linked)
    this.addKey(rule.id, severity, key)
    return key
  }

  addKey(rule: string, severity: Severity, key: number): void {
    const keys = this.faults[severity].get(rule) ?? new Keys()
    if (keys.size === 0) this.faults[severity].set(rule, keys)
    keys.push(key)
  }

  hasKeysFor({ rule, severity }: Finding): boolean {
    return this.faults[severity].has(rule)
  }

  fingerprints(isSample: boolean): Fingerprints {
    const faults: Fingerprints['faults'] = {}
    for (const severity of SEVERITY_ORDER) {
      for (const [rule, keys] of this.faults[severity]) faults[nameOf({ rule, severity })] = keys.encode()
    }
    const fingerprints: Fingerprints = { version: FINGERPRINTS_VERSION, faults }
    if (!isSample) return fingerprints
    fingerprints.sampled = this.judgedPages.encode()
    const bits = Math.ceil(Math.log2(this.listed.size + 1)) + SPARE_BITS
    if (this.listed.size <= MOST_LISTED) fingerprints.listed = { bits, keys: this.listed.encode(bits) }
    return fingerprints
  }
}
