import type { Command } from 'commander'
import type { EvidenceOptions } from '../../check/evidence/evidence.ts'
import { countOf } from '../../model/text.ts'
import { addConfigOptions, type ConfigFlag, configOf, ownSiteOptions } from '../config-option.ts'
import {
  addEvidenceOptions,
  addListOptions,
  addTargetOptions,
  evidenceOptionsOf,
  formatOption,
  type ListFlags,
  renderOption,
  repeated,
  type TargetFlags,
  targetOptionsOf,
} from '../options.ts'
import { createProgressLine, writeHint, writeReport } from '../output.ts'
import { exitCodeOfStop, stopOnSignals } from '../stop.ts'

interface Flags extends TargetFlags, EvidenceOptions, ListFlags, ConfigFlag {
  format: 'text' | 'json'
  submitted?: string[]
  render?: boolean
  project?: string
}

export function addWhy(program: Command): void {
  const command = program
    .command('why')
    .description('say why one page is or is not fit for search')
    .argument('<url>', "the page's URL; with a target, --site or --project, its path will do")
    .argument('[target]', "a site URL, a sitemap URL, a folder, a sitemap file or a list (default: the URL's own site)")
    .addOption(renderOption())
    .option('--submitted <url>', 'a sitemap that was submitted to the engines; may be repeated', repeated)
    .option('--project <file>', "add the URL's history from this project, which is only read")
    .addOption(formatOption('text', 'json'))
  addEvidenceOptions(addTargetOptions(addListOptions(addConfigOptions(command)))).action(run)
}

async function run(url: string, target: string | undefined, flags: Flags): Promise<void> {
  const { why } = await import('../../check/why/why.ts')
  const { exitCodeOf } = await import('../../check/why/report.ts')
  const { whyText } = await import('../../report/why-text.ts')
  const { render, submitted, project, encoding, dateFormat } = flags
  const config = (await configOf(flags)) ?? {}
  const line = createProgressLine()
  const stop = stopOnSignals()
  const report = await why(url, {
    ...targetOptionsOf(flags),
    ...evidenceOptionsOf(flags),
    target,
    render,
    submitted,
    project,
    encoding,
    dateFormat,
    ...(await ownSiteOptions(target ?? url, flags.site, config)),
    rules: config.rules,
    onProgress: ({ urls }) => line.show(`${countOf(urls, 'URL')} searched`),
    signal: stop.signal,
  })
    .finally(line.clear)
    .catch((error) => {
      process.exitCode = exitCodeOfStop(error, stop)
      if (process.exitCode === undefined) throw error
    })
  if (!report) return writeHint('Stopped.')
  process.exitCode = exitCodeOf(report)
  await writeReport(report, flags.format, whyText)
}
