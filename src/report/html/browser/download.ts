import { excelCsv } from '../../../sitemap/record/formats.ts'
import type { AuditRow } from '../../../sitemap/record/rows.ts'
import type { UrlFilter } from '../../view/url-filter.ts'
import { withHostsInLetters } from '../letters.ts'
import { breathe, type Rows } from './rows.ts'

const ROWS_AT_ONCE = 2000

/** Saves every row that matches, not only the page of them in view. */
export async function download(filter: UrlFilter, rows: Rows): Promise<void> {
  const ids = await rows.select(filter)
  const csv = excelCsv<AuditRow>(rows.head.columns)
  const parts = [new Blob([csv.heading])]
  for (let start = 0; start < ids.length; start += ROWS_AT_ONCE) {
    await breathe()
    const places = [...ids.subarray(start, start + ROWS_AT_ONCE)].map((id) => rows.at(id))
    parts.push(new Blob([csv.lines(places.map(({ block, index }) => block.rowAt(index)))]))
  }
  const { change, finding, funnel, verdict } = filter
  const host = withHostsInLetters(new URL(rows.head.site).hostname)
  const name = [host, change, finding, funnel, verdict, 'urls'].filter(Boolean).join('-').replace(/[ ,]/g, '-')
  const href = URL.createObjectURL(new Blob(parts, { type: 'text/csv' }))
  Object.assign(document.createElement('a'), { href, download: `${name}.csv` }).click()
  setTimeout(() => URL.revokeObjectURL(href), 60_000)
}
