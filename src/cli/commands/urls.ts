import type { Command } from 'commander'
import type { URL_FORMATS } from '../../report/url-formats.ts'
import {
  addListOptions,
  addTargetOptions,
  formatOption,
  type ListFlags,
  type TargetFlags,
  targetOptionsOf,
} from '../options.ts'
import { isPipeClosed, rowPrinter, writeHint } from '../output.ts'

interface Flags extends TargetFlags, ListFlags {
  format: keyof typeof URL_FORMATS
}

export function addUrls(program: Command): void {
  const command = program
    .command('urls')
    .description('print every entry of a sitemap and its files as it is written, invalid ones too')
    .argument('<target>', 'a site URL, a sitemap URL, a folder, a sitemap file or a list')
    .addOption(formatOption('text', 'csv', 'ndjson'))
  addTargetOptions(addListOptions(command)).action(run)
}

async function run(target: string, flags: Flags): Promise<void> {
  const { readUrlBatches } = await import('../../check/urls/target-urls.ts')
  const { URL_FORMATS } = await import('../../report/url-formats.ts')
  const printRows = rowPrinter(URL_FORMATS[flags.format])
  const { encoding, dateFormat } = flags
  const options = { ...targetOptionsOf(flags), encoding, dateFormat, onNote: writeHint }
  for await (const urls of readUrlBatches(target, options)) {
    await printRows(urls)
    if (isPipeClosed()) return
  }
  await printRows([])
}
