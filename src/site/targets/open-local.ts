import { access, constants, realpath, stat } from 'node:fs/promises'
import { basename, dirname } from 'node:path'
import { codeOf, messageOf, UsageError } from '../../model/errors.ts'
import { byFrequency } from '../../model/groups.ts'
import { withHints } from '../../model/hint.ts'
import { masked } from '../../model/secrets.ts'
import { parseSite, type Site } from '../../model/site.ts'
import { quote } from '../../model/text.ts'
import { folderOf, type ParsedUrl, parseUrl } from '../../model/url.ts'
import { encodePath } from '../../model/url-encoding.ts'
import { readRobots } from '../robots-files.ts'
import { USUAL_NAMES } from './discover.ts'
import { type Folder, FolderSite, fileNamesFor, findFile } from './folder-site.ts'
import { readUntil } from './read-part.ts'
import { createTarget, type Target } from './target.ts'

const BARE_HOST = /^(?:localhost|[\w-]+(?:\.[\w-]+)+)(?<!\.xml|\.gz|\.txt)(?::\d+)?(?:\/|$)/
// One letter, a colon and a backslash start a Windows path.
const URL_WITH_PASSWORD = /^(?!\w:\\|\\)(?:\w+:\/*)?[^\s/:]+:[^/].*@/

export async function openLocal(path: string, namedSite: Site | undefined): Promise<Target> {
  const folder = await folderAt(path)
  const site = namedSite ?? (await inferSite(folder)) ?? UNKNOWN_SITE
  const note =
    site === UNKNOWN_SITE
      ? 'No absolute URL was found to take the site from.'
      : `The site ${site.url} was taken from the sitemap's own URLs.`
  const startUrl = folder.namedFile && parseUrl(site.url + encodePath(folder.namedFile))?.href
  const facts = { name: path, site, isSiteNamed: namedSite !== undefined, isPreview: false, folder }
  const access = new FolderSite(folder, site)
  const siteNotes = namedSite ? [] : [withHints(note, [{ option: 'site', purpose: 'name it' }])]
  return createTarget(
    {
      ...facts,
      host: access.host,
      start: startUrl ? { url: startUrl } : undefined,
      notes: [...siteNotes, ...access.host.problems],
    },
    access,
  )
}

async function folderAt(path: string): Promise<Folder> {
  try {
    const found = await stat(path)
    await access(path, constants.R_OK)
    if (found.isDirectory()) return { path, realPath: await realpath(path) }
    if (!found.isFile()) throw new Error('it is not a regular file, so save its content to one first')
    const realPath = await realpath(dirname(path))
    return { path: dirname(path), realPath, namedFile: basename(path) === 'robots.txt' ? undefined : basename(path) }
  } catch (error) {
    if (codeOf(error) !== 'ENOENT')
      throw new UsageError(`Cannot read ${quote(path)}: ${messageOf(error)}.`, { code: 'cannot-read' })
    if (URL_WITH_PASSWORD.test(path)) {
      throw new UsageError(
        'The target is neither a file nor an http(s) URL. Write it as https://user:password@example.com.',
      )
    }
    const scheme = /^(?:localhost|127\.)/.test(path) ? 'http' : 'https'
    const hint = BARE_HOST.test(path)
      ? `For a live site, write ${scheme}://${masked(path)}`
      : 'Give a folder, a file or an http(s) URL.'
    throw new UsageError(`There is no file or folder ${quote(masked(path))}. ${hint}`, { code: 'cannot-read' })
  }
}

/** Stands for the site of a local sitemap that holds no absolute URL. */
export const UNKNOWN_SITE: Site = parseSite('https://unknown.invalid')

const URLS_TO_READ = 200
const URLS_TO_LOOK_UP = 20
const DEEPEST_BASE_PATH = 8

/** Takes the origin from a folder's own sitemap URLs, and the base path from where their files lie. */
async function inferSite(folder: Folder): Promise<Site | undefined> {
  const urls = await firstUrls(folder)
  const origin = byFrequency(urls.map((url) => url.origin))[0]?.[0]
  if (origin === undefined) return undefined
  const hrefs = urls.filter((url) => url.origin === origin).map(({ href }) => href.split('?', 1)[0] as string)
  let best = { base: `${origin}/`, found: 0 }
  for (const base of sharedFolders(hrefs, origin)) {
    const paths = hrefs.slice(0, URLS_TO_LOOK_UP).map((href) => href.slice(base.length))
    const found = paths.filter((path) => hasFile(folder, path)).length
    if (found > best.found) best = { base, found }
  }
  return { url: best.base, origin, basePath: best.base.slice(origin.length) }
}

async function firstUrls(folder: Folder): Promise<ParsedUrl[]> {
  const access = new FolderSite(folder, UNKNOWN_SITE)
  const urls: ParsedUrl[] = []
  for (const name of folder.namedFile ? [encodePath(folder.namedFile)] : USUAL_NAMES) {
    await readUntil(await access.get(UNKNOWN_SITE.url + name), ({ loc }) => {
      const url = parseUrl(loc)
      return url !== undefined && urls.push(url) >= URLS_TO_READ
    })
    if (urls.length > 0) return urls
  }
  const { robots } = await readRobots(access, UNKNOWN_SITE.url)
  return robots.sitemaps.flatMap(({ url }) => parseUrl(url) ?? [])
}

/** The folders that hold every URL, from the root down. */
function sharedFolders(hrefs: readonly string[], origin: string): string[] {
  const longest = hrefs.reduce((first, second) => (second.length > first.length ? second : first))
  const names = folderOf(longest).slice(origin.length).split('/').slice(0, -1).slice(0, DEEPEST_BASE_PATH)
  return names
    .map((_, depth) => `${origin}${names.slice(0, depth + 1).join('/')}/`)
    .filter((base) => hrefs.every((href) => `${href}/`.startsWith(base)))
}

function hasFile(folder: Folder, path: string): boolean {
  try {
    return fileNamesFor(path).some((name) => typeof findFile(folder, name) === 'object')
  } catch {
    return false
  }
}
