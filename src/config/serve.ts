import * as v from 'valibot'
import type { DateInput } from '../model/entry-input.ts'
import type { Severity } from '../model/finding.ts'
import { atLeast, callback, flag, seconds, settingsOf } from './values.ts'

const YEAR_SECONDS = 31_536_000
const HOUR_SECONDS = 3600

export interface ServeConfig {
  /** How long a file is served before its source is read again. Default: 600. */
  cacheSeconds?: number
  /** The most bytes kept of the paged groups' children, and again of the other groups'. Default: 64,000,000. */
  cacheBytes?: number
  /** How long one paged child or one other group may take to read, retries included. Default: 90. */
  timeoutSeconds?: number
  /** When some batches of a child fail and there is no earlier copy, serve those that arrived in place of a 503. */
  allowPartial?: boolean
  /** The index's date for children that have no other. Fix it at build time, never with `new Date()`. */
  deployedAt?: DateInput
  /** Hears every mismatch, cap and failure. Default: a line in the log. */
  onProblem?: (problem: ServeProblem) => unknown
}

export interface ServeProblem {
  /** A rule's id, such as `count-mismatch`, or one of the handler's, such as `source-failed`. */
  readonly kind: string
  readonly severity: Severity
  /** What happened and what to do. */
  readonly message: string
  /** Absent when the problem is no one group's. */
  readonly group?: string
  /** What was thrown, if anything was. */
  readonly error?: unknown
}

type MaybeDate = DateInput | null | undefined

/** The child holds up to `limit` of the group's items, from `offset` on. */
export type ChildLastmod = (child: {
  name: string
  offset: number
  limit: number
  signal: AbortSignal
}) => MaybeDate | PromiseLike<MaybeDate>

export const serveSchema = settingsOf({
  cacheSeconds: v.optional(seconds(0, YEAR_SECONDS)),
  cacheBytes: v.optional(atLeast(1)),
  timeoutSeconds: v.optional(seconds(0.001, HOUR_SECONDS)),
  allowPartial: v.optional(flag),
  deployedAt: v.optional(v.union([v.string(), v.number(), v.date()], 'must be a date')),
  onProblem: v.optional(callback<NonNullable<ServeConfig['onProblem']>>()),
} satisfies Record<keyof ServeConfig, v.GenericSchema>)
