import { Command } from 'commander'
import { VERSION } from '../model/package.ts'
import { COMMANDS } from './commands/index.ts'

export function createProgram(): Command {
  const program = new Command('mapwright')
    .description('Write, serve and audit XML sitemaps, with every URL accounted for.')
    .version(VERSION)
    .exitOverride()
    .showHelpAfterError('Run it with --help to see the options.')
    .addHelpText('after', '\nExit codes: 0 done and clean, 1 the data is at fault, 2 the tool could not do the job.')
  for (const addCommand of COMMANDS) addCommand(program)
  return program
}
