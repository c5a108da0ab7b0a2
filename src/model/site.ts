import { UsageError } from './errors.ts'
import { encodeUrl } from './url-encoding.ts'

const UNSET_HOST = /^null$|^undefined\.|undefined$/
const UNSET_BASE_PATH = /\/(?:undefined|null)\/*$/

/** The public address of a site. */
export interface Site {
  /** Origin and base path, ending in a slash. */
  readonly url: string
  readonly origin: string
  /** Starts and ends with a slash. */
  readonly basePath: string
}

export function parseSite(input: string | URL | undefined): Site {
  const text = String(input ?? '').trim()
  if (text === '' || /^(undefined|null)\b/.test(text)) {
    throw new UsageError('The site URL is not set.', {
      hints: [{ option: 'site', value: 'https://example.com', purpose: 'give the public URL' }],
    })
  }
  const href = /^https?:\/\//i.test(text) ? encodeUrl(text) : undefined
  if (href === undefined) {
    throw new UsageError(`The site "${text}" is not a full URL. Write it with its scheme, as https://example.com.`)
  }
  const url = new URL(href)
  if (url.username || url.password) {
    throw new UsageError('The site URL holds a user name or password. Give the public URL alone.')
  }
  if (UNSET_HOST.test(url.hostname) || UNSET_BASE_PATH.test(url.pathname)) {
    throw new UsageError(`The site is "${text}", so a variable that holds part of it is not set. Set it.`)
  }
  if (url.search || url.hash || /\.(xml|gz|html?)$/i.test(url.pathname)) {
    throw new UsageError(`The site "${text}" names a page or file. Give only the origin and base path.`)
  }
  const basePath = url.pathname.replace(/\/*$/, '/')
  return { url: url.origin + basePath, origin: url.origin, basePath }
}

/** The host and port of an origin. */
export function hostOf(origin: string): string {
  return origin.slice(origin.indexOf('//') + 2)
}

/** The host and port, for file names. These go into XML comments, which cannot hold the `--` of an international host. */
export function hostInNames({ origin }: Pick<Site, 'origin'>): string {
  return hostOf(origin)
    .replace(/[^a-z0-9.:]+/g, '-')
    .replaceAll(':', '_')
    .replace(/^-|-$/g, '')
}

/** The index of a domain that shares the folder of `index`. */
export function domainIndexName(index: string, domain: Pick<Site, 'origin'>): string {
  return index.replace(/\.xml$/, `-${hostInNames(domain)}.xml`)
}

/** Whether two host names are the same but for a leading `www.`. */
export function isSameOrTwinHost(first: string, second: string): boolean {
  return first.replace(/^www\./, '') === second.replace(/^www\./, '')
}

/** The same host or its `www` or bare twin, on the same port. The two schemes' default ports count as one. */
export function isSameSite(first: URL, second: URL): boolean {
  return first.port === second.port && isSameOrTwinHost(first.hostname, second.hostname)
}

/** A URL of the site's `http://` or `www` twin, at the site's own address. Any other stays as it is. */
export function onOwnOrigin(href: string, { origin }: Site): string {
  if (href.startsWith(origin) && href[origin.length] === '/') return href
  const url = new URL(href)
  return isSameSite(url, new URL(origin)) ? origin + url.pathname + url.search : href
}
