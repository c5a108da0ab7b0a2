import type { Direction, HistoryReport } from '../check/history/report.ts'
import { printable } from '../model/text.ts'
import type { Colors } from './finding-text.ts'
import { treeTable } from './tree-table.ts'
import { historyTable, historyView } from './view/history.ts'

const PAINTS: Partial<Record<Direction, 'red' | 'yellow' | 'green'>> = {
  worse: 'red',
  warned: 'yellow',
  better: 'green',
}

export function historyText(report: HistoryReport, colors: Colors): string {
  const view = historyView(report)
  const { only, headline, notes, unread } = view
  const { labels, rows } = historyTable(view)
  const lines = rows.map(({ names, cells, change, direction }) => {
    const paint = PAINTS[direction]
    return { cells: [...names.map(printable), ...cells, paint ? colors[paint](printable(change)) : printable(change)] }
  })
  const numberColumns = view.headings.map((_, index) => labels.length + index)
  const blocks = [
    only && printable(only.name),
    treeTable([{ cells: [...labels, ...view.headings, 'Change'] }, ...lines], numberColumns),
    notes.map(colors.dim).join('\n'),
    unread.map(({ problem }) => `${colors.red('Not read:')} ${printable(problem)}`).join('\n'),
    colors.bold([`${printable(headline)}.`, only?.latest && only.state].filter(Boolean).join('\n')),
  ]
  return `${blocks.filter(Boolean).join('\n\n')}\n`
}
