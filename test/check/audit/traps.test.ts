import { join } from 'node:path'
import { expect, test } from 'vitest'
import { audit, crawl } from '../../../src/index.ts'
import { parseRobots } from '../../../src/sitemap/formats/robots.ts'
import { cli } from '../../support/cli.ts'
import { tempFolder } from '../../support/files.ts'
import { startServer } from '../../support/server.ts'
import { write } from '../../support/writing.ts'
import { findingOf, page, rulesOf, times, urlset } from './support.ts'

const linking = (name, ...hrefs) =>
  page('', `<h1>${name}</h1>${hrefs.map((href) => `<a href="${href}">more </a>`).join('')}`)
// Each story links only to the next, so a crawl that goes level by level reaches the last one late.
const STORIES = times(8, (number) => `/stories/${'abcdefgh'[number]}`)

/** `trap` gives the page at a URL of the trap, whose first URL is `entry`. */
async function siteWith(entry, trap, listed = []) {
  const site = await startServer(({ url }, response) => {
    const locs = ['/', '/orphan', ...STORIES, ...listed].map((path) => site.origin + path)
    if (url === '/sitemap.xml') return response.setHeader('content-type', 'text/xml').end(urlset(locs))
    const at = STORIES.indexOf(url)
    const story = at >= 0 && linking(`Story number ${at}`, ...STORIES.slice(at + 1, at + 2))
    const body = { '/': linking('Home', entry, STORIES[0]), '/orphan': linking('Alone') }[url] ?? (story || trap(url))
    response.writeHead(body ? 200 : 404, { 'content-type': 'text/html' }).end(body || '')
  })
  return site
}

const numbered = (pattern, urlOf, titleOf) => (url) => {
  const number = Number(pattern.exec(url)?.[1])
  return number >= 0 && linking(titleOf(number), ...times(5, (at) => urlOf(number * 5 + at + 1)))
}
const calendar = numbered(
  /^\/events\/2-(\d+)\/$/,
  (number) => `/events/2-${number}/`,
  (number) => `Day ${number * 7}`,
)
const filter = numbered(
  /^\/shop\?f=(\d+)$/,
  (number) => `/shop?f=${number}`,
  () => 'All shoes',
)
const deepFilter = numbered(
  /^\/shop\/\w+\?f=(\d+)$/,
  (number) => `/shop/${number % 2 ? 'a' : 'b'}?f=${number}`,
  () => 'Shoes',
)

test.each([
  ['a calendar', '/events/2-0/', calendar, '/events/2*', /ever more/],
  ['a filter', '/shop?f=0', filter, '/shop?*', /repeat/],
  ['filters in a section', '/shop/a?f=0', deepFilter, '/shop/*?', /repeat/],
])('%s is named, the rest is crawled, and the advice closes it', async (_, entry, trap, pattern, says) => {
  const { origin, requests } = await siteWith(entry, trap)
  const report = await audit(origin, { crawl: true, crawlLimit: 70, pages: 0 })
  const { places, fix } = findingOf(report, 'crawl-trap')
  expect(places).toMatchObject([{ file: origin + pattern, detail: expect.stringMatching(says) }])
  expect([report.coverage.linked, findingOf(report, 'page-orphan').count]).toEqual([9, 1])

  const inTrap = () => requests.map(({ url }) => url).filter((url) => trap(url))
  const robots = parseRobots(`User-agent: *\n${/"(Disallow: .*?)"/.exec(fix)[1]}`, origin)
  expect(inTrap().filter((url) => robots.isAllowed(origin + url))).toEqual([])
  requests.length = 0
  const again = await audit(origin, { crawl: true, pages: 0, skip: [/skip: '(.*?)'/.exec(fix)[1]] })
  expect([inTrap(), again.coverage.linked, findingOf(again, 'crawl-trap')]).toEqual([[], 9, undefined])
})

