import * as v from 'valibot'
import type { Config } from '../../config/config.ts'
import { atLeast, flag, numberWhere, oneOf, sentencesOf } from '../../config/values.ts'
import { UsageError } from '../../model/errors.ts'
import type { Site } from '../../model/site.ts'
import { quote } from '../../model/text.ts'
import { parseUrl } from '../../model/url.ts'
import type { RuleSettings } from '../../rules/rule.ts'
import { checkRuleSettings } from '../../rules/rule-settings.ts'
import type { RenderOptions, TargetOptions } from '../../site/targets/open-target.ts'
import type { RecordOptions } from '../../sitemap/record/recorder.ts'
import type { AuditRow } from '../../sitemap/record/rows.ts'
import type { EvidenceOptions } from '../evidence/evidence.ts'
import type { Baseline } from './baseline/load.ts'
import type { AuditProgress } from './progress.ts'
import type { AuditReport } from './report.ts'

/** The options of `audit()`. */
export interface AuditOptions extends TargetOptions, RenderOptions, EvidenceOptions, RecordOptions<AuditRow> {
  /** How many listed pages to check. Default: 50 on a live site; in a folder, every page that has an HTML file. */
  pages?: number | 'all'
  /** Sitemap URLs that were submitted to the engines. They are read too. */
  submitted?: readonly string[]
  /** The built folder of each other domain, by its site's URL. Their sitemaps are read for return links. */
  domainFolders?: Readonly<Record<string, string>>
  /** The mildest severity that makes `passed` false. Default: `error`. */
  failOn?: 'error' | 'warning' | 'never'
  /** An earlier JSON report, or its path. Only faults that it lacks then fail the audit. */
  baseline?: string | Baseline
  /** A SQLite file, made if it is absent, that keeps this site's audits. With it, a stopped audit goes on where it was. */
  project?: string
  /** False leaves out what makes the report an exact baseline, which saves time when very many URLs have faults. */
  fingerprints?: boolean
  /** How far the number of URLs may move from the baseline's. */
  guard?: Config['guard']
  /** Pages that are left out on purpose, and so are not reported as unlisted. */
  exclude?: Config['exclude']
  /** Changes a rule's severity, or turns it off. */
  rules?: RuleSettings
  onProgress?: (progress: AuditProgress) => void
  /** Hears a sentence about the project, such as that an audit resumes. */
  onNotice?: (text: string) => void
  /**
   * Hears the report before the project takes the audit in. Save or send it here: if this throws, or the process dies,
   * the next run goes on with the audit, and so no new fault stays untold.
   */
  onReport?: (report: AuditReport) => unknown
  /**
   * Ends the audit early, as Ctrl-C does. It then gives what is known, marked `stopped`, and writes each record as
   * `NAME.partial.EXT`. It rejects with the signal's reason only if it had not yet begun to check the site.
   */
  stopSignal?: AbortSignal
}

const MOST_INSPECTED = 2000

const paths = v.custom(
  (given) => [given].flat().every((path) => typeof path === 'string' && path !== ''),
  'must be a path, or a list of paths',
)

const schema = v.partial(
  v.object({
    pages: v.union([v.literal('all'), atLeast(0)], 'must be a whole number, or "all"'),
    submitted: v.array(v.string('must be a URL'), 'must be a list of URLs'),
    failOn: oneOf('error', 'warning', 'never'),
    render: flag,
    stopSignal: v.instance(AbortSignal, 'must be an AbortSignal'),
    project: v.pipe(v.string('must be a path'), v.nonEmpty('must be a path')),
    crawlLimit: atLeast(1),
    skip: v.array(
      v.union([v.string(), v.instance(RegExp), v.function()], 'must be a pattern'),
      'must be a list of patterns',
    ),
    logs: paths,
    crawlerRanges: paths,
    searchConsole: paths,
    inspect: numberWhere(
      (count) => Number.isInteger(count) && count >= 0 && count <= MOST_INSPECTED,
      "a whole number, at most 2,000: Google's quota for a day",
    ),
  }),
)

export function checkOptions(options: AuditOptions): void {
  const { issues } = v.safeParse(schema, options)
  if (issues) throw new UsageError(sentencesOf(issues, 'options').join(' '))
  const { crawl, crawlLimit, logs = [], crawlerRanges = [], rules = {} } = options
  if (crawlerRanges.length > 0 && logs.length === 0) throw uselessWithout('logs', 'A file of crawler ranges')
  if (crawlLimit !== undefined && !crawl) throw uselessWithout('crawl', "The crawl's limit")
  if (options.skip?.length && !crawl) throw uselessWithout('crawl', 'A pattern to skip')
  checkRuleSettings(rules)
}

function uselessWithout(option: string, what: string): UsageError {
  return new UsageError(`${what} would have no effect.`, { hints: [{ option, purpose: 'use it' }] })
}

/** Search Console shows a submitted sitemap by its path, so a path will do. */
export function submittedUrls(given: readonly string[], site: Site): string[] {
  return given.map((text) => {
    const trimmed = text.trim()
    const url = parseUrl(/^\/[^/]/.test(trimmed) ? site.origin + trimmed : trimmed)
    if (!url)
      throw new UsageError(`The submitted sitemap ${quote(text)} is not a URL. Write it as ${site.url}sitemap.xml.`)
    return url.href
  })
}
