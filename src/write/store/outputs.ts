import { tmpdir } from 'node:os'
import { configError } from '../../config/values.ts'
import { UsageError } from '../../model/errors.ts'
import { isSameFile } from '../../model/paths.ts'
import { diskError, FolderStore } from './folder.ts'
import { Job } from './job.ts'
import { Lock, type LockKind } from './lock.ts'
import { Stage } from './stage.ts'
import type { Store } from './store.ts'

// One letter before the colon is a Windows drive.
const SCHEME = /^(?:([a-z][a-z\d+.-]+):[\\/]|(s3):)/i
const BUCKET = /^s3:\/\/(\w[\w.-]*)(?:\/([^?#]*))?$/i

/** A folder, or `s3://bucket/prefix`. */
export async function openStore(location: string): Promise<Store> {
  const scheme = SCHEME.exec(location)?.slice(1).join('').toLowerCase()
  if (scheme === undefined) return new FolderStore(location)
  const [, bucket, path = ''] = BUCKET.exec(location) ?? []
  const segments = path.split('/').filter(Boolean)
  if (bucket === undefined || segments.some((segment) => /^\.\.?$/.test(segment))) {
    // The location is not repeated, since it may hold a password.
    const problem =
      scheme === 's3'
        ? 'Write a bucket as s3://bucket/prefix, with no credentials, query or dots for a folder.'
        : `Mapwright cannot publish to ${scheme}: addresses. Give a folder, or a bucket as s3://bucket/prefix.`
    throw new UsageError(problem, { code: 'bad-config' })
  }
  const { BucketStore } = await import('./bucket.ts')
  return BucketStore.open(bucket, segments.map((segment) => `${segment}/`).join(''))
}

/** The folders and buckets of one run, by their `out`, with the stage and the lock that it holds in each. */
export class Outputs {
  readonly stages = new Map<string | undefined, Stage>()
  /** A dry run takes none. */
  private readonly locks = new Map<Store | undefined, Promise<Lock>>()
  private readonly jobs: Job[] = []

  private constructor(
    readonly stores: ReadonlyMap<string | undefined, Store | undefined>,
    private readonly isDryRun: boolean,
  ) {}

  static async open(outs: readonly (string | undefined)[], isDryRun = false): Promise<Outputs> {
    const stores = new Map<string | undefined, Store | undefined>()
    const folders: string[] = []
    for (const out of new Set(outs)) {
      const store = out === undefined ? undefined : await openStore(out)
      stores.set(out, store)
      const folder = store?.folder
      if (folder === undefined) continue
      const twin = folders.find((other) => isSameFile(other, folder))
      if (twin) throw configError([`${twin} and ${out} are one folder. Spell them alike.`])
      folders.push(folder)
    }
    return new Outputs(stores, isDryRun)
  }

  async openStages(): Promise<void> {
    for (const [out, store] of this.stores) {
      const folder = this.isDryRun ? undefined : store?.folder
      const stage = await Stage.open(folder).catch((error: unknown) => {
        throw diskError(error, folder ?? tmpdir())
      })
      this.stages.set(out, stage)
    }
  }

  /** `groups` are those of an `only` job. Call it before any source is read. */
  async beginJob(index: string, groups: readonly string[] | undefined): Promise<void> {
    for (const store of this.stores.values()) {
      if (!store || this.isDryRun) continue
      const job = new Job(store, groups, index)
      this.jobs.push(job)
      await job.begin()
    }
  }

  /** Call it under the locks, once the files are published. */
  async dismissOlderJobs(): Promise<void> {
    for (const job of this.jobs) await job.dismissOlder()
  }

  /** Every run takes them in the config's order, so no two wait for each other. */
  async takeLocks(kind: LockKind, signal: AbortSignal): Promise<void> {
    for (const store of this.stores.values()) {
      if (store && !this.isDryRun) this.locks.set(store, Lock.take(store, kind, signal))
      await this.locks.get(store)
    }
    for (const job of this.jobs) await job.confirm()
  }

  async lockOf(store: Store | undefined): Promise<Lock | undefined> {
    return this.locks.get(store)
  }

  async close(): Promise<void> {
    for (const job of this.jobs) await job.end()
    for (const lock of this.locks.values()) await (await lock.catch(() => undefined))?.release()
    for (const stage of [...this.stages.values()].reverse()) await stage.close()
  }

  /** A failed file operation as the user should see it. */
  explain(error: unknown): unknown {
    const folders = [...this.stores.values()].flatMap((store) => store?.folder ?? [])
    return diskError(error, folders.join(' or ') || tmpdir())
  }
}
