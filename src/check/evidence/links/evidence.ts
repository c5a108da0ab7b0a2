import { withHints } from '../../../model/hint.ts'
import { countOf, shorten } from '../../../model/text.ts'
import { type ParsedUrl, parseUrl } from '../../../model/url.ts'
import { SOUND } from '../../../rules/verdict.ts'
import { isAnswered, reasonToLeaveOut, withoutNoindexHeader } from '../../../site/pages/classify.ts'
import { isAsset } from '../../../site/pages/urls.ts'
import type { UrlGroup, UrlPattern } from '../../../site/url-patterns.ts'
import type { PageAccess } from '../../audit/pages/fetch-pages.ts'
import type { SiteDatabase } from '../../database/site-database.ts'
import type { Evidence, Listed } from '../evidence.ts'
import type { KnownUrl } from '../url-matcher.ts'
import type { Crawl } from './crawl.ts'
import { countInlinks } from './inlinks.ts'
import { trapsOf } from './traps.ts'

/** With no more unread pages than either of these, orphans are still reported. */
const FEW_UNREAD = { pages: 3, share: 0.02 }

/** What the crawl says of each URL. With `expectsEveryPage`, a folder is taken to hold the whole site. */
export function linkEvidence(
  crawl: Crawl,
  listed: Listed,
  { target, policy }: PageAccess,
  database: SiteDatabase,
  expectsEveryPage: boolean,
): Evidence {
  const { site, folder } = target
  const { urls } = listed
  const traps = trapsOf(crawl, listed, site)
  const trapList = [...traps.values()]
  const inlinksOf = countInlinks(crawl.pages, database.urls, site)
  const indexable = new Set<number>()
  /** Why each page was not read, for those that may have links. */
  const unread: string[] = []
  let whyCut = crawl.whyCut ?? whyCutByLimit(crawl, traps)
  for (const page of crawl.pages.all()) {
    const known = urls.match(parseUrl(page.url) as ParsedUrl, 'crawl')
    if (trapList.some(({ covers }) => covers(page.url))) crawl.pages.markInTrap(page.url)
    const isMeant = known?.isListed || page.url === site.url
    if (!isAnswered(page)) unread.push(`${shorten(page.url)} could not be read`)
    else if (page.doubt) unread.push(`${shorten(page.url)} was not checked: ${page.doubt}`)
    else if (isMeant && folder && page.status === 404 && !expectsEveryPage)
      unread.push(`${shorten(page.url)} has no file in the folder`)
    // Where scripts make a page, they may make the menu too.
    if (isMeant && page.isEmptyShell && !page.redirect && !page.rendering)
      whyCut ??= `${shorten(page.url)} is empty until its scripts run.`
    // A preview's host sends a noindex header with every page.
    const reason = reasonToLeaveOut(target.isPreview ? withoutNoindexHeader(page) : page)
    if (known?.isListed === false && reason === undefined && !crawl.series.isFiller(page)) indexable.add(known.id)
  }
  let skipped = 0
  for (const url of crawl.pages.unfetched()) {
    urls.match(parseUrl(url) as ParsedUrl, 'crawl')
    if (crawl.isSkipped(url)) skipped++
  }
  const unreadPages = unread.length
  if (unreadPages > Math.max(FEW_UNREAD.pages, FEW_UNREAD.share * crawl.requests)) {
    whyCut ??= `${unread[0]}, and ${countOf(unreadPages - 1, 'other page')} were not read either.`
  }
  const isFinished = !whyCut && unreadPages + skipped === 0 && !crawl.patterns.all.some(isCut)

  /** Whether the crawl would know of a link to the URL. */
  function canTell({ url }: KnownUrl): boolean {
    if (whyCut || !`${url.href}/`.startsWith(site.url)) return false
    if (crawl.isSkipped(url.href) || isCut(crawl.patterns.find(url.href))) return false
    return crawl.hasAllUnfetched || (!isAsset(url.href) && policy.allowsFetching(url))
  }

  function firstLinkTo({ url }: KnownUrl): string | undefined {
    const from = inlinksOf(url.href)?.from
    return from === undefined ? undefined : database.urls.urlOf(from)
  }

  return {
    judgedRules: [
      ...(whyCut ? [] : ['page-orphan', 'crawl-trap']),
      ...(isFinished ? ['page-unlisted', 'link-broken'] : []),
    ],
    notChecked: whyCut
      ? [`Orphan pages, since the crawl was cut short: ${whyCut}`]
      : [
          ...unread.slice(0, FEW_UNREAD.pages).map((why) => `The links on a page, since ${why}.`),
          ...(skipped > 0 ? [`The links on ${countOf(skipped, 'skipped URL')}, which may lead to orphans.`] : []),
        ],
    judgeSite(engine) {
      for (const facts of trapList) engine.emit('trap', facts)
    },
    steps: { linked: (page) => inlinksOf(page.url.href) !== undefined || (canTell(page) ? false : undefined) },
    judge: (entry, engine) =>
      canTell(entry) && !inlinksOf(entry.url.href)
        ? engine.emit('unlinked', { entry, unreadPages, nofollowFrom: crawl.nofollowFrom(entry.url.href) })
        : SOUND,
    columnsOf(page) {
      const { count = canTell(page) ? 0 : undefined, depth } = inlinksOf(page.url.href) ?? {}
      return { inlinks: count, linkedFrom: firstLinkTo(page), depth }
    },
    signOfPage(page) {
      if (!indexable.has(page.id)) return undefined
      const from = firstLinkTo(page)
      return from ? `linked from ${from}` : 'the start of the crawl'
    },
    ...(crawl.series.traps.length > 0 && { isFiller: (page) => crawl.series.isFiller(page) }),
    summary: () => ({ crawl: { pages: crawl.requests, isFinished } }),
  }
}

function isCut(pattern: UrlPattern | undefined): boolean {
  return pattern !== undefined && (pattern.isCutAsRepeating || pattern.isCutAsEndless || pattern.isCutByLimit)
}

/** What is left of a trap leads nowhere else, so only other URLs that are left over count. */
function whyCutByLimit(crawl: Crawl, traps: ReadonlyMap<UrlGroup, unknown>): string | undefined {
  const { patterns, maxPages } = crawl
  if (patterns.all.every((pattern) => !pattern.isCutByLimit || pattern.isCutAsEndless || traps.has(pattern)))
    return undefined
  const hints = [{ option: 'crawlLimit', purpose: 'go further' }]
  return withHints(`it reached its limit of ${countOf(maxPages, 'URL')}.`, hints)
}
