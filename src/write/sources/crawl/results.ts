import { isTransient, outcomeText } from '../../../model/delivery.ts'
import { DataError } from '../../../model/errors.ts'
import { withHints } from '../../../model/hint.ts'
import { type Batch, excluded, type ItemMark, type SourceContext, unreadable } from '../../../model/source.ts'
import { formatNumber, shorten } from '../../../model/text.ts'
import { isInFolder } from '../../../model/url.ts'
import type { EndlessSeries } from '../../../site/endless-series.ts'
import type { Found, Link } from '../../../site/follow-links.ts'
import { classify, reasonToLeaveOut, withoutNoindexHeader } from '../../../site/pages/classify.ts'
import type { PageFacts } from '../../../site/pages/facts.ts'
import { judgePages } from '../../../site/pages/judge.ts'
import { withoutQuery } from '../../../site/pages/urls.ts'
import { namesOf, type UrlPatterns } from '../../../site/url-patterns.ts'
import { isSuccess } from '../../../sitemap/tree/reply.ts'
import { type Fate, fateOf } from '../pages/canonicals.ts'
import { PageList } from '../pages/page-list.ts'

const NOTES: Record<string, string> = {
  'broken-link': 'Linked but not found, and left out',
  restricted: 'Closed to the crawler (401 or 403), and left out',
  'crawl-limit': 'Past maxPages, and left out with whatever they link to',
}

interface Settings {
  readonly maxPages: number
  readonly cutAtLimit?: boolean
  readonly isPreview: boolean
  /** The URLs that the crawl starts at. */
  readonly starts: readonly string[]
  readonly patterns: UrlPatterns
  readonly series: EndlessSeries
}

/** Turns what a crawl finds into entries, exclusions and failures. */
export class CrawlResults {
  private readonly list: PageList
  /** The pages that are to be judged together. */
  private readonly pages: { readonly page: PageFacts }[] = []
  private readonly traps = new Set<string>()
  private readonly fates: Fate[] = []
  /** The page to which the only start redirects. */
  private landing: PageFacts | undefined

  constructor(
    private readonly context: SourceContext,
    private readonly settings: Settings,
  ) {
    this.list = new PageList(context.site.url)
  }

  /** Gives the URL's exclusion or failure. An entry waits for `finish`. */
  add(found: Found): Batch {
    const { link } = found
    if ('page' in found && found.isTrap) this.traps.add(link.url).add(link.from as string)
    const mark = 'page' in found ? this.addPage(link, found.page) : this.passOver(link, found.reason)
    return { items: mark ? [mark] : [], placeOf: () => ({ file: link.from ?? this.context.site.url }) }
  }

  /** Throws if all that the site shows is a login. `endOfProbe` gives where a URL that cannot exist leads. */
  async checkForWall(endOfProbe: () => Promise<string | undefined>): Promise<void> {
    const { landing, pages, settings } = this
    if (!landing) return
    // A login's query names the page to go back to.
    const isLanding = (url = ''): boolean => withoutQuery(url) === withoutQuery(landing.url)
    const isOnlyPage = pages.every(({ page }) => isLanding(page.url))
    if (landing.content !== 'password' && !(isOnlyPage && isLanding(await endOfProbe()))) return
    throw new DataError(
      `${settings.starts[0]} redirects to ${landing.url}, which stands in front of the site as a login does. ` +
        'Pass the headers that let the crawl in, or start it at a public page.',
      { code: 'source-failed' },
    )
  }

  /** The entries, sorted, so that a sitemap does not change with the order of a menu. Then the other pages. */
  finish(): Batch[] {
    const { site, advise, note } = this.context
    const { series, starts } = this.settings
    const { pages, ignoresNoindexHeader } = judgePages(this.pages, {
      mayBePreview: this.settings.isPreview,
      rankOf: ({ page: { url, canonical } }) => (canonical === url ? 0 : canonical ? 2 : 1),
    })
    if (ignoresNoindexHeader)
      advise('The preview sends X-Robots-Tag: noindex, as previews do, so the crawl ignored that header.')
    const isTrap = (page: PageFacts): boolean =>
      this.traps.has(page.url) || (series.isFiller(page) && !starts.includes(page.url))
    for (const each of pages) if (isTrap(each.page)) each.reason ??= 'trap'
    for (const name of new Set(series.traps.map((trap) => namesOf(trap).robots))) {
      note(
        `The URLs like ${name} give nothing new and link to ever more, as in a calendar or a filter. Those that show nothing new are left out.`,
      )
    }
    const leftOut = pages.flatMap(({ page, reason }) => (reason ? excluded(reason, page.url) : []))
    const entries = pages
      .flatMap(({ page, reason }) => (reason ? [] : this.list.entryOf(page, page.url)))
      .sort((first, second) => (first.loc < second.loc ? -1 : 1))
    for (const { page, reason } of pages) this.fates.push(fateOf(page, reason))
    this.list.finish(entries, this.fates, this.context)
    return [
      { items: entries, placeOf: (index) => ({ file: entries[index]?.loc ?? site.url }) },
      { items: leftOut, placeOf: () => ({ file: site.url }) },
    ]
  }

