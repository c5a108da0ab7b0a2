import { type Command, InvalidArgumentError } from 'commander'
import { configOption, siteOption } from '../options.ts'
import type { ServeFlags } from '../run/serve.ts'

const HIGHEST_PORT = 65_535

export function addServe(program: Command): void {
  program
    .command('serve')
    .description("serve the config's sitemaps on demand, from its sources")
    .addOption(configOption())
    .addOption(siteOption())
    .option('--port <number>', 'the port to listen on; 0 takes any free one', port, 3000)
    .option('--host <address>', 'the address to listen on', '127.0.0.1')
    .action(async (flags: ServeFlags) => (await import('../run/serve.ts')).runServe(flags))
}

function port(text: string): number {
  if (/^\d+$/.test(text) && Number(text) <= HIGHEST_PORT) return Number(text)
  throw new InvalidArgumentError(`Give a whole number up to ${HIGHEST_PORT}.`)
}
