import type { Group } from '../config/settings.ts'
import { UsageError } from '../model/errors.ts'
import { checkIndexLimits, mayBeOneFile } from '../pipeline/layout.ts'
import { type Child, frameOf, Splitter } from '../pipeline/splitter.ts'
import { Bodies, type StoredBody } from './disk/bodies.ts'
import type { Spool } from './disk/spool.ts'
import { hashOf, type Stage } from './disk/stage.ts'
import type { Run } from './run.ts'

/** A file of pages, as the index will describe it. */
export interface ChildFile {
  readonly name: string
  readonly group: string
  readonly isNews: boolean
  readonly urls: number
  readonly bytes: number
  readonly hash: string
  /** The newest `lastmod` among its entries. */
  readonly newest?: string
}

/** Frames, hashes and stages each child as a splitter completes it. */
export class ChildWriter {
  readonly children: ChildFile[] = []
  /** Once the run is sure to fail, reading goes on for the ledger's sake but nothing more is written. */
  isDiscarding = false
  private readonly run: Run
  private readonly stage: Stage
  private readonly bodies: Bodies
  /** By name in lower case, because some file systems ignore case. */
  private readonly owners = new Map<string, string>()
  private started = 0

  constructor(run: Run, stage: Stage, spool: Spool) {
    this.run = run
    this.stage = stage
    this.bodies = new Bodies(Math.max(...run.settings.groups.map((group) => group.bytesPerFile)), spool)
    this.owners.set(run.settings.index.toLowerCase(), 'the index')
  }

  /** Takes over a child that an earlier run wrote. */
  keep(child: ChildFile): void {
    this.claimName(child.name, `group "${child.group}"`)
    this.children.push(child)
  }

  splitterFor(group: Group): Splitter<StoredBody> {
    return new Splitter(this.run.settings, group, {
      createBody: () => {
        checkIndexLimits(++this.started)
        return group.partition ? this.bodies.spooled() : this.bodies.buffered()
      },
      complete: (child, isLast) => this.write(child, isLast),
    })
  }

  private write(child: Child<StoredBody>, isLast: boolean): void {
    if (this.isDiscarding) return
    const { settings } = this.run
    const { group, urls, newest } = child
    const isOnlyFile = isLast && child.number === 0 && mayBeOneFile(settings)
    const name = isOnlyFile ? settings.index : child.name
    if (!isOnlyFile) this.claimName(name, group.label)
    const { start, end } = frameOf(settings, group, name, child.uses)
    const contents = child.body.contents()
    const parts = [Buffer.from(start), contents, Buffer.from(end)]
    const bytes = start.length + contents.length + end.length
    this.children.push({
      name,
      group: group.name,
      isNews: group.news !== undefined,
      urls,
      bytes,
      hash: hashOf(parts),
      newest,
    })
    this.stage.add(name, parts)
  }

  private claimName(name: string, owner: string): void {
    const other = this.owners.get(name.toLowerCase())
    if (other) throw new UsageError(`Both ${other} and ${owner} would be written to ${name}. Rename one of them.`)
    this.owners.set(name.toLowerCase(), owner)
  }
}