  private addPage(link: Link, page: PageFacts): ItemMark | undefined {
    const { starts, isPreview } = this.settings
    if (link.from === undefined) checkStart(page, this.context)
    if (link.from === undefined && starts.length === 1 && link.url !== starts[0]) this.landing = page
    const why = whyUnread(page)
    if (why) {
      const problem = `the crawl could not read it (${why}), so pages behind it may be missing too`
      return unreadable(`${problem}; try again, or add it to \`skip\``, link.url)
    }
    // Whether a preview's noindex header counts depends on all its pages.
    const reason = reasonToLeaveOut(isPreview ? withoutNoindexHeader(page) : page)
    if (reason) return this.leaveOut(link, reason === 'broken' ? 'broken-link' : reason, page)
    this.pages.push({ page: { ...page, links: undefined, nofollowLinks: undefined } })
    return undefined
  }

  private passOver(link: Link, reason: string): ItemMark {
    const { maxPages, cutAtLimit, patterns } = this.settings
    if (reason === 'robots' && link.from === undefined) {
      throw new DataError(`Could not crawl ${link.url}, since robots.txt disallows it.`, { code: 'source-failed' })
    }
    if (reason === 'crawl-limit' && !cutAtLimit) {
      const largest = patterns.all.reduce((most, each) => (each.queued > most.queued ? each : most))
      const { robots, glob } = namesOf(largest)
      throw new DataError(
        `The crawl found more URLs than its limit of ${formatNumber(maxPages)}, and ${formatNumber(largest.queued)} of them are like ${shorten(robots)}. ` +
          'If they are real pages, raise maxPages of crawl(), or accept a cut with cutAtLimit.',
        { code: 'limit-passed', hints: [{ option: 'skip', value: glob, purpose: 'leave them out' }] },
      )
    }
    return this.leaveOut(link, reason)
  }

  private leaveOut({ url, from }: Link, reason: string, page?: PageFacts): ItemMark {
    // They only explain canonicals, and the URLs that a crawl passes over may have no end.
    if (this.fates.length < 2 * this.settings.maxPages) this.fates.push(page ? fateOf(page, reason) : { url, reason })
    const note = NOTES[reason]
    if (note) this.list.notes.add(note, from ? `${url} (on ${from})` : url)
    return excluded(reason, url)
  }
}

/** For a URL that may well be a page, with others behind it. */
function whyUnread(page: PageFacts): string | undefined {
  if (page.isBotChallenge) return 'a bot challenge answered'
  if (page.redirect?.to === page.url) return 'redirects in a loop'
  return page.failure || isTransient(page) || classify(page) === 'unanswered' ? outcomeText(page) : undefined
}

function checkStart(page: PageFacts, { site, note }: SourceContext): void {
  const { url, redirect } = page
  const why = whyUnread(page) ?? (isSuccess(page) || redirect?.to ? undefined : outcomeText(page))
  if (why) throw new DataError(`Could not start the crawl at ${url}: ${why}.`, { code: 'source-failed' })
  if (redirect?.by === 'status' && !isInFolder(redirect.to as string, site.url)) {
    throw new DataError(
      `${url} redirects to ${redirect.to}, outside ${site.url}. Set the site to the address that visitors end up on.`,
    )
  }
  if (page.isEmptyShell && !redirect && !page.rendering) {
    const text = `${url} is empty until its scripts run. The crawl runs none, so it misses the links that they add.`
    note(withHints(text, [{ option: 'render', purpose: 'run them in a browser' }]))
  }
}
