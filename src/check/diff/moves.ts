import { chainText, outcomeText } from '../../model/delivery.ts'
import { UrlMap } from '../../model/fingerprints.ts'
import { withHints } from '../../model/hint.ts'
import { hreflangProblem } from '../../model/language.ts'
import { countOf } from '../../model/text.ts'
import type { ParsedUrl } from '../../model/url.ts'
import { parseUrl } from '../../model/url.ts'
import { withoutEncoding } from '../../model/url-encoding.ts'
import type { RuleEngine } from '../../rules/engine.ts'
import type { MoveFacts } from '../../rules/events.ts'
import { at } from '../../rules/rule.ts'
import { CrawlPolicy } from '../../site/crawl-policy.ts'
import { PageFetcher } from '../../site/page-fetcher.ts'
import type { PageKind } from '../../site/pages/classify.ts'
import { type RedirectChain, stopOf } from '../../site/pages/redirects.ts'
import { pageKeyOf } from '../../site/pages/urls.ts'
import type { Target } from '../../site/targets/target.ts'
import type { Move, MoveCounts, UnlistedCounts, UrlChange } from './report.ts'
import type { UrlTable } from './url-table.ts'

// A redirect or a not-found title stands near the top of a page.
const FETCHING = { atOnce: 4, mostBytes: 256 * 1024, followsRedirects: true }
const HOME_FILE = /index\.\w+$/
const MOST_REASONS = 3
const OUTCOMES: Partial<Record<PageKind, string>> = { 'error-page': 'is a not-found page', noindex: 'says noindex' }

const UNCHECKED: Move = { verdict: 'unchecked', rules: [] }

/** What is kept of an old URL's reply. `last` is absent when the end of its redirects may not be fetched. */
interface Answer {
  readonly status: number | undefined
  readonly chain: RedirectChain | undefined
  readonly last: RedirectChain['end']
}

/** Asks a live site what has become of the URLs that left its sitemap. */
export class MoveChecker {
  readonly counts: MoveCounts = { moved: 0, gone: 0, faulty: 0, unchecked: 0 }
  /** Of the old pages that no sitemap listed. */
  readonly unlistedCounts: UnlistedCounts = { ...this.counts, unchanged: 0 }
  /** Those of them that are not where they were. */
  readonly unlistedChanges: UrlChange[] = []
  hasForeignHost = false
  /** The new sitemap's URLs, in any encoding. */
  private readonly listed = new UrlMap()
  private readonly policy: CrawlPolicy
  private readonly fetcher: PageFetcher
  /** Why URLs are unchecked. */
  private readonly reasons = new Set<string>()
  private uncheckedInMap = 0

  constructor(
    private readonly target: Target,
    table: UrlTable,
    private readonly engine: RuleEngine,
    userAgent: string | undefined,
    /** From the map, if there is one. */
    private readonly targets: ReadonlyMap<string, string> = new Map(),
  ) {
    for (const href of table.listedOn('after')) this.listed.add(withoutEncoding(href))
    this.policy = new CrawlPolicy(target, userAgent)
    this.fetcher = new PageFetcher(target, this.policy, FETCHING)
  }

  get notes(): string[] {
    const removed = this.counts.unchecked > 0 ? [countOf(this.counts.unchecked, 'removed URL')] : []
    const unlisted = this.unlistedCounts.unchecked > 0 ? [countOf(this.unlistedCounts.unchecked, 'unlisted page')] : []
    const mapped = this.uncheckedInMap > 0 ? [`${countOf(this.uncheckedInMap, 'other URL')} of the map`] : []
    if (this.isComplete) return []
    const note = `${[...removed, ...unlisted, ...mapped].join(' and ')} could not be checked (${[...this.reasons].join('; ')}).`
    const hints = this.hasForeignHost ? [{ option: 'allowHosts', purpose: 'ask the old host' }] : []
    return [withHints(note, hints)]
  }

  get isComplete(): boolean {
    return this.counts.unchecked + this.unlistedCounts.unchecked + this.uncheckedInMap === 0
  }

  /** Gives each removed URL's move. All are asked first, since one is judged by how many others end on its page. */
  async check(removed: readonly string[], unlisted: readonly string[]): Promise<Map<string, Move>> {
    const old = new Set([...removed, ...unlisted])
    const answers = await this.ask([...new Set([...old, ...this.targets.keys()])])
    const arrivals = new Map<string | undefined, number>()
    for (const url of old) {
      const page = otherPageOf(url, answers.get(url))
      if (page) arrivals.set(page, (arrivals.get(page) ?? 0) + 1)
    }
    const moveOf = (url: string, wasListed: boolean): Move => {
      const answer = answers.get(url)
      return answer ? this.judge(url, answer, arrivals.get(otherPageOf(url, answer)) ?? 0, wasListed) : UNCHECKED
    }
    const moves = new Map(removed.map((url) => [url, moveOf(url, true)]))
    for (const { verdict } of moves.values()) this.counts[verdict]++
    for (const url of unlisted.filter((each) => !moves.has(each))) {
      const move = moveOf(url, false)
      const isUnchanged = move.verdict === 'moved' && move.hops === 0
      this.unlistedCounts[isUnchanged ? 'unchanged' : move.verdict]++
      if (!isUnchanged) this.unlistedChanges.push({ change: 'unlisted', url, move })
    }
    // The map may hold URLs that no sitemap listed, or that the new one still does. Only their target is judged.
    for (const [url, planned] of this.targets) {
      if (old.has(url)) continue
      const answer = answers.get(url)
      if (!answer || answer.last?.kind === 'unanswered') this.uncheckedInMap++
      else if (!isSamePage(answer.chain?.finalUrl ?? url, planned) || isDead(answer)) {
        this.emit(url, answer, { hops: [], end: isDead(answer) ? 'dead' : 'wrong', planned, arrivals: 0 })
      }
    }
    return moves
  }

