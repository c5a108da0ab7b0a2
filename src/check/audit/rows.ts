import { chainText } from '../../model/delivery.ts'
import { parseUrl } from '../../model/url.ts'
import { traitsOf } from '../../rules/all-rules.ts'
import type { AuditRow } from '../../sitemap/record/rows.ts'
import type { Changes } from './baseline/changes.ts'
import type { CheckedSite } from './check-site.ts'
import type { Details, PageOutcome } from './record.ts'
import type { UnlistedResult } from './unlisted.ts'

const ROWS_AT_ONCE = 256

/** What a project adds to the record. */
export interface ProjectRows {
  mark(row: AuditRow, isReadNow: boolean): void
  /** What earlier audits saw of the faults that this one did not check again. */
  openDetailsOf(loc: string): Details
  /** The delisted URLs that nothing else knows. */
  otherDelisted(): Iterable<string>
}

export function* rowBatches(site: CheckedSite, changes?: Changes, project?: ProjectRows): Generator<AuditRow[]> {
  const batch: AuditRow[] = []
  for (const row of rowsOf(site, changes, project)) if (batch.push(row) === ROWS_AT_ONCE) yield batch.splice(0)
  yield batch
}

/** A row for each entry in the order of reading, and then one for each URL that no sitemap lists. */
function* rowsOf(site: CheckedSite, changes?: Changes, project?: ProjectRows): Generator<AuditRow> {
  const { record, accounts, join } = site
  let ofFile: Details = {}
  for (const entry of record.entries(site.files)) {
    const { loc, line, lastmod, number, file } = entry
    if (number === file.firstEntry) ofFile = record.detailsOfFile(file)
    const { verdict, faults } = accounts.judge(number, file, lastmod)
    const page = record.pageOf(number)
    const row: AuditRow = loc === '' ? { verdict } : { loc, verdict }
    if (faults.rules.length > 0) row.rules = faults.rules
    row.file = file.url
    if (line > 0) row.line = line
    if (lastmod) row.lastmod = lastmod
    addPage(row, page)
    if (page?.isOwnCanonical) row.canonical = parseUrl(loc)?.href
    addDetails(
      row,
      row.rules && { ...ofFile, ...project?.openDetailsOf(loc), ...record.detailsOf(entry) },
      verdict === 'unchecked' ? `not checked: ${whyUnchecked(loc, page, site)}` : undefined,
    )
    join?.fill(row, loc, isGone(row))
    if (join) Object.assign(row, join.progress[number])
    changes?.mark(row, file)
    project?.mark(row, page !== undefined && page.whyUnjudged === undefined)
    yield row
  }
  for (const { url, verdict, faults, details, page, remark } of site.unlisted.results) {
    const row: AuditRow = { loc: url, verdict }
    if (faults.rules.length > 0) row.rules = faults.rules
    addPage(row, page)
    addDetails(row, details, remark)
    join?.fill(row, url, isGone(row))
    changes?.mark(row)
    project?.mark(row, page?.status !== undefined)
    yield row
  }
  for (const loc of project?.otherDelisted() ?? []) {
    const row: AuditRow = { loc, verdict: 'delisted' }
    join?.fill(row, loc)
    changes?.mark(row)
    project?.mark(row, false)
    yield row
  }
}

function isGone({ verdict, finalUrl }: AuditRow): boolean {
  return verdict === 'dead' || verdict === 'dropped' || finalUrl !== undefined
}

function whyUnchecked(loc: string, page: PageOutcome | undefined, { whyNotRead }: CheckedSite): string {
  if (!page) return whyNotRead(loc)
  return page.whyUnjudged ?? page.whyUnproven ?? 'its page was read, and is not confirmed'
}

/** A rule with nothing particular to say of the URL gives its title. */
function addDetails(row: AuditRow, details: Details | undefined, remark: string | undefined): void {
  const parts = row.rules?.map((rule) => `${rule}: ${details?.[rule] ?? traitsOf(rule).plain.title}`)
  const text = parts ? [...parts, ...(remark ? [remark] : [])].join(' | ') : remark
  if (text) row.details = text
}

function addPage(row: AuditRow, page: UnlistedResult['page']): void {
  if (page?.status !== undefined) row.status = page.status
  if (page?.finalUrl !== undefined) row.finalUrl = page.finalUrl
  if (page?.finalUrl && page.redirects) row.redirects = chainText(page.redirects, page.finalUrl)
  if (page?.finalUrl && page.endKind && page.endKind !== 'indexable') row.finalKind = page.endKind
  if (page?.canonical !== undefined) row.canonical = page.canonical
}
