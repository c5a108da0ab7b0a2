import { closeSync, mkdtempSync, openSync, rmSync, writeSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'

export const SITE = 'https://example.com'
export const LOCALES = ['en', 'de', 'fr']

const folder = mkdtempSync(join(tmpdir(), 'mapwright-bench-'))
process.on('exit', () => rmSync(folder, { recursive: true, force: true }))

/** A path in a folder that is removed when the benchmark ends. */
export const scratch = (name) => join(folder, name)
export const remove = (path) => rmSync(path, { recursive: true, force: true })

/** One in twenty is non-ASCII, and one in twenty has a query. */
function pathOf(number) {
  const word = number % 20 === 7 ? 'größe-und-maße' : 'blue-widget'
  return `/products/category-${number % 1000}/${word}-${number}${number % 20 === 13 ? '?colour=red&size=9' : ''}`
}

const lastmodOf = (number) => new Date(Date.UTC(2022, 0, 1) + ((number * 7919) % 1e8) * 1000).toISOString()

/** One locale after another, which keeps the versions of a page as far apart as they can be. */
function localised(number, count) {
  const pages = Math.ceil(count / LOCALES.length)
  const path = pathOf(number % pages)
  return { path, url: `${SITE}/${LOCALES[Math.floor(number / pages)]}${path}`, lastmod: lastmodOf(number) }
}

function rich(number, count, ours) {
  const { path, url, lastmod } = localised(number, count)
  const image = `https://cdn.example.com/images/${number}.jpg`
  const hrefOf = (locale) => `${SITE}/${locale}${path}`
  return ours
    ? { url, lastmod, alternates: LOCALES.map((hreflang) => ({ hreflang, href: hrefOf(hreflang) })), images: [image] }
    : { url, lastmod, links: LOCALES.map((lang) => ({ lang, url: hrefOf(lang) })), img: [{ url: image }] }
}

const KINDS = {
  plain: (number) => ({ url: SITE + pathOf(number), lastmod: lastmodOf(number) }),
  localised: (number, count) => ({ ...localised(number, count), path: undefined }),
  rich: (number, count) => rich(number, count, true),
  // The same entries under the keys that the `sitemap` package reads.
  'rich-for-peer': (number, count) => rich(number, count, false),
}

const written = new Set()

/** An NDJSON file of `count` entries. Rich entries have three alternates and an image. */
export function ndjson(kind, count) {
  const path = scratch(`${kind}-${count}.ndjson`)
  if (written.has(path)) return path
  written.add(path)
  const file = openSync(path, 'w')
  for (let start = 0; start < count; start += 500) {
    const numbers = Array.from({ length: Math.min(500, count - start) }, (_, offset) => start + offset)
    writeSync(file, numbers.map((number) => `${JSON.stringify(KINDS[kind](number, count))}\n`).join(''))
  }
  closeSync(file)
  return path
}
