// Names and numbers as every report writes them.

import { type Basis, type Place, placeLine, type Severity } from '../model/finding.ts'
import { formatNumber } from '../model/text.ts'

/** Without the site's own origin. */
export function shortUrl(url: string, origin: string): string {
  return url.startsWith(`${origin}/`) ? url.slice(origin.length) : url
}

/** Never 0% for some, nor 100% for not quite all. */
export function percentOf(part: number, whole: number): string {
  const percent = part === 0 ? 0 : (part / whole) * 100
  if (percent > 0 && percent < 0.1) return '<0.1%'
  if (percent > 99.9 && percent < 100) return '>99.9%'
  if (percent > 100 && percent < 100.1) return '>100%'
  return `${formatNumber(Number(percent.toFixed(1)))}%`
}

export function numberOrDash(count: number | null): string {
  return count === null ? '-' : formatNumber(count)
}

/** In the units of the protocol's limit, which is 50 MiB. */
export function sizeOf(bytes: number): string {
  if (bytes < 1024) return `${bytes} B`
  return bytes < 1024 * 1024 ? `${Math.round(bytes / 1024)} KiB` : `${(bytes / 1024 / 1024).toFixed(1)} MiB`
}

export const SEVERITY_NAMES: Record<Severity, string> = { error: 'Error', warning: 'Warning', info: 'Info' }

export const BASIS_TEXT: Record<Basis, string> = {
  protocol: 'the sitemap protocol',
  google: "Google's documentation",
  'field-report': 'what site owners report, not official documentation',
  heuristic: "Mapwright's own judgement",
}

export function placeText(place: Place, origin = ''): string {
  // An unlisted URL is its own place.
  const loc = place.loc === place.file ? undefined : place.loc
  return placeLine({ ...place, loc, file: shortUrl(place.file, origin) })
}

export function verdictOf(exitCode: 0 | 1 | 2): string {
  return (['passed', 'failed', 'incomplete'] as const)[exitCode]
}
