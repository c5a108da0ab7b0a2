import { gzipSync } from 'node:zlib'
import { expect, test } from 'vitest'
import { served } from '../support/paged.ts'
import { serveRoutes } from '../support/server.ts'

const XMLNS = 'xmlns="http://www.sitemaps.org/schemas/sitemap/0.9"'
const URLSET = `<urlset ${XMLNS}><url><loc>https://example.com/a</loc></url></urlset>`

function index(...locs) {
  const rows = locs.map((loc) => `<sitemap><loc>${loc}</loc><lastmod>2024-01-02</lastmod></sitemap>`)
  return `<sitemapindex ${XMLNS}>${rows.join('')}</sitemapindex>`
}

async function site(routesAt, outsideSitemaps = () => ['/blog.xml']) {
  const routes = {}
  const { origin, requests } = await serveRoutes(routes)
  Object.assign(routes, routesAt(origin))
  const config = {
    site: origin,
    outsideSitemaps: outsideSitemaps(origin),
    rules: { 'loc-not-https': 'off', 'loc-not-public': 'off' },
  }
  return { ...served({ pages: ['/a'] }, config), requests }
}

test('an outside index is replaced by its files of pages, however they are nested or packed', async () => {
  const { children, text } = await site((origin) => ({
    '/blog.xml': index(...['posts.xml', 'inner.xml.gz', 'sitemap.xml'].map((name) => `${origin}/${name}`)),
    '/inner.xml.gz': gzipSync(index(`${origin}/tags.txt`, `${origin}/blog.xml`)),
    '/posts.xml': URLSET,
    '/tags.txt': `${origin}/tag\n`,
  }))
  expect(await children()).toEqual(['sitemap-pages-0.xml', 'posts.xml', 'tags.txt'])
  expect(await text('sitemap.xml')).toContain('posts.xml</loc><lastmod>2024-01-02</lastmod>')
})

test.each([
  [{ status: 500 }, 'it answered 500'],
  [{ status: 301, headers: { location: '/moved.xml' } }, 'it answered 301'],
  ['<!doctype html><html><body>Home</body></html>', 'it is a web page'],
  [index('None'), 'is no absolute URL'],
  [`<sitemapindex ${XMLNS}><sitemap>`, 'not well-formed'],
])('an outside sitemap that cannot be read is never silently missing (%#)', async (reply, reason) => {
  const { status, problems } = await site(() => ({ '/blog.xml': reply }))
  expect([await status('sitemap.xml'), await status('sitemap-pages-0.xml')]).toEqual([503, 200])
  expect(problems[0].message).toContain(reason)
})

test('one on another origin is not asked for or listed, and the owner is told', async () => {
  const other = await serveRoutes({ '/blog.xml': URLSET })
  const { children, problems } = await site(
    () => ({}),
    () => [`${other.origin}/blog.xml`],
  )
  expect([await children(), other.requests]).toEqual([['sitemap-pages-0.xml'], []])
  expect(problems[0].message).toContain('Give it a Sitemap: line in robots.txt')
})

test("the handler's own index is refused as an outside sitemap", () => {
  expect(() => served({ pages: ['/a'] }, { outsideSitemaps: ['/sitemap.xml'] })).toThrow(
    'a name that this config writes',
  )
})
