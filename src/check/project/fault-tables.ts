import type { Effect, Place } from '../../model/finding.ts'
import { keepable } from '../../rules/findings.ts'
import type { Violation } from '../../rules/verdict.ts'
import { SpooledList } from '../../sitemap/record/spool.ts'
import { isOfPage, type ProjectFaults } from '../audit/baseline/comparison.ts'
import { nameOf } from '../audit/baseline/key-log.ts'
import { type KeyMaker, Keys } from '../audit/baseline/keys.ts'
import type { AuditKind, OldFinding } from '../audit/baseline/old-faults.ts'
import type { AuditFinding } from '../audit/report.ts'
import type { Project } from './project.ts'
import { isListed, storedUrlOf, type UrlState } from './url-states.ts'

const MOST_PLACES = 20
const FAULTS = `
  SELECT id, finding_id AS findingId, is_in_page AS isInPage, key, effect, file, line, loc, detail FROM faults`

/** A finding of an earlier audit, of which some faults are open. */
export interface StoredFinding {
  readonly id: number
  readonly seenAt: number
  readonly seenBy: AuditKind
  readonly finding: AuditFinding
}

export interface StoredFault {
  readonly id: number
  readonly key: number
  readonly effect: Effect
  readonly place: Place
  readonly of: StoredFinding
  /** Where the comparison has it. */
  readonly old: OldFinding
}

interface FaultRow extends Pick<StoredFault, 'id' | 'key' | 'effect'> {
  readonly findingId: number
  readonly isInPage: number
  readonly file: string
  readonly line: number | null
  readonly loc: string | null
  readonly detail: string | null
}

type NewFault = [name: string, isInPage: boolean, key: number, otherKey: number | null, effect: Effect, place: Place]
type Group = OldFinding & { finding: AuditFinding; readonly keys: Keys; readonly otherPages: Map<number, number> }

/** A project's open faults. They are read as a baseline, and stay as they are until `save`. */
export class FaultTables implements ProjectFaults {
  readonly oldFindings: OldFinding[] = []
  /** Those of `oldFindings` that have only a count. */
  readonly counted = new Map<OldFinding, StoredFinding>()
  private readonly findings = new Map<number, StoredFinding>()
  /** By the finding's name: the start of the audit since which it has been open. */
  private readonly openSince = new Map<string, number>()
  /** By `groupIdOf`. */
  private readonly groups = new Map<number, Group>()
  private readonly seenNow = new SpooledList<NewFault>()
  /** By the finding's name. */
  private readonly filesNow = new Map<string, Set<string>>()

  constructor(
    private readonly project: Project,
    private readonly maker: KeyMaker,
  ) {
    this.loadFindings()
    const sql = 'SELECT finding_id AS findingId, is_in_page AS isInPage, key, other_key AS other FROM faults'
    const byKind = new Map<string, Group>()
    for (const row of project.rows<FaultRow & { other: number | null }>(sql)) {
      const group = this.groups.get(groupIdOf(row)) ?? this.addGroup(row, byKind)
      group.finding.count++
      group.keys.push(row.key)
      if (row.other !== null) group.otherPages.set(row.key, row.other)
    }
  }

  mayHaveMissed(name: string, url: string): boolean {
    if (!this.openSince.has(name)) return false
    const sql = 'SELECT verdict, is_read AS isRead FROM url_states WHERE url_id = ? ORDER BY audit_id DESC LIMIT 1'
    const last = this.project.row<UrlState>(sql, this.project.urls.idOf(storedUrlOf(url)))
    return isListed(last) && !last.isRead
  }

  pagesReadSince(name: string): number {
    const sql = 'SELECT count(*) AS pages FROM page_checks WHERE read_at >= ?'
    return this.project.row<{ pages: number }>(sql, this.openSince.get(name) ?? 0)?.pages ?? 0
  }

  /** Notes a fault of this audit. */
  add(violation: Violation, place: Place, key: number): void {
    const { rule, severity, effect, occurrence } = violation
    const name = nameOf({ rule: rule.id, severity })
    const otherKey = occurrence.otherPage === undefined ? null : this.maker.ofUrl(occurrence.otherPage)
    const kept = keepable(place, occurrence.detail)
    const characters = kept.file.length + (kept.loc?.length ?? 0) + (kept.detail?.length ?? 0)
    this.seenNow.add([name, isOfPage(violation), key, otherKey, effect, kept], characters)
    if (!this.filesNow.get(name)?.add(place.file)) this.filesNow.set(name, new Set([place.file]))
  }

  /** The files in which this audit has met a finding. */
  filesOf(name: string): ReadonlySet<string> {
    return this.filesNow.get(name) ?? new Set()
  }

  /** In the order of their ids. */
  *all(): Generator<StoredFault> {
    for (const row of this.project.rows<FaultRow>(FAULTS)) yield this.faultOf(row)
  }

