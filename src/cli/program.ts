import { createRequire } from 'node:module'
import { Command } from 'commander'
import { COMMANDS } from './commands/index.ts'

const { version, description } = createRequire(import.meta.url)('../../package.json')

export function createProgram(): Command {
  const program = new Command('mapwright')
    .description(description)
    .version(version)
    .exitOverride()
    .showHelpAfterError('Run it with --help to see the options.')
    .addHelpText('after', '\nExit codes: 0 done and clean, 1 the data is at fault, 2 the tool could not do the job.')
  for (const addCommand of COMMANDS) addCommand(program)
  return program
}
