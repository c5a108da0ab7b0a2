import { Readable } from 'node:stream'
import { gunzipSync } from 'node:zlib'
import type { Entry } from '../../../model/entry.ts'
import { UsageError } from '../../../model/errors.ts'
import { withHints } from '../../../model/hint.ts'
import { LIMITS } from '../../../model/limits.ts'
import { masked } from '../../../model/secrets.ts'
import { isSameSite } from '../../../model/site.ts'
import { parseUrl } from '../../../model/url.ts'
import { GroupSamplers } from '../../../rules/tree-counts.ts'
import { discover } from '../../../site/targets/discover.ts'
import { openTarget } from '../../../site/targets/open-target.ts'
import { peekAt, readBytes } from '../../../site/targets/read-part.ts'
import type { Target } from '../../../site/targets/target.ts'
import type { FileMark } from '../../../sitemap/formats/marks.ts'
import { readSitemap } from '../../../sitemap/formats/read/read-sitemap.ts'
import { isSitemapKind } from '../../../sitemap/formats/read/types.ts'
import { TreeCounter } from '../../../sitemap/tree/counter.ts'
import { isSuccess } from '../../../sitemap/tree/reply.ts'
import { type Start, type Visit, type VisitOutcome, walkTree } from '../../../sitemap/tree/walk.ts'
import { childName, childrenNamed, isChildName, isTextName } from '../../pipeline/layout.ts'
import { FolderStore } from '../../store/folder.ts'
import { openStore } from '../../store/outputs.ts'
import type { Store } from '../../store/store.ts'
import type { Tree } from '../run.ts'
import { storeTarget } from '../store-target.ts'
import type { Previous, PreviousChild } from './previous.ts'

interface Request extends Pick<Tree, 'settings' | 'store' | 'note'> {
  readonly acceptChanges: boolean | undefined
  /** These sitemaps are not ours to replace, so they are no part of the past. */
  readonly outsideUrls: ReadonlySet<string>
}

export function readStore(request: Request, store: Store): Promise<Previous | undefined> {
  return new TreeReader(request, storeTarget(store, request.settings.files), store).read()
}

/** Reads what the `previous` setting names, and contacts no other host. */
export async function readNamed(request: Request): Promise<Previous | undefined> {
  const { site, files, previous = '' } = request.settings
  if (/^s3:/i.test(previous)) return readStore(request, await openStore(previous))
  const url = /^https?:\/\//i.test(previous) && URL.canParse(previous) ? new URL(previous) : undefined
  // The site itself holds what was published before `filesUrl` was set.
  const isSite = url && files !== site && !`${url.href}/`.startsWith(files.url) && isSameSite(url, new URL(site.url))
  const target = await openTarget(previous, { site: isSite ? site.url : files.url }).catch((error) => {
    if (url || !request.acceptChanges) throw error
  })
  if (!target) return undefined
  const tree = await new TreeReader(request, target, target.folder && new FolderStore(target.folder.path)).read()
  if (!tree && isSite) request.note(`The sitemap is served at ${files.url}, so name that as the previous one.`)
  return tree
}

/** Our own index tells all by its marks. Any other tree is counted, as far as it can be read. */
class TreeReader {
  private readonly counter = new TreeCounter()
  private readonly children = new Map<string, PreviousChild>()
  private readonly samplers = new GroupSamplers()
  private readonly visited = new Set<string>()
  private damage: string | undefined
  private isIndexed = false

  constructor(
    private readonly request: Request,
    private readonly target: Target,
    /** Absent for a live site. */
    private readonly store: Store | undefined,
  ) {}

  async read(): Promise<Previous | undefined> {
    const { target, children } = this
    await this.walk(await this.starts())
    if (!target.start && (children.size === 0 || this.damage)) {
      await this.walk(await this.strayChildren())
      if (children.size > 0) this.damage ??= `${target.site.url + this.request.settings.index} is missing`
    }
    const { damage, isIndexed } = this
    if (children.size === 0 && !damage) return undefined
    const samples = this.samplers.samples([...children.values()].filter(({ hash }) => hash === undefined))
    return { location: target.name, children, samples, damage, isIndexed, read: (child) => this.bytesOf(child) }
  }

  private async walk(starts: readonly Start[]): Promise<void> {
    // One at a time, so that another config's tree is left after its first file.
    for (const start of starts) {
      for await (const visit of walkTree(this.target, [start])) {
        if (this.visited.has(visit.file.url)) continue
        if (!(await this.readFile(visit))) break
      }
    }
  }

  /** Gives whether the files below it are wanted. */
  private async readFile(visit: Visit): Promise<boolean> {
    const { request, target, children } = this
    const { url, parent } = visit.file
    const sink = this.counter.sinkFor(visit.file)
    const name = url.startsWith(target.site.url) ? url.slice(target.site.url.length) : url
    const isFound = !parent && !target.start
    // The tree of another config in the same place is not this one's past.
    const isOtherTree = (mark?: FileMark): boolean => isFound && !!mark && mark.index !== request.settings.index
    const isOutside = request.outsideUrls.has(url)
    const textGroup = this.textGroup(name)
    const outcome = await visit.read({
      ...sink,
      entry: (entry, ...place) => {
        sink.entry?.(entry, ...place)
        const { mark, group = textGroup } = this.counter.of(visit.file) ?? {}
        if (isOutside || isOtherTree(mark) || (entry.news && !mark) || !entry.loc.includes('/')) return
        this.samplers.of(group).add(parseUrl(entry.loc)?.href ?? entry.loc)
      },
    })
    this.visited.add(url)
    const counted = this.counter.of(visit.file)
    const { mark, isIndex, isNews = false, urls = 0, children: marked = [], group = textGroup } = counted ?? {}
    if (isOtherTree(mark)) return false
    // What robots.txt names and the output lacks may be rendered on request.
    if (isOutside || outcome.sameAs || (isFound && isGone(outcome.status))) return true
    if (isFound && isIndex && this.store !== request.store) this.noteOtherIndex(url)
    this.checkReached(url, outcome, !parent)
    const loss = outcome.loss ?? outcome.problem
    if (loss) this.damage ??= `${masked(url)} ${loss}`
    if (!isIndex && urls > 0) children.set(name, { name, group, isNews, urls })
    if (parent || !mark || marked.length === 0 || !marked.every(({ hash }) => hash)) return true
    this.isIndexed = !loss
    for (const { child: name, url: loc = name, urls = 0, isNews = false, ...rest } of marked) {
      children.set(name, { name, file: loc.slice(loc.lastIndexOf('/') + 1), urls, isNews, ...rest })
    }
    return false
  }

