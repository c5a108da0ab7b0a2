import { countsUrls, type Finding, type Place } from '../../../model/finding.ts'
import { traitsOf } from '../../../rules/all-rules.ts'
import type { RuleSettings } from '../../../rules/rule.ts'
import type { CheckedSite } from '../check-site.ts'
import type { FixedFinding } from '../report.ts'
import type { Comparison } from './comparison.ts'
import { nameOf } from './key-log.ts'
import { Keys } from './keys.ts'
import { type AuditKind, OldFaults, type OldFinding } from './old-faults.ts'

const MOST_FIXED_PLACES = 20

/** What became of the baseline's faults that this audit did not meet. */
export interface GoneFaults {
  readonly fixed: FixedFinding[]
  /** By rule. */
  readonly fixedKeys: ReadonlyMap<string, Keys>
  /** Those that it could not have met, such as the faults of a page that it did not read. */
  readonly open: OldFaults[]
  /** How many URLs, and how many files, had a fault and have left the sitemap. */
  readonly faultyDelisted: number
  readonly faultyFilesDelisted: number
  /** The first of those URLs, as far as the baseline names them. */
  readonly delistedUrls: string[]
}

/** `replaced`: it is gone, and a new fault that is as bad stands in its place. */
type Fate = 'fixed' | 'replaced' | 'url-delisted' | 'file-delisted' | 'open'

/** A fault is fixed when its URL or file is still there, was checked again, and has no new fault that is as bad. */
export function goneFaults(comparison: Comparison, site: CheckedSite, settings: RuleSettings): GoneFaults {
  const { fateOf, fateOfAll } = fatesIn(site, comparison)
  const fixed = new Map<string, FixedFinding>()
  const fixedKeys = new Map<string, Keys>()
  const open: OldFaults[] = []
  const delisted = { 'url-delisted': new Set<number>(), 'file-delisted': new Set<number>() }
  const delistedUrls = new Set<string>()
  function addFixed({ rule, severity, unit = 'URL' }: Finding, count: number, places: Place[]): void {
    const name = nameOf({ rule, severity })
    const before = fixed.get(name) ?? { count: 0, places: [] }
    const named = [...before.places, ...places].slice(0, MOST_FIXED_PLACES)
    fixed.set(name, { rule, severity, unit, count: before.count + count, places: named })
  }

  for (const faults of [...comparison.old.values()].flat()) {
    const { old } = faults
    const { finding } = old
    if (settings[finding.rule] === 'off' || traitsOf(finding.rule).needs === 'counts') continue
    if (faults.keys === undefined) {
      const fate = fateOfAll(old)
      if (fate === 'fixed') addFixed(finding, finding.count, finding.places)
      if (fate === 'open') open.push(faults)
      continue
    }
    const keys = { fixed: new Keys(), open: new Keys(), delisted: new Keys() }
    for (const key of faults.gone()) {
      const fate = fateOf(old, key)
      if (fate === 'fixed' || fate === 'open') keys[fate].push(key)
      else if (fate !== 'replaced') delisted[fate].add(key)
      if (fate === 'url-delisted') keys.delisted.push(key)
    }
    if (keys.delisted.size > 0) for (const { loc } of old.placesOf(keys.delisted)) if (loc) delistedUrls.add(loc)
    if (keys.open.size > 0) open.push(new OldFaults(old, keys.open))
    if (keys.fixed.size === 0) continue
    addFixed(finding, keys.fixed.size, old.placesOf(keys.fixed))
    const ofRule = fixedKeys.get(finding.rule) ?? new Keys()
    for (const key of keys.fixed) ofRule.push(key)
    fixedKeys.set(finding.rule, ofRule)
  }
  return {
    fixed: [...fixed.values()],
    fixedKeys,
    open,
    faultyDelisted: delisted['url-delisted'].size,
    faultyFilesDelisted: delisted['file-delisted'].size,
    delistedUrls: [...delistedUrls].slice(0, MOST_FIXED_PLACES),
  }
}

