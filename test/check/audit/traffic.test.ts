import { join } from 'node:path'
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { audit, fromFile } from '../../../src/index.ts'
import { colorsFor, findingText } from '../../../src/report/finding-text.ts'
import { placesOf } from '../../../src/report/view/finding.ts'
import { tempFolder } from '../../support/files.ts'
import { write } from '../../support/writing.ts'
import { findingOf, liveSite, page, redirect, rulesOf, SITE, times, urlset } from './support.ts'

const article = (name, ...hrefs) =>
  page('', `<h1>${name}</h1><p>All about ${name}.</p>${hrefs.map((href) => `<a href="${href}">more</a>`).join('')}`)
const form = (name, fields) => page('', `<h1>${name}</h1><form>${fields}<input type="submit"></form>`)
const fileOf = (name, lines) => join(tempFolder({ [name]: `${lines.join('\n')}\n` }), name)
const exportOf = (origin, clicks) =>
  fileOf('Pages.csv', [
    'Top pages,Clicks,Impressions',
    ...Object.entries(clicks).map(([path, count]) => `${new URL(path, origin)},${count},${count * 10}`),
  ])
const logOf = (hits) =>
  fileOf(
    'access.log',
    hits.map(
      ([path, status], at) =>
        `66.249.66.1 - - [${10 + (at % 9)}/Jun/2025:10:00:00 +0000] "GET ${path} HTTP/1.1" ${status} 5 "-" "Googlebot/2.1"`,
    ),
  )
const siteWith = (listed, routes, base) =>
  liveSite((origin) => ({
    '/robots.txt': `Sitemap: ${base ?? origin}/sitemap.xml`,
    '/sitemap.xml': urlset(listed.map((path) => (base ?? origin) + path)),
    '/': article('Home'),
    ...routes,
  }))
const pathsOf = ({ places }) => places.map(({ loc, file }) => new URL(loc ?? file).pathname)

test("neither a trap's empty pages nor copies are pages to list, whichever evidence names them", async () => {
  const years = times(200, (at) => 2000 + at).map((year) => [
    `/events/${year}/`,
    article(year === 2190 ? 'The great fair' : `Year ${year}`, `/events/${year + 1}/`),
  ])
  const { origin } = await siteWith(['/', '/story'], {
    ...Object.fromEntries(years),
    '/': article('Home', '/story', '/new', '/events/2000/', '/story/plain'),
    ...Object.fromEntries(['/story', '/story/print', '/story/plain'].map((path) => [path, article('A story')])),
    '/new': article('Something new'),
  })
  const record = join(tempFolder(), 'urls.csv')
  const report = await audit(origin, {
    crawl: true,
    logs: logOf(['/', '/events/2003/', '/events/2180/', '/events/2190/'].map((path) => [path, 200])),
    searchConsole: exportOf(origin, { '/story/print': 30 }),
    record,
  })
  expect(pathsOf(findingOf(report, 'page-unlisted'))).toEqual(['/new', '/events/2190/'])
  expect(findingOf(report, 'page-duplicate')).toMatchObject({
    clicksAtStake: 30,
    places: [{ loc: `${origin}/story/print`, detail: `the same as ${origin}/story; unlisted, with 30 clicks` }],
  })
  const repair = await write({ site: origin, rules: { 'loc-not-public': 'off' }, source: fromFile(record) })
  expect(repair.report.notes).toContain(`Added 1 page that no sitemap listed: ${origin}/new.`)
})

test('an unlisted copy is fixed once it names its original', async () => {
  const { origin, routes } = await siteWith(['/', '/a'], { '/a': article('A story'), '/print': article('A story') })
  const searchConsole = exportOf(origin, { '/print': 30 })
  const baseline = fileOf('before.json', [JSON.stringify(await audit(origin, { searchConsole }))])
  routes['/print'] = article('A story').replace('</head>', '<link rel="canonical" href="/a"></head>')
  const report = await audit(origin, { searchConsole, baseline })
  expect(report.baseline.fixed).toMatchObject([{ rule: 'page-duplicate', count: 1 }])
})

test('a locked page has lost its traffic, and a login page is only named as not checked', async () => {
  const lock = '<input type="hidden"><input type="password">'
  const { origin } = await siteWith(['/', '/locked', '/login'], {
    '/locked': form('Parking', lock),
    '/locked-too': form('Trains', lock),
    '/login': form('Sign in', `<input name="user">${lock}`),
  })
  const searchConsole = exportOf(origin, { '/locked': 90, '/locked-too': 50, '/login': 70 })
  const report = await audit(origin, { searchConsole })
  expect(findingOf(report, 'url-lost-traffic').places).toMatchObject([
    { loc: `${origin}/locked`, detail: 'had 90 clicks, and asks for a password' },
    { loc: `${origin}/locked-too` },
  ])
  expect(rulesOf(report)).not.toContain('page-unlisted')
  expect(report.urls).toMatchObject({ confirmed: 1, atRisk: 1, unchecked: 1 })
  expect(report.notChecked.join()).toContain('1 listed URL that could not be confirmed')
  expect(report.notChecked).toContain(
    `The content of 1 listed URL with clicks, such as ${origin}/login (70 clicks; it asks for a password).`,
  )
})

