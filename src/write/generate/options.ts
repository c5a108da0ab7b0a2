import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import * as v from 'valibot'
import type { Config } from '../../config/config.ts'
import { callback, configError, flag, sentencesOf } from '../../config/values.ts'
import { UsageError } from '../../model/errors.ts'
import { isFile, unlessAbsent } from '../../model/paths.ts'
import { hostInNames, type Site } from '../../model/site.ts'
import { areChangesAccepted } from '../../rules/tree-counts.ts'
import { findFileMark } from '../../sitemap/formats/marks.ts'
import type { GenerateRow } from '../../sitemap/record/rows.ts'

export interface Progress {
  readonly group: string
  readonly read: number
  /** From a crawl, which gives its entries only at its end: how far it has come. */
  readonly activity?: string
}

/** What belongs to one run, not to the site. */
export interface RunOptions {
  /** Rebuild these groups, and keep the files of the others. */
  only?: string | readonly string[]
  /** Do everything but touch the output folder. */
  dryRun?: boolean
  /** Publish whatever the guard says. `MAPWRIGHT_ACCEPT_CHANGES=1` does the same. */
  acceptChanges?: boolean
  /** Writes a row for each item read to this file, or to each of these: `.csv` or `.ndjson`, with `.gz` to gzip it. */
  record?: string | readonly string[]
  /** Hears each item's row when the run has ended, also in failure. The next row waits for a promise that it returns. */
  onUrl?: (row: GenerateRow) => unknown
  signal?: AbortSignal
  onProgress?: (progress: Progress) => void
}

/** A config, and the options of one run of `generate()`. */
export type GenerateOptions = Config & RunOptions

const runSchema = v.object({
  only: v.optional(v.union([v.string(), v.array(v.string())], "must be a group's name, or a list of names")),
  dryRun: v.optional(flag),
  // The text "false", as a variable gives it, must not turn the guard off.
  acceptChanges: v.optional(flag),
  record: v.optional(v.union([v.string(), v.array(v.string())], "must be a file's name, or a list of names")),
  onUrl: v.optional(callback()),
  onProgress: v.optional(callback()),
})

export function splitOptions(options: GenerateOptions): [Config, RunOptions] {
  const { only, dryRun, acceptChanges, signal, record, onUrl, onProgress, ...config } = options ?? {}
  const { issues } = v.safeParse(runSchema, { only, dryRun, acceptChanges, record, onUrl, onProgress })
  if (issues) throw configError(sentencesOf(issues, 'options'))
  return [config, { only, dryRun, acceptChanges: areChangesAccepted(acceptChanges), signal, record, onUrl, onProgress }]
}

/** A folder named after the site, for a run that names none. It must be new, empty, or from an earlier such run. */
export function defaultOut(site: Site): string {
  const out = `sitemap-${hostInNames(site)}`
  const paths = isFile(out) ? [out] : (unlessAbsent(() => readdirSync(out)) ?? []).map((name) => join(out, name))
  // The earlier run may have given its index another name.
  const isOwn = (path: string): boolean =>
    path.endsWith('.xml') && isFile(path) && findFileMark(readFileSync(path, 'latin1')) !== undefined
  if (paths.length === 0 || paths.some(isOwn)) return out
  throw new UsageError(`The sitemap would go into ${out}, which exists and was not written by Mapwright.`, {
    hints: [{ option: 'out', purpose: 'name the folder' }],
  })
}

export function checkOut(out: string | undefined, { dryRun }: RunOptions): void {
  if (out === undefined && !dryRun) {
    throw new UsageError('There is no output folder.', {
      hints: [{ option: 'out', purpose: 'name the folder that is served at the site' }],
    })
  }
  if (out !== undefined && /\.xml(?:\.gz)?$/i.test(out)) {
    throw new UsageError(`The output ${out} names a file.`, {
      hints: [
        { option: 'out', purpose: 'name the folder that is served at the site' },
        { option: 'index', purpose: 'name the file' },
      ],
    })
  }
}

/** The moment that this run writes into files. See reproducible-builds.org/specs/source-date-epoch. */
export function runTime(): number {
  const epoch = process.env.SOURCE_DATE_EPOCH?.trim()
  if (!epoch) return Date.now()
  if (/^\d{1,11}$/.test(epoch)) return Number(epoch) * 1000
  throw new UsageError(`SOURCE_DATE_EPOCH is "${epoch}". Set it to whole seconds since 1970, or unset it.`)
}
