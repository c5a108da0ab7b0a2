import { expect, test } from 'vitest'
import { estimateFrom } from '../../../src/check/audit/pages/estimate.ts'
import { Sample } from '../../../src/check/audit/pages/sample.ts'
import { audit } from '../../../src/index.ts'
import { auditSarif } from '../../../src/report/sarif/log.ts'
import { startServer } from '../../support/server.ts'
import { findingOf, index, page, SITE, times, urlset } from './support.ts'

/** A live site of sitemap files, each a list of paths. `answer(path)` may give `{ status, head }`. */
async function auditSite(files, answer = () => ({}), { site, ...options } = {}) {
  const server = await startServer(({ url }, response) => {
    const root = site ?? server.origin
    const xml = (text) => response.writeHead(200, { 'content-type': 'application/xml' }).end(text)
    if (url === '/robots.txt') return response.end(`Sitemap: ${root}/sitemap.xml`)
    if (url === '/sitemap.xml') return xml(index(files.map((_, file) => `${root}/${file}.xml`)))
    if (url.endsWith('.xml')) return xml(urlset(files[Number.parseInt(url.slice(1), 10)].map((path) => root + path)))
    if (url.includes('mapwright')) return response.writeHead(404).end()
    const { status = 200, head } = answer(url) ?? {}
    response.writeHead(status, { 'content-type': 'text/html' }).end(page(head, `<h1>${url}</h1>`))
  })
  const report = await audit(server.origin, { site, ...options })
  return {
    report,
    asked: server.requests
      .map(({ url }) => url)
      .filter((url) => !/\.(xml|txt)$|^\/$|mapwright/.test(url))
      .sort(),
  }
}

test('10,000 pages that are all noindex give none confirmed, and an estimate of all', async () => {
  const head = '<meta name="robots" content="noindex">'
  const { report } = await auditSite([times(10_000, (number) => `/p/${number}`)], () => ({ head }))
  expect(report.urls).toMatchObject({ confirmed: 0, unchecked: 9950, dropped: 50 })
  expect(report.pages).toMatchObject({
    checked: 50,
    isSample: true,
    estimate: { faulty: 10_000, low: 9288, high: 10_000 },
  })
  expect(report.notChecked.join()).toContain('Pages that no sitemap lists')
  expect(auditSarif(report)).toContain('probably 9,288 or more of the 10,000')
})

test('a fault in every other entry is found, and its section is named', async () => {
  const paths = times(2000, (number) => `/${number % 2 ? 'fr' : 'en'}/${number >> 1}`)
  const { report } = await auditSite([paths], (path) => path.startsWith('/fr/') && { status: 404 })
  const { count } = findingOf(report, 'page-broken')
  expect(report.pages.sections).toEqual([{ path: '/fr/', listed: 1000, checked: count, faulty: count }])
  expect(report.pages.estimate.low).toBeLessThan(1000)
  expect(report.pages.estimate.high).toBeGreaterThan(1000)
})

test('a small file and a small section are reached, and count for no more than they are', async () => {
  const large = [...times(5000, (number) => `/p/${number}`), '/jobs/a', '/jobs/b']
  const { report, asked } = await auditSite(
    [large, ['/p/x', '/p/y']],
    (path) => !/\d/.test(path) && path !== '/' && { status: 404 },
  )
  expect(new Set(asked).size).toBe(50)
  expect(report.pages).toMatchObject({ faulty: 2, estimate: { faulty: 2, low: 2 } })
  expect(report.pages.sections.map(({ path }) => path)).toContain('/jobs/')
})

test('the choice is the same on a preview and in another order, and survives an insert', async () => {
  const paths = times(1000, (number) => `/p/${number}`)
  const { asked } = await auditSite([paths])
  expect((await auditSite([paths.toReversed()], undefined, { site: SITE })).asked).toEqual(asked)
  const later = (await auditSite([['/p/new', ...paths]])).asked
  expect(asked.filter((path) => later.includes(path)).length).toBeGreaterThanOrEqual(49)
})

