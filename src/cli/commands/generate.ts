import { type Command, Option } from 'commander'
import type { Config } from '../../config/config.ts'
import { DataError, messageOf, UsageError } from '../../model/errors.ts'
import { parseSite } from '../../model/site.ts'
import { countOf, printable } from '../../model/text.ts'
import type { GenerateOptions } from '../../write/generate/options.ts'
import type { GenerateReport } from '../../write/generate/report.ts'
import { addConfigOptions, type ConfigFlag, configOf } from '../config-option.ts'
import {
  addListOptions,
  addTargetOptions,
  formatOption,
  renderOption,
  repeated,
  type TargetFlags,
  targetOptionsOf,
  wholeNumber,
} from '../options.ts'
import { createProgressLine, writeHint, writeReport } from '../output.ts'
import { exitCodeOfStop, stopOnSignals } from '../stop.ts'

interface InputFlags extends Omit<TargetFlags, 'site'> {
  readonly cleanUrls?: boolean
  readonly render?: boolean
  readonly skip?: string[]
}

type Flags = GenerateOptions & InputFlags & ConfigFlag & { readonly format: 'text' | 'json' }

export function addGenerate(program: Command): void {
  addTargetOptions(addListOptions(addConfigOptions(program.command('generate'))))
    .description('write a sitemap from lists, built HTML or a config')
    .argument(
      '[input...]',
      "a list file, a folder of built HTML, a site URL to crawl, an audit's CSV, an existing sitemap, or - for stdin",
    )
    .option(
      '--out <dir>',
      "the folder or s3://bucket/prefix that is served at the site (default: the input, if that is one folder; sitemap-HOST for a site URL or an audit's CSV)",
    )
    .option('--index <name>', "the main file's name (default: sitemap.xml; for a repair in sitemap-HOST, the old name)")
    .option('--files-url <url>', 'where the output is served, if that is not the site')
    .option('--urls-per-file <n>', 'the most URLs in one file (default: 50,000)', wholeNumber)
    .option('--bytes-per-file <n>', 'the most bytes in one file, before gzip (default: 25,000,000)', wholeNumber)
    .option('--gzip', 'gzip the sitemap files, except the index')
    .option('--text', 'write the sitemap files as text, except the index')
    .option('--clean-urls', "list a folder's a.html as /a (default: as the folder's own files show)")
    .option('--no-clean-urls', 'list it as /a.html')
    .addOption(renderOption())
    .option('--skip <glob>', 'URLs that a crawl does not fetch, as for `exclude`; may be repeated', repeated)
    .option('--robots', 'create robots.txt if the folder has none')
    .option('--only <group>', 'rebuild this group and keep the others; may be repeated', repeated)
    .option('--skip-invalid', 'drop bad fields, and entries with a bad URL, instead of failing')
    .addOption(
      new Option(
        '--lastmod <mode>',
        'for pages with no date, use the time of the build, or of the last change in their content',
      ).choices(['build', 'content']),
    )
    .option('--previous <dir|url>', 'the folder or live site that the guard compares with (default: --out)')
    .option('--accept-changes', 'write the sitemap even if its URLs have changed a lot')
    .option('--dry-run', 'check and report, but write nothing')
    .option('--record <file>', 'write a row for each URL read: .csv or .ndjson, or with .gz; may be repeated', repeated)
    .addOption(formatOption('text', 'json'))
    .action(run)
}

async function run(inputs: string[], { config: configFile, format, ...more }: Flags): Promise<void> {
  const { cleanUrls, render, skip, allowHost, header, userAgent, timeout, rate, ...flags } = more
  const inputFlags = { cleanUrls, render, skip, allowHost, header, userAgent, timeout, rate }
  const { generate } = await import('../../write/generate/generate.ts')
  const { GenerateError } = await import('../../write/generate/report.ts')
  const config = await withInputs(await configOf({ config: configFile }), inputs, inputFlags)
  const options = await withDefaults({ ...config, ...flags }, inputs)
  const progress = createProgressLine()
  const stop = stopOnSignals()
  stopOnStrayFailures(stop)
  try {
    const report = await generate({
      ...options,
      signal: stop.signal,
      onProgress: ({ group, read, activity = `${countOf(read, 'URL')} read` }) =>
        progress.show(`${activity}${group && `, now in ${group}`}`),
    }).finally(progress.clear)
    await print(report, format, options.out)
  } catch (error) {
    if (exitCodeOfStop(error, stop)) {
      writeHint('Stopped. The published files are as they were.')
      process.exitCode = exitCodeOfStop(error, stop)
    } else if (error instanceof GenerateError) {
      await print(error.report, format)
      writeHint(`error: ${error.message}`)
      process.exitCode = 1
    } else {
      throw error
    }
  }
}

