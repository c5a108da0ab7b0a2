import type { Site } from '../../model/site.ts'
import { isInFolder, parseUrl } from '../../model/url.ts'
import { decodePath } from '../../model/url-encoding.ts'

/** An entry as its source gave it, with any fields of its own. */
export interface GitEntry {
  readonly loc: string
  /** The decoded path under the site's base path, without a query, such as `/guide/größe/`. */
  readonly path: string
  readonly [field: string]: unknown
}

type Fields = Record<string, unknown>

/** Undefined for an item that is no entry, which the rules will refuse. */
export function viewOf(item: unknown, site: Site): GitEntry | undefined {
  const fields = fieldsOf(item)
  const given = fields?.loc || fields?.url
  if (typeof given !== 'string' && !(given instanceof URL)) return undefined
  const loc = String(given)
  return withFields(fields as Fields, { loc, path: pathUnder(site, loc.trim()) }) as GitEntry
}

export function hasOwnDate(entry: GitEntry): boolean {
  return dateKeysOf(entry).some((key) => entry[key])
}

export function withLastmod(item: unknown, lastmod: string | undefined): unknown {
  const fields = fieldsOf(item) as Fields
  return withFields(fields, { ...Object.fromEntries(dateKeysOf(fields).map((key) => [key, undefined])), lastmod })
}

function fieldsOf(item: unknown): Fields | undefined {
  if (typeof item === 'string' || item instanceof URL) return { loc: item }
  return typeof item === 'object' && item !== null ? (item as Fields) : undefined
}

function dateKeysOf(fields: Fields): string[] {
  return ['lastmod', 'lastModified', ...Object.keys(fields).filter((key) => /^last[\s_-]?mod(?:ified)?$/i.test(key))]
}

/** Leaves the user's object as it is, and keeps the getters that a database model has on its prototype. */
function withFields(fields: Fields, added: Fields): Fields {
  if (Object.getPrototypeOf(fields) === Object.prototype) return { ...fields, ...added }
  return Object.create(fields, Object.getOwnPropertyDescriptors(added))
}

function pathUnder(site: Site, loc: string): string {
  const href = parseUrl(loc)?.href
  const path = href && isInFolder(href, site.url) ? href.slice(site.url.length) : loc.replace(/^\.?\//, '')
  return `/${decodePath(path.split(/[?#]/, 1)[0] as string)}`
}
