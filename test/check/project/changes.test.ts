import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, onTestFinished, test, vi } from 'vitest'
import { audit, fromFile, generate, why } from '../../../src/index.ts'
import { auditText } from '../../../src/report/audit-text.ts'
import { colorsFor } from '../../../src/report/finding-text.ts'
import { auditMarkdown } from '../../../src/report/markdown/audit.ts'
import { auditSarif } from '../../../src/report/sarif/log.ts'
import { namesIn, tempFolder, writeFiles } from '../../support/files.ts'
import { dated, index, liveSite, page, redirect, SITE, times, url, urlset } from '../audit/support.ts'
import { changingSite, fixedOf, noindex, sound, standingsOf } from './changing-site.ts'

const PATHS = times(9, (number) => `/p${number}`)
const textOf = (report) => auditText(report, colorsFor({}))

test('a fault fails the audit that first sees it, is known after that, and is fixed once', async () => {
  const { routes, run, origin } = await changingSite(PATHS)
  routes['/p0'] = noindex('/p0')
  const first = await run()
  expect([first.passed, standingsOf(first), first.baseline.isFirst]).toEqual([false, ['page-noindex new 1'], true])
  expect(textOf(first)).toContain('no finished audit to compare with, so every fault is new')

  routes['/p1'] = noindex('/p1')
  const second = await run()
  expect([second.passed, standingsOf(second)]).toEqual([false, ['page-noindex grown 2']])
  expect([second.rows['/p0'].newRules, second.rows['/p1'].newRules]).toEqual([undefined, ['page-noindex']])

  routes['/p0'] = sound('/p0')
  const third = await run()
  expect([third.passed, standingsOf(third)]).toEqual([true, ['page-noindex known 1']])
  expect(third.rows['/p0'].fixedRules).toEqual(['page-noindex'])
  expect(textOf(third)).toContain(`Fixed since the last audit:\n  page-noindex: 1 page, ${origin}/p0`)
  expect(third.project.audits.map(({ changes }) => changes && [changes.broken, changes.repaired])).toEqual([
    undefined,
    [1, 0],
    [0, 1],
  ])
})

test('a page that is not read keeps its fault in every report, and it is neither fixed nor new', async () => {
  const { routes, run, origin } = await changingSite(PATHS)
  routes['/p3'] = noindex('/p3')
  const first = await run()
  const unread = await run({ pages: 0 })
  expect([unread.passed, standingsOf(unread), fixedOf(unread)]).toEqual([true, ['page-noindex known 1'], []])
  expect(unread.findings[0]).toMatchObject({ notRechecked: 1, urlsAtStake: 1 })
  expect(unread.urls).toMatchObject({ dropped: 1, confirmed: 0, unchecked: 9 })
  expect(unread.rows['/p3']).toMatchObject({ verdict: 'dropped', rules: ['page-noindex'] })
  expect(unread.rows['/p3'].details).toContain(`seen on ${first.auditedAt.slice(0, 10)}, and not checked since`)
  for (const shown of [textOf(unread), auditMarkdown(unread), auditSarif(unread)]) {
    expect(shown).toContain(`${origin}/p3`)
    expect(shown).toContain('not checked since')
  }
  const again = await run()
  expect([again.passed, standingsOf(again)]).toEqual([true, ['page-noindex known 1']])
})

test('a fault on a page that is read for the first time is new, and counts as found', async () => {
  const { routes, run } = await changingSite(PATHS)
  routes['/p3'] = noindex('/p3')
  expect((await run({ pages: 0 })).passed).toBe(true)
  const report = await run()
  expect(standingsOf(report)).toEqual(['page-noindex new 1'])
  expect(report.project.audits.at(-1).changes).toMatchObject({ found: 1, broken: 0 })
})

