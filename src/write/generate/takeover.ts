import { join, resolve } from 'node:path'
import type { Entry } from '../../model/entry.ts'
import { UrlMap } from '../../model/fingerprints.ts'
import { isSameFile } from '../../model/paths.ts'
import { quote } from '../../model/text.ts'
import { parseUrl, withOrigin } from '../../model/url.ts'
import { encodePath } from '../../model/url-encoding.ts'
import { pageKeyOf } from '../../site/pages/urls.ts'
import { USUAL_NAMES } from '../../site/targets/discover.ts'
import { parseFileMark } from '../../sitemap/formats/marks.ts'
import { isSitemapKind } from '../../sitemap/formats/read/types.ts'
import { walkTree } from '../../sitemap/tree/walk.ts'
import { indexUrlOf, nameInStore } from '../pipeline/layout.ts'
import type { Outcome } from '../pipeline/ledger.ts'
import { mapInParallel, readStored, type StagedFile, type Store, storedHash } from '../store/store.ts'
import { readMark } from './ownership.ts'
import type { Tree } from './run.ts'
import { storeTarget } from './store-target.ts'

// What the ledger knows of a page, as bits.
const [WRITTEN, IMAGES, VIDEOS, NEWS, EXCLUDED] = [1, 2, 4, 8, 16]
const KEEP_IT = 'To keep it, add it to `outsideSitemaps`.'

/** What becomes of the other sitemaps in a tree's output. All are file names. */
export interface Takeover {
  /** Each gets a copy of the index. */
  readonly aliases: readonly string[]
  /** The files that were not this tree's, and are written over or removed. */
  readonly replaced: readonly string[]
  /** Those of them that are removed. */
  readonly orphans: readonly string[]
  /** To put with a new alias, so that later runs find it. */
  readonly list?: StagedFile
}

/** A sitemap in the output that is not this tree's: another tool's, or Mapwright's under another index. */
interface Root {
  readonly name: string
  readonly isMapwright: boolean
}

interface OldFile {
  readonly name: string
  /** Why replacing it would lose something. */
  obstacle?: string
}

/**
 * The sitemaps that stand in an output beside ours. One whose URLs are all in the ledger is taken over: its index
 * becomes an alias, a copy of ours that every run renews, since it may have been submitted. Its other files go.
 */
export class OtherSitemaps {
  private readonly pages = new UrlMap()
  private readonly inputs = new Set<string>()
  private readonly feeds = new Set<string>()

  private constructor(
    private readonly tree: Tree,
    private readonly store: Store,
    private readonly outsideUrls: ReadonlySet<string>,
    private readonly roots: readonly Root[],
    private readonly aliases: readonly string[],
  ) {}

  /** `expected` are the aliases that a build has deleted with the rest of the output. */
  static async find(
    tree: Tree,
    store: Store,
    outsideUrls: ReadonlySet<string>,
    expected: readonly string[],
  ): Promise<OtherSitemaps> {
    const { index, files, domains } = tree.settings
    const listed = String((await readStored(store, aliasListName(index))) ?? '').match(/(?<=^v1 ).+/gm) ?? []
    const urls = [
      ...[index, ...USUAL_NAMES, ...listed, ...expected].map((name) => files.url + encodePath(name)),
      ...((await tree.robots.sitemapUrls()) ?? []),
    ]
    const names = [...new Set(urls.flatMap((url) => (outsideUrls.has(url) ? [] : (nameInStore(files, url) ?? []))))]
    const roots: Root[] = []
    const aliases: string[] = []
    const marks = await mapInParallel(names, (name) => readMark(store, name))
    for (const [position, name] of names.entries()) {
      const mark = marks[position]
      if (mark === 'absent') aliases.push(...expected.filter((alias) => alias === name))
      else if (mark === undefined) roots.push({ name, isMapwright: false })
      else if (mark.file === index && name !== index) aliases.push(name)
      else if (mark.file === mark.index && !mark.beside && !domains.some((own) => own.index === mark.index)) {
        roots.push({ name, isMapwright: true })
      }
    }
    return new OtherSitemaps(tree, store, outsideUrls, roots, aliases)
  }

  willRead(paths: readonly string[]): void {
    for (const path of paths) this.inputs.add(resolve(path))
  }

  /** Takes each item's outcome. Hosts serve one page under several spellings, so they count as one. */
  onOutcome(outcome: Outcome): void {
    if (this.roots.length === 0 || (outcome.fate !== 'written' && outcome.fate !== 'excluded')) return
    const loc = outcome.fate === 'written' ? outcome.entry.loc : (outcome.loc ?? '')
    const key = pageKeyOf(loc.startsWith('/') ? this.tree.settings.site.url + loc.slice(1) : loc)
    this.pages.set(key, this.pages.get(key) | (outcome.fate === 'written' ? partsOf(outcome.entry) : EXCLUDED))
  }

