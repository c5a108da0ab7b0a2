import { type Command, InvalidArgumentError, Option } from 'commander'
import { AUDIT_FORMATS } from '../audit-formats.ts'
import { configOption, formatOption, repeated, wholeNumber } from '../options.ts'
import { addTargetOptions } from '../target-options.ts'

export function addAudit(program: Command): void {
  const command = program
    .command('audit')
    .description('say how many listed URLs a crawler will drop, and why')
    .argument('<target>', 'a site URL, a sitemap URL, a folder or a file')
  addTargetOptions(command)
    .option('--pages <n|all>', 'how many listed pages to check (default: 50 live; in a folder, all with a file)', pages)
    .option('--submitted <url>', 'a sitemap that was submitted to the engines; may be repeated', repeated)
    .addOption(
      new Option('--fail-on <severity>', 'the mildest finding that fails')
        .choices(['error', 'warning', 'never'])
        .default('error'),
    )
    .option('--baseline <file>', 'an earlier JSON report; fail only on what is new or has grown')
    .addOption(formatOption(...Object.keys(AUDIT_FORMATS)))
    .option('--output <file>', 'write the report to this file')
    .addOption(configOption())
    .action(async (target, flags) => (await import('../run/audit.ts')).runAudit(target, flags))
}

function pages(text: string): number | 'all' {
  if (text.toLowerCase() === 'all') return 'all'
  if (!/^\d/.test(text)) throw new InvalidArgumentError('Give a whole number, or all.')
  return wholeNumber(text)
}
