import { type Command, Option } from 'commander'
import type { Change, Move, UrlChange } from '../../check/diff/report.ts'
import { UsageError } from '../../model/errors.ts'
import { colorsFor } from '../../report/finding-text.ts'
import type { RowFormat } from '../../sitemap/record/formats.ts'
import { addConfigOptions, type ConfigFlag, configOf } from '../config-option.ts'
import {
  addListOptions,
  addTargetOptions,
  formatOption,
  headersOf,
  type ListFlags,
  repeated,
  type TargetFlags,
  targetOptionsOf,
} from '../options.ts'
import { rowPrinter, writeHint, writeReport } from '../output.ts'

const LISTS = ['all', 'added', 'removed', 'changed', 'moved'] as const
const COLUMNS = ['loc', 'change'] as const
const MOVE_COLUMNS = ['verdict', 'rules', 'status', 'hops', 'finalUrl', 'finalStatus'] as const

type Listed = (typeof LISTS)[number]

interface Flags extends TargetFlags, ListFlags, ConfigFlag {
  beforeHeader?: string[]
  afterHeader?: string[]
  format: 'text' | 'json' | 'markdown' | 'csv'
  list?: Listed
  redirects?: boolean
  map?: string
  acceptChanges?: boolean
}

export function addDiff(program: Command): void {
  const list = new Option('--list <change>', 'print these URLs, one a line, in place of the report')
  const command = program
    .command('diff')
    .description('compare the URLs of two sitemaps, and fail on a very large change')
    .argument('<before>', 'a site URL, a sitemap URL, a folder, a sitemap file or a list')
    .argument('<after>', 'the same')
    .addOption(list.choices(LISTS))
    .option('--redirects', 'check that each removed URL reaches a listed page in one permanent redirect')
    .option('--map <file>', 'with --redirects: a list of old and new URLs; each old one must end on its new one')
    .option('--accept-changes', 'pass even after a very large change, or if <before> cannot be read')
    .addOption(formatOption('text', 'json', 'markdown', 'csv'))
  addTargetOptions(addListOptions(addConfigOptions(command)))
    .option('--before-header <header>', 'a header for <before> alone; may be repeated', repeated)
    .option('--after-header <header>', 'a header for <after> alone; may be repeated', repeated)
    .action(run)
}

async function run(before: string, after: string, flags: Flags): Promise<void> {
  const { list, format, acceptChanges, redirects } = flags
  if (list && format !== 'text' && format !== 'csv')
    throw new UsageError(`--list prints URLs. Leave out --format ${format}.`)
  if (list === 'moved' && !redirects) throw new UsageError('--list moved needs --redirects.')
  const { diff } = await import('../../check/diff/diff.ts')
  const { exitCodeOf } = await import('../../check/diff/report.ts')
  const { guard, rules, encoding, dateFormat } = (await configOf(flags)) ?? {}
  const rowFormat = await rowFormatOf(flags)
  const printRows = rowFormat && rowPrinter(rowFormat)
  const report = await diff(before, after, {
    ...targetOptionsOf(flags),
    beforeHeaders: headersOf(flags.beforeHeader),
    afterHeaders: headersOf(flags.afterHeader),
    encoding: flags.encoding ?? encoding,
    dateFormat: flags.dateFormat ?? dateFormat,
    guard,
    rules,
    acceptChanges,
    redirects,
    map: flags.map,
    onChanges: async (changes) => printRows?.(changes.filter((change) => isListed(change, list ?? 'all'))),
  })
  process.exitCode = exitCodeOf(report)
  if (format === 'markdown') {
    return writeReport(report, format, (await import('../../report/markdown/diff.ts')).diffMarkdown)
  }
  const { diffProblemsText, diffSummary, diffText } = await import('../../report/diff-text.ts')
  if (!printRows) return writeReport(report, format, diffText)
  await printRows([])
  writeHint([diffProblemsText(report, colorsFor({})), diffSummary(report)].filter(Boolean).join('\n\n'))
}

/** Undefined when the report is printed, not the URLs. */
async function rowFormatOf({ format, list, redirects }: Flags): Promise<RowFormat<UrlChange> | undefined> {
  if (format !== 'csv')
    return list && { heading: '', lines: (changes) => changes.map(({ url }) => `${url}\n`).join('') }
  const { csvFormat } = await import('../../sitemap/record/formats.ts')
  const csv = csvFormat<{ loc: string; change: Change } & Partial<Move>>(
    redirects ? [...COLUMNS, ...MOVE_COLUMNS] : COLUMNS,
  )
  return {
    heading: csv.heading,
    lines: (changes) => csv.lines(changes.map(({ url, change, move }) => ({ loc: url, change, ...move }))),
  }
}

function isListed({ change, move }: UrlChange, wanted: Listed): boolean {
  return wanted === 'all' || wanted === (move?.verdict === 'moved' ? 'moved' : change)
}
