import { formatMoment } from '../../model/date.ts'
import { openTarget } from '../../site/targets/open-target.ts'
import { Recorder } from '../../sitemap/record/recorder.ts'
import { AUDIT_COLUMNS, type AuditRow, BASELINE_COLUMNS } from '../../sitemap/record/rows.ts'
import { type EvidenceOptions, evidenceColumnsOf } from '../evidence/evidence.ts'
import type { Changes } from './baseline/changes.ts'
import { Comparison } from './baseline/comparison.ts'
import { KeyLog } from './baseline/key-log.ts'
import { loadBaseline } from './baseline/load.ts'
import { type CheckedSite, type CheckRequest, withCheckedSite } from './check-site.ts'
import { type AuditOptions, checkOptions } from './options.ts'
import type { AuditReport } from './report.ts'
import { rowBatches } from './rows.ts'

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
  recorder.refuseReplacing([options.logs, options.searchConsole, options.crawlerRanges].flat())
  const opened = await openTarget(target, options)
  const { origin } = opened.site
  const keys = new KeyLog(origin, baseline !== undefined)
  const comparison = baseline && new Comparison(baseline, keys, origin)
  const listeners = comparison || options.fingerprints !== false ? listenersOf(keys, comparison) : {}
  const project =
    options.project === undefined
      ? undefined
      : await (await import('../project/project.ts')).openProject(options.project, opened, options)
  try {
    return await withCheckedSite(
      opened,
      options,
      { keepsRows: recorder.isWanted, project, ...listeners },
      async (site) => {
        const changes = comparison && (await import('./baseline/changes.ts')).changesSince(comparison, site, options)
        const report = reportOf(site, options, changes)
        if (options.fingerprints !== false) report.fingerprints = keys.fingerprints(report.pages.isSample)
        recorder.refuseReplacing(site.files.map(({ path }) => path))
        await recorder.deliver(() => rowBatches(site, changes))
        await project?.finish()
        return report
      },
    )
  } finally {
    await project?.close()
  }
}

/** The record's columns under these options. */
export function columnsOf(options: EvidenceOptions & Pick<AuditOptions, 'baseline'>): (keyof AuditRow)[] {
  return [...AUDIT_COLUMNS, ...evidenceColumnsOf(options), ...(options.baseline === undefined ? [] : BASELINE_COLUMNS)]
}

function listenersOf(keys: KeyLog, comparison: Comparison | undefined): CheckRequest {
  return {
    onEntry: (entry) => keys.addEntry(entry),
    onPage: (page) => keys.addPage(page),
    onViolation(violation, place) {
      const key = keys.addFault(violation, place)
      if (key !== undefined) comparison?.addFault(violation, place, key)
    },
    onCleared: comparison && ((rule, loc) => comparison.addCleared(rule, loc)),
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
    complete: site.hasReadFiles && pages.unjudged <= pages.checked,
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
