import { formatMoment } from '../../model/date.ts'
import { UsageError } from '../../model/errors.ts'
import { isSameFile } from '../../model/paths.ts'
import { openTarget } from '../../site/targets/open-target.ts'
import { openStoppable } from '../../site/targets/stoppable.ts'
import type { Target } from '../../site/targets/target.ts'
import { OutputFile } from '../../sitemap/record/output-file.ts'
import { Recorder } from '../../sitemap/record/recorder.ts'
import { AUDIT_COLUMNS, type AuditRow, BASELINE_COLUMNS, PROJECT_COLUMNS } from '../../sitemap/record/rows.ts'
import { type EvidenceOptions, evidenceColumnsOf } from '../evidence/evidence.ts'
import type { Project } from '../project/project.ts'
import type { ProjectResult } from '../project/project-audit.ts'
import type { Changes } from './baseline/changes.ts'
import { Comparison } from './baseline/comparison.ts'
import { KeyLog } from './baseline/key-log.ts'
import { type Baseline, loadBaseline } from './baseline/load.ts'
import { type CheckedSite, type CheckRequest, withCheckedSite } from './check-site.ts'
import { type AuditOptions, checkOptions } from './options.ts'
import type { AuditReport } from './report.ts'
import { rowBatches } from './rows.ts'

type FaultListener = Pick<Comparison, 'addFault'>

// A crawl comes first and may take hours. Without the sitemaps, its pages would make no report.
const SITEMAPS_AFTER_STOP_MS = 3000
const FAILING = { error: ['error'], warning: ['error', 'warning'], never: [] as string[] }

/**
 * Reads a live site, a preview, a folder or one file as a crawler would. Whatever is wrong with the sitemaps is in the
 * report; it throws only for bad options, a target that is not there, or an abort.
 *
 * @example
 * const report = await audit('https://example.com', { record: 'urls.csv' })
 * for (const { rule, urlsAtStake, fix } of report.findings) console.log(rule, urlsAtStake, fix)
 */
export async function audit(target: string | URL, options: AuditOptions = {}): Promise<AuditReport> {
  checkOptions(options)
  const baseline = options.baseline === undefined ? undefined : await loadBaseline(options.baseline)
  const recorder = new Recorder(options, columnsOf(options))
  const inputs = [options.logs, options.searchConsole, options.crawlerRanges].flat()
  recorder.refuseReplacing(inputs)
  const { project: path, stopSignal } = options
  if (path !== undefined) refuseAsProject(path, [...recorder.paths, options.baseline, ...inputs])
  const opened = await (stopSignal
    ? openStoppable(target, options, stopSignal, options.crawl ? SITEMAPS_AFTER_STOP_MS : 0)
    : openTarget(target, options))
  const project =
    path === undefined ? undefined : await (await import('../project/open.ts')).openProject(path, opened, options)
  try {
    return await auditTarget(opened, options, { baseline, project, recorder })
  } finally {
    await project?.close()
  }
}

/** Refuses a project that cannot be written, or that is also one of the audit's other files. */
export function refuseAsProject(path: string, others: readonly unknown[]): void {
  new OutputFile(path)
  if (others.some((other) => typeof other === 'string' && isSameFile(other, path))) {
    throw new UsageError(`${path} is named as the project and as another file. Give the project its own file.`)
  }
}

interface AuditFiles {
  readonly baseline: Baseline | undefined
  readonly project: Project | undefined
  readonly recorder: Recorder<AuditRow>
}

