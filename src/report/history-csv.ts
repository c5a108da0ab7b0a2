import { STEPS } from '../check/audit/report.ts'
import { changeBetween, type HistoryReport } from '../check/history/report.ts'
import type { Columns, RowFormat } from '../sitemap/record/formats.ts'
import { openFindings } from './view/history.ts'

type Row = Record<string, unknown>

const COLUMNS = [
  ...['project', 'site', 'auditedAt', 'passed', 'direction', 'listed', 'confirmed', 'unchecked', 'atRisk', 'dropped'],
  ...['latestRead', 'latestAtRisk', 'latestDropped', 'errors', 'warnings', 'newRules'],
  ...['added', 'delisted', 'broken', 'repaired', 'found', 'fixed', ...STEPS],
]

/** A row for each audit of each project, with the numbers of the JSON report. */
export function historyCsv({ projects }: HistoryReport, formatOf: (columns: Columns<Row>) => RowFormat<Row>): string {
  const rows = projects.flatMap(({ project, site, audits }) =>
    audits.map((audit, index): Row => {
      const { auditedAt, passed, urls, latest, changes, coverage } = audit
      const { direction, newFindings } = changeBetween(audits[index - 1], audit)
      return {
        ...urls,
        ...changes,
        ...coverage,
        project,
        site,
        auditedAt,
        passed,
        direction,
        latestRead: latest.read,
        latestAtRisk: latest.atRisk,
        latestDropped: latest.dropped,
        errors: openFindings(audit, 'error'),
        warnings: openFindings(audit, 'warning'),
        newRules: newFindings.map(({ rule }) => rule),
      }
    }),
  )
  const csv = formatOf(COLUMNS)
  return csv.heading + csv.lines(rows)
}
