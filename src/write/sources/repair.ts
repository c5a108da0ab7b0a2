import { DAY_MS, parseW3cDate } from '../../model/date.ts'
import type { Entry } from '../../model/entry.ts'
import type { Place } from '../../model/finding.ts'
import { withHints } from '../../model/hint.ts'
import { type Batch, excluded, isItemMark, type SourceContext, sitesOf, unreadable } from '../../model/source.ts'
import { countOf, formatNumber, quote, shorten } from '../../model/text.ts'
import { isInFolder, parseUrl } from '../../model/url.ts'
import { traitsOf } from '../../rules/all-rules.ts'
import { overviewsAmong } from '../../site/pages/overviews.ts'
import { pageKeyOf } from '../../site/pages/urls.ts'
import type { RecordItem } from '../../sitemap/lists/list.ts'
import { isAuditVerdict, recordWord } from '../../sitemap/lists/names.ts'
import { LISTED_VERDICTS } from '../../sitemap/record/rows.ts'
import { normaliseDate } from '../pipeline/normalise/date.ts'

const LISTED: readonly string[] = LISTED_VERDICTS
const SOUND_KINDS = ['indexable', 'respelled', 'not-html']
const TEMPORARY_HOP = /\((?:302|303|307)\) ->/
const BATCH_SIZE = 500
const MOST_NAMED = 10

/** What the audit saw of one URL. */
interface Row {
  readonly url: string
  readonly verdict: string
  /** What its rules ask of a repair. */
  readonly asks: readonly string[]
  readonly hasLostTraffic: boolean
  readonly status: number
  readonly cells: RecordItem['auditRow']
  /** The row as any list gives it. */
  readonly item: unknown
  readonly place: Place
}

type Decision =
  | { readonly action: 'keep'; readonly isTargetUnread?: boolean }
  | { readonly action: 'add' }
  | { readonly action: 'leave-out'; readonly reason: string }
  | { readonly action: 'replace'; readonly reason: 'redirect' | 'canonical'; readonly target: string }

const KEEP: Decision = { action: 'keep' }

/** The sitemap that an audit's record calls for. All rows are held, since one may be the target of another. */
export async function* repair(batches: readonly Batch[], context: SourceContext): AsyncGenerator<Batch> {
  const rows = batches.flatMap((batch) => batch.items.map((item, index) => rowOf(item, batch.placeOf(index))))
  const decisions = decideAll(rows, context)
  const old = await oldEntries(context)
  const moves = new Map(rows.map(({ url }, index) => [url, destinationOf(url, decisions[index] as Decision)]))
  // A target that was listed has a decision of its own.
  const settled = new Set(
    rows.filter(({ url, verdict }) => LISTED.includes(verdict) || moves.get(url) === url).map(({ url }) => url),
  )
  // A page takes over the old entry of the URL that it replaces, unless it replaces several.
  const former = new Map<string | undefined, string | undefined>()
  for (const [url, target] of moves) if (target !== url) former.set(target, former.has(target) ? undefined : url)
  const oldEntryOf = (url: string): Entry | undefined => old.entries.get(url) ?? old.entries.get(former.get(url) ?? '')
  const lines: { item: unknown; place: Place; addedFor?: string }[] = []
  let badDates = 0

  function entryOf({ url, item, asks }: Row, loc: string): object {
    const own = loc === url && typeof item === 'object' && !isItemMark(item) ? (item as Partial<Entry>) : {}
    const lastmod = asks.includes('date') && !isUsableDate(own.lastmod) ? undefined : own.lastmod
    if (own.lastmod && !lastmod) badDates++
    const before = oldEntryOf(loc)
    const given = Object.entries(own).filter(([key, value]) => value !== undefined && key !== 'url')
    return { ...(before && withMovedLinks(before, moves)), ...Object.fromEntries(given), loc, lastmod }
  }

  for (const [index, row] of rows.entries()) {
    const { url, place } = row
    const decision = decisions[index] as Decision
    if (decision.action === 'keep')
      lines.push({ item: url && !isItemMark(row.item) ? entryOf(row, url) : row.item, place })
    else if (decision.action === 'add') lines.push({ item: entryOf(row, url), place, addedFor: 'unlisted' })
    else lines.push({ item: excluded(decision.reason, url || undefined), place })
    if (decision.action !== 'replace' || settled.has(decision.target)) continue
    settled.add(decision.target)
    lines.push({ item: entryOf(row, decision.target), place, addedFor: `${decision.reason}-target` })
  }
  // These were listed after the audit, so nothing is known against them.
  for (const [url, place] of old.places) {
    if (!moves.has(url) && !settled.has(url))
      lines.push({ item: withMovedLinks(old.entries.get(url) as Entry, moves), place })
  }

  const unread = decisions.filter((decision) => decision.action === 'keep' && decision.isTargetUnread).length
  if (unread > 0) {
    context.note(
      `A canonical that the audit did not read replaced nothing, so ${countOf(unread, 'URL stays', 'URLs stay')}. Audit again with a crawl.`,
    )
  }
  const added = rows.filter((_, index) => decisions[index]?.action === 'add').map(({ url }) => shorten(url))
  if (added.length > 0) context.note(`Added ${countOf(added.length, 'page')} that no sitemap listed: ${someOf(added)}.`)
  const lost = lostClicksText(rows, decisions)
  if (lost) context.note(lost)
  const stay = rows.filter((row, index) => row.hasLostTraffic && decisions[index]?.action === 'keep')
  if (stay.length > 0) {
    const urls = `${countOf(stay.length, 'URL')} that had clicks and gave the audit no indexable page`
    context.note(`Kept ${urls}: ${someOf(stay.map(({ url }) => shorten(url)))}. Fix the pages.`)
  }
  if (badDates > 0) context.note(`Left off ${countOf(badDates, 'date')} of the record that cannot be right.`)
  if (old.entries.size === 0) {
    const loss = 'A record holds no hreflang links, images or videos, so any that the old sitemap has are lost.'
    context.note(withHints(loss, [{ option: 'previous', value: context.site.url, purpose: 'keep them' }]))
  }
  for (let start = 0; start < lines.length; start += BATCH_SIZE) {
    const some = lines.slice(start, start + BATCH_SIZE)
    yield {
      items: some.map(({ item }) => item),
      addedFor: some.map(({ addedFor }) => addedFor),
      placeOf: (index) => some[index]?.place as Place,
    }
  }
}