  /** For a run that has not read every group, and so cannot tell what another sitemap would lose. */
  keepAliases(): Takeover {
    return this.takeoverOf(this.aliases, [], [])
  }

  /** After the build. `written` are the names of this run's files, and `gone` the indexes of removed domains. */
  async takeOver(written: ReadonlySet<string>, gone: readonly string[]): Promise<Takeover> {
    const trees: { root: Root; files: OldFile[] }[] = []
    for (const root of this.roots) trees.push({ root, files: await this.filesOf(root) })
    const children = new Set(trees.flatMap(({ files }) => files.slice(1).map(({ name }) => name)))
    // Another tool's file under one of our names is replaced in any case, and the guard has judged that.
    const inTheWay = trees.flatMap(({ files }) => files.map(({ name }) => name)).filter((name) => written.has(name))
    const overwritten = new Set([...inTheWay, ...(await this.compressedCopies(inTheWay))])
    const aliases = [...this.aliases]
    const replaced = new Set<string>()
    const staying = new Set<string>()
    for (const { root, files } of trees.filter(({ root, files }) => files.length > 0 && !children.has(root.name))) {
      const isOverwritten = ({ name }: Root | OldFile): boolean => overwritten.has(name) && !root.isMapwright
      const blocked = files.filter((file) => file.obstacle && !isOverwritten(file))
      const isStaying = blocked.length > 0 && !isOverwritten(root)
      for (const file of files) (isStaying || blocked.includes(file) ? staying : replaced).add(file.name)
      if (!isStaying && !written.has(root.name)) aliases.push(root.name)
      // Two configs may share an output.
      if (root.isMapwright) continue
      if (blocked[0]) this.warnOfStaying(root.name, blocked[0], !isStaying)
      const lossy = files.find(({ name, obstacle }) => obstacle && written.has(name))
      const fix = 'Add what is missing to a source, or turn the old generator off.'
      if (lossy) this.tree.note(`Warning: the old ${lossy.name} is replaced. It ${lossy.obstacle}. ${fix}`)
    }
    for (const name of staying) replaced.delete(name)
    for (const name of await this.compressedCopies(replaced)) if (!staying.has(name)) replaced.add(name)
    // Some file systems ignore letter case.
    const inUse = new Set([...written, ...aliases].map((name) => name.toLowerCase()))
    const orphans = [...replaced].filter((name) => !inUse.has(name.toLowerCase()))
    await this.warnOfLines(new Set([...staying, ...replaced, ...aliases, ...this.feeds]), written, gone)
    const added = aliases.filter((alias) => !this.aliases.includes(alias))
    if (added.length > 0) {
      const copies = added.length > 1 ? 'are now copies' : 'is now a copy'
      const why = 'since search engines may know the old URL'
      this.tree.advise(`${added.join(' and ')} ${copies} of ${this.tree.settings.index}, ${why}.`)
    }
    return this.takeoverOf(aliases, [...replaced], orphans)
  }

  /** A server may send such a copy in the file's place, so it goes when the file does. */
  private async compressedCopies(names: Iterable<string>): Promise<string[]> {
    const { store, outsideUrls, tree } = this
    const copies = [...names]
      .flatMap((name) => [`${name}.gz`, `${name}.br`])
      .filter((copy) => !outsideUrls.has(tree.settings.files.url + copy))
    const areCopies = await mapInParallel(copies, async (copy) => {
      const hash = await storedHash(store, copy)
      // Only a gzipped file can be a sitemap of its own.
      return hash !== undefined && (copy.endsWith('.br') || hash === (await storedHash(store, copy.slice(0, -3))))
    })
    return copies.filter((_, position) => areCopies[position])
  }

  private takeoverOf(aliases: readonly string[], replaced: readonly string[], orphans: readonly string[]): Takeover {
    // Once its line is out of robots.txt, only this list leads a later run to an alias with an unusual name.
    const lines = aliases.filter((name) => !USUAL_NAMES.includes(name)).map((name) => `v1 ${name}\n`)
    const { stage, settings } = this.tree
    const list = lines[0]
      ? stage.addVersion(aliasListName(settings.index), Buffer.from(lines.sort().join('')))
      : undefined
    return { aliases, replaced, orphans, list }
  }

