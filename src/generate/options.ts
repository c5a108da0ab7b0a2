import type { Config } from '../config/config.ts'
import { areChangesAccepted } from '../diff/accepted.ts'
import { UsageError } from '../model/errors.ts'

export interface Progress {
  readonly group: string
  readonly read: number
}

/** What belongs to one run, not to the site. */
export interface RunOptions {
  /** Rebuild these groups, and keep the files of the others. */
  only?: string | readonly string[]
  /** Do everything but touch the output folder. */
  dryRun?: boolean
  /** Publish whatever the guard says. `MAPWRIGHT_ACCEPT_CHANGES=1` does the same. */
  acceptChanges?: boolean
  signal?: AbortSignal
  onProgress?: (progress: Progress) => void
}

export type GenerateOptions = Config & RunOptions

export function splitOptions(options: GenerateOptions): [Config, RunOptions] {
  const { only, dryRun, acceptChanges, signal, onProgress, ...config } = options ?? {}
  return [config, { only, dryRun, acceptChanges: areChangesAccepted(acceptChanges), signal, onProgress }]
}

/** The moment that this run writes into files. See reproducible-builds.org/specs/source-date-epoch. */
export function runTime(): number {
  const epoch = process.env.SOURCE_DATE_EPOCH?.trim()
  if (!epoch) return Date.now()
  if (/^\d{1,11}$/.test(epoch)) return Number(epoch) * 1000
  throw new UsageError(`SOURCE_DATE_EPOCH is "${epoch}". Set it to whole seconds since 1970, or unset it.`)
}
