import { basename } from 'node:path'
import { type AuditSummary, STEPS, type Step } from '../../check/audit/report.ts'
import { changeBetween, type Direction, faultyIn, type HistoryReport } from '../../check/history/report.ts'
import { countOf, formatNumber, shorten } from '../../model/text.ts'

const MOST_NAMED_RULES = 3

const DIRECTION_NAMES: Record<Direction, string> = {
  worse: 'Worse',
  warned: 'New warnings',
  steady: 'Steady',
  first: 'First audit',
  better: 'Better',
}

/** One audit in words. */
export interface AuditLine {
  readonly audit: AuditSummary
  /** `2025-03-04 10:00`, in UTC. */
  readonly when: string
  readonly direction: Direction
  readonly directionName: string
  /** What changed since the audit before: `3 URLs broken, 1 delisted`. Empty when nothing did. */
  readonly change: string
  /** The numbers under the view's `headings`. */
  readonly cells: string[]
}

export interface SiteView {
  /** With its file, where two projects are of one site. */
  readonly name: string
  /** Oldest first. */
  readonly lines: AuditLine[]
  readonly latest: AuditLine | undefined
  /** How the site stands now, in a sentence. */
  readonly state: string
}

/** A history in words. The formats choose and lay out; what they say is decided here. */
export interface HistoryView {
  /** The worst change first. */
  readonly sites: SiteView[]
  /** Set when one project was asked for. */
  readonly only: SiteView | undefined
  readonly headline: string
  readonly headings: string[]
  /** How to read the numbers. */
  readonly notes: string[]
  readonly unread: HistoryReport['unread']
}

export function historyView({ projects, unread }: HistoryReport): HistoryView {
  const all = projects.flatMap(({ audits }) => audits)
  const steps = stepsIn(all)
  const sites = projects.map(({ project, site, audits }): SiteView => {
    const isShared = projects.some((other) => other.site === site && other.project !== project)
    const lines = audits.map((audit, index) => lineOf(audit, audits[index - 1], steps))
    const name = shorten(site) + (isShared ? ` (${basename(project)})` : '')
    return { name, lines, latest: lines.at(-1), state: stateOf(audits.at(-1)) }
  })
  const only = sites.length + unread.length === 1 ? sites[0] : undefined
  const stepHeadings = steps.map((step) => step.charAt(0).toUpperCase() + step.slice(1))
  const notes = [
    all.some(({ pages }) => pages.isSample) &&
      'Samples add up: "Pages read", "At risk" and "Dropped" count each URL by its latest check in any audit.',
    all.some(({ changes }) => changes?.found) &&
      '"Found faulty" is what a first look at a page, or new evidence, showed. That fault may be old.',
    all.some(({ unknown = {} }) => Object.keys(unknown).length > 0) && 'A number with a plus may be higher.',
  ]
  return {
    sites,
    only,
    headline: only ? headlineOfSite(only) : headlineOfMany(sites, unread.length),
    headings: ['Listed', 'Pages read', 'At risk', 'Dropped', 'Errors', 'Warnings', ...stepHeadings],
    notes: notes.filter((note) => note !== false),
    unread,
  }
}

export interface HistoryTable {
  /** The headings of each row's `names`. Those of its `cells` are the view's. */
  readonly labels: string[]
  readonly rows: (Pick<AuditLine, 'cells' | 'change' | 'direction'> & { names: string[] })[]
}

/** One site's audits, oldest first, or else the latest audit of each site. */
export function historyTable({ only, sites, headings }: HistoryView): HistoryTable {
  const rowOf = (line: AuditLine, ...names: string[]): HistoryTable['rows'][number] => ({
    ...line,
    names: [...names, line.when],
    change: line.change || (line.direction === 'first' ? 'first audit' : 'none'),
  })
  if (only) return { labels: ['Audit (UTC)'], rows: only.lines.map((line) => rowOf(line)) }
  const none = { cells: headings.map(() => '-'), change: 'no audit has finished', direction: 'first' } as const
  const rows = sites.map(({ name, latest }) => (latest ? rowOf(latest, name) : { ...none, names: [name, '-'] }))
  return { labels: ['Site', 'Latest audit (UTC)'], rows }
}

/** The funnel's steps for which some audit had evidence. */
export function stepsIn(audits: readonly AuditSummary[]): Step[] {
  return STEPS.filter((step) => audits.some(({ coverage }) => coverage?.[step] !== undefined))
}

