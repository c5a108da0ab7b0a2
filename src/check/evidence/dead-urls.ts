import { groupBy } from '../../model/groups.ts'
import { onOwnOrigin, type Site } from '../../model/site.ts'
import { sum } from '../../model/sum.ts'
import { pathOf } from '../../model/url.ts'
import type { RuleEngine } from '../../rules/engine.ts'
import { isEndpoint, pageKeyOf, withoutQuery } from '../../site/pages/urls.ts'
import type { Target } from '../../site/targets/target.ts'
import type { PageAccess } from '../audit/pages/fetch-pages.ts'
import type { AuditRecord } from '../audit/record.ts'
import type { CrawledPages } from '../database/crawl-tables.ts'
import type { Join } from './join.ts'
import { answerOf, givesNoPage, type Reading } from './reading.ts'
import { BLOCKED, type UnlistedUrl } from './unlisted-urls.ts'

const PAGE_KINDS = ['indexable', 'respelled', 'canonical', 'not-html']

/** Puts the unlisted URLs that links lead to, and that give no page, before the rules. */
export function judgeLinks(urls: readonly UnlistedUrl[], crawled: CrawledPages, engine: RuleEngine): void {
  // Endpoints, such as a CDN's for e-mail links, often answer only a browser.
  const broken = urls.filter(({ url, reading }) => reading?.isDead && !isEndpoint(withoutQuery(pathOf(url))))
  const linking = crawled.pagesLinkingTo(broken.map(({ id }) => id))
  for (const { url, id, reading, violations } of broken) {
    const linkedFrom = linking.get(id)
    if (!reading || !linkedFrom) continue
    const place = { file: linkedFrom.first[0] as string, loc: url.href }
    violations.push(...engine.emit('brokenLink', { answer: reading.answer, linkedFrom, place: () => place }).violations)
  }
}

/** Puts the unlisted URLs with clicks that redirect to a page before the rules. Gives those whose page is reached well. */
export function judgeMoves(urls: readonly UnlistedUrl[], engine: RuleEngine, site: Site): string[] {
  const working = urls.filter(({ clicks, reading }) => clicks > 0 && reading && PAGE_KINDS.includes(reading.endKind))
  const keyOf = (url: string): string => pageKeyOf(withoutQuery(onOwnOrigin(url, site)))
  const isHome = (url: string): boolean => keyOf(url) === keyOf(site.url)
  const endOf = (url: string): string => (isHome(url) ? keyOf(url) : pageKeyOf(url))
  const byEnd = groupBy(working, ({ url, reading }) => endOf(reading?.finalUrl ?? url.href))
  /** By page: the other pages that redirect to it. */
  const arrivals = new Map(
    [...byEnd].map(([end, all]) => [end, new Set(all.map(({ url }) => keyOf(url.href)).filter((key) => key !== end))]),
  )
  const sound: string[] = []
  for (const each of working.sort((first, second) => second.clicks - first.clicks)) {
    const { clicks, reading, violations } = each
    const loc = each.url.href
    const before = violations.length
    // A home page may rightly choose a language with a temporary redirect.
    if (reading?.redirects && reading.finalUrl && !isHome(loc)) {
      const others = arrivals.get(endOf(reading.finalUrl))
      const move = {
        clicks,
        hops: reading.redirects,
        finalUrl: reading.finalUrl,
        endsAtHome: isHome(reading.finalUrl),
        arrivals: others?.has(keyOf(loc)) ? others.size : 0,
      }
      violations.push(...engine.emit('movedUrl', { ...move, place: () => ({ file: loc, loc }) }).violations)
    }
    const fault = canonicalFaultOf(each)
    if (fault) {
      const facts = { clicks, answer: `${reading?.answer}, which ${fault}`, place: () => ({ file: loc, loc }) }
      violations.push(...engine.emit('wrongCanonical', facts).violations)
    }
    if (violations.length === before) sound.push(loc)
  }
  return sound
}