function fatesIn(
  { target, files, hasSeenAll, hasSearchedFolder, join, findings, accounts }: CheckedSite,
  comparison: Comparison,
): { fateOf(old: OldFinding, key: number): Fate; fateOfAll(old: OldFinding): Fate } {
  const { baseline, oldMaker } = comparison
  const { maker, listed, judgedPages, cleared } = comparison.log
  const oldFiles = new Set([baseline.files ?? []].flat().flatMap((file) => oldMaker.ofFile(String(file?.url))))
  const currentFiles = new Set(files.flatMap(({ url }) => maker.ofFile(url)))
  const wholeFiles = new Set(files.filter(({ isWhole }) => isWhole).map((file) => maker.ofPlace(file.place(), 'file')))
  const hasShrunk = accounts.urls.listed < (baseline.urls?.listed ?? 0)
  // A folder cannot show that a server's fault is gone, nor the other way round.
  const isLikeTarget = ({ isFolder }: AuditKind): boolean =>
    isFolder === undefined || isFolder === Boolean(target.folder)
  const hasEvidenceFor = (rule: string): boolean =>
    traitsOf(rule).needs !== 'evidence' || join?.hasJudged(rule) === true

  /** What a crawl showed then, only a crawl can show to be gone. Logs and Search Console are silent on most URLs. */
  function hasSoughtUnlisted({ coverage }: AuditKind): boolean | undefined {
    const { linked, crawled, indexed } = coverage ?? {}
    const hasSameEvidence = (crawled ?? indexed) === undefined && (linked === undefined || join?.hasStep('linked'))
    return hasSeenAll && hasSameEvidence && (hasSearchedFolder || join?.hasJudged('page-unlisted'))
  }

  function wasReadAgain({ otherPages, seenBy }: OldFinding, key: number): boolean {
    // Its scripts may be what gives a page the fault.
    if (seenBy.isRendered && !target.browser) return false
    const other = otherPages?.get(key)
    return judgedPages.has(key) && (other === undefined || judgedPages.has(other) || (hasSeenAll && !listed.has(other)))
  }

  function wasCheckedAgain(old: OldFinding, key: number): boolean | undefined {
    const { rule, unit } = old.finding
    const { needs, needsProofOfFix, alsoJudgesPages } = traitsOf(rule)
    if (needs === 'unlisted-pages')
      return hasSoughtUnlisted(old.seenBy) || listed.has(key) || cleared.get(rule)?.has(key)
    if (!hasEvidenceFor(rule)) return false
    if (needsProofOfFix) return cleared.get(rule)?.has(key)
    if (needs === 'page' || (alsoJudgesPages && (old.isInPage ?? comparison.mayHaveReadPage(key))))
      return wasReadAgain(old, key)
    if (unit === 'URL') return hasSeenAll || (needs !== 'all-entries' && listed.has(key))
    return isLikeTarget(old.seenBy) && (hasSeenAll || wholeFiles.has(key))
  }

  function hasLeftSitemap({ rule, unit = 'URL' }: Finding, key: number): boolean {
    const { needs, isInSpelling, isBeyondSitemap } = traitsOf(rule)
    if (needs === 'unlisted-pages' || isBeyondSitemap || listed.has(key) || currentFiles.has(key)) return false
    if (oldFiles.has(key)) return true
    // A URL that is spelled anew has another key, so only the count can tell a repair from a removal.
    return countsUrls({ unit }) && (!isInSpelling || hasShrunk)
  }

  return {
    fateOf(old, key) {
      const { finding } = old
      const isCleared = cleared.get(finding.rule)?.has(key)
      if (!isCleared && hasLeftSitemap(finding, key)) {
        if (!hasSeenAll) return 'open'
        return oldFiles.has(key) ? 'file-delisted' : 'url-delisted'
      }
      const hasNewFault = comparison.hasNewFault(key, finding.severity)
      if (isCleared || wasCheckedAgain(old, key)) return hasNewFault ? 'replaced' : 'fixed'
      // The file still cannot be read, and now for another reason.
      return hasNewFault && traitsOf(finding.rule).hidesUrls ? 'replaced' : 'open'
    },
    /** For a finding whose faults the baseline does not tell apart. */
    fateOfAll({ finding: { rule, unit }, seenBy }) {
      if (findings.some((finding) => finding.rule === rule)) return 'replaced'
      const wasChecked = hasSeenAll && isLikeTarget(seenBy) && unit !== 'page' && hasEvidenceFor(rule)
      if (!wasChecked) return 'open'
      return hasShrunk ? 'url-delisted' : 'fixed'
    },
  }
}