  /** The root comes first. Empty when it is no sitemap, or is a feed. */
  private async filesOf(root: Root): Promise<OldFile[]> {
    const { files, site } = this.tree.settings
    const found: (OldFile & { moved?: string })[] = []
    const hosts = new Set<string>()
    let hasWrittenUrl = false
    const start = { url: files.url + encodePath(root.name) }
    for await (const { file, read } of walkTree(storeTarget(this.store, files), [start])) {
      if (this.outsideUrls.has(file.url)) continue
      const name = nameInStore(files, file.url) ?? file.url
      let obstacle = file.parent ? undefined : this.whyNoAlias(name)
      let moved: string | undefined
      let { isMapwright } = root
      const { loss, result } = await read({
        comment(text) {
          isMapwright ||= parseFileMark(text) !== undefined
        },
        entry: (entry) => {
          const { href = entry.loc, origin } = parseUrl(entry.loc) ?? {}
          const asListed = this.pages.get(pageKeyOf(href))
          const known = asListed || this.pages.get(pageKeyOf(withOrigin(href, site.origin)))
          const host = hostOf(origin ?? site.origin)
          hosts.add(host)
          hasWrittenUrl ||= (known & WRITTEN) !== 0
          if (!asListed && host !== hostOf(site.origin)) moved ??= `lists ${quote(href)}, which is on another domain`
          // What this config excludes may well be another config's to list.
          if ((known & EXCLUDED && !isMapwright) || (partsOf(entry) & ~known) === 0) return
          const lack = known & WRITTEN ? 'writes without its images, videos or news' : 'neither writes nor excludes'
          obstacle ??= `lists ${quote(href)}, which this run ${lack}`
        },
      })
      if (!file.parent && !isSitemapKind(result?.kind)) return []
      // Crawlers take a feed for a sitemap, but it has other readers too.
      if (result?.kind === 'rss' || result?.kind === 'atom') this.feeds.add(name)
      else found.push({ name, obstacle: obstacle ?? loss, moved })
      // Another config's tree may be large, and nothing is said of it.
      if (root.isMapwright && obstacle) break
    }
    // A section is often excluded for the very reason that it has a sitemap of its own.
    if (found[0] && hosts.size > 0 && !hasWrittenUrl) found[0].obstacle ??= 'has only URLs that this run leaves out'
    // A sitemap that is all on one other host was built for this site. Among several hosts, each is a site of its own.
    return found.map(({ name, obstacle, moved }) => ({
      name,
      obstacle: obstacle ?? (hosts.size > 1 ? moved : undefined),
    }))
  }

  private whyNoAlias(name: string): string | undefined {
    if (!/\.xml(?:\.gz)?$/.test(name)) return 'cannot hold an XML index'
    // The next run would read the other sources' URLs from it, and never drop one.
    const hasOtherSources = this.inputs.size > 1 || this.tree.settings.groups.length > 1
    const { folder } = this.store
    const isInput = folder !== undefined && [...this.inputs].some((input) => isSameFile(input, join(folder, name)))
    return isInput && hasOtherSources && name !== this.tree.settings.index ? 'is a source of this run' : undefined
  }

  private warnOfStaying(root: string, { name, obstacle }: OldFile, isOverwritten: boolean): void {
    const problem = isOverwritten
      ? `the new ${root} no longer names ${name}, which ${obstacle}`
      : `${root} stays beside ${this.tree.settings.index}, since ${name === root ? 'it' : name} ${obstacle}`
    this.tree.note(`Warning: ${problem}. ${KEEP_IT} Otherwise delete it, and any line for it in robots.txt.`)
  }

  /** A file that the output lacks may be rendered on request, so its line is the user's to remove. */
  private async warnOfLines(
    seen: ReadonlySet<string>,
    written: ReadonlySet<string>,
    gone: readonly string[],
  ): Promise<void> {
    const { files, domains } = this.tree.settings
    const meant = new Set([...domains.map(indexUrlOf), ...this.outsideUrls])
    for (const url of (await this.tree.robots.sitemapUrls()) ?? []) {
      const name = nameInStore(files, url)
      const isChild = name !== undefined && written.has(name) && url === files.url + name
      if (meant.has(url) || isChild || seen.has(name ?? '') || gone.some((index) => url.endsWith(`/${index}`))) continue
      const cause =
        name === undefined
          ? 'is on another site'
          : written.has(name)
            ? `is ${name} again`
            : 'is no sitemap in the output'
      this.tree.note(`Warning: robots.txt also names ${url}, which ${cause}. ${KEEP_IT} Otherwise remove the line.`)
    }
  }
}

function hostOf(origin: string): string {
  return origin.replace(/^https?:\/\/(?:www\.)?/, '')
}

function partsOf({ images, videos, news }: Entry): number {
  return WRITTEN | (images ? IMAGES : 0) | (videos ? VIDEOS : 0) | (news ? NEWS : 0)
}

function aliasListName(index: string): string {
  return `.mapwright-aliases-${index}.log`
}
