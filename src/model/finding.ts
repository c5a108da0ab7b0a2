/** How serious a finding is. By default, only an `error` fails a run. */
export type Severity = 'error' | 'warning' | 'info'

/** What a fault does to a listed URL. */
export type Effect = 'none' | 'at-risk' | 'dropped'

export function worseEffect(first: Effect, second: Effect): Effect {
  return first === 'dropped' || second === 'none' ? first : second
}

/** How sure a rule is: from the protocol's own text down to a rule of thumb. */
export type Basis = 'protocol' | 'google' | 'field-report' | 'heuristic'

/** Where a fault is: its file, and its line and URL where it has them. */
export interface Place {
  /** A sitemap's URL, an input file's path, or a group. */
  file: string
  /** Counted from 1. In a source that has no lines, the item's position. */
  line?: number
  column?: number
  loc?: string
  /** What is wrong here in particular. */
  detail?: string
}

/** One fault, however many times it occurs. */
export interface Finding {
  rule: string
  severity: Severity
  /** The worst that it does to a URL. */
  effect: Effect
  basis: Basis
  /** Exact, while `places` holds only a few examples. */
  count: number
  /** What `count` counts. */
  unit: 'URL' | 'file' | 'page' | 'group' | 'line' | 'place' | 'pattern' | 'day'
  /** How many files the fault occurs in. */
  files: number
  message: string
  fix: string
  places: Place[]
}

/** Whether a rule or a finding is about single URLs, and not about files or the site. */
export function countsUrls({ unit = 'URL' }: Partial<Pick<Finding, 'unit'>>): boolean {
  return unit === 'URL' || unit === 'page'
}

/** `file:line:column  loc  detail`, with whatever is known. */
export function placeLine({ file, line, column, loc, detail }: Place): string {
  const position = [file, line, line && column].filter(Boolean).join(':')
  return [position, loc, detail].filter(Boolean).join('  ')
}

/** A rule, for someone who has never heard of a sitemap. */
export interface PlainWords {
  /** It heads a finding of many URLs, and also stands beside a single one. */
  readonly title: string
  /** What the fault does to the pages that it touches. */
  readonly harm: string
  /** It must hold for every cause of the rule. The exact fix is that of the finding. */
  readonly todo: string
}

/** A finding keeps this many of its places. */
export const MOST_PLACES = 5
