import { UrlMap } from '../model/fingerprints.ts'
import { sectionOf } from '../model/sections.ts'
import type { Site } from '../model/site.ts'
import { detached } from '../model/text.ts'
import type { PageFacts } from './pages/facts.ts'
import { withoutQuery } from './pages/urls.ts'

const DEEPEST = 3
// A site may have a folder for each page. Later patterns count as one.
const MOST_PATTERNS = 10_000
const FIRST_ROUND = 16
/** A pattern may repeat its own pages this often before the links on the repeats are no longer followed within it. */
const MOST_REPEATS = 20

/** URLs that look alike. */
export interface UrlGroup {
  /** What all their paths start with. */
  prefix: string
  readonly hasQuery: boolean
  fetched: number
}

/** What a crawl has met of one pattern. */
export interface UrlPattern extends UrlGroup {
  queued: number
  /** How many had the content of an earlier one. */
  repeats: number
  /** Why some were not fetched. */
  isCutAsRepeating: boolean
  isCutAsEndless: boolean
  isCutByLimit: boolean
}

/** Sorts a crawl's URLs by section and depth, and by whether they have digits or a query. */
export class UrlPatterns {
  private readonly patterns = new Map<string, UrlPattern>()
  /** Each pattern's key, joined with each content that it has given. */
  private readonly contents = new UrlMap()

  constructor(private readonly site: Site) {}

  get all(): UrlPattern[] {
    return [...this.patterns.values()]
  }

  /** Undefined for a URL that looks like none that the crawl has met. */
  find(url: string): UrlPattern | undefined {
    return this.patterns.get(this.keyOf(url))
  }

  /** The pattern of a URL that the crawl has met. */
  of(url: string): UrlPattern {
    const path = url.slice(this.site.origin.length)
    let key = this.keyOf(url)
    if (this.patterns.size >= MOST_PATTERNS && !this.patterns.has(key)) key = ''
    const pattern = this.patterns.get(key)
    if (pattern) {
      pattern.prefix = commonPrefix(pattern.prefix, path)
      return pattern
    }
    const shape = { prefix: detached(path), hasQuery: key.endsWith('?') }
    const counts = { queued: 0, fetched: 0, repeats: 0 }
    const added = { ...shape, ...counts, isCutAsRepeating: false, isCutAsEndless: false, isCutByLimit: false }
    this.patterns.set(detached(key), added)
    return added
  }

  /** Counts a fetched page. Gives whether it is a repeat in a pattern that has had too many. */
  addPage({ url, ownHash, isEmptyShell }: PageFacts): boolean {
    const pattern = this.of(url)
    pattern.fetched++
    const isRepeat = ownHash !== undefined && !isEmptyShell && !this.contents.add(this.keyOf(url) + ownHash)
    return isRepeat && ++pattern.repeats > MOST_REPEATS
  }

  private keyOf(url: string): string {
    const { origin, basePath } = this.site
    const path = withoutQuery(url).slice(origin.length)
    const hasQuery = url.length > origin.length + path.length
    // A page that takes a query is a section of its own, as `/search` is.
    const section = sectionOf(hasQuery ? `${path.replace(/\/$/, '')}/-` : path, basePath)
    const depth = path.slice(section.length).split('/').filter(Boolean).length
    const mark = hasQuery ? '?' : /\d/.test(path) ? '#' : ''
    return `${section.replace(/\d+/g, '0')} ${Math.min(depth, DEEPEST)}${mark}`
  }
}

/** The round in which a pattern's next URL is fetched. Each round takes twice as many of every pattern as the one before. */
export function roundOf({ queued }: UrlPattern): number {
  return Math.floor(Math.log2(queued / FIRST_ROUND + 1))
}

export function commonPrefix(prefix: string, path: string): string {
  let common = prefix
  while (!path.startsWith(common)) common = common.slice(0, -1)
  return common
}

/** What a group's URLs start with, and its pattern as robots.txt and as `skip` write it. */
export function namesOf({ prefix, hasQuery }: UrlGroup): { start: string; robots: string; glob: string } {
  const literal = (text: string): string => text.replace(/[?*[\]{}!+@]/g, '[$&]').replaceAll('[!]', '\\!')
  if (!hasQuery) {
    // The years of a calendar share their first digit for longer than a crawl sees.
    const start = prefix.replace(/(?<=\d)\d*[^/]*$/, '')
    return { start, robots: `${start}*`, glob: `${literal(start)}*{,/**}` }
  }
  const [path] = prefix.match(/^[^?]*\?/) ?? []
  if (path) return { start: path, robots: `${path}*`, glob: `${literal(path)}*` }
  const folder = prefix.slice(0, prefix.lastIndexOf('/') + 1)
  return { start: folder, robots: `${folder}*?`, glob: `${literal(folder)}**/*[?]*` }
}
