import { type Change, type DiffReport, FIELD_NAMES, type FieldTally, type MoveCounts } from '../check/diff/report.ts'
import type { Finding } from '../model/finding.ts'
import { countOf, formatNumber, printable, shorten } from '../model/text.ts'
import { unreadLines } from '../site/targets/list-tree.ts'
import { type Colors, findingText } from './finding-text.ts'
import { numberOrDash } from './format.ts'
import { type TreeRow, treeTable } from './tree-table.ts'
import { placesOf } from './view/finding.ts'

const SIGNS: Record<Change, string> = { added: '+', removed: '-', changed: '~' }

export function diffText(report: DiffReport, colors: Colors): string {
  const isCut = (finding: Finding): boolean => placesOf(finding).more !== undefined
  const sections = [
    sidesText(report),
    groupsText(report),
    ...(['added', 'removed', 'changed'] as const).map((change) => changeText(change, report, colors)),
    diffProblemsText(report, colors),
    report.moves && report.findings.some(isCut) && colors.dim('To see every URL, pass --output moves.csv.'),
    diffSummary(report),
  ]
  return `${sections.filter(Boolean).join('\n\n')}\n`
}

/** Why the exit code is not 0, and what else is worth knowing. Empty when there is nothing. */
export function diffProblemsText(report: DiffReport, colors: Colors): string {
  const unread = (['before', 'after'] as const).map((side) => {
    const files = report.unread.filter((file) => file.side === side)
    const effect = `so no URL is counted as ${side === 'before' ? 'added' : 'removed'}`
    const heading = `${countOf(files.length, 'file')} of ${report.targets[side]} could not be read whole, ${effect}:`
    return files.length > 0 ? [heading, ...unreadLines(files)].map(printable).join('\n') : ''
  })
  const notes = report.notes.map((note) => colors.dim(printable(note))).join('\n')
  return [...report.findings.map((finding) => findingText(finding, colors)), ...unread, notes]
    .filter(Boolean)
    .join('\n\n')
}

export function diffSummary(report: DiffReport): string {
  const { urls, unread, undecided } = report
  const counts = `${formatNumber(urls.added)} added, ${formatNumber(urls.removed)} removed, ${formatNumber(urls.changed)} changed`
  const summary = `${countOf(urls.before, 'URL')} before, ${formatNumber(urls.after)} after: ${counts}`
  const end = unread.length === 0 ? '.' : `, ${formatNumber(undecided)} undecided. Incomplete: the guard did not run.`
  return [summary + end, ...movesLines(report)].join('\n')
}

/** A line for the removed URLs, and one for a record's unlisted pages. */
export function movesLines({ moves, unlistedMoves: unlisted }: DiffReport): string[] {
  const counts = ({ moved, gone, faulty, unchecked }: MoveCounts): string =>
    `${formatNumber(moved)} moved properly, ${formatNumber(gone)} deleted on purpose, ${formatNumber(faulty)} faulty, ${formatNumber(unchecked)} not checked`
  return [
    moves && `Of the removed URLs: ${counts(moves)}.`,
    unlisted &&
      `Of the old pages outside the sitemap: ${formatNumber(unlisted.unchanged)} unchanged, ${counts(unlisted)}.`,
  ].filter((line) => line !== undefined)
}

export function fieldSentence({ field, change, urls }: FieldTally): string {
  return `${FIELD_NAMES[field]} ${change} on ${countOf(urls, 'URL')}`
}

function sidesText({ targets, urls, files }: DiffReport): string {
  const row = (side: 'before' | 'after'): TreeRow => ({
    cells: [side, printable(targets[side]), countOf(urls[side], 'URL'), countOf(files[side], 'file')],
  })
  return treeTable([row('before'), row('after')], [2, 3])
}

function groupsText({ groups }: DiffReport): string {
  if (groups.length === 0) return ''
  const rows = groups.map(({ name, before, after }) => ({
    cells: [printable(shorten(name, 60)), numberOrDash(before), numberOrDash(after)],
  }))
  return treeTable([{ cells: ['group', 'before', 'after'] }, ...rows], [1, 2])
}

function changeText(change: Change, { urls, examples, fields, moves }: DiffReport, colors: Colors): string {
  const moved = change === 'removed' ? (moves?.moved ?? 0) : 0
  const count = urls[change] - moved
  if (count === 0) return ''
  const paint = { added: colors.green, removed: colors.red, changed: colors.yellow }[change]
  // With one kind of change, the examples below show it.
  const kinds = change === 'changed' && fields.length > 1 ? fields : []
  const more = count - examples[change].length
  return [
    colors.bold(
      `${formatNumber(count)} ${change}${moved > 0 ? `, besides the ${formatNumber(moved)} that moved properly` : ''}`,
    ) + (change === 'changed' && kinds.length === 0 ? `: ${fieldSentence(fields[0] as FieldTally)}` : ''),
    ...kinds.map(
      (kind) =>
        `  ${fieldSentence(kind)}${colors.dim(`${kind.urls > 1 ? ', such as' : ':'} ${printable(shorten(kind.example, 300))}`)}`,
    ),
    ...examples[change].map((url) => `  ${paint(SIGNS[change])} ${printable(shorten(url, 300))}`),
    ...(more > 0
      ? [colors.dim(`  ... ${formatNumber(more)} more; --list ${change} prints all ${formatNumber(count)}`)]
      : []),
  ].join('\n')
}
