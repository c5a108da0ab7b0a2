import { expect, test } from 'vitest'
import { audit } from '../../../../src/index.ts'
import { auditFolder, findingOf, liveSite, page, redirect, rulesOf, SITE, times, url, urlset } from '../support.ts'

const tags = (links) =>
  Object.entries(links)
    .map(([code, href]) => `<link rel="alternate" hreflang="${code}" href="${href}">`)
    .join('')
const header = (links) =>
  Object.entries(links)
    .map(([code, href]) => `<${href}>; rel="alternate"; hreflang="${code}"`)
    .join(', ')
const text = (path) => `<h1>The page ${path}</h1><p>It has words of its own: ${btoa(path)}.</p>`
const detailsOf = (report) => report.findings.map(({ rule, count, places }) => `${rule} ${count}: ${places[0].detail}`)

/** A live site that lists `paths`. `route` gives each one's reply. */
async function siteOf(paths, route, more = () => ({})) {
  return liveSite((origin) => ({
    '/': page('', text('home')),
    '/sitemap.xml': urlset(paths.map((path) => origin + path)),
    ...Object.fromEntries(paths.map((path) => [path, route(path, origin)])),
    ...more(origin),
  }))
}

const BOTH = { en: '/en/', de: '/de/' }
const CASES = [
  ['sound links', { '/en/': { ...BOTH, 'x-default': '/en/' }, '/de/': BOTH }, []],
  [
    'en-UK',
    { '/en/': { 'en-UK': '/en/', de: '/de/' }, '/de/': BOTH },
    [/^hreflang-invalid 1: .*"en-UK" has the region UK/],
  ],
  ['a one-way link', { '/en/': BOTH, '/de/': {} }, [/^hreflang-no-return 1: .*no link back from .*\/de\/$/]],
  ['a set without the page', { '/en/': { de: '/de/' }, '/de/': {} }, [/^hreflang-no-self 1/]],
  [
    'one code for two pages',
    { '/en/': { en: '/en/', EN: '/de/' }, '/de/': BOTH },
    [/^hreflang-conflict 1: .*"EN" is both .*\/en\/ and .*\/de\/$/],
  ],
  [
    'a link to a 404',
    { '/en/': { ...BOTH, fr: '/fr/' }, '/de/': BOTH },
    [/^page-hreflang-differs 1: its fr .* is broken/],
  ],
]
const absolute = (links, origin) =>
  Object.fromEntries(Object.entries(links).map(([code, path]) => [code, origin + path]))

test.each(CASES)('%s in tags, in a Link header and in a folder', async (_, linksByPath, expected) => {
  const paths = Object.keys(linksByPath)
  const inTags = (path, origin) => page(tags(absolute(linksByPath[path], origin)), text(path))
  const inHeader = (path, origin) => ({
    headers: { link: header(absolute(linksByPath[path], origin)) },
    body: page('', text(path)),
  })
  const reports = [
    await audit((await siteOf(paths, inTags)).origin),
    await audit((await siteOf(paths, inHeader)).origin),
    await auditFolder({
      'sitemap.xml': urlset(paths.map((path) => SITE + path)),
      ...Object.fromEntries(paths.map((path) => [`${path.slice(1)}index.html`, inTags(path, SITE)])),
    }),
  ]
  for (const report of reports) {
    expect(detailsOf(report)).toEqual(expected.map((pattern) => expect.stringMatching(pattern)))
    expect(report.urls.confirmed).toBe(2)
  }
})