  /** A URL that may not be asked has no answer. */
  private async ask(urls: readonly string[]): Promise<Map<string, Answer>> {
    const askable: { url: string }[] = []
    for (const url of urls) {
      const reason = await this.whyNotAsk(url)
      if (reason) this.addReason(reason)
      else askable.push({ url })
    }
    const answers = new Map<string, Answer>()
    for await (const [{ url }, { page, chain }] of this.fetcher.readAll(askable)) {
      const last = chain ? chain.end : stopOf(page)
      if (last?.kind === 'unanswered') this.addReason(outcomeText(last))
      answers.set(url, { status: page.status, chain, last })
    }
    return answers
  }

  private async whyNotAsk(href: string): Promise<string | undefined> {
    const url = parseUrl(href) as ParsedUrl
    const reach = this.target.reach(href)
    this.hasForeignHost ||= !reach
    if (!reach) return `${new URL(href).host} is not an allowed host`
    if (reach === 'stand-in' && url.origin !== this.target.site.origin)
      return `a preview cannot answer for ${url.origin}`
    await this.policy.load(url.origin)
    return this.policy.allowsFetching(url) ? undefined : 'robots.txt disallows them, or fails'
  }

  private judge(url: string, answer: Answer, arrivals: number, wasListed: boolean): Move {
    const { status, chain, last } = answer
    const { hops = [], finalUrl = url } = chain ?? {}
    const facts = { status, hops: hops.length, finalUrl: chain?.finalUrl, finalStatus: last?.status }
    if (last?.kind === 'unanswered') return { ...UNCHECKED, ...facts }
    const planned = this.targets.get(url)
    if (last?.status === 410 && planned === undefined) return { verdict: 'gone', rules: [], ...facts }
    const isWrong = planned !== undefined && !isSamePage(finalUrl, planned)
    const reached = isDead(answer) ? 'dead' : isWrong ? 'wrong' : this.endOf(url, finalUrl, wasListed)
    // A new site often goes live with the noindex of its preview.
    const end = reached === 'listed' && last?.kind === 'noindex' ? 'dead' : reached
    const rules = this.emit(url, answer, { hops, end, planned, arrivals })
    if (rules.length > 0) return { verdict: 'faulty', rules, ...facts }
    // With its rule turned off, a dead URL is as meant as a 410.
    if (reached === 'dead' || (!chain && end !== 'listed')) return { verdict: 'gone', rules: [], ...facts }
    if (last) return { verdict: 'moved', rules: [], ...facts }
    this.addReason('the new page may not be fetched')
    return { ...UNCHECKED, ...facts }
  }

  /** Gives the rules that fired. */
  private emit(url: string, { chain, last }: Answer, facts: Omit<MoveFacts, 'route' | 'place'>): string[] {
    const outcome = chain?.endless ? 'never ends' : last && (OUTCOMES[last.kind] ?? outcomeText(last))
    const route = [chain && chainText(chain.hops, chain.finalUrl), outcome].filter(Boolean).join(': ')
    const { violations } = this.engine.emit('moved', { ...facts, route, ...at({ file: this.target.name, loc: url }) })
    return violations.map(({ rule }) => rule.id)
  }

  private endOf(url: string, finalUrl: string, wasListed: boolean): MoveFacts['end'] {
    const { site } = this.target
    const folder = new URL(url).pathname.slice(site.basePath.length).split('/')[0] as string
    const homes = ['/', site.basePath, ...(hreflangProblem(folder) ? [] : [`${site.basePath}${folder}/`])]
    const isHome = (href: string): boolean => {
      const { pathname, search } = new URL(href)
      return search === '' && homes.includes(pathname.replace(HOME_FILE, '').replace(/\/?$/, '/'))
    }
    if (isHome(finalUrl) && !isHome(url)) return 'home'
    // A page that the old sitemap lacked need not be in the new one.
    return !wasListed || this.listed.get(withoutEncoding(finalUrl)) ? 'listed' : 'unlisted'
  }

  private addReason(reason: string): void {
    if (this.reasons.size < MOST_REASONS) this.reasons.add(reason)
  }
}

function isDead({ chain, last }: Answer): boolean {
  return chain?.endless !== undefined || ['broken', 'restricted', 'error-page', 'redirect'].includes(last?.kind ?? '')
}

/** A host may add a slash or drop `.html` on the way. */
function isSamePage(first: string, second: string): boolean {
  return pageKeyOf(first) === pageKeyOf(second)
}

/** The page that a URL is redirected to, unless that has its path: `/shop?page=2` may well go to `/shop/`. */
function otherPageOf(url: string, answer: Answer | undefined): string | undefined {
  const finalUrl = answer?.chain?.finalUrl
  return finalUrl && !isSamePage(new URL(url).pathname, new URL(finalUrl).pathname) ? pageKeyOf(finalUrl) : undefined
}
