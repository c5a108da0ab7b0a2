import type { Entry } from '../model/entry.ts'
import type { SourceInput } from '../model/source.ts'
import type { GuardLimits } from '../rules/events.ts'
import type { RuleSettings } from '../rules/rule.ts'
import type { ChildLastmod, ServeConfig } from './serve.ts'

/** One config drives `generate`, `serve`, the handler and the adapters. Paths are relative to the working folder. */
export interface Config {
  /** The public URL, base path included. An unset variable is a config error. */
  site?: string | URL
  /** The folder that is served at `site`. */
  out?: string
  /** Named parts of the site, each with files of its own. */
  groups?: Record<string, SourceInput | GroupConfig>
  /** Entries that need no group name. Their files are `sitemap-0.xml` and so on. */
  source?: SourceInput
  /** The index's file name. Default: `sitemap.xml`. */
  index?: string
  /** URLs of sitemaps that something else makes. An index among them is replaced by its children. */
  outsideSitemaps?: readonly string[]
  locales?: LocalesConfig
  /** Paths to leave out: globs such as `/admin/**`, or regular expressions. */
  exclude?: readonly (string | RegExp)[]
  /** Default: `keep`. */
  trailingSlash?: 'keep' | 'always' | 'never'
  /** Default: 50,000; 2,000 for a paged source; 1,000 for news. */
  urlsPerFile?: number
  /** Measured before gzip. Default: 25,000,000. */
  bytesPerFile?: number
  gzip?: boolean
  /** Write the children as text sitemaps, which hold URLs alone. */
  text?: boolean
  /** Create robots.txt when the output folder has none. */
  robots?: boolean
  /** Leave out invalid entries, where they would fail the run. */
  skipInvalid?: boolean
  /** How to read a date such as 03/04/2024. */
  dateFormat?: 'dmy' | 'mdy'
  /** The encoding of list files. Default: UTF-8. */
  encoding?: string
  /** Dates for entries that have none: the run's time, or the time a built page's content last changed. */
  lastmod?: 'build' | 'content'
  /** Where `lastmod: 'content'` keeps its record. Default: `mapwright-dates.json`. */
  datesFile?: string
  /** The folder or live site to compare with. Default: `out`. */
  previous?: string
  guard?: Partial<GuardLimits>
  rules?: RuleSettings
  /** For `createHandler` and `mapwright serve`. */
  serve?: ServeConfig
}

export interface GroupConfig {
  source: SourceInput
  /** Gives each entry a key, and each key files of its own, so that a change in one key rewrites one child. */
  partition?: Partition
  urlsPerFile?: number
  bytesPerFile?: number
  /** The most files this group may fill. */
  maxFiles?: number
  /** What to do with content past `maxFiles`. Default: `fail`. */
  overCap?: 'fail' | 'cut'
  /** The share by which a paged source's count may differ from its items. Default: 0.01. */
  countTolerance?: number
  /** Makes this a Google News sitemap of the last two days. */
  news?: { name: string; language: string }
  allowEmpty?: boolean
  /** `false` keeps this group out of the links that `locales` derives. */
  locales?: false
  /** Gives a child's date in a served index. */
  childLastmod?: ChildLastmod
}

/** `entry.loc` is absolute and encoded. */
export type Partition = (entry: Readonly<Entry>) => string | number | null | undefined

export interface LocalesConfig {
  /** Path prefixes that are hreflang codes, or each prefix with its code, as `{ uk: 'en-GB' }`. */
  codes: readonly string[] | Readonly<Record<string, string>>
  /** The prefix of the `x-default` version. A path without any prefix counts as this locale's. */
  default?: string
}

export function defineConfig(config: Config): Config {
  return config
}
