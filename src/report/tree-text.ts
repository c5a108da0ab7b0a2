import type { AuditedFile, UrlCounts } from '../audit/report.ts'
import { sumOf } from '../audit/tree.ts'
import { countOf, formatNumber, printable, shorten } from '../model/text.ts'
import { type Colors, placeText, type TextStyle } from './finding-text.ts'

type Row = [name: string, size: string, state: string]

const MOST_ROOTS = 10
const MOST_CHILDREN = 5

/** The files as a tree. Of many siblings, those in the worst state are shown and the rest summed up. */
export function treeText(files: readonly AuditedFile[], { colors, origin }: TextStyle): string {
  const children = new Map<string | null, AuditedFile[]>()
  for (const file of files) {
    const siblings = children.get(file.parent) ?? []
    siblings.push(file)
    children.set(file.parent, siblings)
  }
  const withDescendants = (file: AuditedFile): AuditedFile[] => [
    file,
    ...(children.get(file.url) ?? []).flatMap(withDescendants),
  ]

  function rowsOf(siblings: readonly AuditedFile[], indent: string | undefined): Row[] {
    const most = indent === undefined ? MOST_ROOTS : MOST_CHILDREN
    const ranked = siblings
      .map((file) => ({ file, trouble: troubleOf(withDescendants(file)) }))
      .sort((first, second) => second.trouble - first.trouble)
    const shown = new Set(siblings.length > most ? ranked.slice(0, most - 1).map(({ file }) => file) : siblings)
    const rest = siblings.filter((file) => !shown.has(file))
    const branch = (isLast: boolean): string => (indent === undefined ? '' : indent + (isLast ? '└─ ' : '├─ '))
    const rows = siblings
      .filter((file) => shown.has(file))
      .flatMap((file, position): Row[] => {
        const isLast = rest.length === 0 && position === shown.size - 1
        const name = branch(isLast) + printable(shorten(placeText({ file: file.url }, origin), 100))
        const deeper = indent === undefined ? '' : indent + (isLast ? '   ' : '│  ')
        return [[name, sizeText(file), stateText(file, colors)], ...rowsOf(children.get(file.url) ?? [], deeper)]
      })
    if (rest.length === 0) return rows
    const hidden = rest.flatMap(withDescendants)
    const urls = sumOf(hidden.map((file) => file.urls))
    const unread = hidden.filter(({ problem }) => problem !== undefined).length
    const state = [bucketsText(urls, colors), unread > 0 && colors.red(`${formatNumber(unread)} not read whole`)]
    return [
      ...rows,
      [
        `${branch(true)}... ${formatNumber(rest.length)} more`,
        countOf(urls.listed, 'URL'),
        state.filter(Boolean).join(', '),
      ],
    ]
  }

  const rows = rowsOf(children.get(null) ?? [], undefined)
  const [nameWidth = 0, sizeWidth = 0] = [0, 1].map((column) =>
    rows.reduce((most, row) => Math.max(most, row[column]?.length ?? 0), 0),
  )
  return rows
    .map(([name, size, state]) => `${name.padEnd(nameWidth)}   ${size.padStart(sizeWidth)}   ${state}`.trimEnd())
    .join('\n')
}

function troubleOf(files: readonly AuditedFile[]): number {
  if (files.some(({ problem }) => problem !== undefined)) return 3
  if (files.some(({ urls }) => urls.dropped > 0)) return 2
  return Number(files.some(({ urls }) => urls.atRisk > 0))
}

function sizeText({ kind, entries }: AuditedFile): string {
  if (kind === 'unreadable') return 'not read'
  return kind === 'index' ? `index, ${countOf(entries, 'file')}` : countOf(entries, 'URL')
}

function stateText({ urls, problem }: AuditedFile, colors: Colors): string {
  return [bucketsText(urls, colors), problem && colors.red(printable(problem))].filter(Boolean).join(', ')
}

function bucketsText({ listed, ok, atRisk, dropped }: UrlCounts, { green, yellow, red }: Colors): string {
  const part = (count: number, name: string, paint: (text: string) => string): string[] =>
    count === 0 ? [] : [paint(`${count === listed ? 'all' : formatNumber(count)} ${name}`)]
  return [...part(ok, 'ok', green), ...part(atRisk, 'at risk', yellow), ...part(dropped, 'dropped', red)].join(', ')
}
