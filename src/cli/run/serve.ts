import { once } from 'node:events'
import { createServer, type Server } from 'node:http'
import type { AddressInfo } from 'node:net'
import { setTimeout } from 'node:timers/promises'
import { toNodeListener } from '../../adapters/node.ts'
import { loadConfig } from '../../config/load.ts'
import { codeOf, messageOf, UsageError } from '../../model/errors.ts'
import { createHandler } from '../../serve/handler.ts'
import { writeHint, writeResult } from '../output.ts'

const MOST_DRAIN_MS = 5000

export interface ServeFlags {
  readonly config?: string
  readonly site?: string
  readonly port: number
  readonly host: string
}

export async function runServe(flags: ServeFlags): Promise<void> {
  const config = await loadConfig(flags.config)
  if (!config)
    throw new UsageError('There is no mapwright.config.ts here. Run `mapwright init`, or pass --config FILE.')
  const handler = createHandler({ ...config, site: flags.site ?? config.site })
  const server = createServer(toNodeListener(handler))
  const localUrl = (await listen(server, flags)) + new URL(handler.indexUrl).pathname
  const signalled = Promise.race(['SIGINT', 'SIGTERM'].map((signal) => once(process, signal)))
  await writeResult(`Serving ${handler.indexUrl} at ${localUrl}\n`)
  writeHint('Stop with Ctrl-C.')
  await signalled
  // Replies that are under way may finish.
  await Promise.race([once(server.close(), 'close'), setTimeout(MOST_DRAIN_MS)])
}

/** Gives the local origin. */
async function listen(server: Server, { port, host }: ServeFlags): Promise<string> {
  // Node takes an empty host, as from an unset variable, to mean every interface.
  if (host.trim() === '') throw new UsageError('--host is empty. Give an address, such as 127.0.0.1.')
  try {
    await once(server.listen(port, host), 'listening')
  } catch (error) {
    const reason = codeOf(error) === 'EADDRINUSE' ? 'the port is in use' : messageOf(error)
    throw new UsageError(`Cannot listen on ${host}, port ${port}: ${reason}. Pass another --port or --host.`)
  }
  const { address, family, port: realPort } = server.address() as AddressInfo
  return `http://${family === 'IPv6' ? `[${address}]` : address}:${realPort}`
}
