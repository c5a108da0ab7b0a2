import { expect, test } from 'vitest'
import { exitCodeOf } from '../../src/check/audit/report.ts'
import { audit, crawl } from '../../src/index.ts'
import { banned, siteOf } from '../check/audit/refusing-site.ts'
import { rulesOf } from '../check/audit/support.ts'
import { sitemapOf } from '../site/support.ts'

test.each([403, 429, 503, 'reset'])(
  'when every page gives %s, nothing is blamed and the audit is incomplete',
  async (refusal) => {
    const { origin } = await siteOf(3, () => refusal)
    const report = await audit(origin, { pages: 'all', timeout: 1 })
    expect(report).toMatchObject({ findings: [], complete: false, pages: { checked: 0, unjudged: 3 } })
    expect(exitCodeOf(report)).toBe(2)
  },
)

test('a ban that passes is waited out, and the fetcher says that it slowed down', async () => {
  const { origin } = await siteOf(14, banned(503, 10, 100))
  const progress = []
  const report = await audit(origin, { onProgress: (each) => progress.push(each) })
  expect(report).toMatchObject({ findings: [], urls: { confirmed: 14 } })
  expect(progress.at(-1)).toMatchObject({ pages: 14, pagesToCheck: 14, isSlowed: true })
})

const blockPage = (title, text) => [200, {}, `<title>${title}</title><p>${text}</p>`]
const DISGUISES = {
  'a 404': () => 404,
  'a temporary redirect': () => [302, { location: '/wait' }],
  'a block page': (number) => blockPage('Too many requests', `Reference ${number}`),
  'plain text': () => [200, { 'content-type': 'text/plain' }, 'Wait'],
}

test.each(Object.entries(DISGUISES))('a limit that answers with %s is not blamed on the pages', async (_, reply) => {
  const lasting = await siteOf(40, (_, number) => number > 12 && reply(number))
  const crawled = await siteOf(40, (_, number) => number > 12 && reply(number))
  const [report] = await Promise.all([
    audit(lasting.origin, { pages: 'all', timeout: 0.4 }),
    expect(sitemapOf(crawl({ timeout: 0.4 }), { site: crawled.origin })).rejects.toThrow(
      'as do pages that were fine before',
    ),
  ])
  expect(report).toMatchObject({ findings: [], complete: false })
  expect(report.urls.confirmed).toBeLessThanOrEqual(12)
})

test('a block page in any words is known by its bytes', async () => {
  const { origin } = await siteOf(40, (_, number) => number > 12 && blockPage('Bitte warten', 'Zu viele Anfragen'))
  expect(await audit(origin, { pages: 'all', timeout: 0.4 })).toMatchObject({ findings: [], complete: false })
})

test('once a limit that answers 404 has passed, only the page that is gone is blamed', async () => {
  let refusedAgain = 0
  const served = new Set()
  // The limit lasts until it has twice refused a page that it served before.
  const { origin } = await siteOf(14, (path) => {
    const isLimited = served.size >= 10 && refusedAgain < 2
    if (isLimited && served.has(path)) refusedAgain++
    if (isLimited || path === '/p/3') return 404
    served.add(path)
  })
  const report = await audit(origin)
  expect([rulesOf(report), report.urls.confirmed, report.urls.dropped]).toEqual([['page-broken'], 13, 1])
})

test('an article on rate limits is a page, and a sound site is asked for each page once', async () => {
  const article = await siteOf(12, (path) => path === '/p/5' && blockPage('Rate limits', 'Ten a second.'))
  expect(await audit(article.origin)).toMatchObject({ findings: [], urls: { confirmed: 12 } })
  const sound = await siteOf(12, () => {})
  await audit(sound.origin)
  // The home page twice, and three probes.
  expect(sound.askedAt).toHaveLength(12 + 5)
})

test('pages that fail while others are served are blamed, and one that fails once is not', async () => {
  const once = [500]
  const { origin } = await siteOf(8, (path) => ({ '/p/1': 503, '/p/2': 403 })[path] ?? (path === '/p/3' && once.pop()))
  const report = await audit(origin)
  expect([rulesOf(report), report.urls.confirmed, report.complete]).toEqual([
    ['page-broken', 'page-forbidden'],
    6,
    true,
  ])
})

test('a server that fails every other request is not slowed down for, and its pages are confirmed', async () => {
  const { origin } = await siteOf(1, (_, number) => number % 2 === 1 && number > 1 && 502)
  const progress = []
  const report = await audit(origin, { onProgress: ({ isSlowed }) => progress.push(isSlowed) })
  expect(report).toMatchObject({ findings: [], urls: { confirmed: 1 } })
  expect(progress).not.toContain(true)
})

test('nothing is sent during a Retry-After', async () => {
  const { origin, askedAt } = await siteOf(1, (_, number) => number === 1 && [429, { 'retry-after': '0.3' }])
  expect((await audit(origin)).urls.confirmed).toBe(1)
  expect(askedAt[1] - askedAt[0]).toBeGreaterThan(290)
})

test('an abort ends the wait for a server', async () => {
  const stop = new AbortController()
  const { origin } = await siteOf(1, () => {
    setTimeout(() => stop.abort(new Error('Stopped')), 30)
    return [429, { 'retry-after': '70' }]
  })
  await expect(audit(origin, { signal: stop.signal })).rejects.toThrow('Stopped')
})

test('`rate` caps the requests of an audit and of a crawl', async () => {
  const { origin, askedAt } = await siteOf(10, () => {})
  for (const run of [
    () => audit(origin, { rate: 50 }),
    () => sitemapOf(crawl(origin, { rate: 50 }), { site: origin }),
  ]) {
    const startedAt = performance.now()
    await run()
    expect(askedAt.at(-1) - startedAt).toBeGreaterThanOrEqual(11 * 20)
  }
  await expect(audit(origin, { rate: 0 })).rejects.toThrow('The rate must be')
})

test('a crawl that meets only 403s after 60 pages fails, and says how far it came', async () => {
  const progress = []
  const lasting = await siteOf(1000, banned(403, 60, Number.POSITIVE_INFINITY))
  await expect(
    sitemapOf(crawl({ timeout: 0.3 }), { site: lasting.origin, onProgress: ({ activity }) => progress.push(activity) }),
  ).rejects.toThrow('answers 403, as do pages that were fine before')
  expect(progress).toContain('100 pages fetched, slowed down for the server')
})