test('a fault that many pages share fails once, and again when it spreads or hits a page that was seen without it', async () => {
  const paths = times(120, (number) => `/p/${number}`)
  const { routes, run } = await changingSite(paths)
  const breakPages = (some) => Object.assign(routes, Object.fromEntries(some.map((path) => [path, noindex(path)])))
  breakPages(paths.filter((_, number) => number % 5 === 0))
  const first = await run({ pages: 30 })
  const second = await run({ pages: 30 })
  expect([first.passed, second.passed]).toEqual([false, true])
  expect(textOf(second)).toContain(`known from the last audit; ${second.urls.dropped - first.urls.dropped} more found`)

  const seenSound = paths.filter((path) => [first, second].some(({ rows }) => rows[path].verdict === 'confirmed'))
  breakPages(paths.filter((path) => !seenSound.includes(path)))
  expect((await run()).findings[0].baseline).toBe('grown')
  breakPages(seenSound.slice(0, 1))
  expect((await run()).findings[0]).toMatchObject({ baseline: 'grown', newCount: 1 })
})

test('a page that was last seen sound fails the audit, though another has had the same fault since', async () => {
  const paths = times(40, (number) => `/p/${number}`)
  const { routes, run } = await changingSite(paths)
  await run()
  for (const path of paths) routes[path] = noindex(path)
  const { rows } = await run({ pages: 6 })
  const unread = paths.filter((path) => rows[path].verdict === 'unchecked')
  for (const path of unread.slice(1)) routes[path] = sound(path)
  const report = await run()
  expect([report.passed, report.findings[0].newCount]).toEqual([false, 1])
})

test("a preview is compared with a live site's project, and changes nothing in it", async () => {
  const { routes, run, origin, project, folder } = await changingSite(PATHS)
  routes['/p0'] = noindex('/p0')
  await run()
  const before = readFileSync(project)
  const preview = await liveSite(() => ({ ...routes, '/p0': sound('/p0'), '/p1': noindex('/p1') }))
  const report = await audit(preview.origin, { site: origin, project })
  expect([standingsOf(report), fixedOf(report)]).toEqual([['page-noindex new 1'], ['page-noindex 1']])
  expect([readFileSync(project).equals(before), namesIn(folder)]).toEqual([true, ['shop.db']])
})

test('an unlisted page is fixed once it is gone, also with no new crawl', async () => {
  const { routes, run, origin, project } = await changingSite(PATHS)
  routes['/'] = page('', [...PATHS, '/x', '/y'].map((path) => `<a href="${path}">${path}</a>`).join(''))
  Object.assign(routes, { '/x': sound('/x'), '/y': sound('/y') })
  await run({ crawl: true })
  delete routes['/x']
  const report = await run()
  expect([standingsOf(report), fixedOf(report)]).toEqual([['page-unlisted known 1'], ['page-unlisted 1']])
  expect((await why(`${origin}/x`, { project })).history.at(-1).verdict).toBe('dead')
})

test('a fault that gives way to a worse one is not fixed, and is not open either', async () => {
  const { routes, run } = await changingSite(PATHS)
  routes['/p0'] = redirect('/p1')
  await run()
  delete routes['/p0']
  expect(fixedOf(await run())).toEqual([])
  expect(standingsOf(await run({ pages: 0 }))).toEqual(['page-broken known 1'])
})

test('a copy is not fixed by an audit that does not read its original', async () => {
  const { routes, run, origin } = await changingSite(['/a', '/a-copy', ...PATHS])
  routes['/a-copy'] = routes['/a'] = page('', `<p>${'The same long text about boots. '.repeat(30)}</p>`)
  expect(standingsOf(await run())).toEqual(['page-duplicate new 1'])
  routes['/robots.txt'] = `User-agent: Mapwright\nDisallow: /a$\nSitemap: ${origin}/sitemap.xml`
  const alone = await run()
  expect([alone.rows['/a'].verdict, standingsOf(alone), fixedOf(alone)]).toEqual([
    'unchecked',
    ['page-duplicate known 1'],
    [],
  ])
})

test('a fault of an entry is fixed without its page, and one in the page is not', async () => {
  const { routes, run, list, origin } = await changingSite(PATHS)
  const link = (path) => `rel="alternate" hreflang="en_US" href="${origin}${path}"`
  list([url(`${origin}/p0`, `<xhtml:link ${link('/p0')}/>`), ...PATHS.slice(1)])
  routes['/p1'] = page(`<link ${link('/p1')}>`)
  await run()
  list(PATHS)
  const report = await run({ pages: 0 })
  expect([report.rows['/p0'].fixedRules, report.rows['/p1'].rules]).toEqual([
    ['hreflang-invalid'],
    ['hreflang-invalid'],
  ])
})

