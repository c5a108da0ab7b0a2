import { sum } from '../../model/sum.ts'
import { flatten, type LiveFile } from './live-files.ts'
import type { SitemapStatus, StatusReport } from './report.ts'

/** Each file counts once, however many indexes list it. */
export function totalsOf(tops: readonly LiveFile[], sitemaps: readonly SitemapStatus[]): StatusReport['urls'] {
  const counts = new Map(sitemaps.map(({ url, discovered }) => [url, discovered]))
  const listed = sum(flatten(tops).map(({ pages }) => pages))
  const counted = tops.flatMap(({ url, shared }) => {
    const all = counts.get(url) ?? null
    const elsewhere = sum([...shared].map((child) => counts.get(child.url) ?? child.pages))
    return all === null ? [] : { all, own: Math.max(0, all - elsewhere) }
  })
  if (counted.length === 0) return { listed, discovered: null }
  const discovered = counted.reduce((most, { all }) => Math.max(most, all), sum(counted.map(({ own }) => own)))
  // What Google still counts in a file that has shrunk or gone makes up for no other file's loss.
  const stale = sum(sitemaps.map((row) => (row.isIndex ? 0 : Math.max(0, (row.discovered ?? 0) - row.listed))))
  return { listed, discovered: Math.min(listed, discovered - stale) }
}
