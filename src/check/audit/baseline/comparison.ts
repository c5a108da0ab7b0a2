import { countsUrls, type Place, type Severity } from '../../../model/finding.ts'
import { groupBy } from '../../../model/groups.ts'
import { sum } from '../../../model/sum.ts'
import { traitsOf } from '../../../rules/all-rules.ts'
import { keepable, SEVERITY_ORDER } from '../../../rules/findings.ts'
import type { Violation } from '../../../rules/verdict.ts'
import { isClearlyMore } from '../pages/estimate.ts'
import type { AuditFinding, PageCounts } from '../report.ts'
import { type KeyLog, nameOf } from './key-log.ts'
import { type KeyMaker, Keys, shortened } from './keys.ts'
import type { Baseline } from './load.ts'
import { keyMakerOf, OldFaults, type OldFinding, oldFindingsOf } from './old-faults.ts'

const MOST_NEW_PLACES = 20

/** What a project gives in place of a report's findings and its sample. A name is a finding's. */
export interface ProjectFaults {
  readonly oldFindings: readonly OldFinding[]
  /** The finding is open, and this listed page has never been read, so it may have had the fault all along. */
  mayHaveMissed(name: string, url: string): boolean
  /** How many pages have been read since the finding was first seen. */
  pagesReadSince(name: string): number
}

/** The faults of one finding that the baseline lacks. */
interface NewFaults {
  readonly rule: string
  readonly severity: Severity
  readonly keys: Keys
  readonly places: Place[]
}

/** Sets each fault against the baseline while the audit runs. */
export class Comparison {
  /** By rule. */
  readonly old: Map<string, OldFaults[]>
  /** By the finding's name. */
  readonly added = new Map<string, NewFaults>()
  readonly isOfProject: boolean
  readonly oldMaker: KeyMaker
  /** By the finding's name: how many faults are on pages that a project's samples had passed over. */
  private readonly missed = new Map<string, number>()
  private readonly sampledBefore: Keys
  private readonly listedBefore: Keys

  constructor(
    readonly baseline: Baseline,
    readonly log: KeyLog,
    origin: string,
    private readonly project?: ProjectFaults,
  ) {
    this.isOfProject = project !== undefined
    this.oldMaker = keyMakerOf(baseline, origin)
    this.old = groupBy(
      (project?.oldFindings ?? oldFindingsOf(baseline, origin)).map((old) => new OldFaults(old)),
      ({ old }) => old.finding.rule,
    )
    this.sampledBefore = Keys.decode(String(baseline.fingerprints?.sampled ?? ''))
    this.listedBefore = Keys.decode(String(baseline.fingerprints?.listed?.keys ?? ''))
  }

  addFault(violation: Violation, place: Place, key: number): void {
    const { rule, severity, occurrence } = violation
    const before = this.old.get(rule.id) ?? []
    const isInPage = isOfPage(violation)
    // A rule about both may fire on the entry and on its page, and the one must not pass for the other.
    const isAlike = ({ old }: OldFaults): boolean => !rule.alsoJudgesPages || (old.isInPage ?? isInPage) === isInPage
    const same =
      before.find((faults) => isAlike(faults) && faults.claim(key)) ?? before.find(({ keys }) => keys === undefined)
    if (same ? isAsSevere(same.old.finding.severity, severity) : isInPage && this.wasOutsideSample(key)) return
    const name = nameOf({ rule: rule.id, severity })
    if (!same && isInPage && this.project?.mayHaveMissed(name, place.loc ?? '')) {
      this.missed.set(name, (this.missed.get(name) ?? 0) + 1)
      return
    }
    const added = this.added.get(name) ?? { rule: rule.id, severity, keys: new Keys(), places: [] }
    if (added.keys.size === 0) this.added.set(name, added)
    added.keys.push(key)
    if (added.places.length < MOST_NEW_PLACES) added.places.push(keepable(place, occurrence.detail))
  }

  /** The finding, with how it stands to the baseline. One that has only become milder is still known. */
  judge(finding: AuditFinding, pages: PageCounts, listed: number): AuditFinding {
    const count = finding.count - (finding.notRechecked ?? 0)
    if (count === 0) return { ...finding, baseline: 'known' }
    const before = (this.old.get(finding.rule) ?? [])
      .map(({ old }) => old)
      .filter((old) => isAsSevere(old.finding.severity, finding.severity))
    const countBefore = sum(before.map((old) => old.finding.count))
    const name = nameOf(finding)
    const added = this.added.get(name)
    const standing = before.length > 0 && finding.count > countBefore ? 'grown' : 'new'
    if (added) return { ...finding, baseline: standing, newCount: added.keys.size, newPlaces: added.places }
    if (this.reachesMore(finding, before, listed)) return { ...finding, baseline: 'grown' }
    const missed = this.missed.get(name)
    if (missed && this.project) {
      const since = { faulty: countBefore, checked: this.project.pagesReadSince(name) }
      const hasSpread = isClearlyMore({ faulty: missed, checked: pages.checked }, since)
      return hasSpread
        ? { ...finding, baseline: 'grown', newCount: missed }
        : { ...finding, baseline: 'known', moreFound: missed }
    }
    const sampleBefore = this.baseline.pages?.isSample && needsPage(finding.rule) ? this.baseline.pages : undefined
    const goesByCount = !this.log.hasKeysFor(finding) || before.some(({ keys }) => keys === undefined)
    const hasGrown = sampleBefore
      ? isClearlyMore({ faulty: count, checked: pages.checked }, { faulty: countBefore, checked: sampleBefore.checked })
      : goesByCount && count > countBefore
    return { ...finding, baseline: hasGrown ? standing : 'known' }
  }

  /** Whether the URL or file has a new fault of this severity, or a worse one. */
  hasNewFault(key: number, severity: Severity): boolean {
    for (const added of this.added.values())
      if (isAsSevere(added.severity, severity) && added.keys.has(key)) return true
    return false
  }

  mayHaveReadPage(key: number): boolean {
    const { pages } = this.baseline
    return pages?.isSample ? this.sampledBefore.has(key) : pages?.checked !== 0
  }

  /** Whether a file's old fault, perhaps in a new place, now costs more URLs than the site has gained. */
  private reachesMore({ unit, urlsAtStake }: AuditFinding, before: readonly OldFinding[], listed: number): boolean {
    const stakes = before.flatMap(({ finding }) => finding.urlsAtStake ?? [])
    if (countsUrls({ unit }) || stakes.length === 0) return false
    return urlsAtStake - sum(stakes) > Math.max(0, listed - (this.baseline.urls?.listed ?? 0))
  }

  /** The baseline listed the page, or may have, and did not look at it. So its fault may well be old. */
  private wasOutsideSample(key: number): boolean {
    if (!this.baseline.pages?.isSample || this.sampledBefore.has(key)) return false
    const bits = this.baseline.fingerprints?.listed?.bits
    return bits === undefined || this.listedBefore.has(shortened(key, bits))
  }
}

function isAsSevere(severity: Severity, other: Severity): boolean {
  return SEVERITY_ORDER.indexOf(severity) <= SEVERITY_ORDER.indexOf(other)
}

/** Whether the page had to be read to see the fault. */
export function isOfPage({ rule, occurrence }: Violation): boolean {
  return rule.needs === 'page' || occurrence.isInPage === true
}

function needsPage(rule: string): boolean {
  return traitsOf(rule).needs === 'page'
}
