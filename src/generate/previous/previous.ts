import { existsSync, readdirSync } from 'node:fs'
import type { TreeCounts } from '../../rules/events.ts'
import type { Run } from '../run.ts'

export interface PreviousChild {
  readonly name: string
  /** Known when Mapwright wrote or served it. */
  readonly group?: string
  readonly isNews: boolean
  readonly urls: number
  /** These three are known when `generate` wrote its index. */
  readonly bytes?: number
  readonly hash?: string
  readonly lastmod?: string
}

/** The sitemap that this run follows. */
export interface Previous {
  /** The folder or URL it was read from. */
  readonly location: string
  /** By file name, or by URL for a child that is not beside the index. */
  readonly children: ReadonlyMap<string, PreviousChild>
  /** Undefined when part of it could not be read, so that there is nothing sound to compare. */
  readonly counts: TreeCounts | undefined
}

export interface History {
  /** What the output folder holds. */
  readonly local: Previous | undefined
  /** What to compare with: `--previous` where that has a sitemap, or else the same as `local`. */
  readonly previous: Previous | undefined
}

export async function readHistory(run: Run, outsideUrls: ReadonlySet<string>): Promise<History> {
  const { out, previous } = run.settings
  const hasLocal = out !== undefined && mayHoldSitemap(out, run.settings.index)
  if (!hasLocal && previous === undefined) return { local: undefined, previous: undefined }
  const { readTree } = await import('./read-tree.ts')
  const local = hasLocal ? await readTree(run, out, outsideUrls) : undefined
  return { local, previous: (previous === undefined ? undefined : await readTree(run, previous, outsideUrls)) ?? local }
}

/** Spares a first run from loading the reader. */
function mayHoldSitemap(folder: string, index: string): boolean {
  return existsSync(folder) && readdirSync(folder).some((name) => name === index || /sitemap|^robots\.txt$/.test(name))
}