test('URLs that leave get a row once, and their faults are not called fixed', async () => {
  const { routes, run, list, origin } = await changingSite(PATHS)
  routes['/p0'] = noindex('/p0')
  await run()
  list(PATHS.slice(2))
  const report = await run()
  expect(report.baseline).toMatchObject({ fixed: [], delisted: 2, faultyDelisted: 1 })
  expect([report.passed, report.urls.listed, standingsOf(report)]).toEqual([true, 8, []])
  expect(report.rows['/p0']).toMatchObject({ verdict: 'delisted', formerRules: ['page-noindex'] })
  expect(report.rows['/p1'].verdict).toBe('delisted')
  expect(textOf(report)).toContain(`Delisted:\n  ${origin}/p0\n  ${origin}/p1\n`)
  expect(auditMarkdown(report)).toContain('2 URLs (1 faulty) left the sitemap')
  const next = await run()
  expect([next.baseline.delisted, next.rows['/p0']]).toEqual([0, undefined])
})

test('beside the new faults of a rule, each format counts the older ones', async () => {
  const { routes, run } = await changingSite(PATHS)
  routes['/p0'] = noindex('/p0')
  await run()
  routes['/p1'] = noindex('/p1')
  const report = await run()
  for (const text of [textOf(report), auditMarkdown(report)]) expect(text).toMatch(/\/p1.*\n.*and 1 more/)
})

test('delisted goes before dead and unlisted, and a repair does with those rows what it does without a project', async () => {
  const { routes, run, list, origin, folder } = await changingSite(PATHS)
  routes['/'] = page(
    '',
    PATHS.slice(1)
      .map((path) => `<a href="${path}">${path}</a>`)
      .join(''),
  )
  await run({ pages: 0 })
  list(PATHS.slice(3))
  delete routes['/p1']
  const record = join(folder, 'urls.csv')
  const { rows } = await run({ crawl: true, record })
  expect(PATHS.slice(0, 3).map((path) => [rows[path].verdict, rows[path].rules])).toEqual([
    ['delisted', undefined],
    ['delisted', ['link-broken']],
    ['delisted', ['page-unlisted']],
  ])
  const out = tempFolder()
  await generate({ site: origin, source: fromFile(record), out })
  const written = [...readFileSync(join(out, 'sitemap.xml'), 'utf8').matchAll(/\/p\d/g)].map(([path]) => path)
  expect(written.sort()).toEqual(PATHS.slice(2))
  // As a list, a record stands for the URLs that were listed.
  expect((await why(`${origin}/p0`, { target: record })).searched.urls).toBe(7)
})

test('a sitemap that is gone fails once, delists nothing and fixes nothing', async () => {
  const { routes, run, list } = await changingSite(PATHS)
  routes['/p0'] = noindex('/p0')
  await run()
  delete routes['/a.xml']
  const gone = await run()
  expect([gone.passed, gone.baseline.delisted, fixedOf(gone)]).toEqual([false, 0, []])
  const stillGone = await run()
  expect([stillGone.passed, standingsOf(stillGone).sort()]).toEqual([
    true,
    ['page-noindex known 1', 'sitemap-unreachable known 1'],
  ])
  list(PATHS.slice(0, -1))
  const back = await run()
  expect([standingsOf(back), fixedOf(back)]).toEqual([['page-noindex known 1'], ['sitemap-unreachable 1']])
  expect(back.baseline.delisted).toBe(1)
})

test('an incomplete audit is no baseline', async () => {
  const { routes, run } = await changingSite(PATHS)
  await run()
  const home = routes['/b.xml']
  routes['/b.xml'] = { status: 503, headers: { 'retry-after': '0' } }
  routes['/p0'] = noindex('/p0')
  const broken = await run()
  expect([broken.complete, broken.baseline.delisted, broken.project.audits.length]).toEqual([false, 0, 1])
  routes['/b.xml'] = home
  const next = await run()
  expect([standingsOf(next), fixedOf(next), next.project.audits.length]).toEqual([['page-noindex new 1'], [], 2])
})