const SITES = Number(process.env.MAPWRIGHT_SIMULATIONS ?? 100)

test.each([
  ['one section, a tenth faulty', [[1000, 0.1]]],
  ['a large sound section and 30 small faulty ones', [[900, 0], ...times(30, () => [3, 1])]],
  ['a large faulty section and 30 small sound ones', [[900, 0.9], ...times(30, () => [3, 0])]],
  ['more sections than pages in the sample', times(100, (number) => [1 + (number % 20), number % 20 > 15 ? 1 : 0.05])],
])('the interval holds the true count 95 times in 100: %s', (name, sections) => {
  let covered = 0
  for (let site = 0; site < SITES; site++) {
    const sample = new Sample(50, '/')
    const faults = new Map()
    for (const [section, [size, share]] of sections.entries()) {
      for (let number = 0; number < size; number++) {
        const href = `${SITE}/section-${section}/${site}-${number}`
        faults.set(href, number < Math.round(size * share))
        sample.offer({ href, origin: SITE }, section % 7, () => number)
      }
    }
    const truth = [...faults.values()].filter(Boolean).length
    const { low, high } = estimateFrom(sample, sample.choose(), faults, '/').estimate
    if (low <= truth && truth <= high) covered++
  }
  if (SITES > 100) console.log(name, covered / SITES)
  // Two standard errors of the simulation itself.
  expect(covered / SITES).toBeGreaterThanOrEqual(0.95 - 0.44 / Math.sqrt(SITES))
})

/** Daily samples of 40 from 400 pages. `afterDay` may break and repair pages. Gives the last day's estimate. */
function auditDaily(site, days, faulty, afterDay) {
  const urls = times(400, (number) => `${SITE}/p/${site}-${number}`)
  const faults = new Map(urls.map((url, number) => [url, number < faulty]))
  const [checkedAt, known] = [new Map(), new Map()]
  let estimate
  for (let day = 1; day <= days; day++) {
    const rotation = { round: day, checkedAt: (url) => checkedAt.get(url), hasFault: (url) => known.get(url) ?? false }
    const sample = new Sample(40, '/', rotation)
    for (const href of urls) sample.offer({ href, origin: SITE }, 0, () => 0)
    const choice = sample.choose()
    estimate = estimateFrom(sample, choice, faults, '/').estimate
    for (const { url } of [...choice.random, ...choice.added]) {
      checkedAt.set(url, day)
      known.set(url, faults.get(url))
    }
    if (day < days) afterDay?.(day, faults, known)
  }
  return { estimate, truth: [...faults.values()].filter(Boolean).length, read: checkedAt.size }
}

test('rotating samples of a tenth add up to the whole site within 14 audits', () => {
  for (let site = 0; site < 5; site++) expect(auditDaily(site, 14, 0).read).toBe(400)
})

test.each([
  ['faults stay, and are rechecked', 40, undefined],
  [
    'each fault that is found is repaired',
    240,
    (_, faults, known) => {
      for (const url of known.keys()) faults.set(url, false)
    },
  ],
  [
    'only the pages that were read before break',
    0,
    (day, faults, known) => {
      if (day === 5) for (const url of known.keys()) faults.set(url, true)
    },
  ],
])('in rotation, the interval holds the true count 95 times in 100: %s', (name, faulty, afterDay) => {
  const results = times(SITES, (site) => auditDaily(site, 6, faulty, afterDay))
  const covered = results.filter(({ estimate, truth }) => estimate.low <= truth && truth <= estimate.high).length
  const bias = results.reduce((sum, { estimate, truth }) => sum + estimate.faulty - truth, 0) / SITES
  if (SITES > 100) console.log(name, covered / SITES, bias)
  expect(covered / SITES).toBeGreaterThanOrEqual(0.95 - 0.44 / Math.sqrt(SITES))
  expect(Math.abs(bias)).toBeLessThan(12)
})
