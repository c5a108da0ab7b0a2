import * as v from 'valibot'
import { LIMITS } from '../model/limits.ts'
import { isIterable, isSource, type SourceInput } from '../model/source.ts'
import { checkRuleSettings } from '../rules/rule-settings.ts'
import type {
  ChildLastmod,
  Config,
  DomainConfig,
  GroupConfig,
  Partition,
  ServeConfig,
  Transform,
  UrlTest,
} from './config.ts'
import {
  atLeast,
  callback,
  configError,
  flag,
  numberWhere,
  oneOf,
  recordOf,
  seconds,
  sentencesOf,
  settingsOf,
} from './values.ts'

// Names go into file names, URLs and XML comments, where `--` is not allowed.
export const SAFE_NAME = /^(?!.*--)[A-Za-z0-9](?:[\w-]{0,58}[A-Za-z0-9])?$/
export const INDEX_NAME = /^(?!.*--)\w[\w.-]{0,100}\.xml$/
const YEAR_SECONDS = 31_536_000
const HOUR_SECONDS = 3600

/** What next-sitemap, @astrojs/sitemap, @nuxtjs/sitemap and `sitemap` call each of our settings. */
const OTHER_NAMES = {
  site: ['siteUrl', 'hostname', 'canonicalURL', 'url', 'baseUrl'],
  out: ['outDir', 'destinationDir'],
  index: ['sitemapBaseFileName', 'filenameBase', 'sitemapName'],
  groups: ['additionalPaths', 'customPages', 'urls', 'routes', 'sources', 'sitemaps', 'chunks'],
  urlsPerFile: ['sitemapSize', 'entryLimit', 'limit', 'defaultSitemapsChunkSize'],
  robots: ['generateRobotsTxt', 'robotsTxtOptions'],
  outsideSitemaps: ['customSitemaps', 'additionalSitemaps', 'appendSitemaps'],
  locales: ['i18n', 'alternateRefs', 'autoI18n'],
  exclude: ['filter', 'include'],
  transform: ['serialize', 'changefreq', 'priority', 'defaults', 'transformItems'],
  lastmod: ['autoLastmod'],
  stylesheet: ['xslURL', 'xslUrl', 'xsl'],
}

export function isSourceInput(value: unknown): value is SourceInput {
  return typeof value === 'function' || isSource(value) || isIterable(value)
}

function isGroupConfig(value: unknown): boolean {
  return typeof value === 'object' && value !== null && !(value instanceof Promise) && !isSourceInput(value)
}

function upTo(most: number, why: string): v.GenericSchema<number> {
  const isSound = (value: number): boolean => Number.isInteger(value) && value >= 1 && value <= most
  return numberWhere(isSound, `a whole number from 1 to ${most}, ${why}`)
}

function share(example: number): v.GenericSchema<number> {
  return numberWhere((value) => value >= 0 && value <= 1, `a share from 0 to 1, such as ${example}`)
}

const source = v.custom<SourceInput>(
  isSourceInput,
  "must be an array, a function that gives entries, a stream, or a source such as fromFile('urls.csv')",
)
const urlsPerFile = upTo(LIMITS.entriesPerFile, "the protocol's limit")
const bytesPerFile = upTo(LIMITS.bytesPerFile, "the protocol's limit")
const text = v.pipe(v.string('must be text'), v.trim(), v.nonEmpty('must not be empty'))

const siteUrl = v.union([v.string(), v.instance(URL)], 'must be a URL such as https://example.com')
const filesUrl = v.union([v.string(), v.instance(URL)], 'must be a URL such as https://cdn.example.com/')

const domainSchema = settingsOf(
  {
    site: siteUrl,
    out: v.optional(text),
    filesUrl: v.optional(filesUrl),
    previous: v.optional(text),
  } satisfies Record<keyof DomainConfig, v.GenericSchema>,
  { site: ['domain', 'url'] },
)
const domain = v.pipe(
  v.unknown(),
  v.transform((value) => (typeof value === 'object' && !(value instanceof URL) ? value : { site: value })),
  domainSchema,
)

