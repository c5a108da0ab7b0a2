import type { AuditSummary, Step } from '../../check/audit/report.ts'
import { faultyIn } from '../../check/history/report.ts'
import { sum } from '../../model/sum.ts'
import { formatNumber } from '../../model/text.ts'
import { stepsIn } from './history.ts'

export interface TrendPoint {
  readonly at: string
  readonly value: number
  /** The part of the rise to it that comes from looking at more URLs, and so is no change of the site. */
  readonly learnt: number
}

/** One number over a site's audits. */
export interface Trend {
  readonly name: string
  readonly isOfFaults: boolean
  /** Oldest first. An audit without its evidence has none. */
  readonly points: TrendPoint[]
  /** The latest value. A plus marks one that may be higher. */
  readonly now: string
  /** `up 3 since 2025-03-04`. */
  readonly change: string
}

const STEP_NAMES: Record<Step, string> = {
  linked: 'Linked from the site',
  crawled: 'Crawled by Google',
  indexed: 'Indexed by Google',
  clicked: 'Clicked in search',
}

/** A trend takes two audits. */
export function trendsOf(audits: readonly AuditSummary[]): Trend[] {
  const plain = (countIn: (audit: AuditSummary) => number): TrendPoint[] =>
    audits.map((audit) => ({ at: audit.auditedAt, value: countIn(audit), learnt: 0 }))
  const faulty = plain(faultyIn).map((point, index) => ({
    ...point,
    learnt: index === 0 ? 0 : (audits[index]?.changes?.found ?? 0),
  }))
  const [listed, read] = [plain(({ urls }) => urls.listed), plain(({ latest }) => latest.read)]
  const trends = [
    { ...trendOf('Dropped or at risk', faulty), isOfFaults: true },
    trendOf('Listed in a sitemap', listed),
    ...(audits.some(({ pages }) => pages.isSample) ? [trendOf('Pages read so far', read)] : []),
    ...stepsIn(audits).map((step) => stepTrend(audits, step)),
  ]
  return trends.filter(({ points }) => points.length > 1)
}

function stepTrend(all: readonly AuditSummary[], step: Step): Trend {
  const known = all.flatMap(({ auditedAt: at, coverage, unknown }) => {
    const value = coverage?.[step]
    return value === undefined ? [] : { at, value, unknown: unknown?.[step] ?? 0 }
  })
  const points = known.map(({ at, value, unknown }, index) => {
    const before = known[index - 1] ?? { value, unknown }
    // The same goes the other way, when an audit has less evidence than the one before.
    const [rise, nowKnown] = [value - before.value, before.unknown - unknown]
    const learnt = rise * nowKnown > 0 ? Math.sign(rise) * Math.min(Math.abs(rise), Math.abs(nowKnown)) : 0
    return { at, value, learnt }
  })
  const trend = trendOf(STEP_NAMES[step], points)
  return known.at(-1)?.unknown ? { ...trend, now: `${trend.now}+` } : trend
}

function trendOf(name: string, points: TrendPoint[]): Trend {
  const now = points.at(-1)?.value ?? 0
  const learnt = sum(points.map((point) => point.learnt))
  const rise = now - (points[0]?.value ?? 0) - learnt
  const size = (change: number): string => formatNumber(Math.abs(change))
  const parts = [
    `${rise === 0 ? 'no change found' : `${rise > 0 ? 'up' : 'down'} ${size(rise)}`} since ${points[0]?.at.slice(0, 10)}`,
    learnt > 0 && `plus ${size(learnt)} among URLs not seen before`,
    learnt < 0 && `less ${size(learnt)} that were not seen again`,
  ]
  return { name, isOfFaults: false, points, now: formatNumber(now), change: parts.filter(Boolean).join(', ') }
}
