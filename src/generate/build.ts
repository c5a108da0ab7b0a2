import { setImmediate } from 'node:timers/promises'
import type { Group } from '../config/settings.ts'
import type { Entry } from '../model/entry.ts'
import { DataError, isMapwrightError, messageOf } from '../model/errors.ts'
import { countOf } from '../model/text.ts'
import { type EntrySink, GroupReader } from '../pipeline/group-reader.ts'
import { capacityOf, filesFor } from '../pipeline/layout.ts'
import { LocaleLinks } from '../pipeline/locale-links.ts'
import type { Slot } from '../pipeline/splitter.ts'
import { at } from '../rules/rule.ts'
import type { ChildWriter } from './child-writer.ts'
import type { Spool } from './disk/spool.ts'
import type { Stage } from './disk/stage.ts'
import { readSource } from './read-source.ts'
import type { Run } from './run.ts'
import { WaitingEntries } from './waiting-entries.ts'

const PAUSE_EVERY_MS = 50
// Past the cap, reading goes on to learn the true size. This many times past it, the source may never end.
const RUNAWAY_FACTOR = 20

type Sink = (entry: Entry, slot: Slot) => void

/** Reads the groups one after another and turns them into staged children. */
export class Build {
  private readonly run: Run
  private readonly writer: ChildWriter
  private readonly stage: Stage
  private readonly spool: Spool
  private pausedAt = Date.now()

  constructor(run: Run, writer: ChildWriter, stage: Stage, spool: Spool) {
    this.run = run
    this.writer = writer
    this.stage = stage
    this.spool = spool
  }

  async write(groups: readonly Group[]): Promise<void> {
    const linked = new Map<Group, WaitingEntries>()
    for (const group of groups) {
      if (group.isLinked) {
        const waiting = new WaitingEntries(this.spool)
        linked.set(group, waiting)
        await this.read(group, (entry, slot) => waiting.add(entry, slot))
      } else {
        await this.split(group, (sink) => this.read(group, sink))
      }
    }
    for (const [group, waiting] of linked) await this.split(group, (sink) => this.link(waiting, sink))
    await this.stage.settle(0)
  }

  private async split(group: Group, fill: (sink: Sink) => Promise<void>): Promise<void> {
    const splitter = this.writer.splitterFor(group)
    await fill((entry, slot) => splitter.add(entry, slot))
    for (const _ of splitter.finish()) await this.pause()
    const { read = 0 } = this.run.ledgers.get(group) ?? {}
    const needed = group.isPaged && group.overCap !== 'cut' ? filesFor(group, read) : splitter.files
    const { maxFiles = needed } = group
    if (needed <= maxFiles) return
    if (group.overCap === 'cut') {
      throw new DataError(
        `The files of ${group.label} fill up before they reach urlsPerFile, so the cut leaves ${needed} and maxFiles is ${maxFiles}. Lower urlsPerFile, or raise bytesPerFile.`,
      )
    }
    this.run.intake.engine.emit('overCap', { ...at({ file: group.label }), maxFiles, needed })
  }

  private async read(group: Group, sink: Sink): Promise<void> {
    const { run } = this
    const { settings } = run
    const reader = new GroupReader(group, run.intake)
    const { ledger } = reader
    const readBefore = run.total().read
    const isCapEnforced = group.overCap !== 'cut' && (settings.rules['count-over-cap'] ?? 'error') === 'error'
    const runawayAt = isCapEnforced ? capacityOf(group) * RUNAWAY_FACTOR : Number.POSITIVE_INFINITY
    const take = this.prepared(group, sink)
    run.ledgers.set(group, ledger)
    try {
      for await (const batch of readSource(run, group)) {
        run.signal.throwIfAborted()
        reader.take(batch, take)
        if (ledger.invalid > 0 && !settings.skipInvalid) this.writer.isDiscarding = true
        run.options.onProgress?.({ group: group.name, read: readBefore + ledger.read })
        if ((group.isPaged ? ledger.read : ledger.written) > runawayAt) break
        await this.pause()
      }
    } catch (error) {
      if (isMapwrightError(error)) throw error
      const message = `Reading ${group.label} failed after ${countOf(ledger.read, 'item')}: ${messageOf(error)}`
      throw new DataError(message, { cause: error })
    }
    run.signal.throwIfAborted()
  }

  private prepared(group: Group, sink: Sink): EntrySink {
    const { settings, moment, note, contentDates } = this.run
    if (group.isText) {
      return (entry, slot) => {
        if (entry.alternates || entry.images || entry.videos || entry.news || settings.locales.length > 0) {
          note('A text sitemap holds URLs alone, so alternates, images, videos and news tags were not written.')
        }
        sink(entry, slot)
      }
    }
    if (contentDates) {
      return (entry, slot, item) => {
        contentDates.date(entry, item, group)
        sink(entry, slot)
      }
    }
    if (settings.lastmod !== 'build') return sink
    return (entry, slot) => {
      entry.lastmod ??= moment
      sink(entry, slot)
    }
  }

  private async link(waiting: WaitingEntries, sink: Sink): Promise<void> {
    const links = new LocaleLinks(this.run.settings, this.run.intake.listed)
    for (const batch of waiting.batches()) {
      for (const [entry, slot] of batch) {
        entry.alternates ??= links.of(entry.loc)
        sink(entry, slot ?? undefined)
      }
      await this.pause()
    }
  }

  /** Lets signals and timers through, which a source that never waits would starve. */
  private async pause(): Promise<void> {
    await this.stage.settle()
    if (Date.now() - this.pausedAt >= PAUSE_EVERY_MS) {
      await setImmediate()
      this.pausedAt = Date.now()
    }
    this.run.signal.throwIfAborted()
  }
}