test('an audit that is stopped among the sitemaps delists nothing and fixes nothing', async () => {
  const { routes, run } = await changingSite(PATHS)
  routes['/p0'] = noindex('/p0')
  await run()
  const stop = new AbortController()
  const body = routes['/sitemap.xml']
  routes['/sitemap.xml'] = (_, response) => {
    stop.abort()
    response.setHeader('content-type', 'application/xml').end(body)
  }
  const report = await run({ stopSignal: stop.signal })
  expect([report.complete, report.urls.listed, report.baseline.delisted, fixedOf(report)]).toEqual([false, 0, 0, []])
  expect(standingsOf(report)).toEqual(['page-noindex known 1'])
})

test('a baseline wins over the project, which still records the audit', async () => {
  const { routes, run, list } = await changingSite(PATHS)
  const baseline = await run()
  routes['/p0'] = noindex('/p0')
  await run()
  routes['/p1'] = noindex('/p1')
  list(PATHS.slice(0, -1))
  const report = await run({ baseline })
  expect([report.findings[0].newCount, report.baseline.delisted]).toEqual([2, 1])
  expect(report.project.audits.at(-1).findings[0].newCount).toBe(1)
  expect(standingsOf(await run())).toEqual(['page-noindex known 2'])
})

test('a report that holds open faults is an exact baseline', async () => {
  const { routes, run } = await changingSite(PATHS)
  routes['/p0'] = noindex('/p0')
  await run()
  const baseline = await run({ pages: 0 })
  routes['/p0'] = sound('/p0')
  const report = await run({ baseline, project: undefined })
  expect([fixedOf(report), report.rows['/p0'].fixedRules]).toEqual([['page-noindex 1'], ['page-noindex']])
})

test("a folder never shows a server's fault to be gone, however often it is audited", async () => {
  const { routes, run, origin, project } = await changingSite(PATHS)
  const files = Object.fromEntries(['sitemap.xml', 'a.xml', 'b.xml'].map((name) => [name, routes[`/${name}`]]))
  routes['/a.xml'] = { headers: { 'content-type': 'image/png' }, body: files['a.xml'] }
  await run({ pages: 0 })
  const folder = tempFolder(files)
  await audit(folder, { site: origin, project })
  const report = await audit(folder, { site: origin, project })
  expect(fixedOf(report)).toEqual([])
  expect(report.findings).toContainEqual(expect.objectContaining({ rule: 'sitemap-content-type', notRechecked: 1 }))
})

test('a finding that has only a count stays known while its file is out of reach', async () => {
  const files = {
    'sitemap.xml': index(`${SITE}/a.xml`),
    'a.xml': urlset(times(200, (number) => dated(`${SITE}/p${number}`, new Date().toISOString()))),
  }
  const folder = tempFolder(files)
  const run = () =>
    audit(folder, { site: SITE, project: join(folder, 'shop.db'), rules: { 'lastmod-uniform': 'error' } })
  expect(standingsOf(await run())).toContain('lastmod-uniform new 200')
  writeFiles(folder, { 'a.xml': 'no XML' })
  expect(standingsOf(await run())).toContain('lastmod-uniform known 200')
  writeFiles(folder, files)
  expect(standingsOf(await run())).toContain('lastmod-uniform known 200')
})

test('what only a crawl showed stays open for 90 days, and a rule that is turned off is dropped', async () => {
  const { routes, run } = await changingSite(PATHS)
  routes['/'] = page('', [...PATHS, '/gone'].map((path) => `<a href="${path}">${path}</a>`).join(''))
  routes['/p0'] = noindex('/p0')
  await run({ crawl: true })
  expect(standingsOf(await run({ rules: { 'page-noindex': 'off' } }))).toEqual(['link-broken known 1'])
  vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + 91 * 86_400_000, shouldAdvanceTime: true })
  onTestFinished(() => vi.useRealTimers())
  const later = await run({ pages: 0 })
  expect([standingsOf(later), fixedOf(later)]).toEqual([[], []])
})
