import { isTransient } from '../../model/delivery.ts'
import { UsageError } from '../../model/errors.ts'
import type { Hint } from '../../model/hint.ts'
import { whyNotPublic } from '../../model/host.ts'
import { DEFAULTS } from '../../model/limits.ts'
import { shellWord } from '../../model/shell.ts'
import { domainIndexName, isSameSite, type Site } from '../../model/site.ts'
import { isInFolder, type ParsedUrl, parseUrl } from '../../model/url.ts'
import { isSitemapKind } from '../../sitemap/formats/read/types.ts'
import type { Reply, SiteAccess } from '../../sitemap/tree/reply.ts'
import type { Start } from '../../sitemap/tree/walk.ts'
import { readRobots } from '../robots-files.ts'
import { findFile } from './folder-site.ts'
import { peekAt } from './read-part.ts'
import type { Target } from './target.ts'

/** The protocol's name, then those of Yoast and Nuxt, Astro, WordPress and Gatsby, then the gzipped and text forms. */
export const USUAL_NAMES = [
  'sitemap.xml',
  'sitemap_index.xml',
  'sitemap-index.xml',
  'wp-sitemap.xml',
  'sitemap/sitemap-index.xml',
  'sitemap.xml.gz',
  'sitemap_index.xml.gz',
  'sitemap-index.xml.gz',
  'sitemap.txt',
]

/** A `Sitemap:` line of robots.txt. */
export interface SitemapLine {
  readonly url: string
  readonly line: number
  /** Why it leads to no sitemap of this site. */
  readonly problem?: string
  /** It is on another domain that may not be read. That is mostly left from a template or a move. */
  readonly isForeign?: boolean
}

/**
 * Where a walk of the target starts: the file that was given, else what robots.txt names, else a usual name.
 * Throws when the target turns out to be one page of a site.
 */
export async function discover(target: Target): Promise<Start[]> {
  if (target.start) return [target.start]
  const { site } = target
  const lines = await sitemapLinesOf(target)
  const others = linesOfOtherDomains(lines, site)
  const named = lines
    .filter(({ problem, isForeign }) => !problem || isForeign)
    .map(({ url }) => parseUrl(url)?.href as string)
    .filter((url) => !others.includes(url))
  // One robots.txt serves all the sites on its origin.
  const own = named.filter((url) => site.basePath === '/' || isInFolder(new URL(url).pathname, site.basePath))
  const starts = own.map((url) => ({ url }))
  if (own.some((url) => target.reach(url))) return starts
  const relative = lines
    .filter(({ url }) => /^\/\w/.test(url))
    .flatMap(({ url }) => parseUrl(site.origin + url)?.href ?? [])
  // In a folder that several domains share, the usual name is the first one's.
  const tagged = site.url + domainIndexName(DEFAULTS.index, site)
  if (target.folder && findFile(target.folder, domainIndexName(DEFAULTS.index, site)))
    return [...starts, { url: tagged }]
  const guessed = await guess(target, [...USUAL_NAMES.map((name) => site.url + name), ...relative.slice(0, 5)])
  const areAllForeign = lines.some(({ isForeign }) => isForeign) && lines.every(({ problem }) => problem)
  if (guessed?.isSitemap && areAllForeign) return [guessed]
  // `/docs/` may be a site without a sitemap. It is a page when the site at the root has one.
  if (target.mayBePage && !guessed?.isSitemap && (named.length > 0 || (await hasRootSitemap(target)))) {
    guessed?.reply.close()
    throw pageError(target.name, site.origin, [
      { option: 'site', value: site.url, purpose: 'take it for a site of its own' },
    ])
  }
  return guessed ? [...starts, guessed] : named.map((url) => ({ url }))
}

/** A folder that several domains share has one robots.txt. These are the sitemaps that it names for the others. */
export function linesOfOtherDomains(lines: readonly SitemapLine[], site: Site): string[] {
  const urls = lines.flatMap(({ url }) => parseUrl(url) ?? [])
  const isTagged = (url: ParsedUrl): boolean => url.href.endsWith(domainIndexName('.xml', url))
  const own = urls.filter(({ href }) => isSameSite(new URL(href), new URL(site.url)))
  const others = own.length === 0 ? [] : urls.filter((url) => !own.includes(url))
  return (own.some(isTagged) ? others : others.filter(isTagged)).map(({ href }) => href)
}

