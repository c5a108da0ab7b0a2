import { setImmediate } from 'node:timers/promises'
import { type Group, type Settings, treeNumberAt, treesOf } from '../../config/settings.ts'
import type { Entry } from '../../model/entry.ts'
import { UsageError } from '../../model/errors.ts'
import { isSameFile } from '../../model/paths.ts'
import type { Batch, SourceContext } from '../../model/source.ts'
import { GroupSamplers } from '../../rules/tree-counts.ts'
import { Spool } from '../../sitemap/record/spool.ts'
import { Assembly, type Backend, type BufferedEntry } from '../pipeline/assembly.ts'
import type { Intake } from '../pipeline/intake.ts'
import { checkIndexLimits } from '../pipeline/layout.ts'
import type { Outcome } from '../pipeline/ledger.ts'
import { sourceContext, toSource } from '../pipeline/sources.ts'
import { type Child, frameOf } from '../pipeline/splitter.ts'
import { failureOf } from '../pipeline/verdict.ts'
import { fromStream } from '../sources/file.ts'
import type { PageEntry } from '../sources/pages/page-list.ts'
import { hashOf } from '../store/store.ts'
import { Bodies, type StoredBody } from './bodies.ts'
import type { ContentDates } from './content-dates.ts'
import type { Draft, Past } from './draft.ts'
import { countMissing } from './guard.ts'
import type { KeptGroups } from './kept-groups.ts'
import type { GenerateRecord } from './record.ts'
import type { ChildFile, Run } from './run.ts'
import type { OtherSitemaps } from './takeover.ts'

const PAUSE_EVERY_MS = 50

/** The parts of a run that only some settings call for. */
export interface Extras {
  readonly dates: ContentDates | undefined
  readonly record: GenerateRecord | undefined
  readonly kept: KeptGroups | undefined
}

/** Stages the children of every group that is not kept. It throws if they are not fit to publish. */
export async function buildDrafts(run: Run, pasts: readonly Past[], intake: Intake, extras: Extras): Promise<Draft[]> {
  const { kept } = extras
  const spool = new Spool(pasts[0]?.tree.stage.path)
  const backend = new DiskBackend(run, pasts, intake, extras, spool)
  await new Assembly(intake, backend).write(kept?.rebuilt ?? run.settings.groups, !kept).finally(() => spool.close())
  for (const { tree } of pasts) await tree.stage.settle(0)
  const failure = failureOf(intake)
  if (failure) throw failure.error
  for (const [group, { written }] of intake.ledgers) {
    if (written === 0) run.advise(`There was no URL to write in ${group.label}, so it has no file.`)
  }
  return backend.progress.map(({ past, children, samplers }) => ({
    ...past,
    children,
    samples: samplers.samples(children),
    removed: [],
  }))
}

interface TreeInProgress {
  readonly past: Past
  readonly children: ChildFile[]
  readonly samplers: GroupSamplers
  /** Its children, with those that are still open. */
  started: number
}

/** Keeps an assembly's work on disk, and stages each child as it is completed. */
class DiskBackend implements Backend<StoredBody> {
  readonly progress: readonly TreeInProgress[]
  private readonly others: readonly OtherSitemaps[]
  private readonly bodies: Bodies
  private pausedAt = Date.now()

  constructor(
    private readonly run: Run,
    private readonly pasts: readonly Past[],
    private readonly intake: Intake,
    private readonly extras: Extras,
    private readonly spool: Spool,
  ) {
    this.progress = pasts.map((past) => ({ past, children: [], samplers: new GroupSamplers(), started: 0 }))
    this.others = pasts.flatMap(({ others }) => others ?? [])
    this.bodies = new Bodies(Math.max(...run.settings.groups.map((group) => group.bytesPerFile)), spool)
  }