  withKey(key: number): StoredFault[] {
    return [...this.project.rows<FaultRow>(`${FAULTS} WHERE key = ?`, key)].map((row) => this.faultOf(row))
  }

  /** Stores this audit's faults, in place of all the old ones but those with the `kept` ids, which are in order. */
  save(findings: readonly AuditFinding[], seenBy: AuditKind, kept: { faults: Keys; counted: readonly number[] }): void {
    const { project } = this
    let previous = 0
    for (const id of [...kept.faults, Number.MAX_SAFE_INTEGER]) {
      if (id > previous + 1) project.run('DELETE FROM faults WHERE id > ? AND id < ?', previous, id)
      previous = id
    }
    project.run(
      'DELETE FROM findings WHERE id NOT IN (SELECT finding_id FROM faults) AND id NOT IN (SELECT value FROM json_each(?))',
      JSON.stringify(kept.counted),
    )
    const ids = new Map(findings.map((finding) => [nameOf(finding), this.insertFinding(finding, seenBy)]))
    for (const batch of this.seenNow.batches()) {
      for (const [name, isInPage, key, otherKey, effect, { file, line = null, loc = null, detail = null }] of batch) {
        const values = [ids.get(name) as number, isInPage, key, otherKey, effect, file, line, loc, detail]
        project.run('INSERT INTO faults VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?)', ...values)
      }
    }
  }

  close(): void {
    this.seenNow.close()
  }

  private insertFinding(finding: AuditFinding, seenBy: AuditKind): number {
    const hasKeys = this.filesNow.has(nameOf(finding))
    const text = JSON.stringify({ ...finding, places: hasKeys ? [] : finding.places })
    const { id, startedAt } = this.project.audit
    const values = [
      id,
      this.openSince.get(nameOf(finding)) ?? startedAt,
      finding.severity,
      hasKeys,
      JSON.stringify(seenBy),
      text,
    ]
    const sql = 'INSERT INTO findings VALUES (NULL, ?, ?, ?, ?, ?, ?) RETURNING id'
    return this.project.row<{ id: number }>(sql, ...values)?.id as number
  }

  private loadFindings(): void {
    const sql = `
      SELECT findings.id, started_at AS seenAt, open_since AS since, has_keys AS hasKeys, seen_by AS seenBy, finding
      FROM findings JOIN audits ON audits.id = audit_id`
    type Row = { id: number; seenAt: number; since: number; hasKeys: number; seenBy: string; finding: string }
    for (const { id, seenAt, since, hasKeys, ...texts } of this.project.rows<Row>(sql)) {
      const stored = { id, seenAt, seenBy: JSON.parse(texts.seenBy), finding: JSON.parse(texts.finding) }
      this.findings.set(id, stored)
      this.openSince.set(nameOf(stored.finding), since)
      if (hasKeys) continue
      const old = { finding: stored.finding, keys: undefined, seenBy: stored.seenBy, placesOf: () => [] }
      this.oldFindings.push(old)
      this.counted.set(old, stored)
    }
  }

  /** Samples leave the faults of one rule spread over many audits. Those that like audits saw are compared as one. */
  private addGroup(row: FaultRow, byKind: Map<string, Group>): Group {
    const { finding, seenBy } = this.findings.get(row.findingId) as StoredFinding
    const kind = JSON.stringify([
      nameOf(finding),
      row.isInPage,
      { ...seenBy, coverage: Object.keys(seenBy.coverage ?? {}) },
    ])
    const group: Group = byKind.get(kind) ?? {
      finding: { ...finding, count: 0, urlsAtStake: 0 },
      keys: new Keys(),
      seenBy,
      isInPage: row.isInPage === 1,
      otherPages: new Map(),
      placesOf: (keys) => this.placesOf(group, keys),
    }
    group.finding.urlsAtStake += finding.urlsAtStake
    if (!byKind.has(kind)) this.oldFindings.push(group)
    byKind.set(kind, group)
    this.groups.set(groupIdOf(row), group)
    return group
  }

  private placesOf(group: Group, keys: Keys): Place[] {
    const faults: StoredFault[] = []
    for (const key of keys) {
      if (faults.length >= MOST_PLACES) break
      if (!faults.some((each) => each.key === key)) faults.push(...this.withKey(key).filter(({ old }) => old === group))
    }
    return faults.sort((first, second) => first.id - second.id).map(({ place }) => place)
  }

  private faultOf(row: FaultRow): StoredFault {
    const { id, key, effect, file, line, loc, detail } = row
    const place: Place = { file }
    if (line !== null) place.line = line
    if (loc !== null) place.loc = loc
    if (detail !== null) place.detail = detail
    const of = this.findings.get(row.findingId) as StoredFinding
    return { id, key, effect, place, of, old: this.groups.get(groupIdOf(row)) as Group }
  }
}

/** One finding may have faults in entries and in pages. */
function groupIdOf({ findingId, isInPage }: FaultRow): number {
  return findingId * 2 + isInPage
}
