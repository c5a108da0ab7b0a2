import { randomBytes } from 'node:crypto'
import { existsSync, readdirSync, readFileSync, rmdirSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { Worker } from 'node:worker_threads'
import { UsageError } from '../../model/errors.ts'
import { makeFolder, unlessAbsent } from '../../model/paths.ts'
import { isRunning, machine, startOf } from '../../model/processes.ts'
import { sleep } from '../../model/retry.ts'

const MARKER = /^lock-(\d+)-(\d+)-(\d*)-\w+$/
const BEAT_MS = 500
const SILENCE_MS = 8000
const TRIES = 3
// In a thread, since an audit may compute for a minute without a pause.
const HEARTBEAT = `
  const { workerData } = require('node:worker_threads')
  const beat = () => require('node:fs').writeFile(workerData, String(Date.now()), { flag: 'r+' }, () => {})
  setInterval(beat, ${BEAT_MS})`

/**
 * Keeps a second audit out of a project's folder. Each puts a marker there and then looks for others. Unlike a store's
 * lock, it never goes by a marker's age: a container that starts again must get in, and a paused audit must not lose it.
 */
export class ProjectLock {
  private readonly marker: string
  private heartbeat: Worker | undefined
  private isTaken = false

  constructor(
    private readonly folder: string,
    /** The project, as the user wrote it. */
    private readonly name: string,
  ) {
    const id = randomBytes(6).toString('hex')
    this.marker = join(folder, `lock-${machine()}-${process.pid}-${startOf(process.pid) ?? ''}-${id}`)
  }

  /** False also once another audit has taken this one for dead. */
  get isHeld(): boolean {
    return this.isTaken && existsSync(this.marker)
  }

  /** Also clears the markers of dead audits. */
  async take(signal: AbortSignal | undefined): Promise<void> {
    for (let tries = 1; ; tries++) {
      makeFolder(this.folder)
      writeFileSync(this.marker, '')
      this.heartbeat ??= new Worker(HEARTBEAT, { eval: true, workerData: this.marker, execArgv: [] })
      this.heartbeat.unref()
      const rival = await this.findRival(signal)
      this.isTaken = rival === undefined
      if (rival === undefined) return
      rmSync(this.marker, { force: true })
      if (tries === TRIES) throw this.busy(`Another audit (process ${MARKER.exec(rival)?.[2]}) is using`)
      // Two that start together would both give up.
      await sleep(20 + Math.random() * 100, signal)
    }
  }

  confirm(): void {
    if (!this.isHeld) throw this.busy('While this audit was stalled, another one took over')
  }

  /** Removes the folder too, unless something is left in it. */
  async release(): Promise<void> {
    await this.heartbeat?.terminate()
    try {
      rmSync(this.marker, { force: true })
      rmdirSync(this.folder)
    } catch {
      // It holds an unfinished audit, or another audit's marker.
    }
  }

  private async findRival(signal: AbortSignal | undefined): Promise<string | undefined> {
    for (const name of readdirSync(this.folder).filter(isMarker)) {
      const path = join(this.folder, name)
      if (path === this.marker) continue
      if (livesHere(name) ?? (await beats(path, signal))) return name
      rmSync(path, { force: true })
    }
    return undefined
  }

  private busy(who: string): UsageError {
    return new UsageError(`${who} the project ${this.name}. Wait for it to end, or stop it.`, { code: 'busy' })
  }
}

export function isMarker(name: string): boolean {
  return MARKER.test(name)
}

/** Undefined where the system cannot tell: for another machine or container, or for an id that may be in use again. */
function livesHere(marker: string): boolean | undefined {
  const [, itsMachine, processId, start] = MARKER.exec(marker) as string[]
  if (itsMachine !== machine()) return undefined
  if (!isRunning(Number(processId))) return false
  return startOf(Number(processId)) === start ? true : undefined
}

async function beats(marker: string, signal: AbortSignal | undefined): Promise<boolean> {
  const read = (): string | undefined => unlessAbsent(() => readFileSync(marker, 'utf8'))
  const first = read()
  for (let waited = 0; waited < SILENCE_MS; waited += BEAT_MS) {
    await sleep(BEAT_MS, signal)
    const now = read()
    if (now !== first || now === undefined) return now !== undefined
  }
  return false
}
