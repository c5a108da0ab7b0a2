import { type Command, InvalidArgumentError, Option } from 'commander'
import type { AuditOptions } from '../../check/audit/options.ts'
import type { AuditProgress } from '../../check/audit/progress.ts'
import type { AuditReport } from '../../check/audit/report.ts'
import type { EvidenceOptions } from '../../check/evidence/evidence.ts'
import { isMapwrightError, UsageError } from '../../model/errors.ts'
import { colorsFor } from '../../report/finding-text.ts'
import type { AuditRow } from '../../sitemap/record/rows.ts'
import { FORMATS, type Format, isOfRows, outputsOf, render } from '../audit-outputs.ts'
import { PROJECT_RESUMES, progressText, projectSuggestion } from '../audit-progress.ts'
import { addConfigOptions, type ConfigFlag, configOf, ownSiteOptions } from '../config-option.ts'
import {
  addEvidenceOptions,
  addTargetOptions,
  evidenceOptionsOf,
  formatOption,
  renderOption,
  repeated,
  type TargetFlags,
  targetOptionsOf,
  wholeNumber,
} from '../options.ts'
import { createProgressLine, rowPrinter, worded, writeHint, writeResult } from '../output.ts'
import { exitCodeOfStop, stopOnSignals } from '../stop.ts'

const ROWS_AT_ONCE = 500

type PassedOn = Pick<AuditOptions, 'pages' | 'render' | 'submitted' | 'failOn' | 'baseline' | 'project'>

interface Flags extends TargetFlags, EvidenceOptions, ConfigFlag, PassedOn {
  format: Format
  output?: string[]
  record?: string
}

export function addAudit(program: Command): void {
  const command = program
    .command('audit')
    .description('say how many listed URLs a crawler will drop, and why')
    .argument('<target>', 'a site URL, a sitemap URL, a folder or a file')
  addTargetOptions(addConfigOptions(command))
    .option('--pages <n|all>', 'how many listed pages to check (default: 50 live; in a folder, all with a file)', pages)
    .addOption(renderOption())
    .option('--submitted <url>', 'a sitemap that was submitted to the engines; may be repeated', repeated)
    .addOption(
      new Option('--fail-on <severity>', 'the mildest finding that fails')
        .choices(['error', 'warning', 'never'])
        .default('error'),
    )
    .option('--baseline <file>', 'an earlier JSON report; fail only on what is new since')
    .option('--project <file>', 'keep the audits of this site in a SQLite file: resume, and fail only on what is new')
    .addOption(formatOption(...FORMATS))
    .option('--output <file>', 'write the report to this file, in the format of its ending; may be repeated', repeated)
    .option('--record <file>', 'also write a row for each URL to this .csv or .ndjson file (add .gz to gzip it)')
  addEvidenceOptions(command).action(run)
}

function pages(text: string): number | 'all' {
  if (text.toLowerCase() === 'all') return 'all'
  if (!/^\d/.test(text)) throw new InvalidArgumentError('Give a whole number, or all.')
  return wholeNumber(text)
}

