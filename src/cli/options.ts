import { type Command, InvalidArgumentError, Option } from 'commander'
import type { EvidenceOptions } from '../check/evidence/evidence.ts'
import type { Config } from '../config/config.ts'
import { UsageError } from '../model/errors.ts'
import type { TargetOptions } from '../site/targets/open-target.ts'
import { writeHint } from './output.ts'

export function siteOption(): Option {
  return new Option('--site <url>', 'the public URL of the site, base path included')
}

export function propertyOption(): Option {
  return new Option(
    '--property <property>',
    'https://example.com/ or sc-domain:example.com (default: found from the site)',
  )
}

export function endpointOption(): Option {
  return new Option('--endpoint <url>', "the API's address, in place of the public one")
}

export type ListFlags = Pick<Config, 'encoding' | 'dateFormat'>

/** How to read list files. */
export function addListOptions(command: Command): Command {
  return command
    .addOption(new Option('--date-format <order>', 'how to read a date such as 03/04/2024').choices(['dmy', 'mdy']))
    .option('--encoding <name>', 'the encoding of list files, such as windows-1252 or utf-16 (default: utf-8)')
}

/** The first format is the default. */
export function formatOption(...formats: string[]): Option {
  return new Option('--format <format>', 'how to print the result').choices(formats).default(formats[0])
}

export function wholeNumber(text: string): number {
  if (!/^\d+$|^\d{1,3}([,_]\d{3})+$/.test(text)) throw new InvalidArgumentError('Give a whole number.')
  return Number(text.replace(/[,_]/g, ''))
}

/** For an option that may be given several times. */
export function repeated(value: string, earlier: string[] = []): string[] {
  return [...earlier, value]
}

export interface TargetFlags extends Pick<TargetOptions, 'userAgent' | 'timeout' | 'rate'> {
  site?: string
  allowHost?: string[]
  header?: string[]
}

/** The options of every command that reads a target. */
export function addTargetOptions(command: Command): Command {
  return command
    .addOption(siteOption())
    .option('--allow-host <host>', 'another host that may be contacted; may be repeated', repeated)
    .option('--header <header>', "'Name: value', sent to the target's origin alone; may be repeated", repeated)
    .option('--user-agent <text>', 'the User-Agent to send')
    .option('--timeout <seconds>', 'how long a server may stay silent (default: 30)', aboveZero('seconds'))
    .option(
      '--rate <number>',
      'the maximum number of requests per second (default: no limit, until the server asks to slow down)',
      aboveZero('requests'),
    )
}

export function renderOption(): Option {
  return new Option('--render', 'judge each page after its scripts have run, in Chrome, Edge or Chromium')
}

export function targetOptionsOf({ site, allowHost, header, userAgent, timeout, rate }: TargetFlags): TargetOptions {
  return { site, allowHosts: allowHost, headers: headersOf(header), userAgent, timeout, rate }
}

export function headersOf(lines: readonly string[] = []): Record<string, string> {
  return Object.fromEntries(lines.map(headerOf))
}

/** Not left to commander, whose message would repeat the value, and that is often a secret. */
function headerOf(text: string): [string, string] {
  const colon = text.indexOf(':')
  if (colon < 1) throw new UsageError("A --header has no name. Write it as --header 'Name: value'.")
  return [text.slice(0, colon).trim(), text.slice(colon + 1).trim()]
}

function aboveZero(unit: string): (text: string) => number {
  return (text) => {
    if (!(Number(text) > 0)) throw new InvalidArgumentError(`Give a number of ${unit}.`)
    return Number(text)
  }
}

/** The evidence that `audit` and `why` take. */
export function addEvidenceOptions(command: Command): Command {
  command
    .option('--crawl', 'follow the links, to find orphans and pages that no sitemap lists')
    .option('--crawl-limit <n>', 'the most URLs that the crawl asks a live site for (default: 50,000)', wholeNumber)
    .option('--skip <glob>', 'URLs that the crawl does not fetch, as for `exclude`; may be repeated', repeated)
    .option('--logs <file>', 'an access log, a folder of them, or - for stdin; may be repeated', repeated)
    .option('--crawler-ranges <file>', "an engine's file of crawler addresses; may be repeated", repeated)
  return addSearchConsoleOptions(command).addOption(propertyOption()).addOption(endpointOption())
}

/** The part that `status` takes too. */
export function addSearchConsoleOptions(command: Command): Command {
  return command
    .option('--search-console <file|api>', 'an export, a folder of them, or api for clicks; may be repeated', repeated)
    .option('--inspect <n>', "ask Google's URL Inspection about a sample of this size (at most 2,000)", wholeNumber)
}

export function evidenceOptionsOf(flags: EvidenceOptions): EvidenceOptions {
  const { crawl, crawlLimit, skip, logs, crawlerRanges, searchConsole, inspect, property, endpoint } = flags
  return { crawl, crawlLimit, skip, logs, crawlerRanges, searchConsole, inspect, property, endpoint, onNote: writeHint }
}