test('the crawl and the logs give one robots.txt line for one filter', async () => {
  const { origin } = await siteWith('/shop?f=0', filter)
  const hit = (path) =>
    `66.249.66.1 - - [10/Jun/2025:10:00:00 +0000] "GET ${path} HTTP/1.1" 200 5 "-" "Googlebot/2.1"\n`
  const log = ['/', ...times(60, (number) => `/shop?f=${number}`)].map(hit).join('')
  const logs = join(tempFolder({ 'access.log': log }), 'access.log')
  const report = await audit(origin, { crawl: true, crawlLimit: 70, pages: 0, logs })
  for (const rule of ['crawl-trap', 'crawl-wasted'])
    expect(findingOf(report, rule).fix.match(/"Disallow: .*?"/g)).toEqual(['"Disallow: /shop?*"'])
})

const nameOf = (date, options) => new Intl.DateTimeFormat('en', { ...options, timeZone: 'UTC' }).format(date)
const MONTHS = times(12, (month) => nameOf(Date.UTC(2000, month), { month: 'long' }))
const lettersOf = (number) => String(number).replace(/\d/g, (digit) => 'abcdefghij'[digit])
const EVENTS = { '2026-09': '/events/fair', '2027-11': '/events/concert' }

/** A calendar from 1970 to 2199. `urlOf` writes a month's URL from its year and its index, and `more` gives its other links. */
function monthly(urlOf, more = () => ['/']) {
  const pages = new Map(Object.values(EVENTS).map((url) => [url, () => linking(`The ${url.slice(8)} of the year`)]))
  const at = (number) => urlOf(Math.floor(number / 12), number % 12)
  for (let number = 1970 * 12; number < 2200 * 12; number++) {
    const [year, month] = [Math.floor(number / 12), number % 12]
    const event = EVENTS[`${year}-${String(month + 1).padStart(2, '0')}`] ?? []
    const links = [at(number - 1), at(number + 1), ...more(at(number))].concat(event)
    pages.set(at(number), () => linking(`Events in ${MONTHS[month]} ${year}`, ...links))
  }
  const day = (url) => /day-\d+$/.test(url) && linking(`Nothing on day ${url.split('-').at(-1)}`)
  return [at(2026 * 12 + 5), (url) => pages.get(url)?.() ?? day(url)]
}
const inPath = (year, month) => `/events/${year}/${month + 1}/`

test.each([
  ['in the query', monthly((year, month) => `/events?y=${year}&m=${month + 1}`), '/events?*'],
  ['with a page for each day', monthly(inPath, (url) => [`${url}day-1`]), '/events/2*'],
  ['with a broken link in each month', monthly(inPath, (url) => [`${url}print`]), '/events/2*'],
])('with no option, a calendar %s is named and left out, and its events are kept', async (_, [entry, trap], name) => {
  const { origin, requests } = await siteWith(entry, trap)
  const report = await audit(origin, { crawl: true, pages: 0 })
  expect(findingOf(report, 'crawl-trap').places).toMatchObject([{ file: origin + name }])
  expect([findingOf(report, 'page-orphan').count, findingOf(report, 'page-unlisted').count]).toEqual([1, 2])
  expect(requests.length).toBeLessThan(350)

  const written = await write({ site: origin, source: crawl() })
  expect(written.locs).toEqual(['/', ...Object.values(EVENTS), ...STORIES].map((path) => origin + path).sort())
  expect(written.report.notes.join()).toContain(`${name} give nothing new`)
})

test('filters that combine are left, though each has a title of its own', async () => {
  const filters = (url) => {
    const chosen = [...new URLSearchParams(url.split('?')[1])].map(([name, value]) => `${name}=${value}`)
    const more = ['size=s', 'size=m', 'color=red'].map((filter) => `/shop?${[...chosen, filter].join('&')}`)
    return url.startsWith('/shop') && linking(`Shoes: ${chosen.join(', ')}`, ...more)
  }
  const { origin, requests } = await siteWith('/shop', filters)
  const { locs } = await write({ site: origin, source: crawl({ maxPages: 500 }) })
  expect(locs).toEqual(expect.arrayContaining(['/shop', ...STORIES].map((path) => origin + path)))
  expect(requests.length).toBeLessThan(350)
})

