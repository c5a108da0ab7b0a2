import { STEPS } from '../check/audit/report.ts'
import type { SitemapState, SitemapStatus, StatusReport } from '../check/submit/status/report.ts'
import { shellWord } from '../model/shell.ts'
import { sum } from '../model/sum.ts'
import { countOf, formatNumber, printable, shorten } from '../model/text.ts'
import { type Colors, findingText } from './finding-text.ts'
import { numberOrDash, shortUrl } from './format.ts'
import { type TreeRow, treeTable } from './tree-table.ts'
import { standingAndCost } from './view/finding.ts'
import { funnelLines, reachedText } from './view/funnel.ts'

const MOST_CHILDREN = 20

/** The worst first. */
const STATES: Record<SitemapState, { text: string; color: 'red' | 'yellow' | 'green' }> = {
  gap: { text: 'gap', color: 'red' },
  unreadable: { text: 'not readable', color: 'red' },
  'not-submitted': { text: 'not submitted', color: 'yellow' },
  'never-fetched': { text: 'never fetched', color: 'yellow' },
  pending: { text: 'pending', color: 'yellow' },
  changed: { text: "changed since Google's last download", color: 'yellow' },
  'no-count': { text: 'Google gives no count', color: 'yellow' },
  ok: { text: 'ok', color: 'green' },
}

export function statusText(report: StatusReport, colors: Colors): string {
  const { origin } = new URL(report.site)
  const sections = [
    statusTable(report, colors),
    funnelLines(report).map(String).map(printable).join('\n'),
    report.findings.length > 0 && 'The audit found what may explain the missing URLs:',
    ...report.findings.map((finding) => findingText({ ...finding, ...standingAndCost(finding) }, colors, origin, 1)),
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
  if (has('gap') || has('unreadable')) lines.push(`For every finding: mapwright audit ${shellWord(site)}`)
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

function statusTable(report: StatusReport, colors: Colors): string {
  const { origin } = new URL(report.site)
  const children = new Map<string | null, SitemapStatus[]>()
  for (const sitemap of report.sitemaps) children.set(sitemap.url, [])
  const tops = report.sitemaps.filter((sitemap) => !children.get(sitemap.parent)?.push(sitemap))

  const steps = STEPS.filter((step) => report.coverage?.[step] !== undefined)
  const pageFiles = (sitemap: SitemapStatus): SitemapStatus[] =>
    sitemap.isIndex ? (children.get(sitemap.url) ?? []).flatMap(pageFiles) : [sitemap]
  const reached = (sitemaps: readonly SitemapStatus[]): string[] =>
    steps.map((step) => String(reachedText(sitemaps.flatMap(pageFiles), step)))

  function rowOf(sitemap: SitemapStatus): TreeRow {
    const all = children.get(sitemap.url) ?? []
    const worst = all.toSorted((first, second) => rankOf(first) - rankOf(second))
    const shown = new Set(worst.slice(0, MOST_CHILDREN))
    const rest = worst.slice(MOST_CHILDREN)
    const { url, listed, discovered, lastDownloaded } = sitemap
    const name = printable(shorten(shortUrl(url, origin), 80))
    const downloaded = lastDownloaded?.slice(0, 10) ?? '-'
    return {
      cells: [
        name,
        formatNumber(listed),
        numberOrDash(discovered),
        ...reached([sitemap]),
        downloaded,
        stateText(sitemap, colors),
      ],
      children: [
        ...all.filter((child) => shown.has(child)).map(rowOf),
        ...(rest.length > 0 ? [restRow(rest, reached(rest))] : []),
      ],
    }
  }

  const headings = steps.map((step) => step.charAt(0).toUpperCase() + step.slice(1))
  const header = { cells: [printable(report.property), 'In file', 'Google', ...headings, 'Downloaded', 'State'] }
  return treeTable([header, ...tops.map(rowOf)], [1, 2, ...steps.map((_, index) => index + 3)])
}

function rankOf({ state }: SitemapStatus): number {
  return Object.keys(STATES).indexOf(state)
}

function stateText(sitemap: SitemapStatus, colors: Colors): string {
  const { state, listed, discovered, lastDownloaded, problem, errors, warnings } = sitemap
  const { text, color } = STATES[state]
  const missing = listed - (discovered ?? 0)
  const detail = problem ?? (state === 'gap' && missing > 0 && `${formatNumber(missing)} missing`)
  const counts = [errors > 0 && countOf(errors, 'error'), warnings > 0 && countOf(warnings, 'warning')].filter(Boolean)
  const reported = counts.length > 0 ? `; Google reports ${counts.join(', ')}` : ''
  const subject = state === 'never-fetched' && lastDownloaded ? 'children ' : ''
  return colors[color](subject + text) + (detail ? `: ${printable(detail)}` : '') + reported
}

function restRow(rest: readonly SitemapStatus[], reached: readonly string[]): TreeRow {
  const states = Object.entries(STATES).flatMap(([name, { text }]) => {
    const count = rest.filter(({ state }) => state === name).length
    return count > 0 ? `${formatNumber(count)} ${text}` : []
  })
  const counts = rest.flatMap(({ discovered }) => discovered ?? [])
  const totals = [sum(rest.map(({ listed }) => listed)), counts.length > 0 ? sum(counts) : null].map(numberOrDash)
  return { cells: [`... ${formatNumber(rest.length)} more`, ...totals, ...reached, '', states.join(', ')] }
}
