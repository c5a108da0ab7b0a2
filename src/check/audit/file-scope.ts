import { folderOf, isInFolder, type ParsedUrl, parseUrl } from '../../model/url.ts'
import type { FileScope } from '../../rules/events.ts'
import type { CrawlPolicy } from '../../site/crawl-policy.ts'
import type { Visit } from '../../sitemap/tree/walk.ts'
import type { FileNode } from './file-node.ts'

/** What a file may list. A redirect is a finding of its own, so either end of one will do. */
export class ScopeOfFile implements FileScope {
  readonly id: number
  readonly origin: string
  readonly folder: string
  readonly isAnnounced: boolean
  readonly isSubmitted: boolean
  private readonly finalOrigin: string

  constructor(
    { file, reply }: Visit,
    private readonly node: FileNode,
    private readonly policy: CrawlPolicy,
    submitted: readonly string[],
  ) {
    const final = new URL(reply.url)
    this.id = file.id
    // The very string that the entries' URLs get, so that comparing two origins is comparing pointers.
    this.origin = (parseUrl(file.url) as ParsedUrl).origin
    const [askedFolder, finalFolder] = [folderOf(file.url), this.origin + folderOf(final.pathname)]
    this.folder = isInFolder(askedFolder, finalFolder) ? finalFolder : askedFolder
    this.isAnnounced = submitted.includes(file.url) || policy.names(file.url)
    this.isSubmitted = submitted.includes(file.url) || node.parent?.scope?.isSubmitted === true
    this.finalOrigin = final.origin
  }

  get isFeed(): boolean {
    return this.node.kind === 'rss' || this.node.kind === 'atom'
  }

  get isText(): boolean {
    return this.node.kind === 'text'
  }

  whyBlocked(url: ParsedUrl): string | undefined {
    return this.policy.blocksGooglebot(url) ? this.policy.whyBlocked(url) : undefined
  }

  isBlockedFor(agent: string, href: string): boolean {
    return this.policy.blocks(agent, href)
  }

  isVouchedForBy(origin: string): boolean {
    return origin === this.finalOrigin || this.policy.vouchesFor(origin, this.node)
  }
}
