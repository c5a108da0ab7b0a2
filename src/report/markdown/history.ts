import type { HistoryReport } from '../../check/history/report.ts'
import { formatNumber } from '../../model/text.ts'
import { historyTable, historyView } from '../view/history.ts'
import { code, fitted, list, sentence, table } from './syntax.ts'

const ROWS_PER_LISTED = 10

export function historyMarkdown(report: HistoryReport): string {
  const view = historyView(report)
  const { only, headline, headings, notes, unread } = view
  const { labels, rows } = historyTable(view)
  // What is cut is the oldest audits of one site, or the best of many.
  const all = (only ? rows.toReversed() : rows).map(({ names, change, cells }) => [
    ...[...names, change].map(sentence),
    ...cells,
  ])
  const problems = unread.map(({ problem }) => sentence(problem))
  return fitted((mostListed) => {
    const shown = all.slice(0, mostListed * ROWS_PER_LISTED)
    return [
      `## Sitemap history${only ? `: ${code(only.name)}` : ''}`,
      `**${sentence(headline)}.**${only?.latest ? ` ${only.state}` : ''}`,
      problems.length > 0 && `Not read:\n\n${list(problems, mostListed * ROWS_PER_LISTED)}`,
      table([...labels, 'Change', ...headings], shown, labels.length + 1),
      shown.length < all.length && `The JSON and CSV reports have all ${formatNumber(all.length)} rows.`,
      notes.join(' '),
    ]
  })
}