async function auditTarget(
  target: Target,
  options: AuditOptions,
  { baseline, project, recorder }: AuditFiles,
): Promise<AuditReport> {
  const { origin } = target.site
  const isCompared = baseline !== undefined || project !== undefined
  const keys = new KeyLog(origin, isCompared)
  const comparison = baseline && new Comparison(baseline, keys, origin)
  const inProject = project && new (await import('../project/project-audit.ts')).ProjectAudit(project, keys)
  const listeners = isCompared || options.fingerprints !== false ? listenersOf(keys, comparison, inProject) : {}

  async function conclude(checked: CheckedSite): Promise<AuditReport> {
    const result = inProject?.resultOf(checked, options)
    const site = result?.site ?? checked
    // A baseline that the user names wins over the project, which still records the audit.
    const changes = comparison
      ? (await import('./baseline/changes.ts')).changesSince(comparison, site, options)
      : result?.changes
    const report = reportOf(site, options, changes)
    result?.addTo(report)
    if (options.fingerprints !== false) report.fingerprints = keys.fingerprints(report.pages.isSample)
    recorder.refuseReplacing(site.files.map(({ path }) => path))
    await recorder.deliver(() => rowBatches(site, changes, result?.rows), site.isStopped)
    await options.onReport?.(report)
    if (project && result) await endIn(project, report, result, options)
    return report
  }
  const request = { keepsRows: recorder.isWanted || project !== undefined, project, ...listeners }
  return withCheckedSite(target, options, request, conclude).finally(() => inProject?.close())
}

/** An incomplete audit is no baseline, and a stopped one waits for its resume. */
async function endIn(
  project: Project,
  report: AuditReport,
  { isKept, save }: ProjectResult,
  { onNotice }: AuditOptions,
): Promise<void> {
  if (report.stopped) return
  if (!isKept) return project.discard()
  if (!report.complete) {
    const until = project.endIncomplete(Boolean(report.logs ?? report.searchConsole))
    if (until) onNotice?.(`To go on with this incomplete audit, run it again before ${formatMoment(until)}.`)
    return
  }
  const edited = await project.finish(() => save(report))
  if (edited === undefined) return
  const note = `Another program had the project open for writing, or changed it, during this audit. Its version is kept as ${edited}.`
  report.notes.push(note)
  onNotice?.(note)
}

/** The record's columns under these options. */
export function columnsOf(options: EvidenceOptions & Pick<AuditOptions, 'baseline' | 'project'>): (keyof AuditRow)[] {
  const { baseline, project } = options
  return [
    ...AUDIT_COLUMNS,
    ...evidenceColumnsOf(options),
    ...((baseline ?? project) === undefined ? [] : BASELINE_COLUMNS),
    ...(project === undefined ? [] : PROJECT_COLUMNS),
  ]
}

function listenersOf(keys: KeyLog, ...given: (FaultListener | undefined)[]): CheckRequest {
  const listeners = given.filter((listener) => listener !== undefined)
  return {
    onEntry: (entry) => keys.addEntry(entry),
    onPage: (page) => keys.addPage(page),
    onViolation(violation, place) {
      const key = keys.addFault(violation, place)
      if (key !== undefined) for (const listener of listeners) listener.addFault(violation, place, key)
    },
    onCleared: listeners.length > 0 ? (rule, loc) => keys.addCleared(rule, loc) : undefined,
  }
}

function reportOf(site: CheckedSite, options: AuditOptions, changes: Changes | undefined): AuditReport {
  const { target, accounts } = site
  const { findings } = changes ?? site
  const pages = site.pages.counts
  const failing = FAILING[options.failOn ?? 'error']
  return {
    version: 1,
    target: target.name,
    site: target.site.url,
    auditedAt: formatMoment(site.startedAt),
    complete: !site.isStopped && site.hasReadFiles && pages.unjudged <= pages.checked,
    ...(site.isStopped && { stopped: true }),
    passed: !findings.some((finding) => failing.includes(finding.severity) && finding.baseline !== 'known'),
    urls: accounts.urls,
    files: accounts.files,
    findings,
    pages,
    lastmod: site.record.lastmodHistogram(),
    ...site.join?.report(site.knowsUnlisted ? site.unlisted.pages : undefined),
    notes: [...site.notes],
    notChecked: [...site.notChecked],
    ...(changes && { baseline: changes.summary }),
  }
}
