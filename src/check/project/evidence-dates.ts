import { parseUrl } from '../../model/url.ts'
import { withoutEncoding } from '../../model/url-encoding.ts'
import type { SearchConsoleSource } from '../audit/report.ts'
import { answersAbout } from './evidence-google.ts'
import { fetchKeyOf } from './evidence-logs.ts'
import type { StoredProject } from './project.ts'

/** Google's word on a URL, and the time by which that was so. */
export interface DatedIndexState {
  readonly at: number
  readonly isIndexed: boolean
  readonly reason?: string
}

export interface EvidenceDates {
  /** Googlebot's fetch on the first day of the kept logs that has one. */
  readonly firstCrawledAt: number | undefined
  /** Each change, oldest first. */
  readonly indexStates: DatedIndexState[]
}

/** What a project's logs, exports and inspections say of one URL over time. */
export function evidenceDatesOf(project: StoredProject, url: string): EvidenceDates {
  const sql = 'SELECT min(latest) AS at FROM fetches WHERE url_key = ? AND count > 0'
  const inspected = answersAbout(project, url).flatMap(({ at, state }) =>
    state ? { at, isIndexed: state.isIndexed, reason: state.reason } : [],
  )
  const states = [...exportedStates(project, url), ...inspected].sort((first, second) => first.at - second.at)
  return {
    firstCrawledAt: project.row<{ at: number | null }>(sql, fetchKeyOf(url))?.at ?? undefined,
    indexStates: states.filter(
      ({ isIndexed, reason }, index) =>
        isIndexed !== states[index - 1]?.isIndexed || (!isIndexed && reason !== states[index - 1]?.reason),
    ),
  }
}

/** A page that search showed in some period was indexed by its end. */
function* exportedStates(project: StoredProject, url: string): Generator<DatedIndexState> {
  const wanted = withoutEncoding(url)
  const sql = 'SELECT given_at, about, rows FROM search_rows CROSS JOIN search_sources ON id = source_id'
  for (const part of project.rows<{ given_at: number; about: string; rows: string }>(sql)) {
    const { kind, reason, to = '' }: SearchConsoleSource = JSON.parse(part.about)
    const rows: { url: string; impressions?: number }[] = JSON.parse(part.rows)
    if (!rows.some((row) => row.impressions !== 0 && withoutEncoding(parseUrl(row.url)?.href ?? '') === wanted))
      continue
    yield { at: Date.parse(to) || part.given_at, isIndexed: kind !== 'not-indexed', reason }
  }
}
