import { join } from 'node:path'
import { expect, test } from 'vitest'
import { audit, readUrls } from '../../../src/index.ts'
import { auditSummary, auditText } from '../../../src/report/audit-text.ts'
import { colorsFor } from '../../../src/report/finding-text.ts'
import { placeText } from '../../../src/report/format.ts'
import { auditView } from '../../../src/report/view/audit.ts'
import { extentOf } from '../../../src/report/view/finding.ts'
import { tempFolder } from '../../support/files.ts'
import { findingOf, liveSite, page, redirect, rulesOf, SITE, times, url, urlset } from './support.ts'

const linking = (name, ...hrefs) =>
  page('', `<h1>${name}</h1>${hrefs.map((href) => `<a href="${href}">more</a>`).join('')}`)

function exportOf(origin, clicks) {
  const lines = Object.entries(clicks).map(([path, count]) => `${origin}${path},${count},${count * 10},10%,3`)
  return join(
    tempFolder({ 'Pages.csv': ['Top pages,Clicks,Impressions,CTR,Position', ...lines].join('\n') }),
    'Pages.csv',
  )
}

async function audited(target, options) {
  const rows = {}
  const onUrl = (row) => {
    rows[row.loc.replace(/^https?:\/\/[^/]+/, '')] = row
  }
  return { report: await audit(target, { onUrl, ...options }), rows }
}

const siteWith = (listed, routes) =>
  liveSite((origin) => ({
    '/sitemap.xml': urlset(listed.map((path) => origin + path)),
    '/': linking('Home'),
    ...routes,
  }))

test('a page with clicks that answers 404 and has left the sitemap leads the report', async () => {
  const { origin } = await siteWith(['/', '/hidden'], {
    '/hidden': page('<meta name="robots" content="noindex">'),
    '/moved': redirect('/', 301),
    '/moved-badly': redirect('/nowhere', 301),
    '/removed': { status: 410 },
    '/closed': { status: 403 },
  })
  const clicks = {
    '/': 900,
    '/deleted': 500,
    '/moved': 90,
    '/moved-badly': 70,
    '/hidden': 20,
    '/removed': 9,
    '/closed': 8,
    '/p.php?id=3': 5,
  }
  const { report, rows } = await audited(origin, { searchConsole: exportOf(origin, clicks) })
  expect(report.findings[0]).toMatchObject({
    rule: 'url-lost-traffic',
    severity: 'error',
    count: 4,
    clicksAtStake: 595,
  })
  expect(String(auditView(report).headline)).toMatch(/^4 URLs with 595 clicks are lost to search/)
  expect(extentOf(report.findings[0])).toBe('4 URLs')
  expect(placeText(report.findings[0].places[0], origin)).toBe('/deleted  had 500 clicks, and answers 404')
  expect(report.findings.at(-1)).toMatchObject({ rule: 'url-lost-traffic', severity: 'warning', count: 1 })
  expect(Object.entries(rows).map(([path, { verdict, details }]) => [path, verdict, details])).toEqual([
    ['/', 'confirmed', undefined],
    ['/hidden', 'dropped', expect.stringContaining('url-lost-traffic: had 20 clicks, and says noindex')],
    ['/deleted', 'dead', 'url-lost-traffic: had 500 clicks, and answers 404'],
    ['/moved-badly', 'dead', `url-lost-traffic: had 70 clicks, and redirects to ${origin}/nowhere, which answers 404`],
    ['/removed', 'dead', 'url-lost-traffic: had 9 clicks, and answers 410'],
    ['/p.php?id=3', 'dead', 'url-lost-traffic: had 5 clicks, and answers 404'],
    ['/moved', 'other', `redirects to ${origin}/, which gives a page`],
    ['/closed', 'other', 'answers 403'],
  ])
})

