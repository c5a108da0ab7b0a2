import { statSync } from 'node:fs'
import { join } from 'node:path'
import { expect } from 'vitest'
import { generate } from '../../src/index.ts'
import { namesIn, publishedLocs, readText, tempFolder } from './files.ts'

export const SITE = 'https://example.com'

export const paths = (count, prefix = '/page') => Array.from({ length: count }, (_, number) => `${prefix}/${number}`)

/** Generates into a new folder, or into `options.out`. */
export async function write(options) {
  const out = options.out ?? tempFolder()
  const report = await generate({ site: SITE, ...options, out })
  return { report, out, xml: readText(out, options.index), locs: publishedLocs(out, options.index) }
}

/** The error of a run that must fail. */
export function failureOf(options) {
  return generate({ site: SITE, ...options, out: options.out ?? tempFolder() }).then(
    () => expect.unreachable('the run should have failed'),
    (error) => error,
  )
}

/** What tells whether a folder's files were touched. */
export function snapshot(folder) {
  return Object.fromEntries(
    namesIn(folder).map((name) => {
      const { ino, mtimeMs, size } = statSync(join(folder, name))
      return [name, { ino, mtimeMs, size }]
    }),
  )
}

export function indexDates(folder) {
  const rows = readText(folder).matchAll(/<loc>[^<]*\/([^<]*)<\/loc><lastmod>([^<]*)</g)
  return Object.fromEntries([...rows].map(([, name, date]) => [name, date]))
}

/** Each page's links, as `{ '/en/a': { fr: '/fr/a' } }`. */
export function linksIn(xml) {
  const short = (url) => url.replace(SITE, '')
  return Object.fromEntries(
    [...xml.matchAll(/<url><loc>([^<]*)<.*/g)].map(([line, loc]) => [
      short(loc),
      Object.fromEntries(
        [...line.matchAll(/hreflang="([^"]*)" href="([^"]*)"/g)].map(([, code, href]) => [code, short(href)]),
      ),
    ]),
  )
}
