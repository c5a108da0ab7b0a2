import * as z from 'zod'
import { LIMITS } from '../model/limits.ts'
import { isSource, type SourceInput } from '../model/source.ts'
import type { Config, GroupConfig, Partition } from './config.ts'
import { type ChildLastmod, serveSchema } from './serve.ts'
import { callback } from './values.ts'

// Names go into file names, URLs and XML comments, where `--` is not allowed.
const GROUP_NAME = /^(?!.*--)[A-Za-z0-9](?:[\w-]{0,58}[A-Za-z0-9])?$/
const INDEX_NAME = /^(?!.*--)\w[\w.-]{0,100}\.xml$/

export function isSourceInput(value: unknown): value is SourceInput {
  if (typeof value === 'function' || isSource(value)) return true
  return typeof value === 'object' && value !== null && (Symbol.iterator in value || Symbol.asyncIterator in value)
}

function wholeNumber(most: number, why: string): z.ZodNumber {
  const error = `must be a whole number from 1 to ${most}, ${why}`
  return z.number({ error }).int({ error }).min(1, { error }).max(most, { error })
}

const source = z.custom<SourceInput>(isSourceInput, {
  error: "must be an array, a function that gives entries, a stream, or a source such as fromFile('urls.csv')",
})
const urlsPerFile = wholeNumber(LIMITS.entriesPerFile, "the protocol's limit")
const bytesPerFile = wholeNumber(LIMITS.bytesPerFile, "the protocol's limit")
const text = z.string().trim().min(1, { error: 'must not be empty' })

export const groupSchema = z.strictObject({
  source,
  partition: callback<Partition>().optional(),
  urlsPerFile: urlsPerFile.optional(),
  bytesPerFile: bytesPerFile.optional(),
  maxFiles: wholeNumber(LIMITS.entriesPerFile, 'the most that an index holds').optional(),
  overCap: z.enum(['fail', 'cut']).optional(),
  countTolerance: z.number().min(0).max(1, { error: 'must be a share from 0 to 1, such as 0.05' }).optional(),
  news: z.strictObject({ name: text, language: text }).optional(),
  allowEmpty: z.boolean().optional(),
  locales: z.literal(false).optional(),
  childLastmod: callback<ChildLastmod>().optional(),
} satisfies Record<keyof GroupConfig, z.ZodType>)

const groupName = z.string().regex(GROUP_NAME)
const group = z.preprocess(
  (value) => (isSourceInput(value) || !isObject(value) ? { source: value } : value),
  groupSchema,
)

export const configSchema = z.strictObject({
  site: z.union([z.string(), z.instanceof(URL)], { error: 'must be a URL such as https://example.com' }).optional(),
  out: text.optional(),
  groups: z.record(groupName, group).optional(),
  source: source.optional(),
  index: z
    .string()
    .regex(INDEX_NAME, { error: 'must be a file name with no folder, such as sitemap-index.xml' })
    .optional(),
  outsideSitemaps: z.array(text).optional(),
  locales: z
    .strictObject({
      codes: z.union([z.array(text), z.record(text, text)], { error: "must be a list such as ['en', 'fr']" }),
      default: text.optional(),
    })
    .optional(),
  exclude: z.array(z.union([text, z.instanceof(RegExp)], { error: 'must be a glob or a RegExp' })).optional(),
  trailingSlash: z.enum(['keep', 'always', 'never']).optional(),
  urlsPerFile: urlsPerFile.optional(),
  bytesPerFile: bytesPerFile.optional(),
  gzip: z.boolean().optional(),
  text: z.boolean().optional(),
  robots: z.boolean().optional(),
  skipInvalid: z.boolean().optional(),
  dateFormat: z.enum(['dmy', 'mdy']).optional(),
  encoding: text.optional(),
  lastmod: z.enum(['build', 'content']).optional(),
  datesFile: text.optional(),
  previous: text.optional(),
  guard: z
    .strictObject({
      maxDrop: z.number().min(0).max(1, { error: 'must be a share from 0 to 1, such as 0.2' }).optional(),
      maxGrowth: z.union([z.number().min(0), z.literal(Number.POSITIVE_INFINITY)]).optional(),
    })
    .optional(),
  rules: z.record(z.string(), z.enum(['error', 'warning', 'info', 'off'])).optional(),
  serve: serveSchema.optional(),
} satisfies Record<keyof Config, z.ZodType>)

export type CheckedConfig = z.output<typeof configSchema>
export type CheckedGroup = z.output<typeof groupSchema>

function isObject(value: unknown): boolean {
  return typeof value === 'object' && value !== null && !(value instanceof Promise)
}