const groupSchema = settingsOf({
  source,
  site: v.optional(siteUrl),
  partition: v.optional(callback<Partition>()),
  transform: v.optional(callback<Transform>()),
  urlsPerFile: v.optional(urlsPerFile),
  bytesPerFile: v.optional(bytesPerFile),
  maxFiles: v.optional(upTo(LIMITS.entriesPerFile, 'the most that an index holds')),
  overCap: v.optional(oneOf('fail', 'cut')),
  countTolerance: v.optional(share(0.05)),
  news: v.optional(settingsOf({ name: text, language: text })),
  allowEmpty: v.optional(flag),
  locales: v.optional(v.literal(false, 'must be false, or left out')),
  childLastmod: v.optional(callback<ChildLastmod>()),
} satisfies Record<keyof GroupConfig, v.GenericSchema>)

const groupName = v.pipe(
  v.string(),
  v.regex(SAFE_NAME, 'goes into file names, so give it up to 60 letters, digits, "_" and single "-"'),
)
const group = v.pipe(
  v.unknown(),
  v.transform((value) => (isGroupConfig(value) ? value : { source: value })),
  groupSchema,
)

const serveSchema = settingsOf({
  cacheSeconds: v.optional(seconds(0, YEAR_SECONDS)),
  cacheBytes: v.optional(atLeast(1)),
  timeoutSeconds: v.optional(seconds(0.001, HOUR_SECONDS)),
  allowPartial: v.optional(flag),
  guardSeconds: v.optional(seconds(0, YEAR_SECONDS)),
  deployedAt: v.optional(v.union([v.string(), v.number(), v.date()], 'must be a date')),
  onProblem: v.optional(callback<NonNullable<ServeConfig['onProblem']>>()),
} satisfies Record<keyof ServeConfig, v.GenericSchema>)

const configSchema = settingsOf(
  {
    site: v.optional(siteUrl),
    out: v.optional(text),
    filesUrl: v.optional(filesUrl),
    groups: v.optional(recordOf(groupName, group)),
    source: v.optional(source),
    index: v.optional(
      v.pipe(text, v.regex(INDEX_NAME, 'must be a file name with no folder, such as sitemap-index.xml')),
    ),
    outsideSitemaps: v.optional(v.array(text, 'must be a list of URLs')),
    locales: v.optional(
      settingsOf(
        {
          codes: v.union([v.array(text), recordOf(text, text)], "must be a list such as ['en', 'fr']"),
          default: v.optional(text),
          domains: v.optional(recordOf(text, domain)),
        },
        { codes: ['locales'], default: ['defaultLocale'] },
      ),
    ),
    exclude: v.optional(
      v.array(
        v.pipe(
          v.union(
            [
              v.pipe(text, v.maxLength(LIMITS.locLength, 'is longer than any URL')),
              v.instance(RegExp),
              callback<UrlTest>(),
            ],
            'must be a glob, a RegExp or a function',
          ),
          v.check(
            (pattern) => typeof pattern !== 'string' || pattern[0] !== '!',
            'starts with "!", but no pattern takes a URL back in. Name what to leave out, or use a RegExp',
          ),
        ),
        "must be a list such as ['/admin/**']",
      ),
    ),
    transform: v.optional(callback<Transform>()),
    trailingSlash: v.optional(oneOf('keep', 'always', 'never')),
    urlsPerFile: v.optional(urlsPerFile),
    bytesPerFile: v.optional(bytesPerFile),
    gzip: v.optional(flag),
    text: v.optional(flag),
    stylesheet: v.optional(flag),
    robots: v.optional(flag),
    skipInvalid: v.optional(flag),
    dateFormat: v.optional(oneOf('dmy', 'mdy')),
    encoding: v.optional(text),
    lastmod: v.optional(oneOf('build', 'content')),
    datesFile: v.optional(text),
    previous: v.optional(text),
    guard: v.optional(
      settingsOf({
        maxDrop: v.optional(share(0.2)),
        maxGrowth: v.optional(numberWhere((value) => value >= 0, 'a share of 0 or more; 1 allows doubling')),
      }),
    ),
    rules: v.optional(recordOf(v.string(), oneOf('error', 'warning', 'info', 'off'))),
    serve: v.optional(serveSchema),
  } satisfies Record<keyof Config, v.GenericSchema>,
  OTHER_NAMES,
)

export type CheckedConfig = v.InferOutput<typeof configSchema>
export type CheckedDomain = v.InferOutput<typeof domainSchema>
export type CheckedGroup = v.InferOutput<typeof groupSchema>

/** Checks the shape of a config, and names its faults together. */
export function checkConfig(config: unknown): CheckedConfig {
  const result = v.safeParse(configSchema, config)
  if (!result.success) throw configError(sentencesOf(result.issues, 'config'))
  checkRuleSettings(result.output.rules ?? {})
  return result.output
}
