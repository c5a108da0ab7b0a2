import type { Group } from '../config/settings.ts'
import { DataError, messageOf } from '../model/errors.ts'
import { type Batch, isSource, type SourceContext } from '../model/source.ts'
import { formatNumber } from '../model/text.ts'
import { Intake } from '../pipeline/intake.ts'
import { mayWrite } from '../pipeline/layout.ts'
import { toSource } from '../pipeline/to-source.ts'
import { reportCount } from './caps.ts'
import type { Service } from './service.ts'

/** About the shortest entry that XML can hold, which turns `cacheBytes` into a limit for an endless source. */
const LEAST_ENTRY_BYTES = 40
const BATCHES_A_TURN = 20

export type Reading = (signal: AbortSignal) => Promise<readonly Batch[]>

/** Reads all of an unpaged group. An iterator or a stream has nothing to give twice, so its one outcome is kept. */
export function readingOf(service: Service, group: Group): Reading {
  if (!isOneShot(group.source)) return (signal) => readWhole(service, group, signal)
  // A Node stream that fails before the first request would end the process. Reading it later throws that error.
  const stream = group.source as { on?(event: string, listener: () => void): void }
  stream.on?.('error', () => {})
  let outcome: Promise<readonly Batch[]> | undefined
  return (signal) => {
    outcome ??= readWhole(service, group, signal).catch((cause: unknown) => {
      const advice = 'An iterator or a stream cannot be read again: give the group a function that makes one.'
      throw new DataError(`${messageOf(cause)} ${advice}`, { cause })
    })
    return outcome
  }
}

export function tooLargeToHold({ cacheBytes }: Service): DataError {
  return new DataError(
    `groups that are not paged by offset are held in memory, and these need over serve.cacheBytes (${formatNumber(cacheBytes)}). Raise it, use paged(), or write files with \`mapwright generate\`.`,
  )
}

/** Lets timers and other requests run during a long piece of work. */
export async function giveWay(position: number, signal: AbortSignal): Promise<void> {
  if (position % BATCHES_A_TURN === BATCHES_A_TURN - 1) await new Promise((resolve) => setTimeout(resolve))
  signal.throwIfAborted()
}

async function readWhole(service: Service, group: Group, signal: AbortSignal): Promise<Batch[]> {
  const batches: Batch[] = []
  let items = 0
  for await (const batch of toSource(group.source).read(contextOf(service, group, signal))) {
    items += batch.items.length
    if (items * LEAST_ENTRY_BYTES > service.cacheBytes) throw tooLargeToHold(service)
    await giveWay(batches.length, signal)
    batches.push(batch)
  }
  return batches
}

function contextOf({ settings, problems }: Service, group: Group, signal: AbortSignal): SourceContext {
  return {
    site: settings.site,
    group: group.name,
    signal,
    encoding: settings.encoding,
    wantsContentHash: false,
    mayWrite: (name) => mayWrite(settings, name),
    note: (message) => problems.report({ kind: 'source-note', severity: 'info', message, group: group.name }),
    counted(claimed, actual) {
      const { engine } = new Intake(settings, Date.now())
      reportCount(engine, group, claimed, actual)
      problems.found(engine.findings(), group)
    },
  }
}

function isOneShot(source: Group['source']): boolean {
  if (typeof source === 'function' || isSource(source)) return false
  return ['next', 'pipe', 'getReader'].some((method) => method in source)
}