/** A config's code can fail where no `await` hears it, and Node would end with a stack trace or without a word. */
function stopOnStrayFailures(stop: AbortController): void {
  process.on('uncaughtException', (error) => {
    const fix = 'Look for a missing `await`, or a client with no listener for its errors.'
    stop.abort(new DataError(`Code that runs beside a source failed: ${messageOf(error)}. ${fix}`))
  })
  process.once('beforeExit', () => {
    stop.abort(new DataError('A source never finished. Look for a promise that never settles, or a stream left open.'))
  })
}

/** Inputs on the command line take the place of the config's groups; its other settings still apply. */
async function withInputs(config: Config | undefined, inputs: readonly string[], flags: InputFlags): Promise<Config> {
  const { cleanUrls, ...fetching } = flags
  const { fromInputs, isFolder, isUrl } = await import('../../write/sources/inputs.ts')
  if (cleanUrls !== undefined && !inputs.some(isFolder)) {
    throw new UsageError('--clean-urls is for a folder on the command line. In a config, give fromHtml() `cleanUrls`.')
  }
  const url = inputs.find(isUrl)
  const [unused] = Object.entries(fetching).find(([, value]) => value !== undefined) ?? []
  if (unused && !url && !(flags.render && inputs.some(isFolder))) {
    const flag = unused.replace(/[A-Z]/, '-$&').toLowerCase()
    throw new UsageError(
      `--${flag} is for a site URL on the command line, or for a folder with --render. In a config, give the option to crawl() or fromHtml().`,
    )
  }
  if (inputs.length === 0) {
    if (config) return config
    throw new UsageError(
      'There is nothing to read. Name a list file or a folder of built HTML, as in `mapwright generate dist --site https://example.com`, or run `mapwright init` to write a config.',
    )
  }
  const { groups, ...settings } = config ?? {}
  const ignored = groups ? `groups (${printable(Object.keys(groups).join(', '))})` : settings.source && '`source`'
  if (ignored) {
    writeHint(
      `warning: This sitemap leaves out the config's ${ignored}, because the command names a folder, file or URL. To use the config's URLs, run \`mapwright generate\` without one.`,
    )
  }
  const folder = inputs.length === 1 && isFolder(inputs[0] as string) ? inputs[0] : undefined
  // A config's `out` holds the sitemap of its groups, which this run must not replace unasked.
  const out = groups ? (folder ?? settings.out) : (settings.out ?? folder)
  const { site: _, ...target } = targetOptionsOf(flags)
  const source = fromInputs(inputs, { ...target, cleanUrls, render: flags.render, skip: flags.skip })
  return { ...settings, site: settings.site ?? url?.replace(/(?<=\/\/)[^/]*@/, ''), out, source }
}

/** A site URL or an audit's record is enough for a run. */
async function withDefaults(options: GenerateOptions, inputs: readonly string[]): Promise<GenerateOptions> {
  const { isUrl, siteOfRecord } = await import('../../write/sources/inputs.ts')
  if (options.site !== undefined && options.out !== undefined) return options
  const recorded = await siteOfRecord(inputs, options.encoding)
  if (!recorded && !inputs.some(isUrl)) return options
  if (options.site === undefined)
    writeHint(`note: The site is ${printable(recorded ?? '')}, by the record. To name another, pass --site.`)
  const site = options.site ?? recorded
  const { defaultOut } = await import('../../write/generate/options.ts')
  const { knownIndex } = await import('../../write/generate/known-index.ts')
  const mayRename = recorded && options.out === undefined && options.index === undefined
  const index = mayRename ? await knownIndex(parseSite(site), inputs, options) : options.index
  return { ...options, site, index, out: options.out ?? defaultOut(parseSite(site)) }
}

async function print(report: GenerateReport, format: Flags['format'], out?: string): Promise<void> {
  const { generateText } = await import('../../report/generate-text.ts')
  await writeReport(report, format, (shown, colors) => generateText(shown, colors, out))
  for (const note of report.notes) writeHint(`note: ${printable(note)}`)
}
