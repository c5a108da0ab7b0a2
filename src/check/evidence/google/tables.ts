import type { SiteDatabase } from '../../database/site-database.ts'
import type { IndexState, Performance } from './search-console.ts'

type Figures = Omit<Performance, 'url'>

interface Source {
  readonly number: number
  readonly since: number
  readonly dated: number
}

/** A page's sections and tracking links have rows of their own in one source, which add up. */
export function addFigures(database: SiteDatabase, id: number, source: Source, figures: Figures): void {
  database.run(
    `INSERT INTO performance VALUES (?, ?, ?, ?, ?, ?)
     ON CONFLICT DO UPDATE SET clicks = clicks + excluded.clicks, impressions = impressions + excluded.impressions`,
    ...[id, source.number, source.since, source.dated, figures.clicks, figures.impressions],
  )
}

/** The periods of two sources may overlap, so their figures never add up. The larger stand, unless a later audit was given newer ones. */
export function figuresIn(database: SiteDatabase): (id: number) => Figures | undefined {
  const rowsOf = database.rowsById<Figures & { id: number }>(
    `SELECT url_id AS id, clicks, impressions FROM performance
     WHERE url_id BETWEEN ? AND ? ORDER BY url_id, dated DESC, clicks DESC, impressions DESC`,
  )
  return (id) => rowsOf(id)[0]
}

export function wasShownAfter(database: SiteDatabase, id: number, time: number): boolean {
  return (
    database.row('SELECT 1 FROM performance WHERE url_id = ? AND impressions > 0 AND since > ?', id, time) !== undefined
  )
}

/** Keeps the later of two states. */
export function addIndexState(database: SiteDatabase, id: number, asOf: number, state: IndexState): void {
  database.run(
    `REPLACE INTO index_states SELECT ?1, ?2, ?3, ?4, ?5
     WHERE NOT EXISTS (SELECT 1 FROM index_states WHERE url_id = ?1 AND as_of > ?2)`,
    ...[id, asOf, state.isIndexed, state.reason ?? null, state.canonical ?? null],
  )
}

export function indexStatesIn(database: SiteDatabase): (id: number) => IndexState | undefined {
  const rowsOf = database.rowsById<{ id: number; is_indexed: number; reason: string | null; canonical: string | null }>(
    'SELECT url_id AS id, is_indexed, reason, canonical FROM index_states WHERE url_id BETWEEN ? AND ?',
  )
  return (id) => {
    const [row] = rowsOf(id)
    return (
      row && { isIndexed: row.is_indexed === 1, reason: row.reason || undefined, canonical: row.canonical || undefined }
    )
  }
}
