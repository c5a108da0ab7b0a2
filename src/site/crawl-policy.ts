import { isTransient } from '../model/delivery.ts'
import { USER_AGENT } from '../model/package.ts'
import { shorten } from '../model/text.ts'
import { type ParsedUrl, parseUrl } from '../model/url.ts'
import type { Robots } from '../sitemap/formats/robots.ts'
import type { RobotsFile } from './robots-files.ts'
import type { Target } from './targets/target.ts'

/** A sitemap file, and the index that led to it. */
interface Listed {
  readonly url: string
  readonly parent?: Listed
}

interface OriginPolicy {
  readonly file: RobotsFile
  /** The root of the origin that served it in the end. */
  readonly finalRoot: string
  readonly named: ReadonlySet<string>
  /** Undefined when nothing is disallowed, or when a preview disallows everything. */
  readonly rules: Robots | undefined
  readonly ownRules: Robots | undefined
}

// A broken sitemap can name another origin in every entry.
const MOST_ORIGINS = 100

/** The robots.txt of each origin that may be asked, in a form that synchronous rules can use. */
export class CrawlPolicy {
  /** A preview's robots.txt disallows the whole site, and was set aside. */
  isPreviewClosed = false
  private readonly userAgent: string
  private readonly origins = new Map<string, OriginPolicy | undefined>()

  constructor(
    private readonly target: Target,
    userAgent = USER_AGENT,
  ) {
    this.userAgent = userAgent
  }

  get files(): RobotsFile[] {
    return [...this.origins.values()].flatMap((policy) => policy?.file ?? [])
  }

  get unreadOrigins(): string[] {
    return [...this.origins].filter(([, policy]) => !policy).map(([origin]) => origin)
  }

  needsLoading(origin: string): boolean {
    return !this.origins.has(origin) && this.origins.size < MOST_ORIGINS
  }

  async load(origin: string): Promise<void> {
    if (!this.needsLoading(origin)) return
    const file = await this.target.robotsOf(origin)
    this.origins.set(origin, file && this.policyOf(file, origin))
  }

  blocksGooglebot(url: Pick<ParsedUrl, 'href' | 'origin'> & Partial<ParsedUrl>): boolean {
    return this.origins.get(url.origin)?.rules?.isAllowed(url.href, url.isPlain) === false
  }

  /** For a URL that Googlebot may not fetch: `robots.txt:2 has "Disallow: /search/"`. */
  whyBlocked({ href, origin }: ParsedUrl): string | undefined {
    const deciding = this.origins.get(origin)?.rules?.decidingRule(href)
    return deciding && `robots.txt:${deciding.line} has "Disallow: ${shorten(deciding.written)}"`
  }

  blocks(agent: string, href: string): boolean {
    const policy = this.origins.get(href.slice(0, href.indexOf('/', 'https://'.length)))
    // A preview that is closed to all says nothing about the site.
    if (!policy || (this.isPreviewClosed && policy.file.robots.blocksWholeSite)) return false
    return !policy.file.robots.forAgent(agent).isAllowed(href)
  }

  /** Whether we may fetch a page, and Googlebot too. Like any crawler, we wait while robots.txt fails. */
  allowsFetching(url: Pick<ParsedUrl, 'href' | 'origin'>): boolean {
    const policy = this.origins.get(url.origin)
    if (!policy || this.target.folder) return !this.blocksGooglebot(url)
    return !isTransient(policy.file) && !this.blocksGooglebot(url) && policy.ownRules?.isAllowed(url.href) !== false
  }

  names(url: string): boolean {
    return [...this.origins.values()].some((policy) => policy?.named.has(url))
  }

  namesOtherThan(url: string): boolean {
    return [...(this.origins.get(this.target.site.origin)?.named ?? [])].some((named) => named !== url)
  }

  /** Whether that origin's robots.txt names the file, or an index above it. */
  vouchesFor(origin: string, node: Listed): boolean {
    const policy = this.origins.get(origin)
    // An origin that only redirects to the sitemap's own is no site of its own.
    if (!policy || node.url.startsWith(policy.finalRoot)) return false
    for (let file: Listed | undefined = node; file; file = file.parent) if (policy.named.has(file.url)) return true
    return false
  }

  private policyOf(file: RobotsFile, origin: string): OriginPolicy {
    const isPreview = this.target.isPreview && origin === this.target.site.origin
    const binding = (robots: Robots): Robots | undefined =>
      robots.hasRules && !(isPreview && robots.blocksWholeSite) ? robots : undefined
    this.isPreviewClosed ||= isPreview && file.robots.blocksWholeSite
    const named = new Set(file.robots.sitemaps.flatMap(({ url }) => parseUrl(url)?.href ?? []))
    return {
      file,
      finalRoot: new URL('/', file.finalUrl).href,
      named,
      rules: binding(file.robots),
      ownRules: binding(file.robots.forAgent(this.userAgent)),
    }
  }
}
