import { expect, test } from 'vitest'
import { findingOf, rulesOf, times } from '../audit/support.ts'
import { article, cachingSite } from './caching-site.ts'

const THIN = /^Whether dates move only with the content/
const isThin = (report) => report.notChecked.some((sentence) => THIN.test(sentence))

async function auditedSite(count = 12, settings = {}) {
  const pages = times(count, (number) => [`/p${number}`, { lastmod: '2025-03-01' }])
  const site = await cachingSite(Object.fromEntries(pages), settings)
  expect(isThin(await site.audit())).toBe(true)
  site.change = (fields, paths = Object.keys(site.pages)) => {
    for (const path of paths) Object.assign(site.pages[path], typeof fields === 'function' ? fields(path) : fields)
    return site.audit()
  }
  return site
}

const edited = (path) => ({ body: article(`${path}, edited`) })

test.each(['main', 'div'])('dates that move with the frame around <%s> are untrue', async (tag) => {
  const site = await auditedSite(12, { tag })
  site.footer = 'Made by the shop, anew'
  const report = await site.change({ lastmod: '2025-04-01' })
  expect([rulesOf(report), isThin(report)]).toEqual([['lastmod-untrue'], false])
  expect(findingOf(report, 'lastmod-untrue').places[0].detail).toMatch(
    /^12 of the 12 pages .*\/p\d+, from 2025-03-01T.* to 2025-04-01T/,
  )
})

test('each page is compared with its own last check, also after a 304', async () => {
  const site = await auditedSite()
  await site.audit({ pages: 0 })
  expect(rulesOf(await site.change({ lastmod: '2025-04-01' }))).toEqual(['lastmod-untrue'])
  expect(site.answers['/p0']).toEqual([304])
})

test('dates that move with the content are true, also an audit later', async () => {
  const site = await auditedSite()
  expect(rulesOf(await site.change((path) => ({ ...edited(path), lastmod: '2025-04-01' })))).toEqual([])
  expect(rulesOf(await site.change((path) => edited(`${path} twice`)))).toEqual([])
  expect(rulesOf(await site.change({ lastmod: '2025-05-01' }))).toEqual([])
})

test("a change to the content's links is a change", async () => {
  const site = await auditedSite()
  const linking = (href, lastmod) => (path) => ({ body: `${article(path)}<a href="${href}">More</a>`, lastmod })
  await site.change(linking('/p1', '2025-04-01'))
  expect(rulesOf(await site.change(linking('/p2', '2025-05-01')))).toEqual([])
  expect(rulesOf(await site.change(linking('/p2?build=2', '2025-06-01')))).toEqual(['lastmod-untrue'])
})

test('the finding stays open while the dates stand still, and is fixed by a true one', async () => {
  const site = await auditedSite()
  await site.change({ lastmod: '2025-04-01' })
  expect(findingOf(await site.audit(), 'lastmod-untrue').baseline).toBe('known')
  const report = await site.change((path) => ({ ...edited(path), lastmod: '2025-05-01' }), ['/p0'])
  expect([rulesOf(report), report.baseline.fixed.map(({ rule }) => rule)]).toEqual([[], ['lastmod-untrue']])
})

test('a date that gains its time or goes back has not moved', async () => {
  const site = await auditedSite()
  expect(rulesOf(await site.change({ lastmod: '2025-03-01T15:00:00Z' }))).toEqual([])
  expect(rulesOf(await site.change({ lastmod: '2024-01-01' }))).toEqual([])
})

test('a few such dates are no finding, nor are those among many true ones', async () => {
  const site = await auditedSite(24)
  expect(rulesOf(await site.change({ lastmod: '2025-04-01' }, ['/p1', '/p2']))).toEqual([])
  const halfEdited = (path) => ({ lastmod: '2025-05-01', ...(path.slice(2) % 2 && edited(path)) })
  expect(rulesOf(await site.change(halfEdited))).toEqual([])
})

test('the sample of a large site rereads enough pages whose date has moved', async () => {
  const pages = times(400, (number) => [`/p${number}`, { lastmod: '2025-03-01' }])
  const site = await cachingSite(Object.fromEntries(pages))
  await site.audit({ pages: 50 })
  for (const page of Object.values(site.pages)) page.lastmod = '2025-04-01'
  expect(rulesOf(await site.audit({ pages: 50 }))).toContain('lastmod-untrue')
})

test('too few pages to compare are named as not checked', async () => {
  const report = await (await auditedSite(9)).change({ lastmod: '2025-04-01' })
  expect([rulesOf(report), isThin(report)]).toEqual([[], true])
})
