import { mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { corePages, transitionSets } from './pages.js'

const SITE = 'https://example.com'
const NAMESPACE = 'http://www.sitemaps.org/schemas/sitemap/0.9'

const xml = (root, lines) =>
  `<?xml version="1.0" encoding="UTF-8"?>\n<${root} xmlns="${NAMESPACE}">\n${lines.join('\n')}\n</${root}>\n`

/** Valid XML that loses URLs: an index at the root, and its children in /sitemaps/, above which all the pages lie. */
export function writeBrokenLayout(folder) {
  const sets = [corePages(), ...transitionSets()]
  mkdirSync(join(folder, 'sitemaps'))
  for (const [number, pages] of sets.entries()) {
    const entries = pages.map(({ loc }) => `<url><loc>${SITE}${loc}</loc></url>`)
    writeFileSync(join(folder, 'sitemaps', String(number)), xml('urlset', entries))
  }
  const children = sets.map((_, number) => `<sitemap><loc>${SITE}/sitemaps/${number}</loc></sitemap>`)
  writeFileSync(join(folder, 'sitemap.xml'), xml('sitemapindex', children))
  writeFileSync(join(folder, 'robots.txt'), `Sitemap: ${SITE}/sitemap.xml\n`)
}
