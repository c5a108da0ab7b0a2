import type { Command } from 'commander'
import type { HistoryReport } from '../../check/history/report.ts'
import { messageOf, UsageError } from '../../model/errors.ts'
import { colorsFor } from '../../report/finding-text.ts'
import { type Format, type Output, outputsOf } from '../audit-outputs.ts'
import { formatOption, repeated } from '../options.ts'
import { toJson, worded, writeHint, writeResult } from '../output.ts'

const FORMATS: readonly Format[] = ['text', 'json', 'csv', 'markdown', 'html']

interface Flags {
  format: Format
  output?: string[]
}

export function addHistory(program: Command): void {
  program
    .command('history')
    .description("show a site's audits over time, or many sites side by side with the worst change first")
    .argument('<project...>', 'the files that audits were given as --project')
    .addOption(formatOption(...FORMATS))
    .option('--output <file>', 'write the result to this file, in the format of its ending; may be repeated', repeated)
    .action(run)
}

async function run(projects: string[], flags: Flags, command: Command): Promise<void> {
  const { history } = await import('../../check/history/history.ts')
  const { OutputFile } = await import('../../sitemap/record/output-file.ts')
  const asked = command.getOptionValueSource('format') === 'default' ? undefined : flags.format
  const outputs = outputsOf(flags.output ?? ['-'], asked).map((output) => {
    if (!FORMATS.includes(output.format)) {
      throw new UsageError(`A history has no ${output.format} format. Use .txt, .json, .csv, .md or .html.`)
    }
    const file = output.path === '-' ? undefined : new OutputFile(output.path)
    file?.refuseReplacing(projects)
    return { output, file }
  })
  const report = worded(await history(projects))
  if (report.unread.length > 0) process.exitCode = 2
  for (const { output, file } of outputs) {
    const text = await render(report, output)
    if (file) await file.write([text]).then(() => writeHint(`The history is in ${file.path}.`), noteUnwritten)
    else await writeResult(text, output.format)
  }
  const showsText = outputs.some(({ output, file }) => !file && output.format === 'text')
  if (!showsText) for (const { problem } of report.unread) writeHint(`error: ${problem}`)
}

/** A file that is open in Excel stops no other output. */
function noteUnwritten(error: unknown): void {
  writeHint(`error: ${messageOf(error)}`)
  process.exitCode = 2
}

async function render(report: HistoryReport, { path, format }: Output): Promise<string> {
  const isShown = path === '-'
  if (format === 'json') return toJson(report)
  if (format === 'html') return (await import('../../report/html/history.ts')).historyHtml(report)
  if (format === 'markdown') return (await import('../../report/markdown/history.ts')).historyMarkdown(report)
  if (format === 'csv') {
    const { csvFormat, excelCsv } = await import('../../sitemap/record/formats.ts')
    return (await import('../../report/history-csv.ts')).historyCsv(report, isShown ? csvFormat : excelCsv)
  }
  return (await import('../../report/history-text.ts')).historyText(report, colorsFor(isShown ? process.stdout : {}))
}