export function openFindings({ findings }: AuditSummary, severity: 'error' | 'warning'): number {
  return findings.filter((finding) => finding.severity === severity).length
}

export function minuteOf(moment: string): string {
  return moment.slice(0, 16).replace('T', ' ')
}

function lineOf(audit: AuditSummary, before: AuditSummary | undefined, steps: readonly Step[]): AuditLine {
  const { auditedAt, urls, latest, coverage, unknown } = audit
  const { direction, newFindings } = changeBetween(before, audit)
  const open = [openFindings(audit, 'error'), openFindings(audit, 'warning')]
  const reached = steps.map((step) =>
    coverage?.[step] === undefined ? '-' : formatNumber(coverage[step]) + (unknown?.[step] ? '+' : ''),
  )
  return {
    audit,
    when: minuteOf(auditedAt),
    direction,
    directionName: DIRECTION_NAMES[direction],
    change: [urlChangesOf(audit), ...newRulesOf(newFindings)].filter(Boolean).join('; '),
    cells: [...[urls.listed, latest.read, latest.atRisk, latest.dropped, ...open].map(formatNumber), ...reached],
  }
}

function urlChangesOf({ changes }: AuditSummary): string {
  if (!changes) return ''
  const { broken, repaired, added, delisted, found, fixed } = changes
  const parts = Object.entries({ broken, repaired, added, delisted, 'found faulty': found })
    .filter(([, count]) => count > 0)
    .map(([what, count], index) => `${index === 0 ? countOf(count, 'URL') : formatNumber(count)} ${what}`)
  // Most often each repaired URL had one fault, and to say so twice is noise.
  return [...parts, ...(fixed > repaired ? [`${countOf(fixed, 'fault')} fixed`] : [])].join(', ')
}

function newRulesOf(findings: AuditSummary['findings']): string[] {
  return ['error', 'warning'].flatMap((severity) => {
    const rules = findings.filter((finding) => finding.severity === severity).map(({ rule }) => rule)
    const more = rules.length > MOST_NAMED_RULES ? ` and ${rules.length - MOST_NAMED_RULES} more` : ''
    const named = rules.slice(0, MOST_NAMED_RULES).join(', ')
    return named ? `new ${severity}${rules.length > 1 ? 's' : ''}: ${named}${more}` : []
  })
}

function stateOf(audit: AuditSummary | undefined): string {
  if (!audit) return 'No audit has finished yet.'
  const { urls, latest, pages } = audit
  const faulty = faultyIn(audit)
  const all = countOf(urls.listed, 'listed URL')
  const [errors, warnings] = [openFindings(audit, 'error'), openFindings(audit, 'warning')]
  const open = [errors > 0 && countOf(errors, 'error'), warnings > 0 && countOf(warnings, 'warning')].filter(Boolean)
  const hasUnread = urls.unchecked > 0 && latest.read < urls.listed
  const sentences = [
    faulty > 0
      ? `${formatNumber(faulty)} of ${all} ${faulty === 1 ? 'is' : 'are'} dropped or at risk.`
      : urls.listed > 0
        ? `No loss found among ${all}.`
        : 'No URLs could be read.',
    hasUnread && `${countOf(latest.read, 'page has', 'pages have')} been read so far.`,
    hasUnread &&
      pages.estimate &&
      `Probably ${formatNumber(pages.estimate.low)} to ${countOf(pages.estimate.high, 'page')} are faulty in all.`,
    open.length > 0 && `${open.join(' and ')} ${errors + warnings === 1 ? 'is' : 'are'} open.`,
  ]
  return sentences.filter(Boolean).join(' ')
}

function headlineOfSite({ latest }: SiteView): string {
  if (!latest) return 'No audit has finished yet'
  if (latest.direction === 'first') return 'One audit so far, so there is nothing to compare'
  if (latest.change === '') return 'The latest audit found no change'
  return `In the latest audit: ${latest.change}`
}

function headlineOfMany(sites: readonly SiteView[], unread: number): string {
  const count = (direction: Direction): number => sites.filter(({ latest }) => latest?.direction === direction).length
  const [worse, warned] = [count('worse'), count('warned')]
  const all = countOf(sites.length, 'site')
  const parts = [
    worse > 0 ? `${formatNumber(worse)} of ${all} got worse` : `No new error was found on ${all}`,
    warned > 0 && `${countOf(warned, 'site has', 'sites have')} new warnings`,
    unread > 0 && `${countOf(unread, 'project')} could not be read`,
  ]
  return parts.filter(Boolean).join(', and ')
}