test('lost traffic under 1% of the clicks is a warning, and is fixed only when the URL gives a page again', async () => {
  const { origin, routes } = await siteWith(['/'])
  const searchConsole = exportOf(origin, { '/': 1000, '/old': 5 })
  const baseline = await audit(origin, { searchConsole })
  expect([baseline.passed, rulesOf(baseline, 'warning')]).toEqual([true, ['url-lost-traffic']])
  const since = async (options) => (await audit(origin, { baseline, ...options })).baseline
  expect(await since({ searchConsole: exportOf(origin, { '/': 1000 }) })).toMatchObject({
    fixed: [],
    faultyDelisted: 0,
  })
  routes['/old'] = redirect('/', 301)
  expect((await since({ searchConsole })).fixed).toMatchObject([{ rule: 'url-lost-traffic' }])
})

test('the 1,000 unlisted URLs with the most clicks are read, whatever the sample, and the rest are counted', async () => {
  const clicks = Object.fromEntries(times(1003, (number) => [`/old/${number}`, number + 1]))
  const folder = tempFolder({
    'sitemap.xml': urlset(`${SITE}/`),
    'index.html': page(),
    'old/2.html': page(),
    'old/3.html': page(),
  })
  const { report, rows } = await audited(folder, { site: SITE, pages: 0, searchConsole: exportOf(SITE, clicks) })
  expect([rows['/old/2'].status, rows['/old/3'].status]).toEqual([undefined, 200])
  // A folder cannot show that its host has no page or redirect at a URL.
  expect(rulesOf(report)).toEqual(['page-unlisted'])
  expect(report.notChecked.join()).toContain('The pages of 1,002 unlisted URLs with clicks.')
})

test('each URL that a link knows has a row, and a broken link names the pages that have it', async () => {
  const { origin, routes } = await siteWith(['/', '/a', '/b', '/listed-gone'], {
    '/': linking('Home', '/a', '/old', '/gone', '/terms.pdf', '/private', '/login', '/listed-gone'),
    '/a': linking('A', '/gone', '/loop'),
    '/old': redirect('/b', 301),
    '/b': linking('B', '/deep'),
    '/deep': linking('Deep'),
    '/loop': redirect('/loop2'),
    '/loop2': redirect('/loop'),
    '/login': page('<meta name="robots" content="noindex">'),
  })
  routes['/robots.txt'] += '\nUser-agent: *\nDisallow: /private'
  const { report, rows } = await audited(origin, { crawl: true })
  expect(findingOf(report, 'link-broken')).toMatchObject({
    count: 2,
    places: [{ file: `${origin}/`, loc: `${origin}/gone` }, {}],
  })
  expect(Object.entries(rows).map(([path, { verdict, depth, details }]) => [path, verdict, depth, details])).toEqual([
    ['/', 'confirmed', 0, undefined],
    ['/a', 'confirmed', 1, undefined],
    ['/b', 'confirmed', 1, undefined],
    ['/listed-gone', 'dropped', 1, 'page-broken: answers 404'],
    ['/deep', 'unlisted', 2, `page-unlisted: linked from ${origin}/b`],
    ['/gone', 'dead', 1, `link-broken: answers 404; linked from ${origin}/, ${origin}/a`],
    ['/loop', 'dead', 2, `link-broken: redirects without end; linked from ${origin}/a`],
    ['/loop2', 'dead', 2, 'redirects without end'],
    ['/old', 'other', 1, `redirects to ${origin}/b, which gives a page`],
    ['/login', 'other', 1, 'says noindex'],
    ['/terms.pdf', 'other', 1, 'is a file, which was not read'],
    ['/private', 'other', 1, 'is blocked by robots.txt'],
  ])
})

test('a record, read as a list, stands for the listed URLs alone', async () => {
  const files = { 'sitemap.xml': urlset(`${SITE}/`), 'index.html': linking('Home', '/gone', '/a.pdf') }
  for (const name of ['urls.csv', 'urls.ndjson']) {
    const record = join(tempFolder(), name)
    expect(rulesOf(await audit(tempFolder(files), { crawl: true, record }))).toEqual(['link-broken'])
    const locs = []
    for await (const { loc } of readUrls(record)) locs.push(loc)
    expect(locs).toEqual([`${SITE}/`])
  }
})

