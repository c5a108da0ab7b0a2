// Tells a calendar or a filter from a long chain of real pages, by asking for a URL far beyond those that are linked.

import { UrlMap } from '../model/fingerprints.ts'
import type { Site } from '../model/site.ts'
import { detached } from '../model/text.ts'
import { classify } from './pages/classify.ts'
import type { PageFacts } from './pages/facts.ts'
import { withoutQuery } from './pages/urls.ts'
import { commonPrefix, type UrlGroup } from './url-patterns.ts'

/** A series is probed once this many of its pages in a row have had no new word. */
const MOST_STALE = 40
const MOST_PROBES = 3
const MOST_NAMED_PARAMETERS = 2
const MADE_UP_VALUE = 'mapwright-probe'
const YEARS_AHEAD = 60
const DATE = /^(?:19|20)\d\d(?:\d\d){0,2}$/

/** What a made-up URL gives: no page, a page, or a page that links on to more made-up URLs. */
type Answer = 'none' | 'page' | 'more'

/** URLs that differ only in their numbers, or in the values of their query. */
interface Series extends UrlGroup {
  /** The `words` of its latest pages, none of which had a new one. */
  stale: (readonly number[])[]
  /** For each other series that those pages led to: one of its URLs, and the page with the link. */
  readonly exits: Map<string, Step>
  isLatestBroken: boolean
  answer?: Answer
  /** It has no end, or its URLs are made up for the pages of a series that has none. */
  isTrap: boolean
}

interface Step {
  readonly url: string
  readonly from: string
}

/** Undefined for a URL that may not be fetched. */
type Fetch = (url: string) => Promise<PageFacts | undefined>

/**
 * A series is a trap when its pages have stopped giving new words, they lead to no real page outside it, and a made-up
 * URL of it links on to others.
 */
export class EndlessSeries {
  private readonly series = new Map<string, Series>()
  private readonly words = new UrlMap()
  /** What the stale pages of the traps say, such as the names of the months. */
  private readonly trapWords = new Set<number>()

  /** The pages of any series that had no new word. */
  private readonly stalePages = new UrlMap()

  constructor(private readonly site: Site) {}

  get traps(): UrlGroup[] {
    return [...this.series.values()].filter(({ isTrap, answer }) => isTrap && answer === 'more')
  }

  /** After the crawl: whether a page is of a trap, and says no more than its empty pages do. */
  isFiller({ url, words }: PageFacts): boolean {
    if (!words || this.trapWords.size === 0) return false
    return this.series.get(this.keyOf(url))?.isTrap === true && words.every((word) => this.trapWords.has(word))
  }

  /** For a link that was queued before its series was known to be a trap: whether it would be cut if it were met now. */
  isLeft(url: string, from: string | undefined): boolean {
    if (from === undefined || !this.stalePages.get(from)) return false
    const series = this.series.get(this.keyOf(url))
    return series?.isTrap === true && series.answer === 'more' && series.stale.length >= MOST_STALE
  }

  /** Takes a fetched page and the new URLs that it leads to. Gives those of them that only go on with a trap. */
  async add(page: PageFacts, newUrls: () => readonly string[], fetch: Fetch): Promise<Set<string>> {
    const cut = new Set<string>()
    const own = mayBeInSeries(page.url) ? this.seriesOf(page.url) : undefined
    if (!own || this.countPage(own, page)) return cut
    this.stalePages.add(page.url)
    for (const url of newUrls()) {
      const key = this.keyOf(url)
      const series = this.series.get(key)
      const step = { url, from: page.url }
      if (series !== own && own.answer !== 'none') own.exits.set(key, step)
      if (series && series.stale.length >= MOST_STALE && (await this.isEndless(series, step, fetch))) cut.add(url)
    }
    return cut
  }

  /** Gives whether the page has a new word. */
  private countPage(series: Series, page: PageFacts): boolean {
    const { words } = page
    series.fetched++
    series.isLatestBroken = givesNoPage(page)
    const isNew = words?.filter((word) => this.words.add(String(word))).length
    if (isNew) startOver(series)
    else if (words && series.answer !== 'none') series.stale.push(words)
    return Boolean(isNew)
  }

  private async isEndless(series: Series, step: Step, fetch: Fetch): Promise<boolean> {
    if ((await this.answerOf(step, fetch)) !== 'more' || (await this.leadsToRealPages(series, fetch))) {
      startOver(series)
      return false
    }
    for (const each of [series, ...[...series.exits.keys()].flatMap((key) => this.series.get(key) ?? [])]) {
      if (each.isLatestBroken || (each.isTrap && each !== series)) continue
      each.isTrap = true
      for (const word of each.stale.flat()) this.trapWords.add(word)
    }
    series.exits.clear()
    series.stale = series.stale.slice(-MOST_STALE)
    return true
  }

