import { type Command, Option } from 'commander'
import { configOption, formatOption, repeated, siteOption, wholeNumber } from '../options.ts'

export function addGenerate(program: Command): void {
  program
    .command('generate')
    .description('write a sitemap from lists, built HTML or a config')
    .argument('[input...]', 'a list file, a folder of built HTML, an existing sitemap, or - for stdin')
    .addOption(siteOption())
    .option('--out <dir>', 'the folder that is served at the site (default: the input, if that is one folder)')
    .addOption(configOption())
    .option('--urls-per-file <n>', 'the most URLs in one file (default: 50,000)', wholeNumber)
    .option('--bytes-per-file <n>', 'the most bytes in one file, before gzip (default: 25,000,000)', wholeNumber)
    .option('--gzip', 'pack the children')
    .option('--text', 'write the children as text sitemaps')
    .option('--robots', 'create robots.txt if the folder has none')
    .option('--only <group>', 'rebuild this group and keep the others; may be repeated', repeated)
    .option('--skip-invalid', 'leave out invalid entries instead of failing')
    .addOption(new Option('--date-format <order>', 'how to read a date such as 03/04/2024').choices(['dmy', 'mdy']))
    .option('--encoding <name>', 'the encoding of list files, such as windows-1252 or utf-16 (default: utf-8)')
    .addOption(
      new Option(
        '--lastmod <mode>',
        "date undated entries by the run's time, or by when a page's content changed",
      ).choices(['build', 'content']),
    )
    .option('--previous <dir|url>', 'the folder or live site that the guard compares with (default: --out)')
    .option('--accept-changes', 'publish even if the guard objects')
    .option('--dry-run', 'check and report, but write nothing')
    .addOption(formatOption('text', 'json'))
    .action(async (inputs, flags) => (await import('../run/generate.ts')).runGenerate(inputs, flags))
}
