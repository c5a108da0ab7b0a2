import { expect, test } from 'vitest'
import { audit } from '../../../../src/index.ts'
import {
  auditFolder,
  auditLive,
  bucketsOf,
  findingOf,
  liveSite,
  page,
  redirect,
  rulesOf,
  SITE,
  testRules,
  times,
  url,
  urlset,
} from '../support.ts'

const live = (reply, others) =>
  auditLive((origin) => ({ '/sitemap.xml': urlset(`${origin}/a`), '/a': reply, ...others }), { pages: 1 })
const built = (html, others) => auditFolder({ 'sitemap.xml': urlset(`${SITE}/a/`), 'a/index.html': html, ...others })
const NOINDEX = '<meta name="robots" content="noindex">'
const canonical = (href) => `<link rel="canonical" href="${href}">`
const REFRESH = '<meta http-equiv="refresh" content="0; url=/b">'
const own = (text, head) => page(head, `<h1>${text}</h1>`)
const pair = (first, second) =>
  auditFolder({ 'sitemap.xml': urlset(`${SITE}/a`, `${SITE}/b`), 'a.html': first, 'b.html': second })
const prefixed = (...others) =>
  auditFolder({
    'sitemap.xml': urlset(['/en/index.html', '/en/a.html', ...others].map((path) => SITE + path)),
    'index.html': own('Home'),
    'a.html': own('A'),
  })
function translated(head, french = own('Français')) {
  const links = ['en', 'fr']
    .map((code) => `<xhtml:link rel="alternate" hreflang="${code}" href="${SITE}/${code}"/>`)
    .join('')
  const xml = urlset(url(`${SITE}/en`, links), url(`${SITE}/fr`, links))
  return auditFolder({ 'sitemap.xml': xml, 'en.html': own('English', head), 'fr.html': french })
}

testRules({
  'page-forbidden': {
    fires: () => live({ status: 401 }, { '/': page() }),
    buckets: [0, 0, 1],
    quiet: () => live({ status: 401 }),
  },
  'page-redirect-broken': {
    fires: () => live(redirect('/b', 301)),
    buckets: [0, 0, 1],
    says: /301 to http[^ ]*\/b, which answers 404/,
    quiet: () => live(redirect('/b'), { '/b': page() }),
    quietAlso: ['page-redirects'],
  },
  'page-missing': {
    fires: () => prefixed(),
    buckets: [0, 0, 2],
    says: /prefix \/en\//,
    quiet: () => prefixed('/', '/a.html'),
  },
  'page-soft-404': {
    fires: () =>
      live(
        '<!doctype html><html><head><title>Page not found</title></head><body><h1>Page not found</h1></body></html>',
      ),
    buckets: [0, 1, 0],
    quiet: () => live(own('How to fix a page not found error on your site'), { '/': own('Home') }),
  },
  'page-duplicate': {
    fires: () => pair(page(), page()),
    buckets: [1, 1, 0],
    says: /same as/,
    quiet: () => pair(own('A'), own('B')),
  },
  'page-canonical-conflict': {
    fires: () => live({ body: page(canonical('/a')), headers: { link: '</b>; rel="canonical"' } }),
    buckets: [0, 1, 0],
    quiet: () => live({ body: page(canonical('/a')), headers: { link: '</a>; rel="canonical"' } }),
  },
  'page-hreflang-differs': {
    fires: () => translated('<link rel="alternate" hreflang="fr" href="/francais">'),
    buckets: [2, 0, 0],
    quiet: () => translated('<link rel="alternate" hreflang="FR" href="/fr">'),
  },
  'page-too-big': {
    fires: () => live(own('x'.repeat(2 ** 21))),
    buckets: [0, 1, 0],
    quiet: () => live(own('x'.repeat(1_900_000))),
  },
  'page-broken': { fires: () => live({ status: 410 }), buckets: [0, 0, 1], quiet: () => live({ body: page() }) },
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
    quiet: () => built(page(), { '404.html': own('Gone'), 'b.html': page(NOINDEX), 'c.html': page(canonical('/a/')) }),
  },
})

const hopping = (count) =>
  Object.fromEntries(times(count, (number) => [number ? `/a${number}` : '/a', redirect(`/a${number + 1}`)]))

