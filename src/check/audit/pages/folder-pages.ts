import { groupBy } from '../../../model/groups.ts'
import type { Site } from '../../../model/site.ts'
import { detached } from '../../../model/text.ts'
import { isInFolder, type ParsedUrl } from '../../../model/url.ts'
import type { MissingPageFacts } from '../../../rules/audit-events.ts'
import { filesOfUrlPath, mayBePage, pageKeyOf, urlPathOfFile } from '../../../site/pages/urls.ts'

interface WithoutFile<Entry> {
  readonly url: string
  readonly entry: Entry
  /** The files that it was looked for in. */
  readonly names: readonly string[]
  /** The sitemap file that lists it. */
  readonly sitemap: string
}

export type Missing<Entry> = WithoutFile<Entry> & MissingPageFacts
type Misplacement = NonNullable<MissingPageFacts['misplaced']>

const DEEPEST_PREFIX = 3
// A sitemap of millions may lie beside a single page. Later URLs with no file stay "not checked".
const MOST_WITHOUT_FILE = 100_000
/** The listed URLs hardly overlap with the files where this many have no file for each that has one. */
const HARDLY = 5

/** Matches listed URLs with a folder's HTML files. */
export class FolderPages<Entry> {
  /** Entries that are listed as `/a/`, where the folder has only `a.html`. */
  withNeedlessSlash = 0
  /** For each HTML file, whether a listed URL leads to it. */
  private readonly files: Map<string, boolean>
  private readonly withoutFile: WithoutFile<Entry>[] = []
  /** For each sitemap file, how many more of its URLs have an HTML file than lack one. */
  private readonly surplus = new Map<string, number>()

  constructor(
    files: readonly string[],
    private readonly site: Site,
    private readonly hasCleanUrls = false,
  ) {
    this.files = new Map(files.map((file) => [file, false]))
  }

  get isEmpty(): boolean {
    return this.files.size === 0
  }

  /** Whether the URL has an HTML file. One on another origin still counts as listing its file. */
  mark({ href, origin }: ParsedUrl, sitemap: string, keep: (() => Entry) | undefined): boolean {
    if (this.isEmpty || !isInFolder(href, origin + this.site.basePath)) return false
    const path = href.slice(origin.length + this.site.basePath.length)
    const names = filesOfUrlPath(path, this.hasCleanUrls)
    const file = names.find((name) => this.files.has(name))
    // Most hosts do not serve `a.html` at `/a/`. The entry is meant for that file, which is therefore not unlisted.
    const meant = file ?? names[0]?.replace(/\/index\.html$/, '.html') ?? ''
    this.surplus.set(sitemap, (this.surplus.get(sitemap) ?? 0) + (this.files.has(meant) ? 1 : -1))
    if (this.files.has(meant)) {
      this.files.set(meant, true)
      if (!file) this.withNeedlessSlash++
    } else if (keep && this.withoutFile.length < MOST_WITHOUT_FILE && mayBePage(href)) {
      this.withoutFile.push({ url: detached(href), entry: keep(), names: names.map(detached), sitemap })
    }
    return file !== undefined
  }

  /** `a.html` and `a/index.html` may be one page. That shows only where the listed one is among the pages `read`. */
  unlistedFiles(read: Iterable<{ url: string }>): string[] {
    const keysOf = (isListed: boolean): [string, string][] =>
      [...this.files].filter((file) => file[1] === isListed).map(([file]) => [pageKeyOf(urlPathOfFile(file)), file])
    const unlisted = keysOf(false)
    const unread = new Map(unlisted.length > 0 ? keysOf(true) : [])
    for (const { url } of unread.size > 0 ? read : []) unread.delete(pageKeyOf(url.slice(this.site.url.length - 1)))
    return unlisted.flatMap(([key, file]) => (unread.has(key) ? [] : file))
  }

  /**
   * The entries with no file that the folder should have had. It lacks the pages that are rendered on request, so that
   * takes evidence: the files lie elsewhere, most entries of the site or of their sitemap file have one, or hardly any
   * of them leads to the folder's pages. `unlistedPages` are the unlisted files that are pages.
   */
  missing(unlistedPages: ReadonlySet<string>): Missing<Entry>[] {
    const misplaced = this.misplaced(unlistedPages)
    const others = this.withoutFile.filter((each) => !misplaced.has(each))
    const withFile = [...this.files.values()].filter(Boolean).length
    // Where each file is listed, the folder is the prerendered part of a site, unless it is the home page alone.
    const hasOtherPages = unlistedPages.size >= Math.max(withFile, others.length / HARDLY)
    const hasHomeAlone = withFile <= 1 && (this.files.get('index.html') || unlistedPages.has('index.html'))
    const isMost = others.length >= HARDLY * Math.max(withFile, 1) && (hasOtherPages || hasHomeAlone)
    const isLost = ({ sitemap }: WithoutFile<Entry>): boolean =>
      isMost || others.length < withFile || (this.surplus.get(sitemap) ?? 0) > 0
    return [
      ...Array.from(misplaced, ([each, place]) => ({ ...each, misplaced: place })),
      ...others.filter(isLost).map((each) => ({ ...each, isAmongFew: !isMost })),
    ]
  }

  /** A page that is rendered on request meets a file under some prefix only by chance, so most of its kind must. */
  private misplaced(unlistedPages: ReadonlySet<string>): Map<WithoutFile<Entry>, Misplacement> {
    const taken = new Map<WithoutFile<Entry>, Misplacement>()
    const deeperFiles = new Map<string, Misplacement[]>()
    for (const file of this.withoutFile.length > 0 ? unlistedPages : []) {
      for (const prefix of prefixesOf(file))
        addTo(deeperFiles, file.slice(prefix.length), { file, prefix, prefixIsIn: 'file' })
    }
    const byPrefix = new Map<string, [WithoutFile<Entry>, Misplacement][]>()
    const byFirstFolder = groupBy(this.withoutFile, ({ names }) => prefixesOf(names[0] ?? '')[0])
    for (const each of this.withoutFile) {
      const places = each.names.flatMap((name) => [
        ...prefixesOf(name).map((prefix) => ({ file: name.slice(prefix.length), prefix, prefixIsIn: 'url' as const })),
        ...(deeperFiles.get(name) ?? []),
      ])
      for (const place of places)
        if (unlistedPages.has(place.file)) addTo(byPrefix, place.prefixIsIn + place.prefix, [each, place])
    }
    for (const all of [...byPrefix.values()].sort((first, second) => second.length - first.length)) {
      const matches = all.filter(([each]) => !taken.has(each))
      const { prefix = '', prefixIsIn } = matches[0]?.[1] ?? {}
      const alike = (prefixIsIn === 'url' && byFirstFolder.get(prefixesOf(prefix)[0])) || this.withoutFile
      const files = new Set(matches.map(([, { file }]) => file))
      if (files.size > 1 && matches.length * 2 > alike.length)
        for (const [each, place] of matches) taken.set(each, place)
    }
    return taken
  }
}

function prefixesOf(name: string): string[] {
  const folders = name.split('/').slice(0, -1).slice(0, DEEPEST_PREFIX)
  return folders.map((_, index) => `${folders.slice(0, index + 1).join('/')}/`)
}

function addTo<Key, Value>(lists: Map<Key, Value[]>, key: Key, value: Value): void {
  if (!lists.get(key)?.push(value)) lists.set(key, [value])
}