test('one linked page that fails hides no orphans, and the finding says so', async () => {
  const { origin } = await siteWith(['/', '/a', '/orphan'], {
    '/': linking('Home', '/a', '/crash'),
    '/a': linking('A'),
    '/crash': { status: 500 },
    '/orphan': linking('Orphan'),
  })
  const report = await audit(origin, { crawl: true, timeout: 0.4 })
  expect(findingOf(report, 'page-orphan')).toMatchObject({
    count: 1,
    message: expect.stringContaining('could not read 1 page,'),
  })
  expect(report.crawl.isFinished).toBe(false)
})

test('details say what is wrong with each URL, or why it was not checked', async () => {
  const link = (code, path) => `<xhtml:link rel="alternate" hreflang="${code}" href="${SITE}${path}"/>`
  const xml = urlset(url(`${SITE}/a`, link('en-UK', '/a')), url(`${SITE}/b`, link('jp', '/b')), `${SITE}/c`, `${SITE}/`)
  const { rows } = await audited(tempFolder({ 'sitemap.xml': xml, 'index.html': page() }), { site: SITE })
  expect(rows['/a'].details).toMatch(/^hreflang-invalid: .*en-UK/)
  expect(rows['/b'].details).toMatch(/^hreflang-invalid: .*jp/)
  expect([rows['/c'].details, rows['/'].details]).toEqual([
    'not checked: the folder has no HTML file for it',
    undefined,
  ])
})

test('URLs with clicks that redirect for now, in many steps or all to the home page have moved badly', async () => {
  const { origin } = await siteWith(['/', '/new'], {
    '/new': linking('New'),
    '/good': redirect('/new', 308),
    '/for-now': redirect('/new', 302),
    '/index.html': redirect('/', 301),
    ...Object.fromEntries(times(4, (at) => [`/step-${at}`, redirect(at < 3 ? `/step-${at + 1}` : '/new', 301)])),
    ...Object.fromEntries(times(3, (at) => [`/shop/${at}`, redirect('/', 301)])),
  })
  const fine = { '/good': 9, '/index.html': 9, '/step-1': 9, '/shop/0': 7 }
  const searchConsole = exportOf(origin, { ...fine, '/for-now': 50, '/step-0': 40, '/shop/1': 6, '/shop/2': 5 })
  const { report, rows } = await audited(origin, { searchConsole })
  expect(findingOf(report, 'url-moved-badly')).toMatchObject({ severity: 'warning', count: 5, clicksAtStake: 108 })
  expect(auditView(report).findings[0].cost).toBe('These URLs had 108 clicks.')
  expect(['/for-now', '/step-0', '/shop/0'].map((path) => [rows[path].verdict, rows[path].details])).toEqual([
    ['other', `url-moved-badly: had 50 clicks, and reaches ${origin}/new by a temporary 302`],
    ['other', `url-moved-badly: had 40 clicks, and takes 4 redirects to reach ${origin}/new`],
    ['other', 'url-moved-badly: had 7 clicks, and is one of 3 pages that redirect to the home page'],
  ])
  const few = await audit(origin, { searchConsole: exportOf(origin, fine) })
  expect(findingOf(few, 'url-moved-badly')).toBeUndefined()
})

test('no URL with clicks is lost in silence', async () => {
  const canonical = (href, name) => page(`<link rel="canonical" href="${href}">`, `<h1>${name}</h1>`)
  const { origin, routes } = await siteWith(['/', '/kettles', '/closed/listed'], {
    '/kettles': canonical('/kettles', 'Kettles'),
    '/to-closed': redirect('/closed/new', 301),
    '/members': { status: 403 },
    '/aeropress': canonical('/kettles', 'Aeropress'),
    '/to-nothing': canonical('/nothing', 'Grinders'),
    '/sale/kettles': canonical('/kettles', 'Kettles'),
    '/kettles?sort=price': canonical('/kettles', 'Cheap kettles'),
  })
  routes['/robots.txt'] = `User-agent: *\nDisallow: /closed/\nSitemap: ${origin}/sitemap.xml`
  const [lost, moved] = [
    ['/closed/old', '/closed/listed', '/to-closed'],
    ['/aeropress', '/to-nothing'],
  ]
  const paths = [...lost, ...moved, '/members', '/sale/kettles', '/kettles?sort=price']
  const searchConsole = exportOf(origin, Object.fromEntries(paths.map((path, at) => [path, 90 - at])))
  const report = await audit(origin, { searchConsole })
  const detailsOf = (rule) => findingOf(report, rule).places.map(({ detail }) => detail)
  expect(detailsOf('url-lost-traffic')).toEqual([
    'had 90 clicks, and is blocked by robots.txt',
    'had 89 clicks, and is blocked by robots.txt',
    `had 88 clicks, and redirects to ${origin}/closed/new, which is blocked by robots.txt`,
  ])
  expect(findingOf(report, 'url-lost-traffic').fix).toContain('narrow its Disallow line')
  expect(detailsOf('url-moved-badly')).toEqual([
    `had 87 clicks, and has the canonical ${origin}/kettles, which shows other content`,
    `had 86 clicks, and has the canonical ${origin}/nothing, which answers 404`,
  ])
  expect(report.notChecked).toContain(
    `The pages of 1 unlisted URL with clicks. ${origin}/members had the most, 85, and answers 403.`,
  )
})