  /** A broken sitemap is compared as far as it goes, since this run is its repair. One out of reach may be sound. */
  private checkReached(url: string, outcome: VisitOutcome, isTop: boolean): void {
    const { problem, isTransient, status = 0, result, failure } = outcome
    // Firewalls refuse with many codes besides 403, and a maintenance page often comes with 200.
    const isStandIn = result?.kind === 'html' || (isTop && result !== undefined && !isSitemapKind(result.kind))
    const isOutOfReach = this.store
      ? failure?.kind === 'network'
      : isTransient || (status >= 400 && !isGone(status)) || isStandIn
    const isElsewhere = !isTop && failure?.kind === 'not-allowed'
    if (problem === undefined || !isOutOfReach || isElsewhere || this.request.acceptChanges) return
    throw new UsageError(
      `The previous sitemap could not be read from ${this.target.name}: ${masked(url)}: ${problem}. Run again once it can be.`,
      { code: 'cannot-read', hints: [{ option: 'acceptChanges', value: true, purpose: 'publish without the guard' }] },
    )
  }

  /** Our own index's name comes first. Where it is absent, another tool's sitemap may stand under another. */
  private async starts(): Promise<Start[]> {
    const { target } = this
    if (target.start) return [target.start]
    const indexUrl = target.site.url + this.request.settings.index
    const reply = await target.get(indexUrl)
    const isAbsent = isGone(reply.status) || /html/.test(reply.headers['content-type'] ?? '')
    // In a shared folder, another tool's sitemap is the first domain's past.
    const others =
      isAbsent && this.request.settings.tag === ''
        ? (await discover(target)).filter(({ url }) => url !== indexUrl && target.reach(url))
        : []
    if (others.length === 0 && !isGone(reply.status)) return [{ url: indexUrl, reply }]
    reply.close()
    return others
  }

  /** Children that no index led to. */
  private async strayChildren(): Promise<Start[]> {
    const names = this.store ? (await this.store.list('sitemap-')).map(({ name }) => name) : await this.askForChildren()
    const mayBeOurs = (name: string): boolean =>
      isTextName(name) ? this.textGroup(name) !== undefined : isChildName(name)
    return names
      .filter((name) => mayBeOurs(name) && !this.children.has(name))
      .map((name) => ({ url: this.target.site.url + name }))
  }

  /** A text file has no mark, so without its index only its name tells whose it is. */
  private textGroup(name: string): string | undefined {
    return isTextName(name) ? childrenNamed(this.request.settings, name)[0]?.group.name : undefined
  }

  /** A live site cannot be listed, but a group's children are numbered from 0. */
  private async askForChildren(): Promise<string[]> {
    const { settings } = this.request
    const names: string[] = []
    for (const group of settings.groups) {
      for (let number = 0; names.length < LIMITS.entriesPerFile; number++) {
        const name = childName(settings, group, number)
        const { kind, reply } = await peekAt(await this.target.get(this.target.site.url + name))
        reply.close()
        if (!isSitemapKind(kind)) break
        names.push(name)
      }
    }
    return names
  }

  private async bytesOf({ name, file = name }: PreviousChild): Promise<Buffer | undefined> {
    // A child that is not beside the index has its URL for a name.
    const reply = await this.target.get(/^https?:/.test(file) ? file : this.target.site.url + file)
    try {
      const bytes = isSuccess(reply) ? await readBytes(reply, LIMITS.bytesPerFile) : undefined
      return bytes?.[0] === 0x1f ? gunzipSync(bytes, { maxOutputLength: LIMITS.bytesPerFile }) : bytes
    } catch {
      return undefined
    } finally {
      reply.close()
    }
  }

  /** Search engines go on reading the index that was submitted, which no run would update. One in the output is taken over. */
  private noteOtherIndex(url: string): void {
    const { index } = this.request.settings
    const name = url.slice(this.target.site.url.length)
    if (name === index || !url.startsWith(this.target.site.url) || name.includes('/')) return
    const note = `The previous index is ${name}, and this run writes ${index}. Name the new one in robots.txt, submit it, and delete the old.`
    this.request.note(withHints(note, [{ option: 'index', value: name, purpose: 'keep the old name instead' }]))
  }
}

/** Gives whether the file was read whole. */
export async function readEntries(
  bytes: Buffer | undefined,
  entry: (entry: Entry, line: number) => void,
): Promise<boolean> {
  const result = bytes && (await readSitemap(Readable.from([bytes]), { entry }))
  return result !== undefined && isSitemapKind(result.kind) && result.isWellFormed
}

function isGone(status: number | undefined): boolean {
  return status === 404 || status === 410
}