/** Puts the unlisted copies with clicks before the rules. Gives the other URLs with clicks that answered. */
export function judgeCopies(
  urls: readonly UnlistedUrl[],
  engine: RuleEngine,
  { site, isPreview, folder }: Target,
): string[] {
  // A stand-in for the site cannot show how the site's twin hosts redirect.
  const keyOf = (url: string): string => pageKeyOf(isPreview || folder ? onOwnOrigin(url, site) : url)
  const clicked = urls.filter(({ clicks, reading }) => clicks > 0 && reading && reading.kind !== 'unanswered')
  for (const { url, clicks, original, reading, violations } of clicked.sort((a, b) => b.clicks - a.clicks)) {
    // Engines join the spellings of one URL by themselves.
    if (!original || reading?.kind !== 'indexable' || pageKeyOf(original) === keyOf(url.href)) continue
    const place = { file: site.url, loc: url.href }
    violations.push(...engine.emit('unlistedCopy', { clicks, original, place: () => place }).violations)
  }
  return clicked.filter(({ violations }) => violations.length === 0).map(({ url }) => url.href)
}

/** A sort order or a variant of a page rightly names that page, though it shows something else. */
function canonicalFaultOf({ url, reading, canonicalReading: target }: UnlistedUrl): string | undefined {
  if (!reading?.canonical || !target) return undefined
  if (target.isDead || target.endKind === 'noindex') return target.answer
  const isVariant = pageKeyOf(withoutQuery(url.href)) === pageKeyOf(withoutQuery(reading.canonical))
  const differs = reading.ownHash && target.ownHash && reading.ownHash !== target.ownHash
  return differs && !isVariant && !target.finalUrl ? 'shows other content' : undefined
}

/** A URL that had clicks. A listed one has a file and an entry's number. */
interface ClickedUrl {
  readonly url: string
  readonly clicks: number
  /** Absent when its page was not read. */
  readonly reading?: Pick<Reading, 'status' | 'endKind' | 'answer' | 'finalUrl' | 'isLocked'>
  readonly file?: string
  readonly number?: number
  readonly violations?: UnlistedUrl['violations']
}

/** Puts the URLs with clicks that give no indexable page before the rules, listed or not. Gives those that do give one. */
export function judgeTraffic(
  join: Join,
  record: AuditRecord,
  unlisted: readonly UnlistedUrl[],
  engine: RuleEngine,
  { target: { folder, isPreview }, policy }: PageAccess,
  expectsEveryPage: boolean,
): string[] {
  const clicked: ClickedUrl[] = []
  for (const { url, number, file, clicks } of join.clicked.values()) {
    const page = record.pageOf(number)
    const end = page?.endKind && { ...page, endKind: page.endKind }
    clicked.push({ url, clicks, reading: end && { ...end, answer: answerOf(end) }, file: file.url, number })
  }
  for (const { url, clicks, reading, violations } of unlisted) {
    if (clicks > 0) clicked.push({ url: url.href, clicks, reading, violations })
  }
  const isBlocked = (href: string): boolean => policy.blocksGooglebot({ href, origin: new URL(href).origin })

  function lossOf({ url, reading }: ClickedUrl): { answer: string; isBlocked?: true; isLocked?: true } | undefined {
    if (isBlocked(url)) return { answer: BLOCKED, isBlocked: true }
    if (!reading) return undefined
    const { endKind, status, finalUrl, answer, isLocked } = reading
    if (finalUrl && isBlocked(finalUrl))
      return { answer: `redirects to ${finalUrl}, which ${BLOCKED}`, isBlocked: true }
    // At the end of a redirect, a preview's noindex header is not told from a page's own.
    if (endKind === 'noindex') return finalUrl && isPreview ? undefined : { answer }
    // A preview may be locked as a whole.
    if (isLocked && !isPreview) return { answer, isLocked: true }
    // A folder's host may render or redirect a URL that has no file.
    return givesNoPage(endKind) && !(status === 404 && folder && !expectsEveryPage) ? { answer } : undefined
  }

  const lost = clicked
    .flatMap((each) => {
      const loss = lossOf(each)
      return loss ? { ...each, loss } : []
    })
    .sort((first, second) => second.clicks - first.clicks)
  const clicksOf = (urls: readonly ClickedUrl[]): number => sum(urls.map(({ clicks }) => clicks))
  const lostShare = clicksOf(lost) / clicksOf(clicked)
  for (const { url, file = url, number, reading, clicks, loss, violations } of lost) {
    const facts = { number, status: reading?.status, clicks, lostShare, place: () => ({ file, loc: url }) }
    const verdict = engine.emit('lostUrl', { ...facts, ...loss })
    if (number === undefined) violations?.push(...verdict.violations)
    else record.addFaults(number, verdict)
  }
  return clicked
    .filter(({ reading }) => reading && !reading.isLocked && PAGE_KINDS.includes(reading.endKind))
    .map(({ url }) => url)
}