  async *batchesOf(group: Group): AsyncGenerator<Batch> {
    const { settings, signal, note, advise, options } = this.run
    const context: SourceContext = {
      ...sourceContext(settings, { group, signal, note, engine: this.intake.engine, isBuild: true }),
      advise,
      robotsRoute: (file, text) => {
        for (const { tree } of this.pasts) if (tree.settings.out === settings.out) tree.robots.robotsRoute(file, text)
      },
      willRead: (paths) => {
        for (const listener of [this.extras.record, ...this.others]) listener?.willRead(paths)
        // By now the run has made its output folder, which would pass for an empty input.
        const made = this.pasts.flatMap(({ tree }) => tree.stage.madeFolders)
        const absent = paths.find((path) => made.some((folder) => isSameFile(folder, path)))
        if (absent)
          throw new UsageError(`The folder ${absent} does not exist. Build the site first.`, { code: 'cannot-read' })
      },
      readOldSitemap: async (hear) => {
        const { readEntries } = await import('./previous/read-tree.ts')
        for (const { history } of this.pasts) {
          const old = history.named ?? history.local
          for (const child of old?.children.values() ?? [])
            await readEntries(await old?.read?.(child), (entry) => hear(entry))
        }
      },
      countMissing: () => countMissing(this.pasts, group, this.intake.listed),
    }
    let { read } = this.intake.total()
    for await (const batch of toSource(group.source, (stream) => fromStream(stream, group.label)).read(context)) {
      signal.throwIfAborted()
      yield batch
      read += batch.items.length
      options.onProgress?.({ group: group.name, read, ...(batch.activity && { activity: batch.activity }) })
    }
    signal.throwIfAborted()
  }

  onOutcome(outcome: Outcome, group: Group, batch: Batch, index: number): void {
    this.extras.record?.add(outcome, group, batch.placeOf(index))
    if (this.others.length > 0) for (const others of this.others) others.onOutcome(outcome)
    if (outcome.fate !== 'written') return
    const { url } = outcome
    const { samplers } = this.progress[treeNumberAt(this.run.settings, group.site?.url ?? url.href)] as TreeInProgress
    samplers.of(group.name).add(url.href, this.intake.listed.values.pathHashOf(url))
  }

  onPlaced(child: Child<StoredBody>): void {
    this.extras.record?.placed(child)
  }

  finishEntry(entry: Entry, item: unknown, group: Group): void {
    const { settings, moment, advise } = this.run
    if (!group.isText) {
      if ((item as Partial<PageEntry>).isInherited) entry.isInherited = true
      if (settings.lastmod === 'build') entry.lastmod ??= moment
      else this.extras.dates?.date(entry, item, group)
    } else if (entry.alternates || entry.images || entry.videos || entry.news || settings.locales.length > 0) {
      advise('A text sitemap holds URLs alone, so alternates, images, videos and news tags were not written.')
    }
  }

  async addLinkTargets(): Promise<void> {
    await this.extras.kept?.addLinkTargets(this.pasts, this.intake.links)
  }

  buffer(entries: BufferedEntry[]): () => BufferedEntry[] {
    const extent = this.spool.append(JSON.stringify(entries))
    return () => JSON.parse(this.spool.readText(extent))
  }

  createBody(group: Group, tree: Settings): StoredBody {
    checkIndexLimits(++this.progressOf(tree).started)
    return group.partition || treesOf(this.run.settings, group).length > 1
      ? this.bodies.spooled()
      : this.bodies.buffered()
  }

  complete({ name, tree: settings, group, urls, newest, uses, body }: Child<StoredBody>): void {
    const { past, children } = this.progressOf(settings)
    // Once the run is sure to fail, reading goes on for the ledger's sake but nothing more is written.
    if (this.intake.invalid.length > 0 && !settings.skipInvalid) return
    const { start, end } = frameOf(settings, group, name, uses)
    const contents = body.contents()
    const parts = [Buffer.from(start), contents, Buffer.from(end)]
    const bytes = start.length + contents.length + end.length
    const isNews = group.news !== undefined
    children.push({ name, group: group.name, isNews, urls, bytes, hash: hashOf(parts), newest })
    past.tree.stage.add(name, parts)
  }

  /** A source that never waits would starve signals and timers. */
  async pause(): Promise<void> {
    for (const { tree } of this.pasts) await tree.stage.settle()
    if (Date.now() - this.pausedAt >= PAUSE_EVERY_MS) {
      await setImmediate()
      this.pausedAt = Date.now()
    }
    this.run.signal.throwIfAborted()
  }

  private progressOf(tree: Settings): TreeInProgress {
    return this.progress.find(({ past }) => past.tree.settings === tree) as TreeInProgress
  }
}