/** The listed ones come first, since the repair takes those out. An old URL that redirects well has lost nothing. */
function lostClicksText(rows: readonly Row[], decisions: readonly Decision[]): string | undefined {
  const lost = rows
    .flatMap(({ url, verdict, cells }, index) => {
      const decision = decisions[index] as Decision
      const clicks = Number(cells.clicks)
      if (!(clicks > 0) || !('reason' in decision) || (verdict === 'other' && !cells.rules)) return []
      if (decision.action === 'replace' && decision.reason === 'redirect') return []
      const other = cells.finalurl ? `it redirects to ${shorten(cells.finalurl)}` : 'no page of its own'
      const reason = verdict === 'dead' ? 'no indexable page' : verdict === 'other' ? other : decision.reason
      const why = decision.action === 'replace' ? `its canonical is ${shorten(decision.target)}` : reason
      const text = `${shorten(url)} (${countOf(clicks, 'click')}; ${why})`
      return { text, clicks, isListed: Number(LISTED.includes(verdict)) }
    })
    .sort((first, second) => second.isListed - first.isListed || second.clicks - first.clicks)
  if (lost.length === 0) return undefined
  const advice = 'A sitemap cannot bring their visitors back: fix the pages that are meant for search.'
  return `Left out ${countOf(lost.length, 'URL')} that had clicks: ${someOf(lost.map(({ text }) => text))}. ${advice}`
}

function someOf(texts: readonly string[]): string {
  const more = texts.length > MOST_NAMED ? ` and ${formatNumber(texts.length - MOST_NAMED)} more` : ''
  return texts.slice(0, MOST_NAMED).join(', ') + more
}

/** An item that is no row of the record, such as a broken line, passes through with no URL. */
function rowOf(given: unknown, place: Place): Row {
  const { auditRow: cells = {}, item = given } = Object(given) as Partial<RecordItem>
  const { loc = '', rules = '', status } = cells
  const verdict = recordWord(cells.verdict ?? '')
  if (verdict && !isAuditVerdict(verdict)) {
    return rowOf(
      unreadable(`${quote(verdict)} is no verdict of an audit. Correct it, or clear it to keep the URL.`, loc),
      place,
    )
  }
  const traits = rules.split(/[\s,]+/).map(traitsOf)
  const asks = traits.flatMap(({ repair }) => repair ?? [])
  // Without a project, the same audit would have called it unlisted.
  const isUnlistedPage = verdict === 'delisted' && traits.some(({ needs }) => needs === 'unlisted-pages')
  return {
    url: parseUrl(loc)?.href ?? loc,
    verdict: isUnlistedPage ? 'unlisted' : verdict,
    asks,
    hasLostTraffic: traits.some(({ isLostTraffic }) => isLostTraffic),
    status: Number(status),
    cells,
    item,
    place,
  }
}

