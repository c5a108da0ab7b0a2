import { UsageError } from '../model/errors.ts'
import type { Site } from '../model/site.ts'
import { quote } from '../model/text.ts'
import { parseUrl } from '../model/url.ts'
import { checkRuleSettings } from '../rules/find-rule.ts'
import type { AuditOptions } from './report.ts'

export function checkOptions({ pages = 0, failOn = 'error', rules = {} }: AuditOptions): void {
  if (pages !== 'all' && !(Number.isInteger(pages) && pages >= 0)) {
    throw new UsageError('`pages` must be a whole number, or "all".')
  }
  if (!['error', 'warning', 'never'].includes(failOn)) throw new UsageError('`failOn` must be error, warning or never.')
  checkRuleSettings(rules)
}

/** Search Console shows a submitted sitemap by its path, so a path will do. */
export function submittedUrls(given: readonly string[], site: Site): string[] {
  return given.map((text) => {
    const trimmed = text.trim()
    const url = parseUrl(/^\/[^/]/.test(trimmed) ? site.origin + trimmed : trimmed)
    if (!url)
      throw new UsageError(`The submitted sitemap ${quote(text)} is not a URL. Write it as ${site.url}sitemap.xml.`)
    return url.href
  })
}
