import { countOf, formatNumber, printable } from '../model/text.ts'
import type { SitemapState, StatusReport } from '../submit/status/report.ts'
import { type Colors, findingText } from './finding-text.ts'
import { statusTable } from './status-table.ts'

export function statusText(report: StatusReport, colors: Colors): string {
  const { origin } = new URL(report.site)
  const sections = [
    statusTable(report, colors),
    report.findings.length > 0 && 'The audit found what may explain the missing URLs:',
    ...report.findings.map((finding) =>
      findingText({ ...finding, places: finding.places.slice(0, 1) }, { colors, origin }),
    ),
    [...report.notChecked, ...advice(report)].map(printable).join('\n'),
    colors.bold(verdict(report)),
  ]
  return `${sections.filter(Boolean).join('\n\n')}\n`
}

function advice({ site, findings, sitemaps }: StatusReport): string[] {
  const has = (wanted: SitemapState): boolean => sitemaps.some(({ state }) => state === wanted)
  const tops = sitemaps.filter(({ parent }) => parent === null)
  const lines = tops.flatMap(({ url, state, problem, lastSubmitted }) => {
    if (state === 'not-submitted') return `To submit it: mapwright submit google --site ${site} --sitemap ${url}`
    if (problem && lastSubmitted) return `If ${url} is gone for good, remove it in Search Console.`
    return state === 'pending' && lastSubmitted ? `${url} was submitted on ${lastSubmitted.slice(0, 10)}.` : []
  })
  if (has('gap') && findings.length === 0) {
    lines.push("The audit found nothing that explains the gap. Search Console's page for each sitemap may say more.")
  }
  if (has('gap') || has('unreadable')) lines.push(`For every finding: mapwright audit ${site}`)
  return lines
}

function verdict({ urls: { listed, discovered }, sitemaps }: StatusReport): string {
  const all = countOf(listed, 'URL')
  const line =
    discovered === null
      ? `Google gives no count for the ${all}.`
      : `Google discovered ${formatNumber(discovered)} of ${all}.`
  if (sitemaps.some(({ state }) => state === 'gap')) return `${line} That is a gap.`
  if (sitemaps.some(({ problem }) => problem)) return `${line} Not every file could be read.`
  return discovered !== null && discovered < listed ? `${line} It is too early to call that a gap.` : line
}
