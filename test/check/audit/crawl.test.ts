import fc from 'fast-check'
import { expect, test } from 'vitest'
import { audit, why } from '../../../src/index.ts'
import { tempFolder } from '../../support/files.ts'
import { auditFolder, findingOf, liveSite, page, redirect, rulesOf, SITE, times, urlset } from './support.ts'

const linking = (name, ...hrefs) =>
  page('', `<h1>${name}</h1>${hrefs.map((href) => `<a href="${href}">more</a>`).join('')}`)
const html = (body) => ({ body, headers: { 'content-type': 'text/html' } })
const shop = (more = {}) =>
  liveSite((origin) => ({
    '/sitemap.xml': urlset(['/', '/a', '/b', '/orphan'].map((path) => origin + path)),
    '/': html(linking('Home', '/', '/a?utm_source=menu', '/old', '/new', '/hidden', '/logo.png', '/a?sort=up')),
    '/a': html(linking('A', '/b', '/new')),
    '/a?sort=up': html(linking('A, sorted')),
    '/old': redirect('/b'),
    '/b': html(linking('B')),
    '/new': html(linking('New')),
    '/hidden': html(page('<meta name="robots" content="noindex">')),
    '/orphan': html(linking('Orphan', '/orphan')),
    ...more,
  }))

async function crawled(target, options) {
  const rows = []
  const report = await audit(target, { crawl: true, onUrl: (row) => rows.push(row), ...options })
  return { report, rows: Object.fromEntries(rows.map((row) => [new URL(row.loc).pathname, row])) }
}

test('a crawl finds orphans and unlisted pages, and fetches each page once', async () => {
  const { origin, requests } = await shop()
  const { report, rows } = await crawled(origin)
  expect(rulesOf(report)).toEqual(['page-orphan', 'page-unlisted'])
  expect(Object.keys(rows)).toEqual(['/', '/a', '/b', '/orphan', '/new', '/old', '/hidden', '/logo.png'])
  expect(rows['/b']).toMatchObject({ verdict: 'confirmed', inlinks: 2, linkedFrom: `${origin}/a` })
  expect(rows['/orphan']).toMatchObject({ rules: ['page-orphan'], inlinks: 0 })
  expect(rows['/new']).toMatchObject({ verdict: 'unlisted', inlinks: 2, linkedFrom: `${origin}/` })
  expect(findingOf(report, 'page-unlisted').places[0].detail).toBe(`linked from ${origin}/`)
  expect(report.coverage).toEqual({ linked: 3, unlisted: 1 })
  expect(report.funnel.loss).toMatchObject({ step: 'linked', urls: 1 })
  const pages = requests.map(({ url }) => url).filter((url) => !/\.(xml|txt)$|^\/$/.test(url))
  expect(pages.toSorted()).toEqual([...new Set(pages)].sort())
})

test('nobody is told to link to a listed URL that redirects', async () => {
  const { origin } = await shop({ '/orphan': { status: 302, headers: { location: '/a' } } })
  const { report, rows } = await crawled(origin)
  expect(rows['/orphan'].rules).toEqual(['page-redirects'])
  expect(findingOf(report, 'page-redirects').fix).toContain('make it a 301')
})

test('an orphan that has only nofollow links says so, and where', async () => {
  const { origin } = await shop({ '/b': html(page('', '<h1>B</h1><a rel="ugc nofollow" href="/orphan#top">more</a>')) })
  const { report, rows } = await crawled(origin)
  expect(findingOf(report, 'page-orphan').message).toMatch(/^The only links to these pages are marked nofollow/)
  expect(JSON.stringify(rows['/orphan'].details)).toContain(`only nofollow links, as on ${origin}/b`)
})

test.each([
  ['a robots meta tag', '<meta name="robots" content="index, NoFollow">', {}],
  ['X-Robots-Tag', '', { 'x-robots-tag': 'nofollow' }],
])('the nofollow of %s is obeyed, unless the home page has it too', async (_, head, headers) => {
  const marked = (body) => ({ body: page(head, body), headers: { 'content-type': 'text/html', ...headers } })
  const { origin, routes } = await shop({ '/b': marked('<h1>B</h1><a href="/orphan">more</a>') })
  expect((await crawled(origin)).rows['/orphan'].details).toContain(`only nofollow links, as on ${origin}/b`)
  routes['/'] = marked('<h1>Home</h1><a href="/a">A</a><a href="/b">B</a>')
  expect((await crawled(origin)).rows['/orphan']).toMatchObject({ verdict: 'confirmed', depth: 2 })
})

test('a site whose pages are all linked and listed has no finding', async () => {
  const files = {
    'sitemap.xml': urlset(`${SITE}/`, `${SITE}/a/`, `${SITE}/caf%C3%A9,x`),
    'index.html': linking('Home', 'a/index.html', 'http://www.shop.dev/café%2Cx', '?page=2'),
    'a/index.html': linking('A'),
    'café,x.html': linking('Café'),
  }
  const report = await auditFolder(files, { crawl: true })
  expect([rulesOf(report), report.coverage, report.urls.confirmed]).toEqual([[], { linked: 3, unlisted: 0 }, 3])
})

test('in a folder, an unlisted file is reported once, with a page that links to it', async () => {
  const files = { 'sitemap.xml': urlset(`${SITE}/`), 'index.html': linking('Home', '/a'), 'a.html': linking('A') }
  const { report, rows } = await crawled(tempFolder(files), { site: SITE })
  expect(findingOf(report, 'page-unlisted').count).toBe(1)
  expect(rows['/a']).toMatchObject({ verdict: 'unlisted', linkedFrom: `${SITE}/` })
})

