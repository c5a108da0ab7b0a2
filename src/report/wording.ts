import type { AuditFinding, AuditReport } from '../audit/report.ts'
import type { Severity } from '../model/finding.ts'
import { countOf, formatNumber } from '../model/text.ts'

export const SEVERITY_NAMES: Record<Severity, string> = { error: 'Error', warning: 'Warning', info: 'Info' }

export const BASELINE_TEXT: Record<NonNullable<AuditFinding['baseline']>, string> = {
  new: 'new since the baseline',
  grown: 'more than in the baseline',
  known: 'known from the baseline',
}

export function verdictOf(exitCode: 0 | 1 | 2): string {
  return (['passed', 'failed', 'incomplete'] as const)[exitCode]
}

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

/** In the units of the protocol's limit, which is 50 MiB. */
export function sizeOf(bytes: number): string {
  if (bytes < 1024) return `${bytes} B`
  return bytes < 1024 * 1024 ? `${Math.round(bytes / 1024)} KiB` : `${(bytes / 1024 / 1024).toFixed(1)} MiB`
}

/** The result in one sentence. */
export function headlineOf({ urls: { listed, ok, atRisk, dropped }, files }: AuditReport): string {
  const read = files.some(({ problem }) => problem) ? 'that could be read' : 'listed'
  if (listed === 0) return 'No URLs could be read'
  if (ok === listed)
    return listed === 1 ? `The one URL ${read} is ok` : `All ${formatNumber(listed)} URLs ${read} are ok`
  const fate = [atRisk > 0 && 'at risk', dropped > 0 && 'dropped'].filter(Boolean).join(' or ')
  return `${formatNumber(listed - ok)} of ${countOf(listed, 'URL')} ${listed - ok === 1 ? 'is' : 'are'} ${fate}`
}

export function pagesText({ pages }: AuditReport): string {
  if (pages.checked === 0) return 'No pages checked'
  return `${countOf(pages.checked, 'page')} ${pages.isSample ? 'sampled' : 'checked'}`
}

/** Says so when the counts leave out files. */
export function unreadText({ files, complete }: AuditReport): string | false {
  const unread = files.filter(({ problem }) => problem).length
  const text = `${countOf(unread, 'sitemap file')} could not be read whole, so the numbers cover only what was read.`
  return unread > 0 && (complete ? text : `This audit is incomplete. ${text}`)
}