test('the listed pages with the most clicks are read beside the sample', async () => {
  const paths = times(40, (number) => `/p/${number}`)
  const { origin } = await siteWith(paths)
  const { report, rows } = await audited(origin, {
    pages: 1,
    searchConsole: exportOf(origin, { '/p/7': 5, '/p/8': 9 }),
  })
  expect([report.pages.checked, rows['/p/8'].verdict, rows['/p/7'].verdict]).toEqual([2, 'dropped', 'unchecked'])
  expect(findingOf(report, 'url-lost-traffic').clicksAtStake).toBe(9)
})

test('the summary leads with lost traffic and says why it fails; a cut list says so; a dead URL is not indexed', async () => {
  const { origin } = await siteWith(['/'])
  const clicks = Object.fromEntries(times(7, (number) => [`/old/${number}`, 10]))
  const { report, rows } = await audited(origin, { searchConsole: exportOf(origin, { '/': 5, ...clicks }) })
  expect(auditSummary(report)).toMatch(
    /^7 URLs with 70 clicks are lost to search\. .* only listed URLs\.\n.*\nThe audit fails on url-lost-traffic\.$/,
  )
  expect(auditText(report, colorsFor({}))).toMatch(/answers 404\n {2}and 2 more\n.*--output urls\.csv/s)
  expect([rows['/'].indexed, rows['/old/0'].indexed]).toEqual([true, undefined])
})

test('after a crawl, the sample is of the pages that it did not read, and the estimate is of those alone', async () => {
  const [linked, orphans] = ['a', 'b'].map((folder) => times(20, (number) => `/${folder}/${number}`))
  const { origin } = await siteWith([...linked, ...orphans], {
    '/': linking('Home', ...linked),
    ...Object.fromEntries(
      [...linked.slice(3), ...orphans].map((path, at) => [path, linking(`Page ${'x'.repeat(at)}`)]),
    ),
  })
  const pagesOf = async (pages) => (await audit(origin, { crawl: true, pages })).pages
  expect(await pagesOf(20)).toMatchObject({ checked: 40, isSample: false })
  expect(await pagesOf(18)).toMatchObject({
    checked: 38,
    estimate: { faulty: 3, low: 3, high: 5 },
    sections: [{ path: '/a/', listed: 20, checked: 20, faulty: 3 }],
  })
})

test('ten URLs with clicks that all redirect to one page have moved badly', async () => {
  const old = times(10, (number) => `/product/${number}`)
  const moves = Object.fromEntries(old.map((path) => [path, redirect('/shop', 301)]))
  const { origin } = await siteWith(['/', '/shop'], { '/shop': linking('Shop'), ...moves })
  const withClicks = (paths) =>
    audit(origin, { searchConsole: exportOf(origin, Object.fromEntries(paths.map((path) => [path, 2]))) })
  expect(findingOf(await withClicks(old), 'url-moved-badly').places[0].detail).toContain(
    `10 pages that redirect to ${origin}/shop`,
  )
  expect(findingOf(await withClicks(old.slice(1)), 'url-moved-badly')).toBeUndefined()
})
