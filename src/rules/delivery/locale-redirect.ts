import { hreflangProblem } from '../../model/language.ts'
import type { FileFacts } from '../audit-events.ts'

export const MATCHER_FIX = "Leave *.xml and robots.txt out of the locale middleware's matcher."

/** Whether a redirect put a locale in front of the path, as locale middleware does. */
export function gainsLocale({ url, finalUrl, redirects }: FileFacts): boolean {
  const asked = new URL(url).pathname
  return [...redirects.map((hop) => hop.url), finalUrl].some((later) => {
    const segments = new URL(later).pathname.split('/')
    if (segments.length !== asked.split('/').length + 1) return false
    return segments.some(
      (segment, index) =>
        segments.toSpliced(index, 1).join('/') === asked && !hreflangProblem(segment.replace('_', '-')),
    )
  })
}
