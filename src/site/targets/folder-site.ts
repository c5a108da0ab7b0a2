import { createReadStream, type ReadStream, readdirSync, readFileSync, realpathSync, statSync } from 'node:fs'
import { isAbsolute, join, relative, sep } from 'node:path'
import { codeOf, messageOf } from '../../model/errors.ts'
import { isSameSite, type Site } from '../../model/site.ts'
import { isInFolder } from '../../model/url.ts'
import { decodePath } from '../../model/url-encoding.ts'
import { followRedirects } from '../../sitemap/tree/redirects.ts'
import { emptyReply, type GetOptions, type Reply, type SiteAccess } from '../../sitemap/tree/reply.ts'
import { borrowSmallFile, listHtmlFiles } from '../pages/folder.ts'
import { HostConfig } from '../pages/host-config.ts'
import { filesOfUrlPath, isHtmlFile } from '../pages/urls.ts'

export interface Folder {
  /** As the user gave it. */
  readonly path: string
  readonly realPath: string
  /** A file that the user named, which is read even when it is a link to somewhere else. */
  readonly namedFile?: string
}

const CHUNK_BYTES = 256 * 1024
const ABSENT = new Set(['ENOENT', 'ENOTDIR', 'ENAMETOOLONG', 'ELOOP'])

/** A folder, read as a static host would serve it at `site`. No page outside it is ever read. */
export class FolderSite implements SiteAccess {
  readonly host: HostConfig

  constructor(
    private readonly folder: Folder,
    private readonly site: Site,
  ) {
    this.host = hostOf(folder.path, site.url)
  }

  reach(url: string): 'stand-in' | undefined {
    if (url.startsWith(this.site.url)) return 'stand-in'
    const parsed = new URL(url)
    const isInside = isSameSite(parsed, new URL(this.site.url)) && isInFolder(parsed.pathname, this.site.basePath)
    return isInside ? 'stand-in' : undefined
  }

  get(url: string, options?: GetOptions): Promise<Reply> {
    return followRedirects(url, (current) => this.askOnce(current), options)
  }

  private async askOnce(url: string): Promise<Reply> {
    if (!this.reach(url)) {
      return emptyReply(url, {
        kind: 'not-allowed',
        message: `it is outside ${this.site.url}, which the folder stands for`,
      })
    }
    try {
      const path = new URL(url).pathname.slice(this.site.basePath.length)
      for (const name of fileNamesFor(path, this.host.hasCleanUrls)) {
        const found = findFile(this.folder, name)
        if (found === 'outside')
          return emptyReply(url, { kind: 'not-allowed', message: 'it is a link that leads out of the folder' })
        if (!found) continue
        const reply = fileReply(url, found.realPath, join(this.folder.path, name))
        return isHtmlFile(name) ? Object.assign(reply, this.host.answerFor(url)) : reply
      }
      return emptyReply(url, 404)
    } catch (error) {
      return emptyReply(url, { kind: 'network', message: messageOf(error) })
    }
  }
}

/** The files that static hosts try for an encoded path inside the folder, in order. */
export function fileNamesFor(path: string, hasCleanUrls = false): string[] {
  const name = decodePath(path)
  if (name.includes('\0') || name.split(/[/\\]/).includes('..')) return []
  return name === '' || name.endsWith('/') ? filesOfUrlPath(path, hasCleanUrls) : [name, ...filesOfUrlPath(path)]
}

/** Undefined when links or `..` lead out of the folder. Throws when there is no such path. */
export function realPathInside(folder: Folder, name: string): string | undefined {
  const realPath = realpathSync.native(join(folder.realPath, name))
  const inner = relative(folder.realPath, realPath)
  return name === folder.namedFile || !(inner.split(sep)[0] === '..' || isAbsolute(inner)) ? realPath : undefined
}

const unlinkedFiles = new WeakMap<Folder, Set<string>>()

/** The folder's HTML files. For a small page, finding its real path again would cost as much as checking it. */
export function htmlFilesIn(folder: Folder): string[] {
  const unlinked = new Set<string>()
  unlinkedFiles.set(folder, unlinked)
  return listHtmlFiles(folder.path, undefined, unlinked)
}

export function findFile(folder: Folder, name: string): { realPath: string } | 'outside' | undefined {
  if (unlinkedFiles.get(folder)?.has(name)) return { realPath: folder.realPath + sep + name }
  try {
    // Most names that are tried are absent, and an exception is slow.
    if (!statSync(join(folder.realPath, name), { throwIfNoEntry: false })?.isFile()) return undefined
    const realPath = realPathInside(folder, name)
    if (realPath === undefined) return 'outside'
    return name === folder.namedFile || isSpelledAsStored(folder, name) ? { realPath } : undefined
  } catch (error) {
    if (ABSENT.has(codeOf(error) ?? '')) return undefined
    throw error
  }
}

const listings = new WeakMap<Folder, Map<string, Set<string>>>()

/** Windows and macOS find `pricing/` under the name `Pricing/`, and macOS in either Unicode form. A host does not. */
function isSpelledAsStored(folder: Folder, name: string): boolean {
  const listed = listings.get(folder) ?? new Map<string, Set<string>>()
  listings.set(folder, listed)
  let parent = folder.realPath
  for (const part of name.split('/').filter((each) => each !== '' && each !== '.')) {
    if (!listed.has(parent)) listed.set(parent, new Set(readdirSync(parent)))
    if (!listed.get(parent)?.has(part)) return false
    parent = join(parent, part)
  }
  return true
}

/** The text of a small file of settings, if the folder holds it. */
export function readTextIn(path: string, name: string): string | undefined {
  const found = findFile({ path, realPath: realpathSync(path) }, name)
  return typeof found === 'object' ? new TextDecoder().decode(readFileSync(found.realPath)) : undefined
}

/** How the folder's host serves it at `url`. */
export function hostOf(path: string, url: string): HostConfig {
  const folder = { path, realPath: realpathSync(path) }
  const has = (name: string): boolean => typeof findFile(folder, name) === 'object'
  return new HostConfig({ path, url, has, read: (name) => readTextIn(path, name) })
}

/** The file is opened only once its body is read. */
export function fileReply(url: string, realPath: string, path: string): Reply {
  let stream: ReadStream | undefined
  async function* body(): AsyncGenerator<Uint8Array> {
    const small = borrowSmallFile(realPath)
    if (small) return yield Buffer.from(small)
    stream = createReadStream(realPath, { highWaterMark: CHUNK_BYTES })
    yield* stream
  }
  return { url, redirects: [], status: 200, headers: {}, body: body(), path, close: () => void stream?.destroy() }
}
