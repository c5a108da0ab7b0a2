import type { AuditFinding } from '../../check/audit/report.ts'

/** Names some of the record's rows. A field that is absent or empty means any. */
export interface UrlFilter {
  words?: string
  /** Verdicts with commas between them, or `listed`. */
  verdict?: string
  /** A rule, a blank and a severity. `fixed` in place of the severity means the rows that no longer have the fault. */
  finding?: string
  /** `harmful`: the fault drops a listed URL or puts it at risk. `to-fix`: it is an error or a warning. */
  faults?: string
  /** A file's URL, or positions among the report's files, as `0-4,7`. An index stands for the files below it. */
  file?: string
  section?: string
  /** `new`, `fixed`, or `left-faulty` for a delisted URL that had a fault. */
  change?: string
  /** A step, a blank, and how the URL stands there: see `Standing`. */
  funnel?: string
  /** Months, as `2025-01..2025-12`. `none` is for no valid date. */
  dates?: string
  /** Google's, for not indexing. */
  reason?: string
  /** A column of numbers, whose highest come first. */
  order?: string
}

/** `missed` includes `lost`, and `despite` is for a URL that reached the step though it missed an earlier one. */
export type Standing = 'reached' | 'missed' | 'lost' | 'despite' | 'known' | 'unknown'

export const LISTED: UrlFilter = { verdict: 'listed' }

export function ofFinding(finding: Pick<AuditFinding, 'rule' | 'severity' | 'clicksAtStake'>): UrlFilter {
  return { finding: `${finding.rule} ${finding.severity}`, order: finding.clicksAtStake ? 'clicks' : '' }
}

/** Runs of positions keep the filter short, even for 50,000 files. */
export function ofFiles(positions: readonly number[]): UrlFilter {
  const runs: [first: number, last: number][] = []
  for (const position of positions.toSorted((one, other) => one - other)) {
    const run = runs.at(-1)
    if (run?.[1] === position - 1) run[1] = position
    else runs.push([position, position])
  }
  return { file: runs.map(([first, last]) => (first === last ? first : `${first}-${last}`)).join(',') }
}

/** Undefined for a filter that names one file by its URL. */
export function positionsIn(file: string): [first: number, last: number][] | undefined {
  if (!/^[\d,-]+$/.test(file)) return undefined
  return file.split(',').map((run) => [Number(run.split('-')[0]), Number(run.split('-').at(-1))])
}
