import { type AuditedFile, type AuditReport, hasReadSitemap, type VerdictCounts } from '../check/audit/report.ts'
import type { Finding } from '../model/finding.ts'
import { countOf, formatNumber, printable, shorten } from '../model/text.ts'
import { SEVERITY_ORDER } from '../rules/findings.ts'
import { type Colors, findingText } from './finding-text.ts'
import { shortUrl } from './format.ts'
import { type TreeRow, treeTable } from './tree-table.ts'
import { type AuditView, auditView, BUCKETS, lostTrafficOf } from './view/audit.ts'
import { type Branch, fileTree } from './view/file-tree.ts'
import { placesOf } from './view/finding.ts'
import { funnelTable } from './view/funnel.ts'
import type { Words } from './view/phrase.ts'

const MOST_FILES = 8
const MOST_FUNNEL_ROWS = 5
const MOST_PLACES = { error: 5, warning: 3, info: 1 }
const WHERE_ALL_ARE = 'To see every URL of each finding, pass --output urls.csv or --output report.html.'

export function auditText(report: AuditReport, colors: Colors): string {
  const view = auditView(report)
  const list = (heading: string, sentences: readonly string[]): string | false =>
    sentences.length > 0 && [heading, ...sentences.map((sentence) => colors.dim(`  ${printable(sentence)}`))].join('\n')
  const { findings } = view
  const mostOf = ({ unit, severity }: Finding): number => MOST_PLACES[unit === 'pattern' ? 'error' : severity]
  const blocks = [
    treeText(view, colors),
    ...findings.map((finding) => findingText(finding, colors, view.origin, mostOf(finding))),
    findings.some((finding) => placesOf(finding, mostOf(finding)).more) && colors.dim(WHERE_ALL_ARE),
    funnelText(view, colors),
    list(`Fixed since ${view.since}:`, view.fixedLines),
    list('Delisted:', view.delistedLines),
    list('Notes:', view.notes),
    list('Not checked:', view.notChecked),
    colors.bold(auditSummary(report)),
  ]
  return `${blocks.filter(Boolean).join('\n\n')}\n`
}

function funnelText(view: AuditView, colors: Colors): string {
  const funnel = funnelTable(view, MOST_FUNNEL_ROWS)
  if (!funnel) return ''
  const { steps, site, files, sections } = funnel
  const part = (name: string, rows: Words[][]): TreeRow[] =>
    rows.length > 0
      ? [{ cells: [name], children: rows.map((cells) => ({ cells: cells.map(String).map(printable) })) }]
      : []
  const rows = [
    { cells: ['Funnel', ...steps] },
    { cells: ['The site', ...site.map(String)] },
    ...part('Files', files),
    ...part('Sections', sections),
  ]
  const lines = view.funnelLines
    .map(String)
    .map((line, index) => (index === 0 ? colors.bold(printable(line)) : printable(line)))
  const numberColumns = steps.map((_, index) => index + 1)
  return [treeTable(rows, numberColumns), ...lines].join('\n')
}

/** What an audit ends with. */
export function auditSummary(report: AuditReport): string {
  const view = auditView(report)
  const { urls, pages, complete, unreadFiles, pagesText, sampleLines, changesText, since } = view
  const buckets = BUCKETS.map(({ key, name }) => `${formatNumber(urls[key])} ${name.toLowerCase()}`).join(', ')
  const counts = [
    `${countOf(urls.listed, 'URL')} listed: ${buckets}.`,
    pages.checked > 0 && `${pagesText}.`,
    pages.unjudged > 0 && `${countOf(pages.unjudged, 'page')} could not be judged.`,
    hasReadSitemap(report)
      ? unreadFiles > 0 && `${countOf(unreadFiles, 'file')} not read whole.`
      : 'No sitemap was read.',
    !complete && `The audit ${report.stopped ? 'was stopped, and ' : ''}is incomplete.`,
  ]
    .filter(Boolean)
    .join(' ')
  const sample = sampleLines.join(' ') + (pages.estimate && pages.faulty ? ' Check them all with --pages all.' : '')
  const traffic = lostTrafficOf(report)
  const changes = changesText && `Since ${since}: ${changesText}.`
  return [
    traffic && `${traffic}. The next line counts only listed URLs.`,
    counts,
    printable(sample),
    changes,
    failureText(view),
  ]
    .filter(Boolean)
    .join('\n')
}

/** Names the cause of a failure where the counts show no dropped URL. The gravest new findings surely fail it. */
function failureText({ passed, urls, findings }: AuditView): string | false {
  const fresh = findings.filter(({ baseline }) => baseline !== 'known')
  const gravest = SEVERITY_ORDER.find((severity) => fresh.some((finding) => finding.severity === severity))
  const rules = fresh.filter(({ severity }) => severity === gravest).map(({ rule }) => rule)
  return !passed && urls.dropped === 0 && rules.length > 0 && `The audit fails on ${rules.join(', ')}.`
}

/** Of many files, those in the worst state are shown and the rest summed up. */
function treeText({ files, origin }: AuditView, colors: Colors): string {
  function rowsOf({ nodes, rest }: Branch): TreeRow[] {
    const rows = nodes.map((node): TreeRow => {
      const { file } = node
      const name = printable(shorten(shortUrl(file.url, origin), 100))
      return { cells: [name, sizeText(file), stateText(file.urls, file.problem, colors)], children: rowsOf(node) }
    })
    if (rest.files === 0) return rows
    const problem = rest.unread > 0 ? `${formatNumber(rest.unread)} not read whole` : undefined
    const state = stateText(rest.urls, problem, colors)
    return [...rows, { cells: [`... ${formatNumber(rest.files)} more`, countOf(rest.urls.listed, 'URL'), state] }]
  }

  // A sum of one file would take the very line that it saves.
  return treeTable(rowsOf(fileTree(files, files.length > MOST_FILES + 1 ? MOST_FILES : files.length)), [1])
}

function sizeText({ kind, entries }: AuditedFile): string {
  if (kind === 'unreadable') return 'not read'
  return kind === 'index' ? `index, ${countOf(entries, 'file')}` : countOf(entries, 'URL')
}

function stateText(urls: VerdictCounts, problem: string | undefined, { green, dim, yellow, red }: Colors): string {
  const paints = { confirmed: green, unchecked: dim, atRisk: yellow, dropped: red }
  const buckets = BUCKETS.filter(({ key }) => urls[key] > 0).map(({ key, name }) =>
    paints[key](`${urls[key] === urls.listed ? 'all' : formatNumber(urls[key])} ${name.toLowerCase()}`),
  )
  return [...buckets, problem && red(printable(problem))].filter(Boolean).join(', ')
}
