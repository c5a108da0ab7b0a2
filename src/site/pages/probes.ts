// Finds out what a site shows on its home page, and for a URL that cannot exist.

import { sectionOf } from '../../model/sections.ts'
import { isInFolder } from '../../model/url.ts'
import { classify } from './classify.ts'
import { bytesOf, isProse, ownContentOf, type References } from './content.ts'
import type { PageFacts } from './facts.ts'
import { type Block, isAround, type Shown } from './html/shown.ts'
import { isJudgedAlike, type Outline } from './outline.ts'
import { withContent } from './read-page.ts'
import {
  type ChangingPart,
  isSameAs,
  keyOf,
  type Reference,
  referenceOf,
  withFetch,
  withOtherNumbers,
} from './reference.ts'
import { isAsset, pageKeyOf, withoutQuery } from './urls.ts'

/** Gives a page with its `shown` and its `links`, whatever its status. Undefined for a URL that may not be fetched. */
export type Fetch = (url: string) => Promise<PageFacts | undefined>

export interface Judged {
  readonly page: PageFacts
  /** What its content was judged by. */
  readonly compared?: { readonly shown: Shown; readonly references: References }
}

/** A reference, and what it takes to fetch it again. */
interface Learned {
  reference: Reference
  readonly page: PageFacts & { readonly shown: Shown }
  /** The blocks with numbers for which it was fetched again. */
  readonly rechecked: Set<string>
  rechecks: Promise<void>[]
}

/** `error`: an error status with no HTML, or a redirect that leaves the site. */
type Answer = Learned | 'error' | 'refused'

// Two names, so that the text which repeats the URL is seen to change.
const PROBE_NAMES = ['mapwright-probe-no-such-page', 'absent-url-asked-by-mapwright-2']
const ERROR_FILES = ['404.html', '404/']
const HAS_LETTER = /[a-z\x80-\xff]/i
const MOST_SECTIONS = 20
const MOST_REDIRECTS = 3
const MOST_LINKS = 10
const MOST_RECHECKS = 5
const LONGEST_SHELL_BYTES = 400

/** The references of one site. Each is fetched once it is needed, and none depends on the pages that are judged. */
export class Probes {
  private home: Promise<Answer> | undefined
  private hasHome = false
  private readonly sections = new Map<string, Promise<Answer>>()
  /** The sections that count towards the limit. */
  private readonly counted = new Set<string>()
  /** The sections in which a URL that cannot exist gives the home page's very HTML. */
  private readonly withExactFallback = new Set<string>()
  private isUniform: Promise<boolean> | undefined
  private readonly basePath: string

  constructor(
    private readonly root: string,
    /** A folder is not probed: its `404.html` is the answer, and nothing in it changes. */
    private readonly isFolder: boolean,
  ) {
    this.basePath = new URL(root).pathname
  }

  /** Completes the facts of a page that was read with `shown`, and drops that. */
  async judge(read: PageFacts, fetch: Fetch): Promise<Judged> {
    const page = { ...read, shown: undefined }
    let { shown } = read
    if (!shown || page.redirect || classify(page) === 'unanswered') return { page }
    if (!this.isFolder) {
      const isOlderThanHome = !this.hasHome
      const [home, missing] = [await this.homePage(fetch), await this.probe(this.sectionOf(page.url), fetch)]
      // A later fetch of the home page could not show a clock that moved before its first.
      if (isOlderThanHome && isLearned(home) && withOtherNumbers(home.reference, shown.blocks).length > 0)
        shown = (await this.again(page, fetch)) ?? shown
      for (const answer of new Set([home, missing])) await this.recheck(answer, shown, fetch)
    }
    const references = await this.referencesFor(page.url, fetch)
    return { page: withContent(page, shown, references), compared: { shown, references } }
  }

  /** Whether a page that has not changed would be judged as before. */
  async confirms(page: PageFacts, outline: Outline, fetch: Fetch): Promise<boolean> {
    // Some servers leave the header out of a 304. One that sends it with every page shows it here.
    const home = await this.homePage(fetch)
    if (isLearned(home) && home.page.hasNoindexHeader) return false
    return isJudgedAlike(page, outline, await this.referencesFor(page.url, fetch))
  }

  /** Call it as each page is asked for. The first sections get a probe of their own, whichever replies come first. */
  countSectionOf(url: string): void {
    this.counted.add(this.root).add(this.sectionOf(url))
  }

