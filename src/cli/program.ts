import { Command } from 'commander'
import { UsageError } from '../model/errors.ts'
import { VERSION } from '../model/package.ts'
import { quote } from '../model/text.ts'
import { addAudit } from './commands/audit.ts'
import { addDiff } from './commands/diff.ts'
import { addExplain } from './commands/explain.ts'
import { addGenerate } from './commands/generate.ts'
import { addHistory } from './commands/history.ts'
import { addInit } from './commands/init.ts'
import { addServe } from './commands/serve.ts'
import { addStatus } from './commands/status.ts'
import { addSubmit } from './commands/submit.ts'
import { addUrls } from './commands/urls.ts'
import { addWhy } from './commands/why.ts'

/** In the order that --help shows them. Each loads its heavy modules only when it runs, so --help is quick. */
const COMMANDS = [
  addGenerate,
  addAudit,
  addWhy,
  addHistory,
  addUrls,
  addDiff,
  addServe,
  addSubmit,
  addStatus,
  addExplain,
  addInit,
]

export function createProgram(): Command {
  const program = new Command('mapwright')
    .description('Write, serve and audit XML sitemaps, with every URL accounted for.')
    .version(VERSION)
    .exitOverride()
    .showHelpAfterError('Run it with --help to see the options.')
    .addHelpText('after', '\nExit codes: 0 done and clean, 1 the data is at fault, 2 the tool could not do the job.')
    .hook('preAction', (_, command) => refuseRewrittenPaths(command))
  for (const addCommand of COMMANDS) addCommand(program)
  return program
}

/** Git Bash turns `/pricing/` into `C:/Program Files/Git/pricing/`. As a pattern, that would silently match nothing. */
function refuseRewrittenPaths(command: Command): void {
  const values = [
    ...command.registeredArguments.map((each, index) => each.name() === 'url' && command.args[index]),
    ...command.options.map((each) => /<(?:url|glob)>/.test(each.flags) && command.getOptionValue(each.attributeName())),
  ]
  const path = values.flat().find((value) => /^[a-z]:\//i.test(value))
  if (path === undefined) return
  throw new UsageError(
    `${quote(path)} is a Windows path, not a URL. Git Bash makes one of any argument that starts with a slash. Write the whole URL, or put MSYS_NO_PATHCONV=1 before the command.`,
  )
}