test('the queued URLs of a trap are not fetched, and its pages do not count as linking to a broken URL', async () => {
  const wide = (url) => {
    const number = Number(/^\/shop\?f=(\d+)$/.exec(url)?.[1])
    return number >= 0 && linking(`Shoes ${number}`, '/typo', ...times(8, (at) => `/shop?f=${number * 8 + at + 1}`))
  }
  const { origin, requests } = await siteWith('/menu', (url) =>
    url === '/menu' ? linking('Menu', '/typo', '/shop?f=0') : wide(url),
  )
  const report = await audit(origin, { crawl: true, crawlLimit: 600, pages: 0 })
  expect(requests.length).toBeLessThan(120)
  expect(findingOf(report, 'crawl-trap')).toMatchObject({ count: 1, unit: 'pattern' })
  expect(findingOf(report, 'link-broken').places[0].detail).toBe(`answers 404; linked from ${origin}/menu`)
  expect(findingOf(report, 'page-orphan').count).toBe(1)
})

const chain = (pageOf) => (url) => {
  const [, kind, number] = /^\/(part|post)\/(\d+)$/.exec(url) ?? []
  if (kind === 'post') return number <= 100 && linking(`Post ${number}`)
  return kind && pageOf(Number(number), `/part/${Number(number) + 1}`)
}

test.each([
  ['differ only in their number', 230, (at, next) => at <= 230 && linking(`Part ${at}`, ...(at < 230 ? [next] : []))],
  ['answer 200 past their end', 100, (at, next) => linking(`Part ${at}`, at < 100 ? next : `/part/${at - 1}`)],
  ['have their own words and no end', 100, (at, next) => linking(`Part ${at} ${at <= 100 ? lettersOf(at) : ''}`, next)],
  [
    'lead to posts and have no end',
    100,
    (at, next) => linking(`Part ${at}`, next, ...(at <= 100 ? [`/post/${at}`] : [])),
  ],
])('a chain of real pages that %s is read whole', async (name, count, pageOf) => {
  const { origin } = await siteWith('/part/1', chain(pageOf))
  const real = times(count, (at) => `${origin}/${name.includes('posts') ? 'post' : 'part'}/${at + 1}`)
  const { locs } = await write({ site: origin, source: crawl() })
  expect(locs.filter((loc) => /\d$/.test(loc))).toEqual(real.sort())
  if (count < 200) return
  const report = await audit(origin, { crawl: true, pages: 0 })
  expect([report.crawl.isFinished, findingOf(report, 'crawl-trap')]).toEqual([true, undefined])
})

test('numbered pages that have an end are no trap, though the limit cuts them', async () => {
  const { origin } = await siteWith('/events/2-0/', (url) => url.length < 16 && calendar(url))
  const report = await audit(origin, { crawl: true, crawlLimit: 60, pages: 0 })
  expect(rulesOf(report).filter((rule) => /trap|orphan/.test(rule))).toEqual([])
  expect(report.notChecked.join()).toMatch(/limit of 60 URLs/)
  const run = write({ site: origin, source: crawl({ maxPages: 30 }) })
  await expect(run).rejects.toThrow(/are like \/events\/2\*.*skip: '\/events\/2\*/)
})

test('no line for robots.txt is offered that would close a listed page', async () => {
  const { origin } = await siteWith('/events/2-0/', calendar, ['/events/20-years/party/photos'])
  const report = await audit(origin, { crawl: true, crawlLimit: 70, pages: 0 })
  expect(findingOf(report, 'crawl-trap').fix).not.toContain('Disallow:')
})

test('crawl() gets past a filter by itself, and past a calendar when it may stop at its limit', async () => {
  for (const [entry, trap, options] of [
    ['/shop?f=0', filter, {}],
    ['/events/2-0/', calendar, { maxPages: 40, cutAtLimit: true }],
  ]) {
    const { origin } = await siteWith(entry, trap)
    const { locs } = await write({ site: origin, source: crawl(options) })
    expect(locs).toEqual(expect.arrayContaining(STORIES.map((path) => origin + path)))
  }
})

test('the command gives its pattern in quotes, so that a shell leaves it alone', async () => {
  const { origin } = await siteWith('/shop?f=0', filter)
  const { stdout } = await cli(['audit', origin, '--crawl', '--crawl-limit', '70'])
  expect(stdout.replace(/\s+/g, ' ')).toContain("pass --skip '/shop[?]*'.")
})

test('skip needs a crawl', async () => {
  await expect(audit('.', { skip: ['/a'] })).rejects.toThrow('would have no effect')
})
