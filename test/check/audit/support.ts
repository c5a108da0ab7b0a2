import { expect, test } from 'vitest'
import { audit } from '../../../src/index.ts'
import { countsUrls } from '../../../src/model/finding.ts'
import { tempFolder } from '../../support/files.ts'
import { serveRoutes } from '../../support/server.ts'

export const SITE = 'https://shop.dev'
export const NS = 'http://www.sitemaps.org/schemas/sitemap/0.9'
const EXTENSIONS = [
  'xmlns:xhtml="http://www.w3.org/1999/xhtml"',
  ...['image/1.1', 'video/1.1', 'news/0.9'].map(
    (name) => `xmlns:${name.split('/')[0]}="http://www.google.com/schemas/sitemap-${name}"`,
  ),
].join(' ')
const DECLARATION = '<?xml version="1.0" encoding="UTF-8"?>'

export const url = (loc, inner = '') => `<url><loc>${loc}</loc>${inner}</url>`
export const dated = (loc, lastmod) => url(loc, `<lastmod>${lastmod}</lastmod>`)
export const child = (loc, lastmod = '2025-06-01') =>
  `<sitemap><loc>${loc}</loc>${lastmod && `<lastmod>${lastmod}</lastmod>`}</sitemap>`
const lines = (items, wrap) =>
  items
    .flat()
    .map((item) => (item.startsWith('<') ? item : wrap(item)))
    .join('\n')

/** Takes URLs or whole entries. The first is on line 3. */
export const urlset = (...items) =>
  `${DECLARATION}\n<urlset xmlns="${NS}" ${EXTENSIONS}>\n${lines(items, url)}\n</urlset>`
export const index = (...items) =>
  `${DECLARATION}\n<sitemapindex xmlns="${NS}">\n${lines(items, child)}\n</sitemapindex>`
export const page = (head = '', body = '<h1>A page</h1>') =>
  `<!doctype html><html><head><title>Shop</title>${head}</head><body>${body}</body></html>`
export const times = (count, make) => Array.from({ length: count }, (_, number) => make(number))
export const redirect = (location, status = 308) => ({ status, headers: { location } })

export const rulesOf = (report, severity) =>
  report.findings
    .filter((finding) => !severity || finding.severity === severity)
    .map(({ rule }) => rule)
    .sort()
export const findingOf = (report, rule) => report.findings.find((finding) => finding.rule === rule)
/** As [ok, at risk, dropped]. */
export const bucketsOf = ({ urls }) => [urls.ok, urls.atRisk, urls.dropped]

export const auditFolder = (files, options) => audit(tempFolder(files), { site: SITE, ...options })
export const auditXml = (xml, options) => auditFolder({ 'sitemap.xml': xml }, options)
export const auditEntries = (...items) => auditXml(urlset(...items))

/** A loopback site whose robots.txt names /sitemap.xml, unless `makeRoutes(origin)` says otherwise. */
export async function liveSite(makeRoutes) {
  const routes = {}
  const site = await serveRoutes(routes)
  Object.assign(routes, { '/robots.txt': `Sitemap: ${site.origin}/sitemap.xml` }, makeRoutes(site.origin))
  return { ...site, routes, asked: (path) => site.requests.filter((request) => request.url === path) }
}

export async function auditLive(makeRoutes, options) {
  return audit((await liveSite(makeRoutes)).origin, { pages: 0, ...options })
}

/** The title says it all. The row of a blocked URL gets its line of robots.txt later. */
const NEEDS_NO_DETAIL = ['loc-missing', 'loc-not-https', 'page-unlisted']

/**
 * For each rule: `fires` must give that finding and no other but those in `also`, with these buckets, and say what is wrong with the URL. `quiet`
 * must give none at all but those in `quietAlso`.
 */
export function testRules(cases) {
  for (const [rule, { fires, quiet, buckets, also = [], quietAlso = [], says }] of Object.entries(cases)) {
    test(`${rule} fires`, async () => {
      const report = await fires()
      expect(rulesOf(report)).toEqual([rule, ...also].sort())
      expect(bucketsOf(report)).toEqual(buckets)
      const { unit, places } = findingOf(report, rule)
      if (countsUrls({ unit }) && !NEEDS_NO_DETAIL.includes(rule)) expect(places[0].detail).toMatch(/\S/)
      if (says) expect(JSON.stringify(findingOf(report, rule))).toMatch(says)
    })
    test(`${rule} stays quiet`, async () => {
      const report = await quiet()
      expect(rulesOf(report)).toEqual(quietAlso)
      expect(report.files.length).toBeGreaterThan(0)
    })
  }
}
