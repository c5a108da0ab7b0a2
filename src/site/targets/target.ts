import type { Site } from '../../model/site.ts'
import { nodeGunzip } from '../../sitemap/formats/read/node-gunzip.ts'
import type { Reply, SiteAccess } from '../../sitemap/tree/reply.ts'
import type { Start, TreeAccess } from '../../sitemap/tree/walk.ts'
import type { RequestOptions } from '../http/client.ts'
import type { PageHeaders } from '../pages/facts.ts'
import type { HostConfig } from '../pages/host-config.ts'
import { type RobotsFile, readRobots } from '../robots-files.ts'
import type { Folder } from './folder-site.ts'

export interface TargetFacts {
  /** As it was given, without any password or token. */
  readonly name: string
  readonly site: Site
  /** False when the site was only taken from the sitemap's own URLs. */
  readonly isSiteNamed: boolean
  /** The target is a URL on another origin than the site. */
  readonly isPreview: boolean
  /** Its URL has a path and gives a web page, and no site was named. */
  readonly mayBePage?: boolean
  /** Present for a local target. */
  readonly folder?: Folder
  readonly host?: HostConfig
  /** Present when the target is one sitemap, by URL or as a file. */
  readonly start?: Start
  /** Sentences for the user about how the target is read. */
  readonly notes: readonly string[]
  /** As they were given. */
  readonly timeout?: number
  readonly signal?: AbortSignal
  /** Once it aborts, no page is asked for. See `openStoppable`. */
  readonly stop?: AbortSignal
}

/** A page as its server sent it. */
export interface HtmlResponse {
  readonly url: string
  readonly headers: PageHeaders
  readonly bytes: Buffer
}

/** What a page's scripts made of it. */
export interface Rendering {
  /** Absent when the page hung or crashed. */
  readonly html?: string
  /** Its address in the end, which a router may have changed. */
  readonly url?: string
  /** The document that its scripts tried to load in its place. */
  readonly leftFor?: string
  /** Why a crawler may see something else, such as a script that we refused. */
  readonly doubt?: string
}

export interface Browser {
  /** Throws only when aborted, or when the browser cannot start. */
  render(response: HtmlResponse, signal: AbortSignal): Promise<Rendering>
  /** Sentences for the user on the pages so far. */
  notes(): string[]
  close(): Promise<void>
}

/** What the user pointed at, asked by public URL. Made by `openTarget`. */
export interface Target extends TargetFacts, SiteAccess, TreeAccess {
  /** Present when pages are to be judged after their scripts. Whoever opened it must close it. */
  readonly browser?: Browser
  get(url: string, options?: RequestOptions): Promise<Reply>
  /** A preview that knows its own address writes its links with it. This gives the URL that one stands for. */
  publicUrlOf(href: string): string
  /** Read once. Undefined when the target cannot say what that origin's robots.txt holds. */
  robotsOf(origin: string): Promise<RobotsFile | undefined>
}

export function createTarget(
  facts: TargetFacts,
  access: SiteAccess & Partial<Pick<Target, 'publicUrlOf'>>,
  knownRobots?: RobotsFile,
): Target {
  const { site } = facts
  const robotsFiles = new Map<string, Promise<RobotsFile>>()
  if (knownRobots) robotsFiles.set(site.origin, Promise.resolve(knownRobots))
  return {
    ...facts,
    gunzip: nodeGunzip,
    mask: access.mask,
    get: (url, options) => access.get(url, options),
    publicUrlOf: (href) => access.publicUrlOf?.(href) ?? href,
    reach: (url) => access.reach(url),
    async robotsOf(origin) {
      const reach = access.reach(`${origin}/robots.txt`)
      if (!reach || (reach === 'stand-in' && origin !== site.origin)) return undefined
      const file = robotsFiles.get(origin) ?? readRobots(access, `${origin}/`)
      robotsFiles.set(origin, file)
      return file
    },
  }
}
