import { sum } from '../model/sum.ts'
import { countOf, formatNumber, printable } from '../model/text.ts'
import type { GeneratedFile, GenerateReport } from '../write/generate/report.ts'
import { type Colors, findingText } from './finding-text.ts'
import { treeTable } from './tree-table.ts'

const MOST_FILE_ROWS = 8
const MOST_PLACES = 3
/** For the ledger's reasons that do not explain themselves. */
const REASONS = new Map([
  ['overview', 'pagination or archive'],
  ['only-in-logs', 'known only from logs'],
  ['other', 'unlisted and not for a sitemap'],
])

export function generateText(report: GenerateReport, colors: Colors, out?: string): string {
  // A failed run's errors are in its error message.
  const skipping = new Set(report.invalid.map(({ rule }) => rule))
  const findings = report.findings.filter(({ severity }) => severity !== 'error')
  const trees = (report.domains ?? [{ site: undefined, index: report.index, out }])
    .map((tree) => ({ ...tree, files: report.files.filter(({ site }) => site === tree.site) }))
    .filter(({ files }) => files.length > 0)
  function whereText({ index, out: place }: (typeof trees)[number]): string {
    if (!out || !place) return `${colors.green('Published')} ${index}`
    if (/^s3:/i.test(place)) return `${colors.green('Published')} ${index} in ${printable(place)}`
    return `${colors.green('Wrote')} to the folder ${printable(place)}. Once it is deployed, the sitemap is ${index}`
  }
  const outcome = report.published
    ? trees.map(whereText).join('\n')
    : `${report.error ? '' : 'Dry run. '}No sitemap was written.`
  // A clean build shows only the ledger, and where it went.
  const tables = report.published && findings.length === 0 ? [] : trees
  const blocks = [
    ...tables.map((tree) => (tree.site ? `${colors.bold(tree.site)}\n` : '') + filesText(tree, colors)),
    ...findings.map((finding) =>
      findingText(finding, colors, undefined, skipping.has(finding.rule) ? undefined : MOST_PLACES),
    ),
    `${ledgerText(report)}\n${outcome}`,
  ]
  return `${blocks.filter(Boolean).join('\n\n')}\n`
}

function ledgerText({ urls, excluded, repaired, added = {} }: GenerateReport): string {
  const counted = (counts: Readonly<Record<string, number>>, word = ''): string[] =>
    Object.entries(counts).map(
      ([reason, count]) => `${formatNumber(count)} ${word}${REASONS.get(reason) ?? printable(reason)}`,
    )
  const bracketed = (texts: string[]): string => (texts.length > 0 ? ` (${texts.join(', ')})` : '')
  const repairs = sum(Object.values(repaired))
  const ofWritten = [
    ...counted(added, 'added as '),
    ...(repairs > 0 ? [`${formatNumber(repairs)} without a bad field`] : []),
  ]
  const parts = [
    `${formatNumber(urls.written)} written${bracketed(ofWritten)}`,
    `${formatNumber(urls.duplicate)} duplicate`,
    `${formatNumber(urls.excluded)} excluded${bracketed(counted(excluded))}`,
    `${formatNumber(urls.invalid)} invalid`,
  ]
  return `${countOf(urls.read, 'URL')} read: ${parts.join(', ')}.`
}

function filesText({ files, index }: Pick<GenerateReport, 'files' | 'index'>, colors: Colors): string {
  const indexName = index.slice(index.lastIndexOf('/') + 1)
  const listed = files.filter(({ change }) => change !== 'removed')
  const hasIndex = listed[0]?.name !== indexName
  // What changed is what the reader came for.
  const ranked = [...files].sort(
    (first, second) => Number(first.change === 'unchanged') - Number(second.change === 'unchanged'),
  )
  const shown = new Set(files.length > MOST_FILE_ROWS ? ranked.slice(0, MOST_FILE_ROWS - 1) : files)
  const rest = files.filter((file) => !shown.has(file))
  const rows = files.filter((file) => shown.has(file)).map((file) => rowOf(file.name, [file]))
  if (rest.length > 0) rows.push(rowOf(`... ${formatNumber(rest.length)} more`, rest))
  const children = rows.map(([name, urls, size, change]) => ({ cells: [name, urls, size, colors.dim(change)] }))
  const indexRow = { cells: [indexName, `index, ${countOf(listed.length, 'file')}`, '', ''], children }
  return treeTable(hasIndex ? [indexRow] : children, [1, 2])
}

function rowOf(name: string, files: readonly GeneratedFile[]): [string, string, string, string] {
  const urls = sum(files.map((file) => file.urls))
  const bytes = sum(files.map((file) => file.bytes))
  const changes = [...new Set(files.map(({ change }) => change))]
  const tally = (change: string): string =>
    `${formatNumber(files.filter((file) => file.change === change).length)} ${change}`
  const change = changes.length === 1 ? (changes[0] as string) : changes.map(tally).join(', ')
  return [printable(name), urls > 0 ? countOf(urls, 'URL') : '', bytes > 0 ? sizeText(bytes) : '', change]
}

function sizeText(bytes: number): string {
  return bytes < 1e6 ? `${Math.ceil(bytes / 1e3)} kB` : `${formatNumber(Number((bytes / 1e6).toFixed(1)))} MB`
}
