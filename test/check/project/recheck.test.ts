import { readFileSync, statSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { afterEach, expect, test, vi } from 'vitest'
import { audit } from '../../../src/index.ts'
import { tempFolder, writeFiles } from '../../support/files.ts'
import { findingOf, page, rulesOf, SITE, times, urlset } from '../audit/support.ts'
import { article, cachingSite, failAtEnd, outcomeOf, statusesOf } from './caching-site.ts'

afterEach(() => vi.useRealTimers())

const some = (count, make = () => ({})) => Object.fromEntries(times(count, (number) => [`/p${number}`, make(number)]))

async function auditedSite(pages = some(2), settings = {}, options = {}) {
  const site = await cachingSite(pages, settings)
  expect(rulesOf(await site.audit(options))).toEqual([])
  return site
}

test.each(['main', 'div'])(
  'unchanged pages in <%s> answer 304 and are confirmed, though the home page changes',
  async (tag) => {
    const site = await auditedSite(some(30), { tag })
    site.home.body = '<h1>Welcome</h1><h2>About p1</h2><p>News of another day.</p>'
    expect((await site.audit()).urls.confirmed).toBe(30)
    expect(statusesOf(site)).toEqual(times(30, () => 304))
  },
)

test('reading the same pages again does not grow the file', async () => {
  const site = await auditedSite(some(150, (number) => ({ headers: number % 2 ? { etag: '' } : {} })))
  const { size } = statSync(site.project)
  await site.audit()
  expect(statSync(site.project).size).toBe(size)
})

test("only the server's own validators are sent, and no other header is stored", async () => {
  const date = 'Tue, 03 Jun 2025 10:00:00 GMT'
  const headers = { etag: '', 'set-cookie': 'id=hush1', 'x-visitor': 'hush2', 'x-robots-tag': 'hush3' }
  const site = await auditedSite({ '/dated': { headers: { ...headers, 'last-modified': date } }, '/bare': { headers } })
  await site.audit()
  const conditionsOf = (path) =>
    Object.entries(site.requests.findLast(({ url }) => url === path).headers).filter(([name]) => name.startsWith('if-'))
  expect([conditionsOf('/dated'), conditionsOf('/bare')]).toEqual([[['if-modified-since', date]], []])
  expect(readFileSync(site.project, 'latin1')).not.toContain('hush')
})

test("a 304 is judged by today's robots.txt", async () => {
  const site = await auditedSite()
  site.robots = 'Disallow: /assets/'
  expect(rulesOf(await site.audit())).toEqual(['page-assets-blocked'])
  expect(statusesOf(site)).toEqual([304, 304])
})

test("a 304 is judged by today's probes", async () => {
  const site = await auditedSite({ ...some(1), '/gone': { title: 'Oh' } })
  site.missing = { title: 'Oh', body: article('gone') }
  expect(rulesOf(await site.audit())).toEqual(['page-soft-404'])
})

test.each([
  ['meta tag', (rule) => ({ head: `<meta name="robots" content="${rule}">` })],
  ['header', (rule) => ({ headers: { 'x-robots-tag': rule } })],
])("a page whose %s has expired is judged by today's clock", async (_, expiring) => {
  const site = await auditedSite({ ...some(1), '/offer': expiring('unavailable_after: 2040-01-01') })
  await site.audit()
  expect(statusesOf(site)).toEqual([304, 304])
  vi.useFakeTimers({ toFake: ['Date'], now: new Date('2040-01-02') })
  expect(rulesOf(await site.audit())).toEqual(['page-noindex'])
})

test('a noindex header that the server leaves out of each 304 shows on the home page', async () => {
  const site = await auditedSite()
  const answer = (request, response) =>
    void (request.headers['if-none-match'] || response.setHeader('x-robots-tag', 'noindex'))
  for (const each of [site.home, ...Object.values(site.pages)]) each.answer = answer
  expect(findingOf(await site.audit(), 'page-noindex').count).toBe(2)
})

test.each([
  ['a 304 with an older date, as after a rollback', 304, { 'last-modified': 'Mon, 02 Jun 2025 10:00:00 GMT' }],
  ['a 304 with another tag', 304, { etag: '"other"' }],
  ['a 412', 412, {}],
])('%s is followed by a full request', async (_, status, headers) => {
  const site = await auditedSite(some(1, () => ({ headers: { 'last-modified': 'Tue, 03 Jun 2025 10:00:00 GMT' } })))
  site.pages['/p0'] = {
    head: '<meta name="robots" content="noindex">',
    answer: (request, response) => request.headers['if-modified-since'] && response.writeHead(status, headers).end(),
  }
  expect(rulesOf(await site.audit())).toEqual(['page-noindex'])
})

test('a 304 that nobody asked for is no answer', async () => {
  const site = await cachingSite({ ...some(2), '/odd': { status: 304 } })
  const report = await site.audit()
  expect([rulesOf(report), report.pages.unjudged, report.urls.confirmed]).toEqual([[], 1, 2])
})

test('pages that answer 304 show that a 403 is the fault of its page', async () => {
  const site = await auditedSite(some(4))
  site.pages['/p3'].status = 403
  site.home.status = 404
  expect(rulesOf(await site.audit())).toEqual(['page-forbidden'])
})

test('a crawl reads in full what was stored without links, and then follows the stored ones', async () => {
  const pages = { '/a': { body: `${article('a')}<a href="/b">On</a>` }, '/b': {} }
  const site = await auditedSite(pages, { home: { body: '<h1>Welcome</h1><a href="/a">Start</a>' } })
  for (const [crawl, status] of [
    [true, 200],
    [false, 304],
    [true, 304],
  ]) {
    expect(rulesOf(await site.audit({ crawl, exclude: ['/'] }))).toEqual([])
    expect(statusesOf(site)).toEqual([status, status])
  }
})

test('what another release or another server gave is read in full', async () => {
  const site = await auditedSite()
  const preview = await cachingSite(site.pages)
  preview.origin = site.origin
  await audit(`http://127.0.0.1:${preview.server.address().port}`, { site: site.origin, project: site.project })
  expect(statusesOf(preview)).toEqual([200, 200])

  await site.audit()
  const file = readFileSync(site.project, 'latin1')
  writeFileSync(site.project, file.replace(/"reader":"\d/g, '"reader":"x'), 'latin1')
  await site.audit()
  expect(statusesOf(site)).toEqual([200, 200])
})

test("a folder's pages are read anew", async () => {
  const folder = tempFolder({ 'sitemap.xml': urlset(`${SITE}/a.html`), 'a.html': page() })
  const options = { site: SITE, project: join(tempFolder(), 'shop.db') }
  expect(rulesOf(await audit(folder, options))).toEqual([])
  writeFiles(folder, { 'a.html': page('<meta name="robots" content="noindex">') })
  expect(rulesOf(await audit(folder, options))).toEqual(['page-noindex'])
})

test('a URL that only logs know is stored only if it gives an indexable page', async () => {
  const hidden = {
    '/public': {},
    '/hush-closed': { head: '<meta name="robots" content="noindex">' },
    '/hush-form': { body: '<input type="password">' },
    '/hush-moved': { status: 302, headers: { location: '/hush-target' } },
  }
  const unlisted = Object.entries(hidden).map(([path, each]) => [path, { ...each, isUnlisted: true }])
  const site = await cachingSite({ ...some(1), ...Object.fromEntries(unlisted) })
  const agent = 'Mozilla/5.0 (compatible; Googlebot/2.1; +http://www.google.com/bot.html)'
  const lineOf = (path) =>
    `66.249.66.1 - - [03/Jun/2025:10:00:00 +0000] "GET ${path} HTTP/1.1" 200 512 "-" "${agent}"\n`
  const folder = tempFolder({ 'access.log': Object.keys(site.pages).map(lineOf).join('') })
  await site.audit({ logs: [join(folder, 'access.log')] })
  expect(Object.keys(site.answers)).toEqual(expect.arrayContaining([...Object.keys(hidden), '/hush-target']))
  const file = readFileSync(site.project, 'latin1')
  expect([file.includes('/public'), file.includes('hush')]).toEqual([true, false])
})

test('a resumed audit asks only for what gave no lasting answer, and reports as an unbroken one', async () => {
  const site = await cachingSite({
    '/moved': { status: 301, headers: { location: '/target' } },
    '/target': { isUnlisted: true },
    '/en': { head: '<link rel="alternate" hreflang="de" href="/de">' },
    '/de': { isUnlisted: true, status: 404 },
    '/copy': { title: 'p0', body: article('p0') },
    '/odd': { status: 304 },
    ...some(3),
  })
  const unbroken = await site.audit({ project: undefined })
  await failAtEnd(site)
  expect(outcomeOf(await site.audit())).toEqual(outcomeOf(unbroken))
  expect(Object.keys(site.answers)).toEqual(['/odd'])
})

test('the sections of resumed pages count towards the limit on probes', async () => {
  const pages = times(40, (number) => [`/section-${number}x/page`, { status: number < 25 ? 200 : 304 }])
  const site = await cachingSite(Object.fromEntries(pages))
  await failAtEnd(site)
  for (const each of Object.values(site.pages)) each.status = 200
  expect((await site.audit()).urls.confirmed).toBe(40)
  expect(Object.keys(site.answers).filter((path) => path.includes('x/mapwright-probe')).length).toBeLessThan(15)
})

test('a resumed audit compares a refusal with a stored page', async () => {
  const site = await cachingSite({ ...some(20), '/closed': { status: 304 } }, { home: { status: 404 } })
  await failAtEnd(site)
  site.pages['/closed'].status = 403
  expect(rulesOf(await site.audit())).toEqual(['page-forbidden'])
})
