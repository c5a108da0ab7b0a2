import { rmSync } from 'node:fs'
import { join } from 'node:path'
import { gzipSync } from 'node:zlib'
import { expect, onTestFinished, test, vi } from 'vitest'
import { trackProgress } from '../../../src/check/audit/progress.ts'
import { progressText, projectSuggestion } from '../../../src/cli/audit-progress.ts'
import { audit } from '../../../src/index.ts'
import { withInfix } from '../../../src/model/paths.ts'
import { namesIn, readText, tempFolder } from '../../support/files.ts'
import { child, dated, index, liveSite, page, redirect, SITE, times, urlset } from './support.ts'

const linking = (name, paths = [], head = '') =>
  page(head, `<h1>All about ${name}</h1>${paths.map((path) => `<a href="${path}">${path}</a>`).join('')}`)

/** Each of its listed pages is linked, and each of its faults needs a page to be read. */
function shop() {
  return liveSite((origin) => ({
    '/sitemap.xml': index(child(`${origin}/a.xml`), child(`${origin}/b.xml.gz`)),
    '/a.xml': urlset(['/', '/a', '/moved'].map((path) => dated(origin + path, '2025-06-01'))),
    '/b.xml.gz': gzipSync(urlset(['/deep', '/hidden', '/gone'].map((path) => dated(origin + path, '2025-06-01')))),
    '/': linking('home', ['/a', '/moved', '/hidden', '/gone']),
    '/a': linking('a', ['/deep', '/unlisted']),
    '/deep': linking('deep'),
    '/unlisted': linking('unlisted'),
    '/hidden': linking('hidden', [], '<meta name="robots" content="noindex">'),
    '/moved': redirect('/a'),
  }))
}

/** Stops the audit when the server gets its request of this number. */
async function auditUntil(site, number, options) {
  const stop = new AbortController()
  const before = site.requests.length
  const listener = () => site.requests.length - before === number && stop.abort(new Error('Too early'))
  site.server.on('request', listener)
  const rows = []
  const report = await audit(site.origin, { ...options, stopSignal: stop.signal, onUrl: (row) => rows.push(row) })
  site.server.off('request', listener)
  return { report, rows, requests: site.requests.length - before }
}

const faultsOf = ({ findings }) =>
  findings.flatMap(({ rule, places }) => places.map(({ loc, file }) => `${rule} ${loc ?? file}`))

test.each([{ pages: 'all' }, { pages: 4 }, { crawl: true }])(
  'a stop at any request invents nothing, with %o',
  async (options) => {
    const site = await shop()
    const whole = await auditUntil(site, 0, options)
    const confirmed = whole.rows.filter(({ verdict }) => verdict === 'confirmed').map(({ loc }) => loc)
    expect(whole.report).toMatchObject({ complete: true })
    expect(whole.report.stopped).toBeUndefined()
    for (let number = 2; number <= whole.requests; number++) {
      const { report, rows } = await auditUntil(site, number, options)
      expect(report, `request ${number}`).toMatchObject({ complete: false, stopped: true })
      expect(faultsOf(whole.report), `request ${number}`).toEqual(expect.arrayContaining(faultsOf(report)))
      expect(report.notChecked[0]).toMatch('when the audit was stopped')
      expect(report.pages.estimate).toBeUndefined()
      for (const { loc, verdict } of rows) if (verdict === 'confirmed') expect(confirmed).toContain(loc)
      // The sitemaps come after the crawl, and are still read.
      if (options.crawl) expect(report.urls.listed).toBe(6)
    }
  },
)

test('pages that were not reached are unchecked with the reason, in a record beside the whole one', async () => {
  const stop = new AbortController()
  const site = await liveSite((origin) => ({
    '/sitemap.xml': urlset(times(300, (number) => `${origin}/p${number}`)),
    ...Object.fromEntries(times(300, (number) => [`/p${number}`, linking(`p${number}`)])),
  }))
  const folder = tempFolder({ 'urls.csv.gz': 'the last whole record' })
  const onProgress = ({ pages }) => pages === 20 && stop.abort()
  const options = { pages: 'all', record: join(folder, 'urls.csv.gz'), stopSignal: stop.signal, onProgress }
  const { urls, notChecked } = await audit(site.origin, options)

  expect(urls.confirmed).toBeGreaterThanOrEqual(20)
  expect(site.requests.length).toBeLessThan(45)
  expect(urls.confirmed + urls.unchecked).toBe(300)
  expect(notChecked[0]).toMatch(`${urls.unchecked} pages, and all`)
  expect(notChecked.join()).not.toMatch('sample')
  expect(namesIn(folder)).toEqual(['urls.csv.gz', 'urls.partial.csv.gz'])
  expect(readText(folder, 'urls.partial.csv.gz').match(/not checked: the audit was stopped/g)).toHaveLength(
    urls.unchecked,
  )
})

test('a sitemap that the stop cuts short keeps the URLs so far, and is not blamed', async () => {
  const stop = new AbortController()
  const site = await liveSite((origin) => ({
    '/sitemap.xml': (_, response) =>
      response.write(urlset(times(3000, (number) => `${origin}/${'p'.repeat(1500)}${number}`)).slice(0, -50)),
  }))
  const report = await audit(site.origin, {
    stopSignal: stop.signal,
    onProgress: ({ urls }) => urls > 0 && stop.abort(),
  })
  expect(report.urls.unchecked).toBeGreaterThan(0)
  expect(report.files[0].problem).toBe('the audit was stopped')
  expect(report.findings.filter(({ severity }) => severity !== 'info')).toEqual([])
})