test.each([0, 2])('the pages that a crawl read are judged, beyond a sample of %i', async (pages) => {
  const paths = times(20, (number) => `/p/${number}`)
  const { origin } = await liveSite((origin) => ({
    '/sitemap.xml': urlset(['/', ...paths].map((path) => origin + path)),
    '/': html(linking('Home', ...paths)),
    ...Object.fromEntries(paths.slice(1).map((path) => [path, html(linking(path))])),
  }))
  const { report } = await crawled(origin, { pages })
  expect([rulesOf(report), report.urls.confirmed, report.pages.checked]).toEqual([['page-broken'], 20, 21])
})

test.each([
  ['its limit', {}, { crawlLimit: 2 }, /limit of 2 URLs/],
  ['a home page that fails', { '/': { status: 404 } }, {}, /leads to no page/],
  ['an empty shell', { '/a': html(page('<script src="/app.js"></script>', '<div id="root"></div>')) }, {}, /scripts/],
  ['robots.txt', { '/robots.txt': 'User-agent: Googlebot\nAllow: /\nUser-agent: *\nDisallow: /a' }, {}, /robots/],
])('a crawl that %s cut short claims no orphans', async (_, more, options, says) => {
  const { report, rows } = await crawled((await shop(more)).origin, options)
  expect(rulesOf(report)).not.toContain('page-orphan')
  expect(report.notChecked.find((sentence) => sentence.startsWith('Orphan'))).toMatch(says)
  expect([rows['/orphan'].inlinks, report.funnel.loss, report.crawl.isFinished]).toEqual([undefined, undefined, false])
})

test('a listed page that a folder lacks may hold the missing links, and the report says so', async () => {
  const files = {
    'sitemap.xml': urlset(`${SITE}/`, `${SITE}/shop`, `${SITE}/a`),
    'index.html': linking('Home', '/shop'),
    'a.html': linking('A'),
  }
  const report = await auditFolder(files, { crawl: true })
  expect(rulesOf(report)).toEqual(['page-missing', 'page-orphan'])
  expect(report.notChecked).toContain(`The links on a page, since ${SITE}/shop has no file in the folder.`)
})

test('with more than a few pages unread, no orphans are claimed', async () => {
  const absent = times(4, (number) => `/shop/${number}`)
  const sitemap = urlset(['/', '/a', ...absent].map((path) => SITE + path))
  const files = { 'sitemap.xml': sitemap, 'index.html': linking('Home', ...absent), 'a.html': linking('A') }
  const report = await auditFolder(files, { crawl: true })
  expect(rulesOf(report)).not.toContain('page-orphan')
  expect(report.notChecked.join()).toMatch(/Orphan pages.*and 3 other pages were not read/)
})

test('a baseline knows an orphan, and only a crawl can call it fixed', async () => {
  const { origin, routes } = await shop()
  const baseline = await audit(origin, { crawl: true })
  expect(findingOf(await audit(origin, { crawl: true, baseline }), 'page-orphan').baseline).toBe('known')
  routes['/b'] = html(linking('B', '/orphan'))
  expect((await audit(origin, { baseline })).baseline.fixed).toEqual([])
  expect((await audit(origin, { crawl: true, baseline })).baseline.fixed).toMatchObject([{ rule: 'page-orphan' }])
})

test('why takes a crawl', async () => {
  const { origin } = await shop()
  expect(await why(`${origin}/orphan`, { crawl: true })).toMatchObject({
    evidence: { inlinks: 0 },
    faults: [{ rule: 'page-orphan' }],
  })
  expect((await why(`${origin}/new`, { crawl: true })).evidence).toEqual({
    inlinks: 2,
    linkedFrom: `${origin}/`,
    depth: 1,
  })
})

test('with a crawl, why sees a fault that takes two pages', async () => {
  const { origin } = await shop({ '/a': html(linking('Same', '/b')), '/b': html(linking('Same', '/b')) })
  const { rows } = await crawled(origin)
  const { verdict, faults } = await why(`${origin}/b`, { crawl: true })
  const copy = rows['/b'].rules ? { verdict, faults } : await why(`${origin}/a`, { crawl: true })
  expect(copy).toMatchObject({ verdict: 'at-risk', faults: [{ rule: 'page-duplicate' }] })
})

test('crawled pages get the same rows, whether they are held together or read from disk one by one', async () => {
  const paths = times(8, (number) => `/p/${'abcdefgh'[number]}`)
  const { origin, routes } = await liveSite(() => ({ '/': html(linking('Home', ...paths)) }))
  const version = (code, path) => `<link rel="alternate" hreflang="${code}" href="${origin}${path}">`
  const own = (path, head = '') => html(page(head, `<h1>Story ${paths.indexOf(path)}</h1>`))
  const kinds = [
    (path) => own(path),
    (path) => own(path),
    (_, other) => own(other),
    (path, other) => own(path, `<link rel="canonical" href="${origin}${other}">`),
    (path, other) => own(path, version('en', path) + version('de', other)),
    (path) => own(path, '<meta name="robots" content="noindex">'),
    (_, other) => redirect(other),
  ]
  const choices = fc.array(fc.tuple(fc.constantFrom(...kinds), fc.constantFrom(...paths)), {
    minLength: 8,
    maxLength: 8,
  })
  for (const site of fc.sample(fc.noBias(choices), { seed: 3, numRuns: 4 })) {
    for (const [at, [kind, other]] of site.entries()) routes[paths[at]] = kind(paths[at], other)
    routes['/sitemap.xml'] = urlset(['/', ...paths, site[0][1]].map((path) => origin + path))
    expect((await crawled(origin, { pages: 1 })).rows).toEqual((await crawled(origin, { pages: 'all' })).rows)
  }
})