  async referencesFor(url: string, fetch: Fetch): Promise<References> {
    const home = await this.homePage(fetch)
    const section = this.sectionOf(url)
    const missing = await this.probe(section, fetch)
    const fallsBackToHome = isLearned(home) && home === missing
    this.isUniform ??= isLearned(home) ? this.servesOnlyHome(home, fetch) : Promise.resolve(false)
    const isUniform = await this.isUniform
    if (isUniform && isLearned(home) && mayBeShell(home.page.shown))
      home.reference = { ...home.reference, isShell: true }
    return {
      home: isLearned(home) ? home.reference : undefined,
      missing: isLearned(missing) && !fallsBackToHome ? missing.reference : undefined,
      hasChangingFallback: fallsBackToHome && !this.withExactFallback.has(section),
      isUniform: isUniform && !this.isFolder,
      isUnprobed: missing === 'refused',
      isFolder: this.isFolder,
      hasWholePages: isLearned(home) && home.page.shown.isWhole,
    }
  }

  /** Where a URL that cannot exist redirects to, or else that URL. */
  async endOfProbe(fetch: Fetch): Promise<string | undefined> {
    return (await this.follow(this.root + PROBE_NAMES[0], fetch)).at(-1)?.url
  }

  private homePage(fetch: Fetch): Promise<Answer> {
    this.home ??= this.follow(this.root, fetch).then(async (hops) => {
      const { url, status = 0 } = hops.at(-1) ?? {}
      const answer = status < 300 ? await this.learn(hops, url, {}, fetch) : 'error'
      this.hasHome = true
      return answer
    })
    return this.home
  }

  /** The URL under which a page's probe is made. */
  private sectionOf(url: string): string {
    const named = sectionOf(url.slice(this.root.length - this.basePath.length), this.basePath)
    // Under an id, as in `/123/any-title`, many sites ignore the rest of the path.
    const section = this.root + named.slice(this.basePath.length).replace(/(?<=^|\/)\d+\/$/, '')
    const isPastLimit = !this.isFolder && this.counted.size >= MOST_SECTIONS && !this.counted.has(section)
    return isPastLimit ? this.root : section
  }

  private probe(section: string, fetch: Fetch): Promise<Answer> {
    const answer =
      this.sections.get(section) ?? (this.isFolder ? this.readErrorFile : this.askForMissing).call(this, section, fetch)
    this.sections.set(section, answer)
    return answer
  }

  private async askForMissing(section: string, fetch: Fetch): Promise<Answer> {
    const home = await this.homePage(fetch)
    const atRoot = section === this.root ? undefined : await this.probe(this.root, fetch)
    const hops = await this.follow(section + PROBE_NAMES[0], fetch)
    // robots.txt may close a section's probe alone.
    if (hops.length === 0 && atRoot) return atRoot
    const { shown, bytesHash } = hops.at(-1) ?? {}
    if (bytesHash && isLearned(home) && bytesHash === home.page.bytesHash) this.withExactFallback.add(section)
    for (const other of [home, atRoot]) if (shown) await this.recheck(other, shown, fetch)
    const known = [home, atRoot].find((other) => shown && isLearned(other) && isSameAs(other.reference, shown.blocks))
    if (known) return known
    const answer = await this.learn(hops, section + PROBE_NAMES[1], frameOf(home), fetch)
    if (!isLearned(answer)) return answer
    // The home page is the fallback all the same where it only repeats the URL that was asked for.
    if (!atRoot && isLearned(home) && isSameAs(answer.reference, home.page.shown.blocks)) {
      home.reference = withFetch(home.reference, answer.page.shown)
      return home
    }
    // Like the home page, a section's first page may be what the section falls back to.
    answer.reference = { ...answer.reference, urls: [...answer.reference.urls, section] }
    return answer
  }

  private async readErrorFile(section: string, fetch: Fetch): Promise<Answer> {
    const home = await this.homePage(fetch)
    for (const name of ERROR_FILES) {
      const hops = await this.follow(section + name, fetch)
      const page = hops.at(-1)
      // Elsewhere, such a file may be an article on the status. One that redirects shows nothing.
      if (page?.nonPage?.kind !== 'error-page' || !page.shown || page.size === 0) continue
      if (isLearned(home) && isSameAs(home.reference, page.shown.blocks)) return home
      return this.learn([page], undefined, frameOf(home), fetch)
    }
    if (section === this.root) return 'error'
    return this.probe(section.replace(/[^/]*\/$/, ''), fetch)
  }