test('a stop ends the wait for a server that refuses', async () => {
  const stop = new AbortController()
  const site = await shop()
  site.routes['/a'] = (_, response) => {
    response.writeHead(429, { 'retry-after': '60' }).end()
    setTimeout(() => stop.abort(), 50)
  }
  const report = await audit(site.origin, { stopSignal: stop.signal })
  expect([report.stopped, site.asked('/a').length]).toEqual([true, expect.toBeOneOf([1, 2])])
  expect(faultsOf(report).join()).not.toMatch(`page-broken ${site.origin}/a`)
})

test('a log that was not read to its end says nothing, and a stopped folder has no missing pages', async () => {
  const line = (day) =>
    `66.249.66.1 - - [${10 + day}/Jun/2025:10:00:00 +0000] "GET / HTTP/1.1" 200 5 "-" "Googlebot/2.1"\n`
  const logs = join(tempFolder({ 'access.log': times(9, line).join('') }), 'access.log')
  const pages = Object.fromEntries(times(30, (number) => [`p${number}.html`, linking(`p${number}`)]))
  const folder = tempFolder({
    'sitemap.xml': urlset(
      `${SITE}/`,
      times(30, (number) => `${SITE}/p${number}`),
    ),
    'index.html': linking('home'),
    ...pages,
  })
  rmSync(join(folder, 'p7.html'))
  const stop = new AbortController()
  const options = { site: SITE, logs, pages: 'all' }
  const rulesOf = ({ findings }) => findings.filter(({ severity }) => severity !== 'info').map(({ rule }) => rule)
  const whole = await audit(folder, options)
  expect([rulesOf(whole), whole.logs.days]).toEqual([['page-broken'], 9])
  const report = await audit(folder, {
    ...options,
    stopSignal: stop.signal,
    onProgress: ({ files }) => files && stop.abort(),
  })
  expect([rulesOf(report), report.logs, report.urls.unchecked]).toEqual([[], undefined, 31])
})

test('it rejects when nothing is known yet, and `signal` still rejects beside a stop', async () => {
  const site = await shop()
  await expect(auditUntil(site, 1)).rejects.toThrow('Too early')
  const [stop, abort] = [new AbortController(), new AbortController()]
  function onProgress({ pages }) {
    if (pages === 0) return
    stop.abort()
    abort.abort(new Error('Aborted'))
  }
  const record = join(tempFolder(), 'urls.csv')
  await expect(
    audit(site.origin, { stopSignal: stop.signal, signal: abort.signal, onProgress, record }),
  ).rejects.toThrow('Aborted')
})

test.each([
  ['out/report.json', 'out/report.partial.json'],
  ['shop.v2.ndjson.GZ', 'shop.v2.partial.ndjson.GZ'],
  ['a.sarif.json', 'a.partial.sarif.json'],
  ['v1.2/report', 'v1.2/report.partial'],
  ['out/.report', 'out/.report.partial'],
])('the partial file of %s is %s', (path, partial) => {
  expect(withInfix(path, 'partial')).toBe(partial)
})

test('the time left goes by the latest pace, and a long one suggests a project', () => {
  let now = 0
  vi.spyOn(performance, 'now').mockImplementation(() => now)
  onTestFinished(() => vi.restoreAllMocks())
  let latest
  const advance = trackProgress(undefined, (progress) => {
    latest = progress
  })
  // As a resumed audit starts.
  for (let pages = 0; pages < 1000; pages++) advance({ pages: 1, pagesToCheck: 500_000 })
  expect([latest.secondsLeft, projectSuggestion(latest, 10)]).toEqual([undefined, undefined])
  for (; now < 10_000; now += 200) advance({ pages: 1 })
  expect(progressText(latest)).toMatch('1,050 of 500,000 pages checked, about 28 hours left')
  expect(projectSuggestion(latest, 10)).toMatch(/28 hours.*--project/)
})

test('a crawl has a least time left, and one that sees only a few pages ahead suggests a project once it is long', async () => {
  const seen = []
  await audit((await shop()).origin, { crawl: true, onProgress: (progress) => seen.push(progressText(progress)) })
  expect([seen[0], seen[6]]).toEqual(['1 URL crawled, 4 waiting', '7 URLs crawled, 0 waiting'])

  let now = 0
  vi.spyOn(performance, 'now').mockImplementation(() => now)
  onTestFinished(() => vi.restoreAllMocks())
  let latest
  const advance = trackProgress(undefined, (progress) => {
    latest = progress
  })
  for (; now < 10_000; now += 200) advance({ crawled: now / 200 + 1, toCrawl: 50_000 })
  expect(progressText(latest)).toBe('50 URLs crawled, 49,950 waiting, at least 3 hours left')
  expect(projectSuggestion(latest, 10)).toMatch(/at least 3 hours.*--project/)
  advance({ crawled: 51, toCrawl: 60 })
  expect([projectSuggestion(latest, 10), projectSuggestion(latest, 600)]).toEqual([
    undefined,
    expect.stringMatching('at least 10 minutes'),
  ])
  advance({ files: 1 })
  expect(latest.secondsLeft).toBeUndefined()
})