async function run(target: string, flags: Flags, command: Command): Promise<void> {
  const { audit, columnsOf, refuseAsProject } = await import('../../check/audit/audit.ts')
  const { exitCodeOf } = await import('../../check/audit/report.ts')
  const { csvFormat, ndjsonFormat } = await import('../../sitemap/record/formats.ts')
  const { OutputFile, partialPathOf, removePartial } = await import('../../sitemap/record/output-file.ts')
  const { pages, render: isRendered, submitted, failOn, baseline, project } = flags
  const asked = command.getOptionValueSource('format') === 'default' ? undefined : flags.format
  const outputs = outputsOf(flags.output ?? ['-'], asked, flags.record)
  const shown = outputs.find(({ path }) => path === '-')
  const saved = outputs.filter((output) => output !== shown)
  const reports = saved
    .filter((output) => !isOfRows(output))
    .map(({ path, format }) => ({ file: new OutputFile(path), format }))
  for (const { file } of reports) file.refuseReplacing([flags.logs, flags.searchConsole, flags.crawlerRanges].flat())
  const savedPaths = saved.map(({ path }) => path)
  if (project !== undefined) refuseAsProject(project, savedPaths)
  const printRows =
    shown && isOfRows(shown)
      ? rowPrinter<AuditRow>(shown.format === 'csv' ? csvFormat(columnsOf(flags)) : ndjsonFormat())
      : undefined
  const config = (await configOf(flags)) ?? {}
  const { rules, guard } = config

  const line = createProgressLine()
  const hasHtml = outputs.some(({ format }) => format === 'html')
  const page = hasHtml ? new (await import('../../report/html/page.ts')).HtmlReport() : undefined
  const rows: AuditRow[] = []
  function onUrl(row: AuditRow): unknown {
    page?.add(row)
    if (printRows) line.clear()
    return printRows && rows.push(row) >= ROWS_AT_ONCE && printRows(rows.splice(0))
  }
  const unwritten = new Map<string, Error>()
  const records = flags.record === undefined ? [] : [flags.record]
  let isDelivered = false

  /** Runs before the project takes the audit in, so that a report which was not written is given again. */
  async function deliver(report: AuditReport): Promise<void> {
    line.clear()
    const { stopped } = report
    const pathOf = (path: string): string => (stopped ? partialPathOf(path) : path)
    process.exitCode = stopped ? exitCodeOfStop(stop.signal.reason, stop) : exitCodeOf(report)
    for (const { file } of reports) file.refuseReplacing(report.files.map(({ path }) => path))
    for (const { file, format } of reports) {
      const text = await render(report, format, colorsFor({}), page)
      const write = async (): Promise<void> => new OutputFile(pathOf(file.path)).write([text])
      await write().catch((error) => unwritten.set(file.path, error))
    }
    if (printRows) await printRows(rows)
    else if (shown) await writeResult(await render(report, shown.format, colorsFor(process.stdout), page), shown.format)
    isDelivered = true
    if (printRows || !shown) writeHint((await import('../../report/audit-text.ts')).auditSummary(report))
    const paths = [...savedPaths, ...records]
    for (const path of paths.filter((path) => !unwritten.has(path))) {
      const what = reports.some(({ file }) => file.path === path) ? 'report' : 'record'
      writeHint(`The ${stopped ? 'partial ' : ''}${what} is in ${pathOf(path)}.`)
      if (report.complete) removePartial(path, [...paths, baseline, project, flags.logs, flags.searchConsole].flat())
    }
    if (stopped) writeHint(project === undefined ? PROJECT_RESUMES : 'Run the same command to go on.')
    if (unwritten.size > 0)
      throw new UsageError([...unwritten.values()].map(({ message }) => message).join('\nerror: '))
  }

  function notify(text: string): void {
    line.clear()
    writeHint(text)
  }
  let maySuggest = project === undefined
  function onProgress(progress: AuditProgress): void {
    const suggestion = maySuggest && projectSuggestion(progress, process.uptime())
    if (suggestion) notify(suggestion)
    maySuggest &&= !suggestion
    line.show(progressText(progress))
  }

  const stop = stopOnSignals()
  stop.signal.addEventListener('abort', () =>
    notify('Stopping, and writing what is known. Press Ctrl-C again to end at once.'),
  )
  try {
    await audit(target, {
      ...targetOptionsOf(flags),
      ...evidenceOptionsOf(flags),
      pages,
      render: isRendered,
      submitted,
      failOn,
      baseline,
      project,
      rules,
      guard,
      ...(await ownSiteOptions(target, flags.site, config)),
      record: [...records, ...saved.filter(isOfRows)],
      onRecordError: (error, path) => unwritten.set(path, error),
      onUrl: printRows || page ? onUrl : undefined,
      onProgress,
      onNotice: notify,
      onReport: (report) => deliver(worded(report)),
      fingerprints: outputs.some(({ format }) => format === 'json'),
      stopSignal: stop.signal,
    })
  } catch (error) {
    line.clear()
    // After the report, stdout must not get the error as a second JSON text.
    const isLate = isDelivered && isMapwrightError(error)
    process.exitCode = isLate ? error.exitCode : exitCodeOfStop(error, stop)
    if (process.exitCode === undefined) throw error
    writeHint(isLate ? `error: ${error.message}` : 'Stopped. Nothing was known yet.')
  }
}
