import { expect, test } from 'vitest'
import { audit } from '../../src/index.ts'
import { auditLive, findingOf, index, liveSite, redirect, rulesOf, times, urlset } from '../check/audit/support.ts'
import { startServer } from '../support/server.ts'

const XML = { 'content-type': 'application/xml' }
const opening = (origin) => urlset(`${origin}/a`).replace('</urlset>', '')
const withChild = (makeListener, options) =>
  auditLive(
    (origin) => ({
      '/sitemap.xml': index(`${origin}/bad.xml`, `${origin}/good.xml`),
      '/bad.xml': makeListener(origin),
      '/good.xml': urlset(`${origin}/good`),
    }),
    options,
  )

test.each([
  ['never answers', () => () => {}, 1, /timed out/],
  ['resets the connection', () => (request) => request.socket.resetAndDestroy(), 1, /reset/],
  [
    'stalls in the body',
    (origin) => (_, response) => response.writeHead(200, XML).write(opening(origin)),
    2,
    /timed out/,
  ],
  [
    'cuts the body',
    (origin) => (_, response) => response.writeHead(200, XML).write(opening(origin), () => response.destroy()),
    2,
    /cut short/,
  ],
  ['answers 500', () => ({ status: 500 }), 1, /500/],
])(
  'a server that %s leaves the audit incomplete, with the other files read',
  async (_, makeListener, listed, problem) => {
    const report = await withChild(makeListener, { timeout: 0.3 })
    expect([rulesOf(report), report.complete, report.urls.listed]).toEqual([['sitemap-unreachable'], false, listed])
    expect(report.files[1].problem).toMatch(problem)
  },
)

test('a reply that trickles for ever is given up', async () => {
  const report = await withChild(
    (origin) => (_, response) => {
      response.writeHead(200, XML).write(opening(origin))
      const timer = setInterval(() => response.write(' '), 5)
      response.on('close', () => clearInterval(timer))
    },
    { timeout: 0.1 },
  )
  expect(report).toMatchObject({ complete: false, files: [{}, { entries: 1, problem: expect.any(String) }, {}] })
})

test('a reply that floods for ever ends at a limit', async () => {
  const report = await withChild((origin) => (_, response) => {
    const flood = () => response.write('a'.repeat(2 ** 20))
    response
      .writeHead(200, XML)
      .on('drain', flood)
      .write(`${opening(origin)}<url><loc>`)
    flood()
  })
  expect([rulesOf(report), report.complete, report.urls.listed]).toEqual([['limit-passed'], true, 2])
})

test('a 404 and a redirect loop are findings, and leave the audit complete', async () => {
  expect(await withChild(() => ({ status: 404 }))).toMatchObject({ complete: true, passed: false })
  expect(await withChild(() => redirect('/bad.xml'))).toMatchObject({ complete: true, passed: false })
})

test('Retry-After is waited for, unless it is longer than the timeout', async () => {
  const askedAt = []
  const busy = (seconds) => (origin) => (_, response) => {
    if (askedAt.push(Date.now()) === 1) response.writeHead(429, { 'retry-after': seconds }).end()
    else response.writeHead(200, XML).end(urlset(`${origin}/a`))
  }
  expect(await withChild(busy('1'))).toMatchObject({ findings: [], urls: { ok: 2 } })
  expect(askedAt[1] - askedAt[0]).toBeGreaterThanOrEqual(990)
  askedAt.length = 0
  expect([(await withChild(busy('3600'))).complete, askedAt.length]).toEqual([false, 1])
})

test('hundreds of slow children are asked a few at a time, and what was read is reported', async () => {
  let open = 0
  let mostOpen = 0
  const site = await liveSite((origin) => ({
    '/sitemap.xml': index(times(300, (number) => `${origin}/${number}.xml`)),
    ...Object.fromEntries(
      times(300, (number) => [
        `/${number}.xml`,
        (_, response) => {
          if (number >= 40) return
          mostOpen = Math.max(mostOpen, ++open)
          setTimeout(
            () => response.writeHead(200, XML).end(urlset(`${origin}/${number}`), () => open--),
            (number * 7) % 20,
          )
        },
      ]),
    ),
  }))
  const report = await audit(site.origin, { timeout: 0.3, pages: 0 })
  expect(report).toMatchObject({ complete: false, urls: { listed: 40 } })
  expect(findingOf(report, 'sitemap-unreachable').count).toBe(260)
  expect(report.files.slice(1).map((file) => file.url)).toEqual(times(300, (number) => `${site.origin}/${number}.xml`))
  expect(mostOpen).toBeLessThanOrEqual(8)
  expect(site.requests.length).toBeLessThan(120)
})

test('a host that is down is one finding', async () => {
  const { origin } = await startServer((request) => request.socket.resetAndDestroy())
  const report = await audit(origin)
  expect([rulesOf(report), report.complete]).toEqual([['sitemap-unreachable'], false])
})

test('an abort ends the audit', async () => {
  const stop = new AbortController()
  await expect(withChild(() => () => stop.abort(new Error('Stopped')), { signal: stop.signal })).rejects.toThrow(
    'Stopped',
  )
})
