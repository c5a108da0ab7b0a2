import { readFileSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { setImmediate } from 'node:timers/promises'
import { decodeHtml } from '../../formats/html/decode.ts'
import { urlPathOfFile } from '../../formats/html/file-paths.ts'
import { pageKeyOf } from '../../formats/html/links.ts'
import { isErrorPage, reasonInFileName } from '../../formats/html/non-pages.ts'
import { readPageFacts } from '../../formats/html/page-facts.ts'
import { DataError, messageOf } from '../../model/errors.ts'
import { LIMITS } from '../../model/limits.ts'
import { type Batch, excluded, type ItemMark, isItemMark, type SourceContext } from '../../model/source.ts'
import { isInFolder } from '../../model/url.ts'
import { encodeUrl } from '../../model/url-encoding.ts'
import { CanonicalTally } from './canonical-tally.ts'
import { entryOfPage, keepListedAlternates, type PageEntry, reasonToLeaveOut } from './page-entry.ts'
import { PageNotes } from './page-notes.ts'

/** One page of a finished build. */
export interface BuiltPage {
  /** Its encoded URL path under the site's base path, starting with a slash. */
  path: string
  /** Its HTML file. A page that has none, being made on demand, is listed as it is. */
  file?: string
  /** The file's name from the site's root, where the build is served as it lies. */
  name?: string
  /** The ledger's reason, for a page that the build itself shows to be no indexable page. */
  excludedAs?: string
}

type PageItem = PageEntry | ItemMark

const PAGES_PER_BATCH = 100

/** The page of the file `name` in a folder that is served as it lies. */
export function pageOfFile(folder: string, name: string, hasCleanUrl: boolean): BuiltPage {
  const path = urlPathOfFile(name)
  return {
    path: hasCleanUrl ? path.replace(/\.html$/, '') : path,
    file: join(folder, name),
    name,
    excludedAs: reasonInFileName(name),
  }
}

/**
 * An entry or an exclusion for each page of a build, in the order of their paths. `pages` must be all there are under
 * `root`, since hreflang links to other URLs there are dropped.
 */
export async function* readBuiltPages(
  pages: readonly BuiltPage[],
  context: SourceContext,
  root: string = context.site.url,
): AsyncIterable<Batch> {
  const sorted = pages.toSorted((first, second) => Number(first.path > second.path) - Number(first.path < second.path))
  const tally = new CanonicalTally(root)
  const notes = new PageNotes()
  const listed = new Map<string, string>()
  // From the first page with hreflang links on, batches wait until it is known which versions exist.
  const waiting: (Batch & { items: PageItem[] })[] = []
  for (let start = 0; start < sorted.length; start += PAGES_PER_BATCH) {
    // Reading is synchronous for speed, so Ctrl-C needs a turn of the event loop.
    await setImmediate()
    context.signal.throwIfAborted()
    const part = sorted.slice(start, start + PAGES_PER_BATCH)
    const items = part.map((page) => itemOf(page, root, context, tally, notes))
    const entries = items.filter(isEntry)
    for (const { loc } of entries) listed.set(pageKeyOf(loc), loc)
    const batch = { items, placeOf: (index: number) => ({ file: part[index]?.file ?? part[index]?.path ?? '' }) }
    if (waiting.length > 0 || entries.some((entry) => entry.alternates)) waiting.push(batch)
    else yield batch
  }
  tally.check(context.note)
  notes.tell(context.note)
  for (const batch of waiting) {
    for (const entry of batch.items.filter(isEntry)) {
      keepListedAlternates(entry, (href) => (isInFolder(href, root) ? listed.get(pageKeyOf(href)) : href))
    }
    yield batch
  }
}

function isEntry(item: PageItem): item is PageEntry {
  return !isItemMark(item)
}

function itemOf(
  page: BuiltPage,
  root: string,
  context: SourceContext,
  tally: CanonicalTally,
  notes: PageNotes,
): PageItem {
  const url = encodeUrl(root + page.path.slice(1)) as string
  if (page.excludedAs) return excluded(page.excludedAs, url)
  const html = page.file === undefined ? '' : readHtml(page.file)
  const facts = readPageFacts(html, url, { contentHash: context.wantsContentHash && page.file !== undefined })
  const reason = isErrorPage(page.name ?? page.path, facts) ? 'error-page' : reasonToLeaveOut(facts)
  if (reason) return excluded(reason, url)
  const { canonical } = facts
  // Some hosts serve `About.html` as `/about`, so letter case is spelling too.
  if (canonical && pageKeyOf(canonical).toLowerCase() !== pageKeyOf(url).toLowerCase()) {
    tally.leftOut(page.path, canonical)
    return excluded('canonical', url)
  }
  tally.listed(canonical !== undefined)
  return entryOfPage(canonical ?? url, facts, notes)
}

function readHtml(file: string): string {
  try {
    if (statSync(file).size <= LIMITS.pageBytes) return decodeHtml(readFileSync(file))
  } catch (error) {
    throw new DataError(`Could not read the page ${file}: ${messageOf(error)}`)
  }
  throw new DataError(`${file} is over the limit of 64 MiB for one page. Move it out of the build, or make it smaller.`)
}