  /** `again` is the URL for a second fetch, which shows what changes. */
  private async learn(hops: PageFacts[], again: string | undefined, frame: References, fetch: Fetch): Promise<Answer> {
    const page = hops.at(-1)
    if (!page || classify(page) === 'unanswered') return 'refused'
    const { shown, canonical } = page
    if (!shown || page.redirect) return 'error'
    const urls = [...hops.map(({ url }) => url), ...(canonical && (page.status ?? 0) < 300 ? [canonical] : [])]
    let reference = referenceOf(shown, { urls, size: page.size })
    const second = again === undefined || this.isFolder ? undefined : (await this.follow(again, fetch)).at(-1)
    // The first reply may have been the start of a rate limit.
    if (second && classify(second) === 'unanswered') return 'refused'
    if (second?.shown && second.status === page.status) reference = withFetch(reference, second.shown)
    // What changes is no content of a shell. But a not-found page's only sentence may hold the URL that was asked for.
    const mayBeApp = !frame.home && shown.hasScript
    const isToken = ({ start, end }: ChangingPart): boolean => mayBeApp || !HAS_LETTER.test(start + end)
    const tokens = new Set(reference.changing.filter(isToken).map((part) => keyOf(part)))
    const isLasting = (block: Block): boolean => block.zone === 'title' || !tokens.has(keyOf(block))
    const isShell = ownContentOf({ ...shown, blocks: shown.blocks.filter(isLasting) }, frame) === 'empty'
    return { reference: { ...reference, isShell }, page: { ...page, shown }, rechecked: new Set(), rechecks: [] }
  }

  /** Fetches a reference again if a page has one of its blocks with other numbers, since that may be a clock. */
  private async recheck(answer: Answer | undefined, { blocks }: Shown, fetch: Fetch): Promise<void> {
    if (!isLearned(answer)) return
    const { page, rechecked, rechecks } = answer
    const keys = rechecks.length < MOST_RECHECKS ? withOtherNumbers(answer.reference, blocks) : []
    if (keys.some((key) => !rechecked.has(key))) {
      for (const key of keys) rechecked.add(key)
      const learn = (shown: Shown | undefined): void => {
        if (shown) answer.reference = withFetch(answer.reference, shown)
      }
      rechecks.push(this.again(page, fetch).then(learn))
    }
    await Promise.all(rechecks)
  }

  /** What a page shows now, if it answers as it did. */
  private async again({ url, status }: PageFacts, fetch: Fetch): Promise<Shown | undefined> {
    const page = await fetch(url)
    return page?.status === status && !page?.failure ? page?.shown : undefined
  }

  /** Whether no page differs from the home page, as far as its own links show. */
  private async servesOnlyHome(home: Learned, fetch: Fetch): Promise<boolean> {
    const { shown, links = [] } = home.page
    if (home.reference.isShell) return false
    const isFallback = (await this.probe(this.root, fetch)) === home
    const isLikelyShell = mayBeShell(shown) && isShort(shown)
    if (!isFallback && !isLikelyShell) return false
    const isHome = (url: string): boolean => home.reference.urls.map(pageKeyOf).includes(pageKeyOf(url))
    const isOtherPage = (url: string): boolean => isInFolder(url, this.root) && !isAsset(url) && !isHome(url)
    let copies = 0
    for (const url of links.filter(isOtherPage).slice(0, MOST_LINKS)) {
      const page = (await this.follow(url, fetch)).at(-1)
      if (!page?.shown || (page.status ?? 0) >= 300) continue
      // An app's server may give each route its title.
      if (!isSameAs(home.reference, [...shown.blocks.slice(0, 1), ...page.shown.blocks.slice(1)])) return false
      // A server that ignores a query, or redirects, shows no second page.
      if (!isHome(withoutQuery(page.url))) copies++
    }
    // With no link to try, the markup has to tell. It needs less where every URL gives this page.
    const hasProse = shown.blocks.some((block) => isProse(block) && !isAround(block.zone))
    return copies > 0 || (isLikelyShell && (isFallback || (shown.emptyContainers.size > 0 && !hasProse)))
  }

  /** A page and those that it redirects to, within the site. */
  private async follow(first: string, fetch: Fetch): Promise<PageFacts[]> {
    const hops: PageFacts[] = []
    for (let url: string | undefined = first; url && isInFolder(url, this.root) && hops.length <= MOST_REDIRECTS; ) {
      const page: PageFacts | undefined = await fetch(url)
      if (page) hops.push(page)
      url = page?.redirect?.to
    }
    return hops
  }
}

/** Its markup alone does not show it to be one, but it is if every URL gives it. A home page with dead links is none. */
function mayBeShell({ blocks, hasScript, emptyContainers }: Shown): boolean {
  const hasMainContent = blocks.filter(({ zone }) => zone === 'main').length > 1
  const hasHeading = blocks.some(({ tag, zone }) => tag === 'h1' && zone === 'body')
  return hasScript && !hasMainContent && (emptyContainers.size > 0 || !hasHeading)
}

function isShort({ blocks }: Shown): boolean {
  return bytesOf(blocks.filter(({ zone }) => zone === 'main' || zone === 'body')) <= LONGEST_SHELL_BYTES
}

function frameOf(home: Answer): References {
  return isLearned(home) ? { home: home.reference } : {}
}

function isLearned(answer: Answer | undefined): answer is Learned {
  return typeof answer === 'object'
}
