import { type DiffReport, exitCodeOf } from '../../check/diff/report.ts'
import { countOf, formatNumber } from '../../model/text.ts'
import { fieldSentence, movesLines } from '../diff-text.ts'
import { numberOrDash, verdictOf } from '../format.ts'
import { type Block, code, findingBlock, fitted, folded, list, sentence, table } from './syntax.ts'

const CHANGE_NAMES = { added: 'Added', removed: 'Removed', changed: 'Changed' } as const

export function diffMarkdown(report: DiffReport): string {
  const { urls, targets, files } = report
  const counts = [urls.added, urls.removed, urls.changed].map(formatNumber)
  const isSame = urls.added + urls.removed + urls.changed === 0 && report.complete
  const summary = isSame ? 'No URL changed' : `${counts[0]} added, ${counts[1]} removed, ${counts[2]} changed`
  return fitted((mostListed) => [
    `## Sitemap comparison ${verdictOf(exitCodeOf(report))}`,
    `**${summary}** from ${code(targets.before)} to ${code(targets.after)}.`,
    report.fields.length > 0 &&
      list(
        report.fields.map((kind) => `${fieldSentence(kind)}${kind.urls > 1 ? ', such as' : ':'} ${code(kind.example)}`),
        report.fields.length,
      ),
    ...movesLines(report),
    table(
      ['', 'Before', 'After', 'Difference'],
      [
        countRow('URLs', urls),
        countRow('Files', files),
        ...report.groups.slice(0, mostListed * 5).map((group) => countRow(`Group ${code(group.name)}`, group)),
      ],
    ),
    report.groups.length > mostListed * 5 && `The JSON report has all ${formatNumber(report.groups.length)} groups.`,
    report.notes.length > 0 && list(report.notes.map(sentence), mostListed),
    ...report.findings.map((finding) => findingBlock(finding, '', mostListed)),
    ...unreadBlocks(report, mostListed),
    ...(['added', 'removed', 'changed'] as const).map((change) => {
      const count = urls[change] - (change === 'removed' ? (report.moves?.moved ?? 0) : 0)
      const examples = list(report.examples[change].map(code), mostListed, count)
      const title = `${CHANGE_NAMES[change]}: ${countOf(count, 'URL')}${count < urls[change] ? ', besides those that moved properly' : ''}`
      return count > 0 && folded(title, examples)
    }),
  ])
}

function countRow(name: string, { before, after }: { before: number | null; after: number | null }): string[] {
  const difference = (after ?? 0) - (before ?? 0)
  return [name, numberOrDash(before), numberOrDash(after), (difference > 0 ? '+' : '') + formatNumber(difference)]
}

function unreadBlocks({ unread, undecided }: DiffReport, mostListed: number): Block[] {
  if (unread.length === 0) return []
  const files = unread
    .slice(0, mostListed)
    .map(({ side, file, problem }) => `${code(file)} (${side}): ${sentence(problem)}`)
  return [
    `### Not read\n\n${list(files, mostListed, unread.length)}`,
    undecided > 0 &&
      `Not counted as added or removed, since a file that was not read may hold them: ${countOf(undecided, 'URL')}.`,
  ]
}
