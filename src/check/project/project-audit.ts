import { formatMoment } from '../../model/date.ts'
import type { Place } from '../../model/finding.ts'
import type { Violation } from '../../rules/verdict.ts'
import type { Target } from '../../site/targets/target.ts'
import type { AuditRow } from '../../sitemap/record/rows.ts'
import { type Changes, changesSince } from '../audit/baseline/changes.ts'
import { Comparison } from '../audit/baseline/comparison.ts'
import { goneFaults } from '../audit/baseline/fixed.ts'
import type { KeyLog } from '../audit/baseline/key-log.ts'
import type { Baseline } from '../audit/baseline/load.ts'
import type { CheckedSite } from '../audit/check-site.ts'
import type { AuditOptions } from '../audit/options.ts'
import { type AuditReport, type AuditSummary, type BaselineSummary, noUrls } from '../audit/report.ts'
import type { ProjectRows } from '../audit/rows.ts'
import { summaryOf } from '../history/summary.ts'
import { FaultTables } from './fault-tables.ts'
import { OpenFaults } from './open-faults.ts'
import type { Project } from './project.ts'
import { storedUrlOf, UrlStates } from './url-states.ts'

const MOST_DELISTED_URLS = 20
const FIRST_AUDIT = 'The project has no finished audit to compare with, so every fault is new.'
const NOT_KEPT =
  'The project follows the live site. An audit of a preview or a folder is compared with it, and not added to it.'

/** An audit's result, with what the project adds to it. */
export interface ProjectResult {
  /** It has the faults that are still open too. */
  readonly site: CheckedSite
  /** Against the project. */
  readonly changes: Changes
  readonly rows: ProjectRows
  /** Adds the project's audits, and the URLs that were delisted, which a saved report cannot know. */
  addTo(report: AuditReport): void
  /** False for a preview or a folder in a live site's project. It would repair, break and delist what is still live. */
  readonly isKept: boolean
  /** Writes what the next audit compares with. */
  save(report: AuditReport): void
}

/** Sets one audit against a project's earlier ones, and adds it to them. */
export class ProjectAudit {
  readonly comparison: Comparison
  private readonly tables: FaultTables
  private readonly earlier: AuditSummary[]
  private readonly followsLiveSite: boolean

  constructor(
    private readonly project: Project,
    keys: KeyLog,
  ) {
    const stored = project.row<{ report: string }>('SELECT report FROM baseline')
    const baseline: Baseline & { isLive?: boolean } = {
      version: 1,
      findings: [],
      ...(stored && JSON.parse(stored.report)),
    }
    this.followsLiveSite = baseline.isLive === true
    this.earlier = project.summaries()
    this.tables = new FaultTables(project, keys.maker)
    this.comparison = new Comparison(baseline, keys, project.site.origin, this.tables)
  }

  addFault(violation: Violation, place: Place, key: number): void {
    this.comparison.addFault(violation, place, key)
    this.tables.add(violation, place, key)
  }

  resultOf(checked: CheckedSite, options: AuditOptions): ProjectResult {
    const { project, comparison, tables, earlier } = this
    const gone = goneFaults(comparison, checked, options.rules ?? {})
    const open = new OpenFaults(tables, gone.open, checked, comparison.log)
    const site = open.addToSite()
    const states = new UrlStates(project, site)
    const { delisted } = states
    const isKept = isLive(site.target) || !this.followsLiveSite
    const changes = changesSince(comparison, site, options, gone)
    const summary: BaselineSummary = {
      ...changes.summary,
      isOfProject: true,
      ...(earlier.length === 0 && { isFirst: true }),
      delisted: delisted.length,
      delistedUrls: delisted.slice(0, MOST_DELISTED_URLS).map((id) => project.urls.urlOf(id) as string),
      faultyDelisted: delisted.filter((id) => states.formerRulesOf(id)?.length).length,
    }

    function summaryWith(report: AuditReport): AuditSummary {
      const latest = { read: states.read, atRisk: report.urls.atRisk, dropped: report.urls.dropped }
      const againstProject = { ...report, findings: changes.findings, baseline: summary }
      return summaryOf(againstProject, latest, earlier.length > 0 ? states.changes() : undefined)
    }
    return {
      site,
      isKept,
      changes: { ...changes, summary },
      rows: projectRows(project, states, open, site),
      addTo(report) {
        // A resumed audit began with its first run.
        report.auditedAt = formatMoment(project.audit.startedAt)
        report.baseline &&= { ...report.baseline, delisted: summary.delisted, delistedUrls: summary.delistedUrls }
        if (report.baseline?.isFirst) report.notes.push(FIRST_AUDIT)
        if (!isKept) report.notes.push(NOT_KEPT)
        report.project = { audits: report.complete && isKept ? [...earlier, summaryWith(report)] : earlier }
      },
      save(report) {
        const { folder, browser } = site.target
        const seenBy = { isFolder: Boolean(folder), isRendered: Boolean(browser), coverage: report.coverage }
        tables.save(checked.findings, seenBy, open.ids)
        states.save()
        project.run(
          'REPLACE INTO baseline VALUES (1, ?)',
          JSON.stringify(nextBaseline(report, site, comparison.baseline)),
        )
        project.run('UPDATE audits SET summary = ? WHERE id = ?', JSON.stringify(summaryWith(report)), project.audit.id)
      },
    }
  }

  close(): void {
    this.tables.close()
  }
}

function isLive({ folder, isPreview }: Target): boolean {
  return !folder && !isPreview
}

/** All that a comparison needs besides the faults. A file that may only be out of reach stays, with no URLs. */
function nextBaseline(
  { auditedAt, urls, files }: AuditReport,
  { hasSeenAll, target }: CheckedSite,
  last: Baseline,
): object {
  const met = new Set(files.map(({ url }) => url))
  const unmet = hasSeenAll ? [] : (last.files ?? []).filter(({ url }) => !met.has(url))
  const all = [...files, ...unmet.map((file) => ({ ...file, urls: noUrls() }))]
  return {
    auditedAt,
    complete: hasSeenAll,
    isLive: isLive(target),
    urls,
    files: all.map(({ url, urls, isNews, group }) => ({ url, urls: { listed: urls.listed }, isNews, group })),
  }
}

function projectRows(
  project: Project,
  states: UrlStates,
  open: OpenFaults,
  { unlisted, checks }: CheckedSite,
): ProjectRows {
  const { urls, audit } = project
  return {
    openDetailsOf: (loc) => open.detailsOf(loc),
    mark(row: AuditRow, isReadNow: boolean): void {
      const url = storedUrlOf(row.loc ?? '')
      const readAt = isReadNow ? audit.startedAt : checks?.readAt(url)
      if (readAt) row.checkedAt = formatMoment(readAt)
      const formerRules = row.file === undefined ? states.formerRulesOf(urls.idOf(url)) : undefined
      if (formerRules) row.verdict = 'delisted'
      if (formerRules?.length) row.formerRules = formerRules
    },
    *otherDelisted(): Generator<string> {
      const known = new Set(unlisted.results.map(({ url }) => urls.idOf(storedUrlOf(url))))
      for (const id of states.delisted) if (!known.has(id)) yield urls.urlOf(id) as string
    },
  }
}
