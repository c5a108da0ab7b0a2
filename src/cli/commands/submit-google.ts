import type { Command } from 'commander'
import { type GoogleFlags, siteAndSitemap, withGoogleOptions } from '../engine-options.ts'
import { writeHint, writeJson, writeResult } from '../output.ts'

export function addSubmitGoogle(submit: Command): void {
  withGoogleOptions(submit.command('google'))
    .description('submit the index to Google Search Console, after checking that it is live')
    .option('--dry-run', 'check the index, and submit nothing')
    .action(run)
}

async function run(flags: GoogleFlags & { dryRun?: boolean }): Promise<void> {
  const { submitGoogle } = await import('../../submit/google/submit.ts')
  const { googleText } = await import('../../report/submit-text.ts')
  const report = await submitGoogle({ ...flags, ...(await siteAndSitemap(flags)), onNote: writeHint })
  await (flags.format === 'json' ? writeJson(report) : writeResult(googleText(report)))
}
