import { type AuditReport, exitCodeOf, type VerdictCounts } from '../../check/audit/report.ts'
import { countOf, formatNumber } from '../../model/text.ts'
import { shortUrl, sizeOf, verdictOf } from '../format.ts'
import { type AuditView, auditView, BUCKETS } from '../view/audit.ts'
import { type Branch, fileTree } from '../view/file-tree.ts'
import { funnelTable } from '../view/funnel.ts'
import type { Words } from '../view/phrase.ts'
import { type Block, code, findingBlock, fitted, folded, list, sentence, table } from './syntax.ts'

const COUNT_HEADERS = ['Listed', ...BUCKETS.map(({ name }) => name)]
const FILE_HEADERS = ['File', ...COUNT_HEADERS, 'Size']
const MOST_PLACES = 5

export function auditMarkdown(report: AuditReport): string {
  const view = auditView(report)
  const { origin, caution, changesText, notes, files } = view
  const titled = (title: string, lines: string[], most: number): Block =>
    lines.length > 0 && `### ${title}\n\n${list(lines.map(sentence), most)}`
  return fitted((mostListed) => [
    `## Sitemap audit ${verdictOf(exitCodeOf(view))}: ${code(view.site)}`,
    `**${view.headline}.** ${view.filesText}. ${view.pagesText}.`,
    caution && `> ${caution}`,
    table(COUNT_HEADERS, [countCells(view.urls)], 0),
    sentence(view.sampleLines.join(' ')),
    changesText !== undefined && `Since ${view.since}: ${changesText}.`,
    notes.length > 0 && list(notes.map(sentence), mostListed),
    ...funnelBlocks(view, mostListed),
    ...view.findings.map((finding) => findingBlock(finding, origin, Math.min(MOST_PLACES, mostListed))),
    titled(`Fixed since ${view.since}`, view.fixedLines, mostListed),
    titled('Delisted', view.delistedLines, mostListed),
    titled('Not checked', view.notChecked, mostListed),
    files.length > 0 && folded(view.filesText, table(FILE_HEADERS, fileRows(fileTree(files, mostListed), origin, ''))),
  ])
}

function funnelBlocks(view: AuditView, mostListed: number): string[] {
  const funnel = funnelTable(view, Math.min(MOST_PLACES, mostListed))
  if (!funnel) return []
  const named = (kind: string, rows: Words[][]): string[][] =>
    rows
      .map((row) => row.map(String))
      .map(([name = '', ...cells]) => [/^\d/.test(name) ? name : `${kind} ${code(name)}`, ...cells])
  const rows = [
    ['The site', ...funnel.site.map(String)],
    ...named('File', funnel.files),
    ...named('Section', funnel.sections),
  ]
  return ['### Funnel', table(['', ...funnel.steps], rows), sentence(view.funnelLines.join(' '))]
}

function fileRows({ nodes, rest }: Branch, origin: string, indent: string): string[][] {
  const rows = nodes.flatMap((node) => {
    const { url, kind, problem, bytes } = node.file
    const note = problem ? sentence(problem) : kind === 'index' && 'index'
    const name = indent + code(shortUrl(url, origin)) + (note ? ` (${note})` : '')
    return [[name, ...countCells(node.urls), sizeOf(bytes)], ...fileRows(node, origin, `${indent}&emsp;`)]
  })
  return rest.files > 0 ? [...rows, [indent + countOf(rest.files, 'other file'), ...countCells(rest.urls), '']] : rows
}

function countCells(urls: VerdictCounts): string[] {
  return [urls.listed, ...BUCKETS.map(({ key }) => urls[key])].map(formatNumber)
}