function decideAll(rows: readonly Row[], context: SourceContext): Decision[] {
  const listed = rows.filter(({ verdict }) => LISTED.includes(verdict))
  // When most URLs have no file, the folder is more likely the wrong one.
  const trustsFolder = listed.filter(({ asks }) => asks.includes('no-file')).length * 2 < listed.length
  const isOnSite = (href: string): boolean => sitesOf(context).some(({ url }) => isInFolder(href, url))
  const byUrl = new Map(rows.toReversed().map((row) => [row.url, row]))
  const overviews = overviewsAmong(
    rows.flatMap(({ url, verdict }) => (verdict === 'unlisted' ? url : [])),
    context.site.url,
    (url) => LISTED.includes(byUrl.get(url)?.verdict ?? ''),
  )

  /** `isTarget`: a URL that has a canonical of its own is no sound target. */
  function decide(row: Row, isTarget = false): Decision {
    const { url, verdict, asks, status, cells } = row
    const [finalUrl, canonical] = [cells.finalurl, cells.canonical].map((text) => parseUrl(text ?? '')?.href)
    if (verdict === '') return KEEP
    if (verdict === 'unlisted') return decideUnlisted(row, canonical, overviews.has(url))
    if (!LISTED.includes(verdict)) return { action: 'leave-out', reason: verdict }
    if (!parseUrl(url) && url[0] !== '/') return { action: 'leave-out', reason: 'not-a-url' }
    if (asks.includes('blocked')) return { action: 'leave-out', reason: 'robots' }
    if (asks.includes('no-file')) return trustsFolder ? { action: 'leave-out', reason: 'gone' } : KEEP
    if (status === 404 || status === 410 || asks.includes('gone')) return { action: 'leave-out', reason: 'gone' }
    // A refusal or a server's failure may be over by now.
    if (status >= 400) return KEEP
    if (asks.includes('noindex')) return { action: 'leave-out', reason: 'noindex' }
    if (finalUrl) return decideRedirect(row, finalUrl, isOnSite(finalUrl))
    if (!asks.includes('canonical') || !canonical || !isOnSite(canonical)) return KEEP
    const replace: Decision = { action: 'replace', reason: 'canonical', target: canonical }
    const target = byUrl.get(canonical)
    // The page that was read is the same one under another spelling.
    if (isTarget || (!target && pageKeyOf(canonical) === pageKeyOf(url))) return replace
    if (!target || (target.verdict === 'unlisted' && target.status !== 200))
      return { action: 'keep', isTargetUnread: true }
    const isSound = !(target.status >= 300) && !target.cells.finalurl && decide(target, true).action === 'keep'
    return isSound || target.verdict === 'unlisted' ? replace : KEEP
  }
  return rows.map((row) => decide(row))
}

function decideUnlisted({ url, status, cells }: Row, canonical: string | undefined, isOverview: boolean): Decision {
  if (status !== 200) return { action: 'leave-out', reason: 'not-read' }
  // A shop's category may well be a page that people search for.
  if (isOverview && !(Number(cells.clicks) > 0)) return { action: 'leave-out', reason: 'overview' }
  const isPublic =
    Number(cells.inlinks) > 0 || cells.depth || Number(cells.impressions) > 0 || /true/i.test(cells.indexed ?? '')
  if (Number(cells.crawls) > 0 && !isPublic) return { action: 'leave-out', reason: 'only-in-logs' }
  return canonical && canonical !== url
    ? { action: 'replace', reason: 'canonical', target: canonical }
    : { action: 'add' }
}

function decideRedirect({ status, cells }: Row, target: string, isOnSite: boolean): Decision {
  const kind = cells.finalkind || (status === 200 ? 'indexable' : 'unanswered')
  const isByScript = status === 200 && kind === 'unanswered'
  // A target that names another page as its canonical leaves open which of them to list.
  if (isByScript || kind === 'canonical' || TEMPORARY_HOP.test(cells.redirects ?? '')) return KEEP
  return isOnSite && SOUND_KINDS.includes(kind)
    ? { action: 'replace', reason: 'redirect', target }
    : { action: 'leave-out', reason: 'redirect' }
}

/** A date that is only badly spelled can be mended. */
function isUsableDate(date = ''): boolean {
  return parseW3cDate(normaliseDate(date, undefined)) <= Date.now() + DAY_MS
}

function destinationOf(url: string, decision: Decision): string | undefined {
  return decision.action === 'replace' ? decision.target : decision.action === 'leave-out' ? undefined : url
}

/** By URL. A page may stand in a sitemap of pages and in one of images. Only a sitemap that is an input has `places`. */
async function oldEntries(
  context: SourceContext,
): Promise<{ entries: Map<string, Entry>; places: Map<string, Place> }> {
  const entries = new Map<string, Entry>()
  const places = new Map<string, Place>()
  await context.readOldSitemap?.((entry, place) => {
    const loc = parseUrl(entry.loc)?.href ?? entry.loc
    const fields = Object.entries(entry).filter(([, value]) => value !== undefined)
    entries.set(loc, { ...Object.fromEntries(fields), ...entries.get(loc), loc })
    if (place) places.set(loc, place)
  })
  return { entries, places }
}

/** Its links follow the URLs that were replaced, and none leads to one that was left out. */
function withMovedLinks(entry: Entry, moves: ReadonlyMap<string, string | undefined>): Entry {
  const links = (entry.alternates ?? []).flatMap(({ hreflang, href }) => {
    const url = parseUrl(href)?.href ?? href
    const moved = moves.has(url) ? moves.get(url) : url
    return moved === undefined ? [] : { hreflang, href: moved }
  })
  return { ...entry, alternates: new Set(links.map(({ href }) => href)).size > 1 ? links : undefined }
}