  /** The posts of a blog's page 300 are real. The days of a month are as made up as the month. */
  private async leadsToRealPages({ exits }: Series, fetch: Fetch): Promise<boolean> {
    for (const [key, step] of exits) {
      if (!this.series.get(key)?.isLatestBroken && (await this.answerOf(step, fetch)) === 'none') return true
    }
    return false
  }

  private async answerOf(step: Step, fetch: Fetch): Promise<Answer> {
    if (!mayBeInSeries(step.url)) return 'none'
    const series = this.seriesOf(step.url)
    series.answer ??= await probe(step, this.site, fetch)
    return series.answer ?? 'none'
  }

  private seriesOf(url: string): Series {
    const key = this.keyOf(url)
    const path = url.slice(this.site.origin.length)
    let series = this.series.get(key)
    if (!series) {
      const group = { prefix: detached(path), hasQuery: path.includes('?'), fetched: 0 }
      series = { ...group, stale: [], exits: new Map(), isLatestBroken: false, isTrap: false }
      this.series.set(detached(key), series)
    }
    series.prefix = commonPrefix(series.prefix, path)
    return series
  }

  private keyOf(url: string): string {
    const [path = '', query] = url.slice(this.site.origin.length).replace(/\d+/g, '0').split('?')
    if (query === undefined) return path
    const names = new Set(query.split('&').map((parameter) => parameter.replace(/=(?![\W0]*$).*/, '')))
    // Filters combine in too many ways to wait for each.
    return `${path}?${names.size > MOST_NAMED_PARAMETERS ? '' : [...names].sort().join('&')}`
  }
}

function mayBeInSeries(url: string): boolean {
  return /[\d?]/.test(url.slice(url.indexOf('/', 'https://'.length)))
}

function givesNoPage(page: PageFacts): boolean {
  return classify(page) === 'broken' || page.nonPage !== undefined
}

function startOver(series: Series): void {
  series.stale = []
  series.exits.clear()
}

/** Undefined when nothing could be asked or the server gave no answer, so that it is tried again later. */
async function probe({ url, from }: Step, { origin }: Site, fetch: Fetch): Promise<Answer | undefined> {
  let answer: Answer | undefined
  for (const { path, isAsFar } of madeUpPaths(url.slice(origin.length), from.slice(origin.length))) {
    const page = await fetch(origin + path)
    if (!page) continue
    if (classify(page) === 'unanswered') return undefined
    answer ??= 'none'
    const goesOn = (href = ''): boolean =>
      href !== page.url && href.startsWith(origin) && isAsFar(href.slice(origin.length))
    if (givesNoPage(page) || (page.redirect && !goesOn(page.redirect.to))) continue
    if (page.links?.some((href) => goesOn(href) && layoutOf(href) === layoutOf(page.url))) return 'more'
    answer = 'page'
  }
  return answer
}

/** A path in which one part is made up. */
interface MadeUp {
  readonly path: string
  /** The number or the parameter that stood there. */
  readonly replaced: string
  /** Whether another path has the made-up part too, or goes beyond it. */
  isAsFar(path: string): boolean
}

/** Changes what sets `path` apart from the page that links to it. A year may stand still for 365 links. */
function madeUpPaths(path: string, from: string): MadeUp[] {
  const byNumber = numbersIn(path)
    .sort(([first], [second]) => second.length - first.length)
    .map(({ 0: digits, index }): MadeUp => {
      const far = farFrom(digits)
      return {
        path: path.slice(0, index) + far + path.slice(index + digits.length),
        replaced: digits,
        isAsFar: (other) => numbersIn(other).some(([each]) => BigInt(each) >= far && BigInt(each) < far * 10n),
      }
    })
  const byValue = [...path.matchAll(/(?<=[?&])([^=&]+=)[^&a-z]*[a-z][^&]*/gi)].map(
    ({ 0: parameter, 1: name, index }): MadeUp => ({
      path: path.slice(0, index) + name + MADE_UP_VALUE + path.slice(index + parameter.length),
      replaced: parameter,
      isAsFar: (other) => other.includes(MADE_UP_VALUE),
    }),
  )
  const all = [...byNumber, ...byValue]
  const before = new Set([...numbersIn(from).map(([digits]) => digits), ...from.split(/[?&]/)])
  const changing = all.filter(({ replaced }) => DATE.test(replaced) || !before.has(replaced))
  return (changing.length > 0 ? changing : all).slice(0, MOST_PROBES)
}

/** The digits of an escape such as `%20` are no number. */
function numbersIn(path: string): RegExpExecArray[] {
  return [...path.replace(/%[\dA-F]{2}/gi, '___').matchAll(/\d+/g)]
}

/** A date stays one that a calendar accepts. */
function farFrom(digits: string): bigint {
  const step = DATE.test(digits)
    ? YEARS_AHEAD * 10 ** (digits.length - 4)
    : 10 ** Math.min(Math.max(6, digits.length - 1), 20)
  return BigInt(digits) + BigInt(step)
}

/** The same for `/2030/may` and `/2031/june`. */
function layoutOf(url: string): string {
  return withoutQuery(url).replace(/[\w%]+/g, '')
}
