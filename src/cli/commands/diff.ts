import { type Command, Option } from 'commander'
import type { DiffReport, Move, UrlChange } from '../../check/diff/report.ts'
import { messageOf, UsageError } from '../../model/errors.ts'
import { type Colors, colorsFor } from '../../report/finding-text.ts'
import type { RowFormat } from '../../sitemap/record/formats.ts'
import { type Format, type Output, outputsOf } from '../audit-outputs.ts'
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
import { rowPrinter, toJson, worded, writeHint, writeResult } from '../output.ts'

const FORMATS = ['text', 'json', 'markdown', 'csv'] as const
const LISTS = ['all', 'added', 'removed', 'changed', 'moved'] as const
const COLUMNS = ['loc', 'change'] as const
const MOVE_COLUMNS = ['verdict', 'rules', 'status', 'hops', 'finalUrl', 'finalStatus'] as const

interface OpenOutput extends Output {
  /** Undefined when it gets the report, not the URLs. */
  readonly addRows: ((changes: UrlChange[]) => unknown) | undefined
  finish(report: DiffReport): Promise<void>
}

type Listed = (typeof LISTS)[number]

interface Flags extends TargetFlags, ListFlags, ConfigFlag {
  beforeHeader?: string[]
  afterHeader?: string[]
  format: Format
  output?: string[]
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
    .option('--map <file>', 'with --redirects: a list of old and new URLs; each old one must redirect to its new one')
    .option('--accept-changes', 'pass even after a very large change, or if <before> cannot be read')
    .addOption(formatOption(...FORMATS))
    .option('--output <file>', 'write the result to this .txt, .json, .md or .csv file; may be repeated', repeated)
  addTargetOptions(addListOptions(addConfigOptions(command)))
    .option('--before-header <header>', 'a header for <before> alone; may be repeated', repeated)
    .option('--after-header <header>', 'a header for <after> alone; may be repeated', repeated)
    .action(run)
}

async function run(before: string, after: string, flags: Flags, command: Command): Promise<void> {
  const { list, acceptChanges, redirects } = flags
  const asked = command.getOptionValueSource('format') === 'default' ? undefined : flags.format
  const outputs = await Promise.all(
    outputsOf(flags.output ?? ['-'], asked).map((output) => open(output, flags, [before, after, flags.map])),
  )
  if (list === 'moved' && !redirects) throw new UsageError('--list moved needs --redirects.')
  const { diff } = await import('../../check/diff/diff.ts')
  const { exitCodeOf } = await import('../../check/diff/report.ts')
  const { guard, rules, encoding, dateFormat } = (await configOf(flags)) ?? {}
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
    onChanges: async (changes) => {
      const listed = changes.filter((change) => isListed(change, list ?? 'all'))
      for (const { addRows } of outputs) await addRows?.(listed)
    },
  })
  process.exitCode = exitCodeOf(report)
  const { diffProblemsText, diffSummary } = await import('../../report/diff-text.ts')
  // One file that is open in Excel must not cost the others.
  const results = await Promise.allSettled(outputs.map((output) => output.finish(worded(report))))
  if (!outputs.some(({ path, addRows }) => path === '-' && !addRows))
    writeHint([diffProblemsText(report, colorsFor({})), diffSummary(report)].filter(Boolean).join('\n\n'))
  const failures = results.flatMap((result) => (result.status === 'rejected' ? messageOf(result.reason) : []))
  for (const [index, { path }] of outputs.entries())
    if (path !== '-' && results[index]?.status === 'fulfilled') writeHint(`The result is in ${path}.`)
  if (failures.length > 0) throw new UsageError(failures.join('\nerror: '))
}

/** Refuses what cannot be written, before the work starts. */
async function open({ path, format }: Output, flags: Flags, inputs: (string | undefined)[]): Promise<OpenOutput> {
  if (!FORMATS.some((each) => each === format))
    throw new UsageError(`diff cannot write ${path}. End its name in .txt, .json, .md or .csv.`)
  if (flags.list && format !== 'text' && format !== 'csv')
    throw new UsageError(`--list prints URLs. Leave out ${path === '-' ? `--format ${format}` : `--output ${path}`}.`)
  const rowFormat = await rowFormatOf({ path, format }, flags)
  if (path === '-') {
    const addRows = rowFormat && rowPrinter(rowFormat)
    const finish = async (report: DiffReport): Promise<void> =>
      addRows ? addRows([]) : writeResult(await render(report, format, colorsFor(process.stdout)), format)
    return { path, format, addRows, finish }
  }
  const file = new (await import('../../sitemap/record/output-file.ts')).OutputFile(path)
  file.refuseReplacing(inputs)
  const texts = rowFormat && [rowFormat.heading]
  return {
    path,
    format,
    addRows: rowFormat && ((changes) => texts?.push(rowFormat.lines(changes))),
    finish: async (report) => file.write(texts ?? [await render(report, format, colorsFor({}))]),
  }
}

async function render(report: DiffReport, format: Format, colors: Colors): Promise<string> {
  if (format === 'markdown') return (await import('../../report/markdown/diff.ts')).diffMarkdown(report)
  return format === 'json' ? toJson(report) : (await import('../../report/diff-text.ts')).diffText(report, colors)
}

/** Undefined when the report is printed, not the URLs. */
async function rowFormatOf(
  { path, format }: Output,
  { list, redirects }: Flags,
): Promise<RowFormat<UrlChange> | undefined> {
  if (format !== 'csv')
    return list && { heading: '', lines: (changes) => changes.map(({ url }) => `${url}\n`).join('') }
  const { csvFormat, excelCsv } = await import('../../sitemap/record/formats.ts')
  const csv = (path === '-' ? csvFormat : excelCsv)<{ loc: string; change: UrlChange['change'] } & Partial<Move>>(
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
