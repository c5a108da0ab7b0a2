// Tells which static host serves a build's folder, and reads that host's rules.

import { existsSync, readFileSync } from 'node:fs'
import { dirname, join, resolve, sep } from 'node:path'
import { TomlError } from 'smol-toml'
import * as v from 'valibot'
import { messageOf } from '../../../model/errors.ts'
import { isFile } from '../../../model/paths.ts'
import { decodePath } from '../../../model/url-encoding.ts'
import { pageKeyOf } from '../urls.ts'
import { cloudflareHeaders, cloudflareRules, parseWrangler } from './cloudflare.ts'
import { netlifyRules, parseNetlifyToml } from './netlify.ts'
import { type HostRules, isStatic, parseRedirects, type RedirectRule } from './rules.ts'
import { parseVercelJson } from './vercel.ts'

/** A build's folder. Names are from its root. */
export interface HostedFolder {
  readonly path: string
  /** Where it is served. It ends with a slash. */
  readonly url: string
  has(name: string): boolean
  read(name: string): string | undefined
}

type Host = 'vercel' | 'netlify' | 'cloudflare'

/** A host's own file, such as netlify.toml. */
interface ConfigFile {
  readonly host: Host
  readonly path: string
  /** The paths that the folder it publishes may have, from the file's own folder or one above it. Empty if it names none. */
  readonly outputs: readonly string[]
  /** The folder in which the host builds, where that is not the file's own. */
  readonly base?: string
  rules(): HostRules
}

const HOST_OF_FILE: Record<string, Host> = {
  'vercel.json': 'vercel',
  'netlify.toml': 'netlify',
  'wrangler.toml': 'cloudflare',
  'wrangler.json': 'cloudflare',
  'wrangler.jsonc': 'cloudflare',
}
const PROJECT_FILES = '.git package.json deno.json Gemfile composer.json hugo.toml config.toml mkdocs.yml'.split(' ')

/** `note` is told what could not be understood. */
export function findHostRules(folder: HostedFolder, note: (problem: string) => void): HostRules {
  const building = hostOfBuild()
  const files = configFilesOf(folder, note).filter(({ host }) => host === (building ?? host))
  const [file] = files
  const other = files.find(({ host }) => host !== file?.host)
  if (file && !other) {
    const rules = file.rules()
    // Vercel itself reads no `_redirects`, but a site that has them may be deployed elsewhere too.
    return file.host === 'vercel' && !building ? joined(rules, rulesInFolder(folder, undefined)) : rules
  }
  if (file && other) {
    note(
      `${file.path} and ${other.path} name different hosts, so neither was applied. Remove the unused one, or set VERCEL=1, NETLIFY=true or CF_PAGES=1.`,
    )
  }
  return rulesInFolder(folder, building)
}

/** Each host sets a variable in its own builds. */
function hostOfBuild(): Host | undefined {
  const { VERCEL, NETLIFY, CF_PAGES } = process.env
  return VERCEL === '1' ? 'vercel' : NETLIFY === 'true' ? 'netlify' : CF_PAGES === '1' ? 'cloudflare' : undefined
}

/**
 * The nearest files that are meant for this folder: one that names it as what it publishes, anywhere up to the
 * repository's root, or one that lies in the root of the folder's own project and names no other.
 */
function configFilesOf(folder: HostedFolder, note: (problem: string) => void): ConfigFile[] {
  const built = resolve(folder.path)
  const upward = [built]
  for (let last = built; dirname(last) !== last && !existsSync(join(last, '.git')); last = dirname(last))
    upward.push(dirname(last))
  const project = upward.find((dir) => PROJECT_FILES.some((name) => existsSync(join(dir, name)))) ?? dirname(built)
  const isInProject = (dir: string): boolean => dir.length >= project.length

  function isMeant({ host, outputs, base = '' }: ConfigFile, dir: string): boolean {
    const published = outputs.flatMap((output) =>
      upward.slice(upward.indexOf(dir)).map((from) => join(from, output, sep)),
    )
    if (dir === built || published.includes(join(built, sep))) return true
    const root = resolve(join(dir, base))
    if (!upward.includes(root) || !isInProject(root)) return false
    // A Wrangler file that publishes no folder is that of a Worker.
    if (outputs.length === 0) return host !== 'cloudflare'
    return published.some((path) => built.startsWith(path) && path.length > join(root, sep).length)
  }

  for (const dir of upward) {
    const files = Object.keys(HOST_OF_FILE).flatMap((name) => {
      const path = join(dir, name)
      try {
        const text = dir === built ? folder.read(name) : readIfFile(path)
        const file = text === undefined ? undefined : parseConfigFile(HOST_OF_FILE[name] as Host, text, folder)
        return file && isMeant({ ...file, path }, dir) ? { ...file, path } : []
      } catch (error) {
        if (isInProject(dir)) note(`${path} could not be read (${problemOf(error)}), so its rules were not applied.`)
        return []
      }
    })
    if (files.length > 0) return files
  }
  return []
}

