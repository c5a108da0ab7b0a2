import { type AuditProgress, LONG_AUDIT_SECONDS } from '../check/audit/progress.ts'
import { countOf, formatNumber } from '../model/text.ts'

export const PROJECT_RESUMES = 'With --project site.db, an audit that is stopped goes on where it was.'

export function progressText(progress: AuditProgress): string {
  const { files, urls, pages, pagesToCheck, crawled = 0, toCrawl = 0, inspected, isSlowed, secondsLeft } = progress
  const slowed = isSlowed && 'slowed down for the server'
  if (isCrawling(progress)) {
    const left = secondsLeft && `at least ${durationText(secondsLeft)} left`
    const done = `${countOf(crawled, 'URL')} crawled, ${formatNumber(toCrawl - crawled)} waiting`
    return [done, left, slowed].filter(Boolean).join(', ')
  }
  if (inspected && pagesToCheck === 0) return `${countOf(inspected, 'URL')} inspected`
  const read = `${countOf(urls, 'URL')} in ${countOf(files, 'file')}`
  if (pages === 0) return read
  // A narrow terminal cuts the line's end.
  const parts = [
    `${formatNumber(pages)} of ${countOf(pagesToCheck, 'page')} checked`,
    secondsLeft !== undefined && `about ${durationText(secondsLeft)} left`,
    slowed,
    read,
  ]
  return parts.filter(Boolean).join(', ')
}

/** For an audit without a project. Undefined unless it is long. */
export function projectSuggestion(progress: AuditProgress, secondsSoFar: number): string | undefined {
  const { secondsLeft = 0 } = progress
  // A crawl through pagination never sees far ahead, so the time that it has taken counts too.
  const [seconds, about] = isCrawling(progress) ? [secondsSoFar + secondsLeft, 'at least'] : [secondsLeft, 'about']
  return seconds < LONG_AUDIT_SECONDS
    ? undefined
    : `This will take ${about} ${durationText(seconds)}. ${PROJECT_RESUMES}`
}

/** The crawl comes before the sitemaps. */
function isCrawling({ crawled, files, urls }: AuditProgress): boolean {
  return crawled !== undefined && files + urls === 0
}

function durationText(seconds: number): string {
  if (seconds < 90) return countOf(Math.ceil(seconds), 'second')
  return seconds < 2 * 3600 ? countOf(Math.round(seconds / 60), 'minute') : countOf(Math.round(seconds / 3600), 'hour')
}
