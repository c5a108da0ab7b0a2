import type { AuditProgress } from '../check/audit/progress.ts'
import { countOf, formatNumber } from '../model/text.ts'

export const PROJECT_RESUMES = 'With --project site.db, an audit that is stopped goes on where it was.'
const LONG_SECONDS = 600

export function progressText(progress: AuditProgress): string {
  const { files, urls, pages, pagesToCheck, crawled, inspected, isSlowed, secondsLeft } = progress
  if (crawled && files === 0) return `${countOf(crawled, 'URL')} crawled`
  if (inspected && pagesToCheck === 0) return `${countOf(inspected, 'URL')} inspected`
  const read = `${countOf(urls, 'URL')} in ${countOf(files, 'file')}`
  if (pages === 0) return read
  // A narrow terminal cuts the line's end.
  const parts = [
    `${formatNumber(pages)} of ${countOf(pagesToCheck, 'page')} checked`,
    secondsLeft !== undefined && `about ${durationText(secondsLeft)} left`,
    isSlowed && 'slowed down for the server',
    read,
  ]
  return parts.filter(Boolean).join(', ')
}

/** For an audit without a project. Undefined unless it has long to go. */
export function projectSuggestion({ secondsLeft = 0 }: AuditProgress): string | undefined {
  if (secondsLeft < LONG_SECONDS) return undefined
  return `This will take about ${durationText(secondsLeft)}. ${PROJECT_RESUMES}`
}

function durationText(seconds: number): string {
  if (seconds < 90) return countOf(Math.ceil(seconds), 'second')
  return seconds < 2 * 3600 ? countOf(Math.round(seconds / 60), 'minute') : countOf(Math.round(seconds / 3600), 'hour')
}