function parseConfigFile(host: Host, text: string, folder: HostedFolder): Omit<ConfigFile, 'path'> {
  if (host === 'vercel') {
    const { output, ...rules } = parseVercelJson(text)
    return { host, outputs: output === undefined ? [] : [output], rules: () => rules }
  }
  if (host === 'cloudflare') {
    const config = parseWrangler(text)
    const rules = (): HostRules => cloudflareRules(...listsIn(folder), (path) => isFolderIn(folder, path), config)
    return { host, outputs: config.output === undefined ? [] : [config.output], rules }
  }
  const toml = parseNetlifyToml(text)
  const { base = '', publish } = { ...toml.build, ...toml.context?.production }
  // Older files give `publish` from the repository's root, and newer ones from `base`.
  const outputs = publish === undefined ? [] : [join(base, publish), publish]
  return { host, base, outputs, rules: () => netlifyRules(...listsIn(folder), toml) }
}

function readIfFile(path: string): string | undefined {
  return isFile(path) ? new TextDecoder().decode(readFileSync(path)) : undefined
}

/** These files may hold secrets, so no part of one is quoted. */
function problemOf(error: unknown): string {
  if (error instanceof TomlError) return `line ${error.line} is not TOML`
  if (error instanceof SyntaxError) return 'it is not JSON'
  return v.isValiError(error) ? `\`${v.getDotPath(error.issues[0]) ?? '.'}\` has a wrong value` : messageOf(error)
}

function listsIn(folder: HostedFolder): [redirects: string, headers: string] {
  return [folder.read('_redirects') ?? '', folder.read('_headers') ?? '']
}

/** Where the project has no file of a host, the folder's own files may tell which it is. */
function rulesInFolder(folder: HostedFolder, building: Host | undefined): HostRules {
  const [redirects, headers] = listsIn(folder)
  const isCloudflare = folder.has('_routes.json') || headers.includes('.pages.dev/')
  const host = building ?? (isCloudflare ? 'cloudflare' : /\s\d{3}!/.test(redirects) ? 'netlify' : undefined)
  if (host === 'vercel') return { redirects: [], headers: [] }
  if (host === 'netlify') return netlifyRules(redirects, headers)
  if (host === 'cloudflare') return cloudflareRules(redirects, headers, (path) => isFolderIn(folder, path))
  const isGitHub = folder.has('CNAME') || new URL(folder.url).hostname.endsWith('.github.io')
  const addsSlash: RedirectRule = {
    status: 301,
    target: ({ pathname, search }) =>
      !pathname.endsWith('/') && isFolderIn(folder, pathname) ? `${pathname}/${search}` : undefined,
  }
  return {
    redirects: [...movedPages(redirects), ...(isGitHub ? [addsSlash] : [])],
    headers: cloudflareHeaders(headers),
  }
}

/** With no known host, a rule for one page is taken as meant, and one with a wildcard as a fallback for missing files. */
function movedPages(redirects: string): RedirectRule[] {
  return parseRedirects(redirects).flatMap(([from = '', to = '', code = '301', condition]) => {
    const isPlain = from.startsWith('/') && isStatic(from) && /^(?:\/|https?:)/.test(to) && condition === undefined
    if (!isPlain || !/^3\d\d$/.test(code)) return []
    // Once `/old` has moved away, `/old/` and `/old.html` have too. `/docs` may just lead to one of its pages.
    const movesAll = !/\.html?$/.test(from) && !`${pageKeyOf(to)}/`.startsWith(`${pageKeyOf(from)}/`)
    const target = (url: URL): string | undefined =>
      movesAll || decodePath(url.pathname) === decodePath(from) ? to : undefined
    return { page: from, status: Number(code), target }
  })
}

/** Whether a URL's path is served from an index.html. Without a last slash, `a.html` comes before `a/index.html`. */
function isFolderIn(folder: HostedFolder, path: string): boolean {
  const name = decodePath(path.slice(new URL(folder.url).pathname.length))
  if (name === '' || name.endsWith('/')) return folder.has(`${name}index.html`) || folder.has(`${name}index.htm`)
  return folder.has(`${name}/index.html`) && !folder.has(`${name}.html`)
}

function joined(first: HostRules, second: HostRules): HostRules {
  return {
    hasCleanUrls: first.hasCleanUrls,
    redirects: [...first.redirects, ...second.redirects],
    headers: [...first.headers, ...second.headers],
  }
}
