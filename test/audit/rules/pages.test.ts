import { expect, test } from 'vitest'
import { audit } from '../../../src/index.ts'
import {
  auditFolder,
  auditLive,
  bucketsOf,
  findingOf,
  index,
  liveSite,
  page,
  redirect,
  rulesOf,
  SITE,
  testRules,
  times,
  urlset,
} from '../support.ts'

const live = (reply) => auditLive((origin) => ({ '/sitemap.xml': urlset(`${origin}/a`), '/a': reply }), { pages: 1 })
const built = (html, others) => auditFolder({ 'sitemap.xml': urlset(`${SITE}/a/`), 'a/index.html': html, ...others })
const NOINDEX = '<meta name="robots" content="noindex">'
const canonical = (href) => `<link rel="canonical" href="${href}">`

testRules({
  'page-broken': { fires: () => live({ status: 410 }), buckets: [0, 0, 1], quiet: () => live({ status: 403 }) },
  'page-noindex': {
    fires: () => live({ body: page(), headers: { 'x-robots-tag': ['bingbot: nofollow', 'noindex'] } }),
    buckets: [0, 0, 1],
    quiet: () => live({ body: page(), headers: { 'x-robots-tag': 'bingbot: noindex' } }),
  },
  'page-redirects': {
    fires: () => built(page(`<meta http-equiv="refresh" content="0; url=/b">${NOINDEX}${canonical('/b')}`, '')),
    buckets: [0, 1, 0],
    quiet: () => built(page('<meta http-equiv="refresh" content="300">')),
  },
  'page-not-canonical': {
    fires: () => built(page(canonical('/a'))),
    buckets: [0, 1, 0],
    quiet: () => built(page(canonical('/a/'))),
  },
  'page-empty': {
    fires: () => live(page('', '<div id="root"></div><script>render()</script>')),
    buckets: [0, 1, 0],
    quiet: () => live({ body: '', headers: { 'content-type': 'application/pdf' } }),
  },
  'page-unlisted': {
    fires: () => built(page(), { 'b.html': page() }),
    buckets: [1, 0, 0],
    says: /shop\.dev\/b\.html/,
    quiet: () => built(page(), { '404.html': page(), 'b.html': page(NOINDEX), 'c.html': page(canonical('/a/')) }),
  },
})

test('a redirect by status is shown and not followed, and a meta noindex drops the page', async () => {
  expect(findingOf(await live(redirect('/b', 301)), 'page-redirects').places[0].detail).toMatch(/^301 to http.*\/b$/)
  expect(bucketsOf(await built(page(NOINDEX)))).toEqual([0, 0, 1])
})

test('a bot challenge leaves a page unjudged, and the audit complete', async () => {
  const report = await live({ status: 503, headers: { 'cf-mitigated': 'challenge', 'retry-after': '3600' } })
  expect(report).toMatchObject({ findings: [], complete: true, pages: { checked: 0 } })
  expect(report.notChecked).toContain('1 page could not be judged (a bot challenge).')
})

test('a listed URL with no file is not checked, or broken when all pages are asked for', async () => {
  const files = {
    'sitemap.xml': urlset(`${SITE}/a`, `${SITE}/gone`, `${SITE}/terms.pdf`),
    'a.html': page(),
    'terms.pdf': '%PDF',
  }
  const byDefault = await auditFolder(files)
  expect(bucketsOf(byDefault)).toEqual([3, 0, 0])
  expect(byDefault.notChecked.join()).toContain('2 pages with no HTML file')
  expect(bucketsOf(await auditFolder(files, { pages: 'all' }))).toEqual([2, 0, 1])
})

test('a live audit samples 50 pages over all the files, and does not scale the result up', async () => {
  const sizes = [300, 300, 4]
  const site = await liveSite((origin) => ({
    '/sitemap.xml': index(sizes.map((_, file) => `${origin}/${'abc'[file]}.xml`)),
    ...Object.fromEntries(
      sizes.map((size, file) => [
        `/${'abc'[file]}.xml`,
        urlset(times(size, (number) => `${origin}/p/${file}/${number}`)),
      ]),
    ),
  }))
  const report = await audit(site.origin)
  expect(report).toMatchObject({ pages: { checked: 50, isSample: true }, urls: { ok: 554, dropped: 50 } })
  const asked = sizes.map((_, file) => site.requests.filter((request) => request.url.startsWith(`/p/${file}/`)))
  expect(asked.map(({ length }) => length)).toEqual([23, 23, 4])
  expect(Math.max(...asked[0].map((request) => Number(request.url.split('/')[3])))).toBeGreaterThan(250)
})

test('pages that robots.txt disallows, for Googlebot or for us, are not fetched', async () => {
  const site = await liveSite((origin) => ({
    '/robots.txt': `User-agent: Googlebot\nDisallow: /a\nUser-agent: *\nDisallow: /b\nSitemap: ${origin}/sitemap.xml`,
    '/sitemap.xml': urlset(`${origin}/a`, `${origin}/b`, `${origin}/c`),
    '/c': page(),
  }))
  expect(bucketsOf(await audit(site.origin, { pages: 'all' }))).toEqual([2, 0, 1])
  expect(['/a', '/b', '/c'].map((path) => site.asked(path).length)).toEqual([0, 0, 1])
})

test('an unset site URL is one finding, and not also a page that is unlisted', async () => {
  expect(rulesOf(await auditFolder({ 'sitemap.xml': urlset('None'), 'index.html': page() }))).toEqual(['loc-invalid'])
})

test('a page that two entries list is one page, and both entries share its fate', async () => {
  const report = await auditLive((origin) => ({ '/sitemap.xml': urlset(`${origin}/a`, `${origin}/a`) }), { pages: 9 })
  expect([findingOf(report, 'page-broken').count, bucketsOf(report)]).toEqual([1, [0, 0, 2]])
})

test("a canonical is read in the page's encoding, or from its Link header", async () => {
  const report = await auditLive(
    (origin) => ({
      '/sitemap.xml': urlset(`${origin}/%C3%A9`, `${origin}/a.pdf`),
      '/%C3%A9': {
        headers: { 'content-type': 'text/html; charset=iso-8859-1' },
        body: Buffer.from(page('<link rel="canonical" href="/é">'), 'latin1'),
      },
      '/a.pdf': { headers: { 'content-type': 'application/pdf', link: '</c>; rel=shortlink, </b>; rel="canonical"' } },
    }),
    { pages: 9 },
  )
  expect(report.findings).toMatchObject([
    { rule: 'page-not-canonical', places: [{ detail: expect.stringMatching(/\/b$/) }] },
  ])
})