async function hasRootSitemap(target: Target): Promise<boolean> {
  const guessed = await guess(
    target,
    USUAL_NAMES.map((name) => `${target.site.origin}/${name}`),
  )
  guessed?.reply.close()
  return guessed?.isSitemap === true
}

export function pageError(page: string, site: string, hints: Hint[] = []): UsageError {
  const ways = `To ask about this page, run: mapwright why ${shellWord(page)}\nFor the whole site, give ${site}`
  return new UsageError(`${page} is a page, not a site or a sitemap.\n${ways}`, { hints })
}

/** The `Sitemap:` lines of the site's robots.txt, each with its verdict. */
export async function sitemapLinesOf(target: Target): Promise<SitemapLine[]> {
  // No crawler reads the robots.txt of a folder that is served under a base path, but it may name the sitemap.
  const file = (await target.robotsOf(target.site.origin)) ?? (await readRobots(target, target.site.url))
  return judgeSitemapLines(file.robots.sitemaps, target)
}

export function judgeSitemapLines(given: readonly SitemapLine[], target: Target): SitemapLine[] {
  const others = linesOfOtherDomains(given, target.site)
  return given.map((line) => {
    if (others.includes(line.url)) return line
    const problem = problemOf(line.url, target)
    if (problem) return { ...line, problem }
    const isOwn = target.reach(line.url) !== undefined || areRelated(line.url, target.site.url)
    return isOwn ? line : { ...line, problem: 'on another domain, so it was not read', isForeign: true }
  })
}

/** One host is the other or lies under it, `www` apart. Two that only end alike, as on github.io, may be strangers. */
function areRelated(first: string, second: string): boolean {
  const domainOf = (url: string): string => `.${new URL(url).hostname.replace(/^www\./, '')}`
  return domainOf(first).endsWith(domainOf(second)) || domainOf(second).endsWith(domainOf(first))
}

function problemOf(line: string, target: Target): string | undefined {
  const url = parseUrl(line)
  if (!url) return 'not an absolute URL'
  if (url.href === `${url.origin}/`) return 'a home page, not a sitemap'
  const { hostname, pathname } = new URL(url.href)
  if (pathname.endsWith('/robots.txt')) return 'a robots.txt, not a sitemap'
  if (target.reach(url.href)) return undefined
  if (whyNotPublic(hostname) === 'a placeholder') return 'its host is a placeholder'
  // A site that is itself being tried out on this machine may well name another server there.
  const isLeftFromDevelopment =
    isPrivate(hostname) && !target.isPreview && !isPrivate(new URL(target.site.url).hostname)
  return isLeftFromDevelopment ? 'no crawler can reach its host' : undefined
}

function isPrivate(hostname: string): boolean {
  return hostname === 'localhost' || whyNotPublic(hostname) === 'a private address'
}

interface Guess extends Required<Start> {
  readonly isSitemap: boolean
}

/** The first URL that gives a sitemap. Failing that, the first whose reply is worth a finding. */
async function guess(access: SiteAccess, urls: readonly string[]): Promise<Guess | undefined> {
  let suspect: Guess | undefined
  for (const url of urls) {
    const { kind, reply } = await peekAt(await access.get(url))
    if (isSitemapKind(kind)) {
      suspect?.reply.close()
      // Plug-ins redirect one usual name to another. Nobody listed the first, so that is no fault.
      const start = urls.includes(reply.url) ? { url: reply.url, reply: { ...reply, redirects: [] } } : { url, reply }
      return { ...start, isSitemap: true }
    }
    const isOdd =
      url === urls[0] ? !isPlainlyAbsent(reply) : isTransient(reply) || (kind !== undefined && kind !== 'html')
    if (isOdd && !suspect) suspect = { url, reply, isSitemap: false }
    else reply.close()
    if (reply.failure?.kind === 'timeout' || reply.failure?.kind === 'network') break
  }
  return suspect
}

function isPlainlyAbsent({ status, redirects }: Reply): boolean {
  return (status === 404 || status === 410) && redirects.length === 0
}