test.each([
  ['a loop of one', { '/a': redirect('/a') }, 'page-redirect-broken', /loop/],
  ['a loop of two', { '/a': redirect('/b'), '/b': redirect('/a') }, 'page-redirect-broken', /loop/],
  ['no Location', { '/a': { status: 302 } }, 'page-redirect-broken', /no usable Location/],
  ['eleven hops', { ...hopping(11), '/a11': page() }, 'page-redirect-broken', /more than 10/],
  ['ten hops', { ...hopping(10), '/a10': page() }, 'page-redirects', /a10$/],
  ['a meta refresh to a 404', { '/a': page(REFRESH) }, 'page-redirect-broken', /^meta refresh to .*404$/],
  [
    'a Refresh header',
    { '/a': { headers: { refresh: '0; url=/b' }, body: page() }, '/b': page() },
    'page-redirects',
    /^Refresh header/,
  ],
  ['a script alone', { '/a': page('<script>location.href = "/b"</script>', '') }, 'page-redirects', /^script to/],
  [
    'an expired date',
    { '/a': page('<meta name="robots" content="unavailable_after: 2020-01-01">') },
    'page-noindex',
    /unavailable_after/,
  ],
  ["the home page's bytes", { '/': page(canonical('/')), '/a': page(canonical('/')) }, 'page-soft-404', /home page/],
  ['a canonical in the body', { '/a': page('', `<h1>A</h1>${canonical('/b')}`) }, 'page-canonical-conflict', /<body>/],
])('%s is one finding', async (_, routes, rule, detail) => {
  expect((await live(undefined, routes)).findings).toMatchObject([
    { rule, places: [{ detail: expect.stringMatching(detail) }] },
  ])
})

test('the row of a redirect has its hops, its final status and its final URL', async () => {
  const rows = []
  const site = await liveSite((origin) => ({
    '/sitemap.xml': urlset(`${origin}/a`),
    '/a': redirect('/b', 301),
    '/b': redirect('/c', 302),
  }))
  await audit(site.origin, { onUrl: (row) => rows.push(row) })
  expect(rows).toMatchObject([{ verdict: 'dropped', status: 404, finalUrl: `${site.origin}/c` }])
  expect(rows[0].redirects).toBe('/a (301) -> /b (302) -> /c')
})

test('a redirect is not followed to another host, nor to a page that robots.txt disallows', async () => {
  const other = await liveSite(() => ({}))
  const site = await liveSite((origin) => ({
    '/robots.txt': `User-agent: *\nDisallow: /closed\nSitemap: ${origin}/sitemap.xml`,
    '/sitemap.xml': urlset(`${origin}/a`, `${origin}/b`),
    '/a': redirect(`${other.origin}/`),
    '/b': redirect('/closed'),
  }))
  expect((await audit(site.origin)).findings).toMatchObject([{ rule: 'page-redirects', count: 2 }])
  expect([other.requests, site.asked('/closed')]).toEqual([[], []])
})

test('a URL that needs repair is asked for as it is listed', async () => {
  const report = await auditLive(
    (origin) => ({ '/sitemap.xml': urlset(`${origin}/100%`), '/100%': { status: 400 }, '/100%25': page() }),
    { pages: 1 },
  )
  expect(rulesOf(report)).toEqual(['loc-unescaped', 'page-broken'])
})

test('a bot challenge leaves a page unjudged', async () => {
  const report = await live({ status: 503, headers: { 'cf-mitigated': 'challenge', 'retry-after': '3600' } })
  expect(report).toMatchObject({ findings: [], complete: false, pages: { checked: 0 } })
  expect(report.notChecked).toContain('1 page could not be judged (a bot challenge).')
})

test.each([undefined, 'all'])('a prefix that the URLs lack is named, with pages: %s', async (pages) => {
  const files = { 'sitemap.xml': urlset(`${SITE}/a`, `${SITE}/b`), 'v2/a.html': own('A'), 'v2/b.html': own('B') }
  expect((await auditFolder(files, { pages })).findings).toMatchObject([
    { rule: 'page-missing', count: 2, message: expect.stringContaining('lack the prefix /v2/') },
  ])
})

