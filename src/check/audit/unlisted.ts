import { byFrequency } from '../../model/groups.ts'
import { sectionOf } from '../../model/sections.ts'
import { countOf, formatNumber, shorten } from '../../model/text.ts'
import { pathOf } from '../../model/url.ts'
import type { RuleEngine } from '../../rules/engine.ts'
import { pageKeyOf } from '../../site/pages/urls.ts'
import type { UnlistedVerdict } from '../../sitemap/record/rows.ts'
import { addsNothing, type Reading } from '../evidence/reading.ts'
import type { UnlistedUrl } from '../evidence/unlisted-urls.ts'
import { LEAST_ALIKE } from '../evidence/url-matcher.ts'
import { Faults } from './faults.ts'
import type { UnlistedPage } from './pages/check-pages.ts'
import type { PageAccess } from './pages/fetch-pages.ts'
import { type Details, detailsOf } from './record.ts'
import { findUnnamedSitemaps } from './unnamed-sitemaps.ts'

const MOST_SECTIONS = 5

/** The final word on a URL that no sitemap lists. */
export interface UnlistedResult {
  readonly url: string
  readonly verdict: UnlistedVerdict
  readonly faults: Faults
  readonly details: Details | undefined
  readonly clicks: number
  readonly page?: Partial<Pick<Reading, 'status' | 'redirects' | 'finalUrl' | 'canonical' | 'endKind'>>
  /** What it gave, where no rule says so. */
  readonly remark?: string
}

export interface Unlisted {
  readonly results: readonly UnlistedResult[]
  /** How many are pages that belong in a sitemap. */
  readonly pages: number
  readonly notChecked: readonly string[]
}

interface Page extends Partial<UnlistedPage> {
  readonly url: string
  readonly known?: UnlistedUrl
}

/** Puts the unlisted pages of a folder and of the evidence before the rules, each once, and accounts for the other URLs. */
export async function judgeUnlisted(
  inFolder: readonly UnlistedPage[],
  known: readonly UnlistedUrl[],
  files: readonly { url: string }[],
  access: PageAccess,
  engine: RuleEngine,
): Promise<Unlisted> {
  const byKey = new Map<string, Page>(inFolder.map((file) => [pageKeyOf(file.url), file]))
  for (const { url } of known.filter(addsNothing)) byKey.delete(pageKeyOf(url.href))
  for (const each of known.filter(isPageToList)) {
    const key = pageKeyOf(each.url.href)
    if (!byKey.get(key)?.known) byKey.set(key, { url: each.url.href, path: byKey.get(key)?.path, known: each })
  }
  // A finding names only its first pages.
  const pages = [...byKey.values()].sort((first, second) => (second.known?.clicks ?? 0) - (first.known?.clicks ?? 0))
  const all = pages.map(({ url }) => url)
  const unnamedSitemaps = await findUnnamedSitemaps(access, all, files)
  const results: UnlistedResult[] = []
  const reported = new Set<UnlistedUrl | undefined>()
  // A page with no file of its own is placed at the first sitemap.
  for (const { url, path, known } of pages) {
    const isRead = path !== undefined || (known !== undefined && wasRead(known))
    const detail = known && (isRead ? known.sign : `${known.sign}; its page was not read`)
    const place = { file: path ?? files[0]?.url ?? '', loc: url }
    const { violations } = engine.emit('unlistedPage', { url, all, detail, unnamedSitemaps, place: () => place })
    if (violations.length === 0) continue
    results.push({
      url,
      verdict: 'unlisted',
      clicks: known?.clicks ?? 0,
      faults: Faults.NONE.and({ violations }),
      details: detailsOf(violations),
      page: isRead ? (known?.reading ?? { status: 200 }) : undefined,
    })
    reported.add(known)
  }

  const others = known.filter((each) => !each.isPrivate && !reported.has(each)).map(resultOf)
  return {
    results: [...results, ...others.filter(isDead), ...others.filter((each) => !isDead(each))],
    pages: pages.length,
    notChecked: unreadSentences(known, access.target.site.basePath),
  }
}

/** A URL that only logs know may be private, so it counts as read only when its page leaves no doubt. */
function wasRead({ reading, isPrivate }: UnlistedUrl): boolean {
  return reading !== undefined && reading.kind !== 'unanswered' && !(isPrivate && reading.isDoubtful)
}

function isPageToList(known: UnlistedUrl): boolean {
  if (known.sign === undefined || addsNothing(known)) return false
  return wasRead(known) ? known.reading?.kind === 'indexable' || known.reading?.kind === 'respelled' : !known.isPrivate
}

function resultOf({ url, clicks, reading, original, violations, whyUnread }: UnlistedUrl): UnlistedResult {
  const answer = original ? `is the same as ${original}` : (reading?.answer ?? whyUnread)
  const verdict = reading?.isDead || violations.some(({ rule }) => rule.isLostTraffic) ? 'dead' : 'other'
  return {
    url: url.href,
    verdict,
    clicks,
    faults: Faults.NONE.and({ violations }),
    details: detailsOf(violations),
    page: reading,
    remark: violations.length > 0 ? undefined : answer,
  }
}

function isDead({ verdict }: UnlistedResult): boolean {
  return verdict === 'dead'
}

function unreadSentences(known: readonly UnlistedUrl[], basePath: string): string[] {
  const unread = known.filter((each) => !wasRead(each))
  const clicked = known
    .filter(({ clicks, violations }) => clicks > 0 && violations.length === 0)
    .filter(({ reading }) => !reading || reading.endKind === 'unanswered' || reading.endKind === 'restricted')
    .sort((first, second) => second.clicks - first.clicks)
  const [top] = clicked
  const logged = unread.filter(({ isPrivate, sign }) => isPrivate && sign)
  const where = byFrequency(logged.map(({ url }) => sectionOf(pathOf(url), basePath)))
    .filter(([, count]) => count >= LEAST_ALIKE)
    .slice(0, MOST_SECTIONS)
    .map(([section, count]) => `${formatNumber(count)} under ${shorten(section)}`)
    .join(', ')
  return [
    top !== undefined &&
      `The pages of ${countOf(clicked.length, 'unlisted URL')} with clicks. ${shorten(top.url.href)} had the most, ${formatNumber(top.clicks)}, and ${top.reading?.answer ?? top.whyUnread}.`,
    logged.length > 0 &&
      `${countOf(logged.length, 'unlisted URL')} that only the logs name, and that may be private${where && ` (${where})`}.`,
  ].filter((sentence) => sentence !== false)
}