test("a finding's examples cover its causes and sections", async () => {
  const { origin } = await siteWith(['/'], { '/news/moved': redirect('/nowhere', 301) })
  const gone = Object.fromEntries(times(9, (at) => [`/news/${at}`, 900 - at]))
  const report = await audit(origin, { searchConsole: exportOf(origin, { ...gone, '/shop/a': 20, '/news/moved': 10 }) })
  const finding = findingOf(report, 'url-lost-traffic')
  expect(pathsOf(finding)).toEqual(['/news/0', '/news/1', '/news/2', '/shop/a', '/news/moved'])
  const shown = placesOf(finding, 2)
  expect([pathsOf(shown), shown.more]).toEqual([['/news/0', '/news/moved'], 'and 9 more'])
})

test('a URL that gave Googlebot only errors was not crawled', async () => {
  const { origin } = await siteWith(['/', '/refused', '/once'], { '/refused': article('A'), '/once': article('B') })
  const hits = [['/once', 200], ['/once', 502], ['/refused', 403], ['/refused', 502], ...times(9, () => ['/', 200])]
  expect((await audit(origin, { logs: logOf(hits) })).coverage.crawled).toBe(2)
})

test("URLs with clicks on the site's http and www twins have rows", async () => {
  const { origin } = await siteWith(['/', '/a'], { '/a': article('A story') }, SITE)
  const [http, www] = [SITE.replace('https', 'http'), SITE.replace('//', '//www.')]
  const searchConsole = exportOf(SITE, { '/': 90, [`${http}/a`]: 50, [`${www}/gone`]: 40 })
  const verdicts = {}
  const onUrl = ({ loc, verdict }) => Object.assign(verdicts, { [loc]: verdict })
  const report = await audit(origin, { site: SITE, searchConsole, onUrl })
  expect(verdicts).toMatchObject({ [`${http}/a`]: 'other', [`${www}/gone`]: 'dead' })
  expect(rulesOf(report)).toEqual(['url-lost-traffic'])
})

test('each place in the text says where the cause is, and names no file that does not list it', async () => {
  const { origin } = await siteWith(['/', '/refused', '/book'], {
    '/robots.txt': 'User-agent: *\nDisallow: /book',
    '/': article('Home', '/refused', '/new', '/broken'),
    '/refused': article('A'),
    '/new': article('B'),
  })
  const { findings } = await audit(origin, { crawl: true, logs: logOf([['/refused', 403]]) })
  const outage = { ...findings[0], unit: 'day', places: [{ file: `${origin}/`, loc: '2025-06-10', detail: 'failed' }] }
  const text = [...findings, outage].map((finding) => findingText(finding, colorsFor({}), origin)).join('\n')
  expect(text).toContain('/refused  Googlebot got 403 on 2025-06-10, but this audit got 200')
  expect(text).toContain('/book  robots.txt:2 has "Disallow: /book"')
  for (const start of ['/new  linked', '/broken  answers', '2025-06-10  failed']) expect(text).toContain(`\n  ${start}`)
})

test("the funnel's table, its largest loss and the rows agree", async () => {
  const fate = fc.record({ isLinked: fc.boolean(), status: fc.constantFrom(0, 200, 403), clicks: fc.nat(1) })
  for (const fates of fc.sample(fc.array(fate, { minLength: 12, maxLength: 12 }), { seed: 22, numRuns: 5 })) {
    const pages = fates.map((each, at) => ({ ...each, path: `/${'abcdefghijkl'[at]}` }))
    const paths = (has) => pages.filter(has).map(({ path }) => path)
    const { origin } = await siteWith(['/', ...paths(Boolean)], {
      ...Object.fromEntries(pages.map(({ path }) => [path, article(path)])),
      '/': article('Home', ...paths(({ isLinked }) => isLinked)),
    })
    const hits = pages.filter(({ status }) => status).map(({ path, status }) => [path, status])
    const rows = []
    const { urls, coverage, funnel } = await audit(origin, {
      crawl: true,
      logs: logOf([...hits, ...times(9, () => ['/', 200])]),
      searchConsole: exportOf(
        origin,
        Object.fromEntries(['/', ...paths(({ clicks }) => clicks)].map((path) => [path, 5])),
      ),
      onUrl: (row) => rows.push(row),
    })
    const lostAt = (step) => rows.filter((row) => row.lostAt === step).length
    let left = urls.listed
    for (const step of ['linked', 'crawled', 'indexed']) {
      left -= lostAt(step)
      expect(coverage[step] + (funnel.unknown[step] ?? 0)).toBe(left)
    }
    expect(funnel.loss.urls).toBe(lostAt(funnel.loss.step))
  }
})