test('a lost page is found beside a larger sitemap file of pages that are made on request', async () => {
  const children = ['pages', 'shop'].map((name) => `<sitemap><loc>${SITE}/${name}.xml</loc></sitemap>`)
  const report = await auditFolder({
    'sitemap.xml': `<sitemapindex xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">${children.join('')}</sitemapindex>`,
    'pages.xml': urlset(`${SITE}/a`, `${SITE}/b`, `${SITE}/lost`),
    'shop.xml': urlset(...Array.from({ length: 30 }, (_, id) => `${SITE}/p/${id}`)),
    'a.html': own('A'),
    'b.html': own('B'),
  })
  expect(findingOf(report, 'page-missing')).toMatchObject({
    severity: 'warning',
    count: 1,
    places: [{ loc: `${SITE}/lost` }],
  })
})

test('stubs that lead to pages rendered on request are no wrong prefix', async () => {
  const stub = (to) => page(`<meta http-equiv="refresh" content="0; url=${to}">`)
  const files = {
    'sitemap.xml': urlset(`${SITE}/en/`, `${SITE}/en/a`),
    'index.html': stub('/en/'),
    'a.html': stub('/en/a'),
  }
  expect(rulesOf(await auditFolder(files))).toEqual([])
})

test.each([
  ['a page', page()],
  ['a stub that redirects to it', page(`<meta http-equiv="refresh" content="0; url=/guide/">${NOINDEX}`)],
])('/guide/ has no file where guide.html is %s', async (_, html) => {
  const report = await auditFolder({ 'sitemap.xml': urlset(`${SITE}/guide/`), 'guide.html': html })
  expect(report).toMatchObject({ findings: [], urls: { confirmed: 0, unchecked: 1 } })
  expect(report.notChecked.join()).toMatch(/1 page with no HTML file.*last slash/)
})

test('unlisted pages are grouped by section, with pagination, tags and archives as info', async () => {
  const names = ['blog/a', 'blog/b', 'about', 'blog/page/2/index', 'tags/x/index', '2024/05/index']
  const report = await built(page(), Object.fromEntries(names.map((name) => [`${name}.html`, own(name)])))
  expect(report.findings).toMatchObject([
    {
      rule: 'page-unlisted',
      severity: 'warning',
      count: 3,
      message: expect.stringContaining('2 under /blog/, 1 at the top'),
    },
    { rule: 'page-unlisted', severity: 'info', count: 3 },
  ])
})

test('pagination is told by its numbers, whatever it is called', async () => {
  const series = (stem, ...numbers) => numbers.map((number) => stem + number)
  const pagination = [...series('blog/strona/', 2, 3, 4, 5), ...series('news/', 2, 3, 4)]
  const pages = [...series('item/', 1, 2, 3, 4), ...series('hello-', 2, 3), ...series('post/', 12, 13, 14), 'news/70']
  const files = Object.fromEntries([...pagination, ...pages].map((name) => [`${name}.html`, own(name)]))
  expect((await built(page(), files)).findings).toMatchObject([
    { severity: 'warning', count: pages.length },
    { severity: 'info', count: pagination.length },
  ])
})

test('an unlisted page is named as its host spells it', async () => {
  const report = await built(page(), { 'b.html': own('B'), 'vercel.json': '{ "cleanUrls": true }' })
  expect(findingOf(report, 'page-unlisted').places).toMatchObject([{ loc: `${SITE}/b` }])
})

test('a language version that cannot be indexed is named on the page that links to it', async () => {
  const report = await translated('', page(NOINDEX))
  expect(findingOf(report, 'page-hreflang-differs').places).toMatchObject([
    { detail: `its fr version ${SITE}/fr says noindex` },
  ])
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

test('pages that robots.txt disallows, for Googlebot or for us, are not fetched', async () => {
  const site = await liveSite((origin) => ({
    '/robots.txt': `User-agent: Googlebot\nDisallow: /a\nUser-agent: *\nDisallow: /b\nSitemap: ${origin}/sitemap.xml`,
    '/sitemap.xml': urlset(`${origin}/a`, `${origin}/b`, `${origin}/c`),
    '/c': page(),
    '/': page('', '<h1>Home</h1>'),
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
