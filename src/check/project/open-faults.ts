import { DAY_MS, formatMoment } from '../../model/date.ts'
import { countsUrls, type Effect, type Place, worseEffect } from '../../model/finding.ts'
import { parseUrl } from '../../model/url.ts'
import { findRule, traitsOf } from '../../rules/all-rules.ts'
import { RULE_IDS } from '../../rules/ids.ts'
import { at } from '../../rules/rule.ts'
import type { Violation } from '../../rules/verdict.ts'
import { Accounts } from '../audit/accounts.ts'
import { type KeyLog, nameOf } from '../audit/baseline/key-log.ts'
import { Keys } from '../audit/baseline/keys.ts'
import type { OldFaults } from '../audit/baseline/old-faults.ts'
import type { CheckedSite } from '../audit/check-site.ts'
import type { Details } from '../audit/record.ts'
import type { AuditFinding } from '../audit/report.ts'
import type { FaultTables, StoredFault, StoredFinding } from './fault-tables.ts'

const MOST_PLACES = 5
/** Evidence may never name a URL again, and no later audit may render it. Such a fault cannot wait for ever. */
const UNCHECKED_LASTS_MS = 90 * DAY_MS

/** The faults that earlier audits saw, and that this one did not check again. They stand until one does. */
export class OpenFaults {
  /** Their ids in the project. */
  readonly ids = { faults: new Keys(), counted: [] as number[] }
  /** Of the faults of single URLs. */
  private readonly urlKeys = new Keys()
  /** By name: this audit's findings, and these faults with them. */
  private readonly findings: Map<string, AuditFinding>
  private readonly files = new Map<string, Set<string>>()
  private readonly currentFiles: ReadonlySet<string>

  constructor(
    private readonly tables: FaultTables,
    open: readonly OldFaults[],
    private readonly site: CheckedSite,
    private readonly log: KeyLog,
  ) {
    this.findings = new Map(site.findings.map((finding) => [nameOf(finding), structuredClone(finding)]))
    this.currentFiles = new Set(site.files.map((file) => file.place().file))
    const unclaimed = new Map(open.map((faults) => [faults.old, faults]))
    for (const [old, stored] of tables.counted) {
      if (!unclaimed.has(old) || !this.lasts(stored)) continue
      const { count, effect, places } = stored.finding
      this.ids.counted.push(stored.id)
      this.count(stored, count, effect, places)
    }
    for (const { id, key, effect, place, of, old } of open.length > 0 ? tables.all() : []) {
      if (!unclaimed.get(old)?.claim(key) || !this.lasts(of)) continue
      this.ids.faults.push(id)
      // The report counts it, so it needs its key to serve as a baseline.
      log.addKey(of.finding.rule, of.finding.severity, key)
      if (countsUrls(of.finding)) this.urlKeys.push(key)
      this.count(of, 1, effect, [place])
    }
  }

  /** The site with these faults in its findings, its counts and its entries. Call it once: it adds to the record. */
  addToSite(): CheckedSite {
    const { site, urlKeys, ids } = this
    if (ids.faults.size + ids.counted.length === 0) return site
    const { files, record, join, unlisted, pages } = site
    for (const { loc, number } of urlKeys.size > 0 ? record.entries(files) : []) {
      record.addFaults(number, { violations: this.ofEntry(loc).map(violationOf) })
    }
    const accounts = new Accounts(files, record, join, unlisted.results)
    return { ...site, accounts, findings: accounts.ranked([...this.findings.values()], pages.counts) }
  }

  /** They are read for each row, since a whole site may have an open fault. */
  detailsOf(loc: string): Details {
    return Object.fromEntries(this.ofEntry(loc).map(({ of, place }) => [of.finding.rule, detailOf(place, of)]))
  }

  private ofEntry(loc: string): StoredFault[] {
    const { urlKeys, ids, log, tables } = this
    if (urlKeys.size === 0) return []
    // A fault of a page is keyed by the URL's one spelling, however it is listed.
    const keys = [...new Set([loc, parseUrl(loc)?.href ?? loc])].map((url) => log.maker.ofUrl(url))
    const faults = keys.filter((key) => urlKeys.has(key)).flatMap((key) => tables.withKey(key))
    return faults.filter(({ id, of }) => ids.faults.has(id) && countsUrls(of.finding))
  }

  /** A rule that this release lacks can never be checked again. */
  private lasts({ finding: { rule }, seenAt, seenBy }: StoredFinding): boolean {
    const { needs } = traitsOf(rule)
    const lacksBrowser = seenBy.isRendered && !this.site.target.browser
    const mayNeverBeChecked = needs === 'evidence' || needs === 'unlisted-pages' || lacksBrowser
    return RULE_IDS.includes(rule) && !(mayNeverBeChecked && this.site.startedAt - seenAt > UNCHECKED_LASTS_MS)
  }

  private count(stored: StoredFinding, count: number, effect: Effect, places: readonly Place[]): void {
    const { rule, severity, basis, unit, message, fix } = stored.finding
    const name = nameOf(stored.finding)
    const finding = this.findings.get(name) ?? {
      rule,
      severity,
      effect,
      basis,
      count: 0,
      unit,
      files: 0,
      message,
      fix,
      places: [],
      urlsAtStake: 0,
    }
    const files = this.files.get(name) ?? new Set(this.tables.filesOf(name))
    this.findings.set(name, finding)
    this.files.set(name, files)
    for (const place of places) {
      // Its file may have another name by now.
      if (this.currentFiles.has(place.file)) files.add(place.file)
      if (finding.places.length < MOST_PLACES) finding.places.push({ ...place, detail: detailOf(place, stored) })
    }
    finding.count += count
    finding.notRechecked = (finding.notRechecked ?? 0) + count
    finding.effect = worseEffect(finding.effect, effect)
    finding.files = Math.max(1, files.size)
  }
}

function violationOf({ of, effect, place }: StoredFault): Violation {
  const { rule, severity } = of.finding
  return { rule: findRule(rule), severity, effect, subject: at(place), occurrence: {} }
}

function detailOf({ detail }: Place, { seenAt, seenBy }: StoredFinding): string {
  const day = formatMoment(seenAt).slice(0, 10)
  const seen = seenBy.isRendered
    ? `seen in a browser on ${day}, and not rendered since`
    : `seen on ${day}, and not checked since`
  return detail ? `${detail}; ${seen}` : seen
}
