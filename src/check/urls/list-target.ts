import type { Config } from '../../config/config.ts'
import { type Group, resolveSettings } from '../../config/settings.ts'
import type { Entry } from '../../model/entry.ts'
import { isMapwrightError } from '../../model/errors.ts'
import { parseSite, type Site } from '../../model/site.ts'
import { type ItemMark, isItemMark } from '../../model/source.ts'
import { sum } from '../../model/sum.ts'
import { countOf, formatNumber } from '../../model/text.ts'
import { parseUrl } from '../../model/url.ts'
import type { TreeListing } from '../../site/targets/list-tree.ts'
import { UNKNOWN_SITE } from '../../site/targets/open-local.ts'
import type { TargetOptions } from '../../site/targets/open-target.ts'
import type { TargetFacts } from '../../site/targets/target.ts'
import type { TreeFile, TreeSink } from '../../sitemap/tree/walk.ts'
import { type Candidate, Normaliser } from '../../write/pipeline/normalise/normaliser.ts'
import { sourceContext } from '../../write/pipeline/sources.ts'
import { fromInputs } from '../../write/sources/inputs.ts'

const TEXT_NAME = /\.txt(?:\.gz)?$/i

type ListOptions = TargetOptions & Pick<Config, 'encoding' | 'dateFormat'>

interface List extends Pick<TargetFacts, 'name' | 'site' | 'isSiteNamed' | 'notes'> {
  read(sinkFor: (file: TreeFile) => TreeSink): Promise<TreeListing>
}

interface Row {
  readonly read: Candidate | ItemMark
  /** Its URL as the list spells it. */
  readonly written: unknown
  readonly line: number
}

/** A list as a target. It goes through the source and the normaliser of `generate`, and no rule. */
export async function openList(path: string, options: ListOptions): Promise<List> {
  const name = path === '-' ? 'stdin' : path
  const isSiteNamed = options.site !== undefined
  const site = isSiteNamed ? parseSite(options.site) : await siteOf(path, options)
  return {
    name,
    site,
    isSiteNamed,
    notes: [],
    read: (sinkFor) => readList(path, name, sinkFor({ id: 0, url: name, parent: undefined, depth: 0 }), site, options),
  }
}

/** The origin of its first full URL. stdin can be read only once, so it has none. */
async function siteOf(path: string, options: ListOptions): Promise<Site> {
  const batches = rowsOf(path, UNKNOWN_SITE, options, () => {})
  // A failure comes again when the list is read.
  const first = path === '-' ? undefined : await batches.next().catch(() => undefined)
  await batches.return(undefined)
  const origins = (first?.done === false ? first.value : []).map(({ read }) =>
    isItemMark(read) ? undefined : read.url?.origin,
  )
  const origin = origins.find((each) => each !== undefined && each !== UNKNOWN_SITE.origin)
  return origin === undefined ? UNKNOWN_SITE : { url: `${origin}/`, origin, basePath: '/' }
}

async function readList(
  path: string,
  name: string,
  sink: TreeSink,
  site: Site,
  options: ListOptions,
): Promise<TreeListing> {
  const notes: string[] = []
  const leftOut = new Map<string, number>()
  let problem: string | undefined
  sink.kind?.('text')
  try {
    for await (const rows of rowsOf(path, site, options, (note) => notes.push(note))) {
      for (const { read, written, line } of rows) {
        if (!isItemMark(read)) sink.entry?.(entryOf(read, written), line, 1)
        else if (read.mapwrightMark === 'excluded') leftOut.set(read.reason, (leftOut.get(read.reason) ?? 0) + 1)
        else {
          // A text sitemap's line is its URL, valid or not. In other lists, a bad row may hide one.
          if (!TEXT_NAME.test(path) || read.loc === undefined)
            problem ??= `has a row that cannot be read at line ${line}: ${read.reason}`
          if (read.loc !== undefined) sink.entry?.({ loc: read.loc }, line, 1)
        }
      }
      await sink.ready?.()
    }
  } catch (error) {
    if (!isMapwrightError(error) || error.exitCode !== 1) throw error
    problem = `could not be read: ${error.message}`
  }
  if (leftOut.size > 0) {
    const reasons = [...leftOut].map(([reason, count]) => `${reason} ${formatNumber(count)}`).join(', ')
    notes.push(`Not counted: ${countOf(sum([...leftOut.values()]), 'row')} of URLs outside the sitemap (${reasons}).`)
  }
  return { files: 1, unread: problem ? [{ file: name, problem, isTransient: false }] : [], notes }
}

async function* rowsOf(
  path: string,
  site: Site,
  options: ListOptions,
  note: (text: string) => void,
): AsyncGenerator<Row[]> {
  const { encoding, dateFormat, signal } = options
  const settings = { ...resolveSettings({ site: 'https://example.com', source: [], encoding, dateFormat }), site }
  const normaliser = new Normaliser(settings)
  const group = settings.groups[0] as Group
  for await (const batch of fromInputs([path]).read(sourceContext(settings, { note, signal }))) {
    yield batch.items.map((item, index) => ({
      read: normaliser.normalise(item, group),
      written:
        typeof item === 'string'
          ? item
          : ((item as Partial<Entry> | null)?.loc ?? (item as { url?: unknown } | null)?.url),
      line: batch.placeOf(index).line ?? 0,
    }))
  }
  for (const text of normaliser.repairs.notes()) note(text)
}

/** A full URL keeps its spelling, as in a sitemap. So does a path when no site is known to put before it. */
function entryOf({ entry, url }: Candidate, written: unknown): Entry {
  const loc = typeof written === 'string' ? written.trim() : entry.loc
  const keepsSpelling = loc !== entry.loc && (url?.origin === UNKNOWN_SITE.origin || parseUrl(loc)?.href === entry.loc)
  return keepsSpelling ? { ...entry, loc } : entry
}
