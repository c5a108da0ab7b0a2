import { closest, distance } from 'fastest-levenshtein'
import type * as z from 'zod'
import { UsageError } from '../model/errors.ts'
import { type CheckedConfig, configSchema, groupSchema } from './schema.ts'
import { serveSchema } from './serve.ts'

/** What next-sitemap, @astrojs/sitemap and `sitemap` call our settings. */
const OTHER_NAMES = new Map([
  ['siteUrl', 'site'],
  ['hostname', 'site'],
  ['outDir', 'out'],
  ['destinationDir', 'out'],
  ['sitemapSize', 'urlsPerFile'],
  ['entryLimit', 'urlsPerFile'],
  ['generateRobotsTxt', 'robots'],
  ['customSitemaps', 'outsideSitemaps'],
  ['i18n', 'locales'],
  ['filter', 'exclude'],
])

/** Checks the shape of a config, and names every fault at once. */
export function checkConfig(config: unknown): CheckedConfig {
  const result = configSchema.safeParse(config)
  if (result.success) return result.data
  throw configError(result.error.issues.flatMap(describe))
}

export function configError(problems: readonly string[]): UsageError {
  const list = problems.length === 1 ? ` ${problems[0]}` : problems.map((problem) => `\n  ${problem}`).join('')
  return new UsageError(`The config is not valid:${list}`)
}

/** ` Did you mean x?` when a known name is close. */
export function nearName(name: string, known: readonly string[]): string {
  const near = known.length > 0 ? closest(name, known) : undefined
  return near && distance(name.toLowerCase(), near.toLowerCase()) <= Math.ceil(name.length / 3)
    ? ` Did you mean \`${near}\`?`
    : ''
}

function describe(issue: z.core.$ZodIssue): string[] {
  const path = issue.path.join('.')
  if (issue.code === 'unrecognized_keys') {
    const known = Object.keys(
      path.startsWith('groups')
        ? groupSchema.shape
        : path === 'serve'
          ? serveSchema.shape
          : path
            ? {}
            : configSchema.shape,
    )
    return issue.keys.map((key) => {
      const ours = OTHER_NAMES.get(key)
      return `\`${path ? `${path}.` : ''}${key}\` is not a setting.${ours ? ` Use \`${ours}\`.` : nearName(key, known)}`
    })
  }
  if (issue.code === 'invalid_key' && issue.path[0] === 'groups') {
    return [`\`${path}\`: a group's name goes into file names, so use up to 60 letters, digits, "_" and single "-".`]
  }
  return [`\`${path || 'config'}\`${issue.message.startsWith('must') ? '' : ':'} ${issue.message}.`]
}