test('a sample of a sound site has no finding, reads as many versions again, and counts the rest', async () => {
  const codes = ['en', 'de', 'fr', 'it']
  const paths = times(10, (number) => codes.map((code) => `/${code}/${number}`)).flat()
  const site = await siteOf(paths, (path, origin) => {
    const links = Object.fromEntries(codes.map((code) => [code, `${origin}/${code}${path.slice(3)}`]))
    return page(tags({ ...links, es: `https://shop.es${path.slice(3)}` }), text(path))
  })
  const report = await audit(site.origin, { pages: 5 })
  expect(report.findings).toEqual([])
  expect(new Set(site.requests.map(({ url }) => url).filter((path) => paths.includes(path))).size).toBe(10)
  expect(report.notChecked.join('\n')).toMatch(
    /\d+ language versions that the checked pages link to \(.*on another host.*allowHosts/,
  )
})

test('links that Next.js streams into the body return those of a static page', async () => {
  const site = await siteOf(['/en/', '/de/'], (path, origin) => {
    const links = tags(absolute(BOTH, origin))
    return path === '/en/' ? page(links, text(path)) : page('', `${text(path)}<div hidden>${links}</div>`)
  })
  expect((await audit(site.origin)).findings).toEqual([])
})

test('links that lost their host are one fault', async () => {
  const files = { 'sitemap.xml': urlset(`${SITE}/en/`), 'en/index.html': page(tags({ en: '//en/', de: '//de/' })) }
  expect(rulesOf(await auditFolder(files))).toEqual(['hreflang-invalid'])
})

test('a bad code in both the sitemap and the page is one fault', async () => {
  const report = await auditFolder({
    'sitemap.xml': urlset(url(`${SITE}/`, `<xhtml:link rel="alternate" hreflang="en-UK" href="${SITE}/"/>`)),
    'index.html': page(tags({ 'en-UK': `${SITE}/` })),
  })
  expect(report.findings).toMatchObject([{ rule: 'hreflang-invalid', count: 1 }])
})

test.each([
  ['<img src="/pixel.gif">', 'canonical', /^page-canonical-conflict 1: its only canonical stands after <img>/],
  ['<div></div>', 'canonical hreflang', /^page-canonical-conflict 1: .* after <div>/],
  ['<iframe></iframe>', 'hreflang', /^hreflang-invalid 1: its hreflang links stand after <iframe>/],
])('%s in the head, before the %s, is one finding', async (element, links, expected) => {
  const canonical = links.includes('canonical') ? `<link rel="canonical" href="${SITE}/">` : ''
  const head = element + canonical + (links.includes('hreflang') ? tags({ en: `${SITE}/` }) : '')
  const report = await auditFolder({ 'sitemap.xml': urlset(`${SITE}/`), 'index.html': page(head) })
  expect(detailsOf(report)).toEqual([expect.stringMatching(expected)])
  expect([report.passed, report.urls.atRisk]).toEqual([true, canonical ? 1 : 0])
})

test("a page's bad link is neither fixed when the page goes unread, nor new when it enters a sample", async () => {
  const paths = times(6, (number) => `/p${number}`)
  const { origin } = await siteOf(paths, (path, origin) => page(tags({ 'en-UK': origin + path }), text(path)))
  const baseline = await audit(origin, { pages: 2 })
  expect(findingOf(baseline, 'hreflang-invalid').count).toBe(2)
  expect((await audit(origin, { baseline, pages: 0 })).baseline.fixed).toEqual([])
  expect(findingOf(await audit(origin, { baseline, pages: 4 }), 'hreflang-invalid')).toMatchObject({
    count: 4,
    baseline: 'known',
  })
})

test.each([
  ['<script src="/_next/static/a.js" defer></script>', '/_next/static/a.js'],
  ["<LINK href='../_next/ü.css?a&amp;b' REL='Stylesheet'>", '/_next/%C3%BC.css?a&b'],
  ['<script src="/_next/allowed/a.js"></script><script src="https://cdn.dev/_next/a.js"></script>', undefined],
  [
    '<link rel="icon" href="/_next/a.png"><img src="/_next/a.png"><script nomodule src="/_next/a.js"></script>',
    undefined,
  ],
  [
    '<!-- <script src="/_next/a.js"></script> --><noscript><link rel="stylesheet" href="/_next/a.css"></noscript>',
    undefined,
  ],
  ['<script>const tag = \'<link rel="stylesheet" href="/_next/a.css">\'</script>', undefined],
])('with Disallow: /_next/, %s at the end of a page blocks %s', async (markup, path) => {
  const report = await auditFolder({
    'robots.txt': `User-agent: *\nDisallow: /_next/\nAllow: /_next/allowed/\nSitemap: ${SITE}/sitemap.xml`,
    'sitemap.xml': urlset(`${SITE}/a/`),
    'a/index.html': page('', text('a').repeat(50) + markup),
  })
  expect(detailsOf(report)).toEqual(path ? [`page-assets-blocked 1: ${SITE}${path}`] : [])
  expect(report.urls.confirmed).toBe(1)
})

const withImages = (loc, ...images) =>
  url(loc, images.map((image) => `<image:image><image:loc>${image}</image:loc></image:image>`).join(''))
const PNG = { headers: { 'content-type': 'image/png' }, body: 'PNG' }

test.each([
  ['there', PNG, undefined],
  ['there, under a wrong type', 'PNG bytes', undefined],
  ['moved', redirect('/first.png'), undefined],
  ['closed to strangers', { status: 401 }, undefined],
  ['a 404', { status: 404 }, /second.png answers 404/],
  ['moved to a 404', redirect('/gone.png'), /second.png answers 404/],
  ["answered by an app's shell", page('', '<div id="root"></div>'), /second.png gives an empty page/],
])('a listed image that is %s', async (_, route, detail) => {
  const site = await siteOf(
    ['/a', '/b'],
    (path) => page('', text(path)),
    (origin) => ({
      '/sitemap.xml': urlset(withImages(`${origin}/a`, `${origin}/first.png`, `${origin}/second.png`), `${origin}/b`),
      '/first.png': PNG,
      '/second.png': route,
    }),
  )
  const report = await audit(site.origin)
  expect(detailsOf(report)).toEqual(detail ? [expect.stringMatching(detail)] : [])
  expect([rulesOf(report, 'warning'), report.urls.confirmed]).toEqual([detail ? ['media-broken'] : [], 2])
})

test('media are asked for only on allowed hosts, as robots.txt allows, and within the sample', async () => {
  const other = await liveSite(() => ({ '/robots.txt': 'User-agent: *\nDisallow: /closed' }))
  const images = ['/closed.png', '/1.png', '/2.png', '/3.png'].map((path) => other.origin + path)
  const site = await siteOf(
    ['/a'],
    (path) => page('', text(path)),
    (origin) => ({
      '/sitemap.xml': urlset(withImages(`${origin}/a`, ...images)),
    }),
  )
  const unasked = await audit(site.origin)
  expect([unasked.findings, other.requests]).toEqual([[], []])
  expect(unasked.notChecked.join('\n')).toMatch(
    /4 images and videos of the checked pages \(on another host\).*allowHosts/,
  )
  const asked = await audit(site.origin, { allowHosts: [other.origin], pages: 2 })
  expect(rulesOf(asked)).toEqual(['media-broken'])
  expect(other.requests.map(({ url }) => url).sort()).toEqual(['/1.png', '/2.png', '/robots.txt'])
})

test('a folder lacks an image only if it holds the whole site', async () => {
  const entry = withImages(`${SITE}/`, `${SITE}/a.png`, `${SITE}/image?id=1`, `${SITE}/b.png`)
  const files = { 'index.html': page(), 'a.png': 'PNG' }
  expect(detailsOf(await auditFolder({ ...files, 'sitemap.xml': urlset(entry) }))).toEqual([
    `media-broken 1: ${SITE}/b.png answers 404`,
  ])
  expect(rulesOf(await auditFolder({ ...files, 'sitemap.xml': urlset(entry, `${SITE}/on-request`) }))).not.toContain(
    'media-broken',
  )
})
