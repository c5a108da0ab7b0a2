import { mkdtempSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import axe from 'axe-core'
import { parse } from 'csv-parse/sync'
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest'
import { BROWSERS, settled } from '../../bench/support/browsers.js'
import { VARIED_SITE, writeVariedSite } from '../../bench/support/varied-site.js'
import { audit, HtmlReport } from '../../src/index.ts'
import { eventfulEvidence, eventfulShop } from '../report/eventful-shop.ts'
import { liveShop, liveShopLog } from '../report/live-shop.ts'
import { HOSTILE_TEXTS, hostileFiles, index, SITE, shopFiles, urlset } from '../report/shop.ts'
import { cli } from '../support/cli.ts'
import { tempFolder } from '../support/files.ts'
import { serveRoutes } from '../support/server.ts'

const DESKTOP = { width: 1280, height: 720 }
const PHONE = { width: 375, height: 667 }
/** 647 guides are at risk, and 163 search pages are dropped. */
const shop = once(() => auditFiles(shopFiles(0.05)))

/** Audits for the first test that asks. Each test gets its own copy of the page. */
function once(makeReport) {
  let made
  return async () => {
    made ??= await makeReport().then((each) => ({ ...each, page: readFileSync(each.path) }))
    return { ...made, path: join(tempFolder({ 'report.html': made.page }), 'report.html') }
  }
}

/** Gives the page's path, and the record of the same audit. */
async function runAudit(...args) {
  const [path, record] = ['report.html', 'urls.csv'].map((name) => join(tempFolder(), name))
  await cli(['audit', ...args, '--output', path, '--record', record])
  return { path, record: readFileSync(record, 'utf8') }
}

const auditFiles = (files) => runAudit(tempFolder(files), '--site', SITE)

/** A live site with a crawl, logs and a baseline. */
async function auditLiveShop() {
  const routes = {}
  const { origin, requests } = await serveRoutes(routes)
  const folder = tempFolder({ 'access.log': liveShopLog() })
  const args = [origin, '--crawl', '--pages', 'all', '--logs', join(folder, 'access.log')]
  Object.assign(routes, liveShop(origin, { isEarlier: true }))
  await cli(['audit', ...args, '--output', join(folder, 'baseline.json')])
  Object.assign(routes, liveShop(origin))
  return { ...(await runAudit(...args, '--baseline', join(folder, 'baseline.json'))), origin, requests }
}

/** The same with a project, Search Console, many files, and URLs that were mended, delisted and lost. */
const eventful = once(async () => {
  const routes = {}
  const { origin } = await serveRoutes(routes)
  const folder = tempFolder(eventfulEvidence(origin))
  const args = [origin, '--crawl', '--pages', 'all', '--project', join(folder, 'shop.db')]
  Object.assign(routes, eventfulShop(origin, { isEarlier: true }))
  const { stdout: firstPage } = await cli(['audit', ...args, '--format', 'html'])
  for (const path in routes) delete routes[path]
  Object.assign(routes, eventfulShop(origin))
  args.push('--logs', join(folder, 'access.log'))
  for (const name of ['performance', 'indexing']) args.push('--search-console', join(folder, name))
  return { ...(await runAudit(...args)), origin, firstPage }
})

const rowsOf = (csv) => parse(csv, { columns: true, bom: true })
const sortedLines = (csv) => csv.split('\r\n').sort()

/** Only what a reader can see. */
const texts = (page, selector) =>
  page.$$eval(selector, (all) =>
    // biome-ignore lint/performance/useDomNodeTextContent: what is rendered is the point
    all.filter((each) => each.checkVisibility()).map((each) => each.innerText.replace(/\s+/g, ' ').trim()),
  )
const text = async (page, selector) => (await texts(page, selector)).join(' ')
const shownUrls = (page) => texts(page, '#table tbody th')

async function click(page, selector) {
  await page.click(selector)
  await settled(page)
}

/** Clicks the number that reads so. */
async function follow(page, selector, words) {
  await click(page, `${selector} a[href^="#urls"]::-p-text(${words})`)
}

async function choose(page, name, value) {
  await page.select(`[name=${name}]`, value)
  await settled(page)
}

/** Pastes into the search field, and gives the answer above the table. */
async function search(page, words) {
  await page.$eval(
    '[name=words]',
    (field, words) => Object.assign(field, { value: words }).dispatchEvent(new Event('input', { bubbles: true })),
    words,
  )
  await settled(page)
  return text(page, '#answer')
}

async function expectUsable(page) {
  await page.$$eval('details', (all) => all.map((details) => details.toggleAttribute('open', true)))
  await page.evaluate(axe.source)
  const violations = await page.evaluate(async () => {
    const { violations } = await globalThis.axe.run({ preload: false, rules: { 'target-size': { enabled: true } } })
    return violations.map(({ id, nodes }) => `${id}: ${nodes[0].html} ${nodes[0].failureSummary}`)
  })
  expect(violations).toEqual([])
  expect(await page.evaluate(() => document.documentElement.scrollWidth - innerWidth)).toBeLessThanOrEqual(0)
}

describe.each(Object.keys(BROWSERS))('in %s', (name) => {
  const downloads = mkdtempSync(join(tmpdir(), 'mapwright-downloads-'))
  // Firefox's driver cannot switch scripts off, or pretend to be a printer or a dark screen.
  const chromiumTest = test.runIf(name === 'chromium')
  let browser

  beforeAll(async () => {
    browser = await BROWSERS[name](downloads)
  })

  afterAll(async () => {
    await browser?.close()
    rmSync(downloads, { recursive: true })
  })

  /** The test fails if the page makes a request, logs anything, throws or opens a dialog. */
  async function open({ path }, { viewport = DESKTOP, prepare, waits = true, hash = '' } = {}) {
    const page = await browser.newPage()
    const url = pathToFileURL(path).href
    const trouble = []
    page.on(
      'request',
      (request) =>
        !/^(?:data|blob):/.test(request.url()) && !request.url().startsWith(url) && trouble.push(request.url()),
    )
    for (const event of ['pageerror', 'console', 'dialog']) {
      page.on(event, (what) => trouble.push(`${event}: ${what.text?.() ?? what}`))
    }
    onTestFinished(async () => {
      await page.close()
      expect(trouble).toEqual([])
    })
    await page.setViewport(viewport)
    await prepare?.(page)
    await page.goto(url + hash, { timeout: 300_000 })
    if (waits) await settled(page)
    return page
  }

  async function download(page, selector) {
    await page.click(selector)
    const isDone = () =>
      readdirSync(downloads).map((file) => file.endsWith('.csv') && statSync(join(downloads, file)).size > 0)
    await expect.poll(isDone, { timeout: 120_000 }).toEqual([true])
    const path = join(downloads, readdirSync(downloads)[0])
    const csv = readFileSync(path, 'utf8')
    rmSync(path)
    return csv
  }

  test.each([DESKTOP, PHONE])('the first screen of %j has the loss, its main cause and the fix', async (viewport) => {
    const page = await open(await shop(), { viewport })
    const parts = '#summary h2, .cause h3, .cause .stake, .cause .fix'
    expect(await texts(page, parts)).toEqual([
      '810 of 3,923 URLs are at risk or dropped',
      'The sitemap is in the wrong folder',
      '647 URLs are at risk.',
      expect.stringContaining("Move the sitemap files to the site's top folder."),
    ])
    expect(await page.$eval('.cause .fix', (fix) => fix.getBoundingClientRect().bottom)).toBeLessThan(viewport.height)
    expect(await text(page, 'main')).not.toMatch(/<0\.1%|--[a-z]|\bline \d/)
    const [atRisk, unchecked] = await page.$$eval('.buckets .bar :is(.atRisk, .unchecked)', (all) =>
      all.map((part) => part.getBoundingClientRect().width),
    )
    expect(atRisk / unchecked).toBeCloseTo(647 / 3113, 2)
  })

  test('a finding opens all its URLs, and gives a CSV of them', async () => {
    const made = await shop()
    const page = await open(made)
    expect(await text(page, '#loc-blocked :is(h3, .stake)')).toBe(
      'Pages that Google is forbidden to visit 163 URLs are dropped.',
    )
    await search(page, 'left from before')
    await click(page, '#loc-blocked a.button')
    expect(await shownUrls(page)).toEqual(Array.from({ length: 163 }, (_, number) => `/search/${number}`))
    await click(page, '#loc-out-of-scope a.button')
    for (let turns = 0; turns < 4; turns++) await click(page, '#pager [data-turn="1"]')
    expect([await text(page, '#range'), (await shownUrls(page)).at(-1)]).toEqual(['601 to 647 of 647', '/guides/646'])
    const expected = rowsOf(made.record).filter(({ rules }) => rules === 'loc-blocked')
    expect(expected[9].details).toBe('loc-blocked: robots.txt:2 has "Disallow: /search/"')
    expect(rowsOf(await download(page, '#loc-blocked [data-save]'))).toEqual(expected)
  })

  test('a URL that is looked up gets its file, verdict and reasons, whatever the filters', async () => {
    const page = await open(await shop())
    await choose(page, 'verdict', 'dropped')
    for (const typed of [`${SITE}/guides/7`, ' /guides/7 ', 'EXAMPLE.com/guides/7#top', `<${SITE}/guides/%37>`]) {
      expect(await search(page, typed)).toMatch(
        /^At risk https:\/\/example\.com\/guides\/7 .*The sitemap is in the wrong folder.*Sitemap file \/sitemaps\/guides\.xml/,
      )
    }
    await click(page, '#clear')
    expect(await search(page, '/products/5')).toMatch(/^Not checked .*faults there are not ruled out/)
    expect(await search(page, '/products/1')).toMatch(/listed 2 times.*listed twice.*pages-0\.xml.*products-0\.xml/)
    expect(await search(page, `${SITE}/nowhere`)).toMatch(/^Not listed https:\/\/example\.com\/nowhere None of/)
    for (const typed of ['http://www.example.com/guides/7', '/Guides/7/', '/guides/7?a=1']) {
      expect(await search(page, typed)).toMatch(
        /^Not listed .*almost the same: At risk https:\/\/example\.com\/guides\/7$/,
      )
    }
    await search(page, 'nowhere')
    expect(await text(page, '#count')).toContain('not listed')
  })

  test('a URL is found in its own alphabet, and never called unlisted while a file was not read', async () => {
    const page = await open(
      await auditFiles({
        'sitemap.xml': index([`${SITE}/a.xml`, `${SITE}/gone.xml`]),
        'a.xml': urlset([
          `${SITE}/${encodeURI('größe')}`,
          `${SITE}/a b`,
          '/relative',
          `${SITE}/%25C3%25B6`,
          `${SITE}/%C3%B6?a=5%`,
        ]),
      }),
    )
    expect(await search(page, '/größe')).toMatch(/^Not checked https:\/\/example\.com\/größe /)
    for (const typed of ['/a%20b', '/%25C3%25B6', '/ö?a=5%']) expect(await search(page, typed)).toMatch(/^At risk /)
    expect(await search(page, '/relative')).toMatch(/Dropped \/relative/)
    expect(await search(page, '/other')).toMatch(/^Not found .*may be in a sitemap file that was not read/)
    await search(page, 'GRÖ')
    expect(await shownUrls(page)).toEqual(['/größe'])
  })

  test('an audit of one file of a larger site calls no URL unlisted', async () => {
    const routes = {}
    const { origin } = await serveRoutes(routes)
    Object.assign(routes, liveShop(origin))
    const page = await open(await runAudit(`${origin}/guides.xml`, '--pages', '5'))
    expect(await search(page, '/products/1')).toMatch(/^Not found .*a sitemap file that was not read/)
  })

  test("Search Console's clicks and verdicts show, and what it leaves unknown is not drawn as lost", async () => {
    const exports = tempFolder({
      'Pages.csv': `Top pages,Clicks,Impressions,CTR,Position\n${SITE}/about/1,5,50,10%,1\n${SITE}/search/2,1200,5000,24%,1`,
    })
    const made = await runAudit(
      tempFolder(shopFiles(0.05)),
      '--site',
      SITE,
      '--search-console',
      join(exports, 'Pages.csv'),
    )
    const page = await open(made)
    expect(await text(page, '.cause .stake')).toBe('These URLs had 1,200 clicks.')
    expect((await texts(page, '.funnel li'))[1]).toBe('Indexed (kept) by Google 1+ 3,921 not known 1 lost here')
    expect(await text(page, 'main')).not.toContain(exports)
    await choose(page, 'order', 'clicks')
    expect((await texts(page, '#table tbody tr'))[0]).toMatch(/^\/search\/2 Dropped .* blocked by robots\.txt 1,200$/)
    expect((await shownUrls(page))[1]).toBe('/about/1')
    expect(sortedLines(await download(page, '#download'))).toEqual(sortedLines(made.record))
  })

  test('search and the filters narrow the table together, and the download holds what they show', async () => {
    const made = await shop()
    const page = await open(made)
    expect(sortedLines(await download(page, '#download'))).toEqual(sortedLines(made.record))
    const steps = [
      ['file', `${SITE}/sitemap-categories-0.xml`, '270 of 3,923 URLs'],
      ['section', '/categories/', '107 of 3,923 URLs'],
      ['verdict', 'dropped', 'No URL matches these filters.'],
      ['section', '', '163 of 3,923 URLs'],
      ['finding', 'loc-duplicate warning', 'No URL matches these filters.'],
      ['finding', 'loc-blocked error', '163 of 3,923 URLs'],
    ]
    for (const [name, value, count] of steps) {
      await choose(page, name, value)
      expect(await text(page, '#count')).toBe(count)
    }
    await search(page, 'SEARCH /16')
    expect(await shownUrls(page)).toEqual(['/search/16', '/search/160', '/search/161', '/search/162'])
    const saved = rowsOf(await download(page, '#download'))
    expect(saved.map(({ loc }) => loc.slice(SITE.length))).toEqual(await shownUrls(page))
    await follow(page, '.buckets', '647')
    expect(await text(page, '#count')).toBe('647 of 3,923 URLs')
    await click(page, '#files [href$="pages-0.xml"].count')
    expect(await text(page, '#count')).toBe('12 of 3,923 URLs')
  })

  test('a live audit draws the funnel and the fetches, and shows what is new and what was fixed', async () => {
    const made = await auditLiveShop()
    made.requests.length = 0
    const page = await open(made)
    expect(await texts(page, '.funnel li > b')).toEqual(['61', '56', '31'])
    const widths = await page.$$eval('.funnel .reached', (all) => all.map((bar) => bar.getBoundingClientRect().width))
    expect(widths[2] / widths[0]).toBeCloseTo(31 / 61, 1)
    const heights = await page.$$eval('figure:first-of-type i', (all) => all.map((bar) => bar.offsetHeight))
    expect([heights.length, heights[9]]).toEqual([31, 0])
    expect(heights[14] / heights[29]).toBeCloseTo(0.5, 1)
    expect(await texts(page, 'figcaption')).toEqual([
      'Googlebot 489 fetches, at most 31 a day',
      'Bingbot 10 fetches, at most 1 a day',
    ])
    const [added, fixed] = await texts(page, '#changes .card')
    expect(added).toContain('Pages that ask to be kept out of search 8 URLs')
    expect(added).not.toContain('forward')
    expect(fixed).toContain('Pages that show an error 3 URLs')
    await follow(page, '#changes', '3 URLs')
    expect(await shownUrls(page)).toEqual(['/guides/0', '/guides/1', '/guides/2'])
    await follow(page, '#changes', '8 URLs')
    expect(await text(page, '#count')).toBe('8 of 63 URLs')
    // One rule, with a warning and a note: each card has its own URLs.
    await click(page, '#page-unlisted a.button')
    expect(await shownUrls(page)).toEqual(['/sale'])
    expect(await search(page, '/sale')).toMatch(/^Not listed .*The site has this page/)
    expect(await search(page, '/products/8')).toMatch(/^At risk .*Forwards to \S+\/products\/9 .*Google visits 22/)
    await click(page, '#clear')
    await choose(page, 'order', 'crawls')
    expect((await shownUrls(page)).slice(0, 12)).toEqual(
      Array.from({ length: 12 }, (_, number) => `/products/${number}`),
    )
    expect(sortedLines(await download(page, '#download'))).toEqual(sortedLines(made.record))
    await expectUsable(page)
    expect(made.requests).toEqual([])
  })

  test('every number of URLs leads to as many rows', async () => {
    const page = await open(await eventful())
    const { numbers, loose } = await page.evaluate(async () => {
      const numbers = new Map()
      for (const link of document.querySelectorAll('main [href^="#urls?"]')) {
        const [said] = /\d[\d,]*/.exec(link.textContent.replace('Show the URL', '1')) ?? []
        const key = `${said} ${link.hash}`
        if (!said || link.closest('#results') || numbers.has(key)) continue
        link.click()
        while (document.getElementById('results').ariaBusy === 'true') await new Promise((go) => setTimeout(go))
        const [shown] = document.getElementById('count').textContent.split(' ')
        numbers.set(key, { said, shown, address: link.hash, part: link.closest('section').id })
      }
      // What is left of the page once the links are gone, and the parts that count other things than rows.
      const rest = document.querySelector('main').cloneNode(true)
      const others = 'a, .explorer, .technical, .fix, .places, .fetches, #trend, .period, tbody th, .path, #scope'
      for (const each of rest.querySelectorAll(others)) each.remove()
      const words = rest.innerHTML.replace(/<[^>]*>/g, ' ').replace(/\/\S*/g, '')
      const loose = words.match(/(?<![\d.,-])[1-9][\d,]*(?![\d.,%-])(?: +[\w]+){0,2}/g)
      return { numbers: [...numbers.values()], loose }
    })
    expect(numbers.filter(({ said, shown }) => said !== shown)).toEqual([])
    expect(new Set(numbers.map(({ part }) => part))).toEqual(
      new Set(['summary', 'changes', 'findings', 'unlisted', 'evidence', 'urls', 'files', 'dates']),
    )
    const filters = new Set(numbers.flatMap(({ address }) => [...new URLSearchParams(address.slice(6)).keys()]))
    expect([...filters].sort().join(' ')).toBe('change dates faults file finding funnel order reason section verdict')
    const otherUnits = /^\S+ +(?:clicks?|(?:more )?(?:files?|sections?)|days|lines|B|KiB|[A-Z]\w+ \d{4})\b/
    expect(loose.filter((words) => !otherUnits.test(words))).toEqual([
      // The earlier audit's count, and the link that is gone.
      ...['44 URLs listed', '1 whose old'],
      // The lines of the two exports.
      ...['6 URLs shown', '3 listed', '2 URLs not', '2 listed'],
    ])
  })

  test('the funnel, the baseline and lost traffic lead to the right URLs', async () => {
    const made = await eventful()
    const page = await open(made)
    const paths = (rows) => rows.map(({ loc }) => decodeURI(loc.slice(made.origin.length)) || '/').sort()
    await follow(page, '.funnel', 'lost here')
    const lost = rowsOf(made.record).filter(({ lostAt }) => lostAt === 'crawled')
    expect([lost.length, paths(rowsOf(await download(page, '#download')))]).toEqual([16, paths(lost)])
    await follow(page, '#summary h2', '3 URLs')
    expect(await shownUrls(page)).toEqual(['/old/1', '/old/0', '/products/2'])
    expect(await text(page, '#table tbody tr')).toMatch(/^\/old\/1 Dead .* had 900 clicks, and answers 404/)
    expect(await text(page, '#unlisted')).toContain('Dead 3 URLs had 1,020 clicks')
    await click(page, '#clear')
    await choose(page, 'finding', 'page-broken fixed')
    expect((await shownUrls(page)).sort()).toEqual(['/guides/0', '/guides/1'])
    await choose(page, 'finding', 'page-broken error')
    expect(await shownUrls(page)).toEqual(['/guides/2', '/guides/3'])
    expect(await text(page, '#summary .lead')).toContain('4 faults fixed')
    expect((await texts(page, '#changes .card'))[1]).toBe(
      'Fixed Pages that show an error 2 URLs Links that lead to no page 1 URL, and 1 whose old address is no longer in use',
    )
    expect(await search(page, '/products/8')).toContain("Server's answer 301, and 200 after forwarding")
    expect(await text(page, '.fetches')).toMatch(/\/old\/\* 50 [\d.]+% 50 wasted.*404 Missing or refused 50/)
  })

  test("a project's report has the delisted URLs and the trend, and its first calls nothing new", async () => {
    const made = await eventful()
    const page = await open(made)
    await follow(page, '#changes', 'faulty')
    expect((await shownUrls(page)).sort()).toEqual(['/guides/4', '/guides/5'])
    expect(await search(page, '/guides/4')).toMatch(/^Delisted .*While listed Pages that show an error/)
    await click(page, '#unlisted [href*=delisted]')
    expect((await shownUrls(page)).sort()).toEqual(['/guides/4', '/guides/5', '/guides/6'])
    expect((await texts(page, '#trend figcaption'))[1]).toMatch(/^Listed in a sitemap 41 down 3/)
    await click(page, '#clear')
    expect(sortedLines(await download(page, '#download'))).toEqual(sortedLines(made.record))
    const first = await open({ path: join(tempFolder({ 'first.html': made.firstPage }), 'first.html') })
    expect(await texts(first, '#changes, #trend, .tag.new, .change-menu')).toEqual([])
  })

  test('the address holds the view, for Back, a reload and a shared link', async () => {
    const made = await shop()
    const page = await open(made)
    const viewOf = async (page) => [
      await text(page, '#range'),
      ...(await page.$$eval('[name=verdict], [name=words]', (all) => all.map(({ value }) => value))),
    ]
    await choose(page, 'verdict', 'at-risk')
    await page.type('[name=words]', 's/1')
    await settled(page)
    await click(page, '[data-turn="1"]')
    const turned = ['21 to 40 of 111', 's/1', 'at-risk']
    expect(await viewOf(page)).toEqual(turned)
    const hash = await page.evaluate(() => location.hash)
    await page.reload()
    await settled(page)
    expect(await viewOf(page)).toEqual(turned)
    for (const earlier of [
      ['1 to 20 of 111', 's/1', 'at-risk'],
      ['1 to 20 of 647', '', 'at-risk'],
      ['1 to 20 of 3,923', '', ''],
    ]) {
      await page.evaluate(() => history.back())
      await expect.poll(() => viewOf(page), { timeout: 30_000 }).toEqual(earlier)
    }
    const shared = await open(made, { hash })
    expect(await viewOf(shared)).toEqual(turned)
    expect(Math.abs(await shared.$eval('#urls', (part) => part.getBoundingClientRect().top))).toBeLessThan(50)
    await shared.evaluate(() => location.assign('#urls?verdict=dropped&page=99&rows=x&other'))
    await expect.poll(() => viewOf(shared), { timeout: 30_000 }).toEqual(['161 to 163 of 163', '', 'dropped'])
  })

  test('a row and its CSV say which link is wrong, for any URL of a finding', async () => {
    const numbers = [0, 1, 2, 3, 4, 5, 6]
    const canonicals = (number) => [`${SITE}/p${number}.html`, `${SITE}/other-${number}`]
    const pageOf = (number) =>
      `<title>${number}</title>${canonicals(number)
        .map((url) => `<link rel="canonical" href="${url}">`)
        .join('')}<p>Page ${number}`
    const sitemap = urlset(numbers.map((number) => `${SITE}/p${number}.html`))
      .replace('<urlset', '<urlset xmlns:xhtml="http://www.w3.org/1999/xhtml"')
      .replace(/<loc>(.*?p(\d).*?)<\/loc>/g, '$&<xhtml:link rel="alternate" hreflang="en_$2" href="$1"/>')
    const pages = Object.fromEntries(numbers.map((number) => [`p${number}.html`, pageOf(number)]))
    const page = await open(await auditFiles({ 'sitemap.xml': sitemap, ...pages }))
    const answer = await search(page, '/p5.html')
    for (const said of [answer, await text(page, '#table'), rowsOf(await download(page, '#download'))[0].details]) {
      for (const part of ['"en_5"', ...canonicals(5)]) expect(said).toContain(part)
    }
  })

  test('a harmless fault of a file marks the file, and none of its URLs', async () => {
    const page = await open(await eventful())
    const title = 'The main sitemap does not say when its files changed'
    await page.$$eval('details', (all) => all.map((details) => details.toggleAttribute('open', true)))
    const marked = (await texts(page, '#files .name')).filter((name) => name.includes(title))
    expect(marked.map((name) => name.split(' ')[0])).toEqual([4, 5, 6, 7, 8].map((number) => `/city-${number}.xml`))
    expect(await texts(page, '#index-lastmod-missing :is(.labels b, .actions)')).toEqual(['5 files'])
    await follow(page, '.buckets', 'something to fix')
    expect(await shownUrls(page)).not.toContain('/東京/4')
    expect(await search(page, '/東京/4')).toContain(`harmless to the URL: ${title}`)
    expect(await text(page, '#table')).not.toContain(title)
  })

  test('hosts and paths are found and shown in their own letters', async () => {
    const [site, tokyo] = ['https://xn--r8jz45g.jp', encodeURI('/東京/')]
    const folder = tempFolder({
      'sitemap.xml': index([`${site}${tokyo}a.xml`]),
      '東京/a.xml': urlset([site + tokyo, `${site}${tokyo}a`, `${site}/outside`]),
    })
    const page = await open(await runAudit(folder, '--site', site))
    for (const typed of ['例え.jp/東京/', 'https://例え.jp/東京/', `xn--r8jz45g.jp${tokyo}`]) {
      expect(await search(page, typed)).toMatch(/^Not checked https:\/\/例え\.jp\/東京\/ /)
      expect(await shownUrls(page)).toEqual(['/東京/', '/東京/a'])
    }
    expect(await page.title()).toBe('Sitemap audit of 例え.jp')
    expect(await text(page, 'body')).not.toMatch(/xn--|%E6/)
  })

  test("the funnel's tables fit a phone, even with millions", async () => {
    const page = await open(await eventful(), { viewport: { width: 390, height: 800 } })
    const misfits = await page.$$eval('#evidence .number', (cells) => {
      for (const cell of cells) cell.closest('details').open = true
      for (const cell of cells.filter(({ tagName }) => tagName === 'TD')) cell.textContent = '1,000,000'
      const right = (element) => Math.round(element.getBoundingClientRect().right)
      return cells.filter((cell) => cell.scrollWidth > cell.clientWidth || right(cell) > right(cell.closest('details')))
        .length
    })
    expect([misfits, (await texts(page, '#evidence thead'))[0]]).toEqual([
      0,
      'File Listed Linked Crawled Indexed Clicked',
    ])
  })

  test('a finding, the pages of its URLs, the search and a row open by keyboard alone', async () => {
    const page = await open(await shop())
    async function tabTo(selector) {
      for (let presses = 0; presses < 14 && !(await page.$(`${selector}:focus`)); presses++) {
        await page.keyboard.press('Tab')
      }
      expect(await page.$eval(`${selector}:focus`, (control) => getComputedStyle(control).outlineStyle)).toBe('solid')
    }
    await tabTo('.cause a.button')
    await page.keyboard.press('Enter')
    await settled(page)
    await tabTo('[data-turn="1"]')
    for (const range of ['201 to 400 of 647', '401 to 600 of 647', '601 to 647 of 647', '601 to 647 of 647']) {
      await page.keyboard.press('Enter')
      await settled(page)
      expect(await text(page, '#range')).toBe(range)
    }
    await page.focus('#urls')
    await tabTo('[name=words]')
    await page.keyboard.type('646\n')
    await settled(page)
    await tabTo('[data-row]')
    await page.keyboard.press('Enter')
    expect(await text(page, '.opened')).toContain('Sitemap file /sitemaps/guides.xml')
  })

  test("a site's text stays inert in the page and the download, even without the security policy", async () => {
    const formulas = ['=1+1', '@SUM(A1)', `${SITE}/a;=1+1`]
    const entries = [...formulas, `${SITE}/\u0085`, 'https://user:secret@example.com/', [`${SITE}/d`, '-2+3']]
    const files = hostileFiles()
    const hostileName = `"><img src=x onerror=alert(1)>.xml`
    const made = await runAudit(
      tempFolder({ ...files, [hostileName]: urlset(entries) }),
      ...['--site', SITE, '--submitted', `/${hostileName}`],
    )
    writeFileSync(made.path, readFileSync(made.path, 'utf8').replace(/<meta http-equiv="Content-Sec[^>]*>/, ''))
    const page = await open(made, { viewport: PHONE })
    await page.$$eval('[data-row]', (all) => all.map((row) => row.click()))
    const shown = await text(page, '#table')
    for (const hostile of HOSTILE_TEXTS.slice(0, 6)) expect(shown).toContain(hostile)
    expect(shown).not.toMatch(/\u202E|secret/)
    const links = await page.$$eval('a', (all) => all.map((link) => link.getAttribute('href')))
    expect(links.filter((href) => !/^(?:#|https:\/\/example\.com\/)/.test(href))).toEqual([])
    expect(await page.$$('main :is(img, svg, script, [onmouseover])')).toEqual([])
    await expectUsable(page)
    const csv = await download(page, '#download')
    expect(rowsOf(csv).map(({ loc }) => loc)).toEqual(expect.arrayContaining(["'=1+1", "'@SUM(A1)", `${SITE}/a;'=1+1`]))
    expect(csv).toContain(",'-2+3,")
    expect(csv).not.toMatch(/[\u202E\u0085]|secret/)
    for (const hostile of HOSTILE_TEXTS) await search(page, `/${hostile}`)
    expect(await page.evaluate(() => globalThis.attacked)).toBeUndefined()
  })

  test('past its limit, the page keeps the faulty rows first and says so', async () => {
    const pages = [900, 500].map((maxUrls) => new HtmlReport({ maxUrls }))
    const onUrl = (row) => pages.map(({ add }) => add(row))
    const report = await audit(tempFolder(shopFiles(0.05)), { site: SITE, onUrl })
    const [roomy, tight] = pages.map((each) => ({
      path: join(tempFolder({ 'a.html': each.render(report) }), 'a.html'),
    }))
    const first = await open(roomy)
    expect(await text(first, '#urls .notice')).toMatch(/holds 900 of the 3,923 URLs, the faulty ones first\. Every URL/)
    expect(await search(first, '/offers?utm_source=feed')).toContain('Addresses that look like mistakes')
    expect(await search(first, '/about/3')).toMatch(/^Not found .*had no room for/)
    const second = await open(tight)
    expect(await text(second, '#urls .notice')).toContain('312 URLs with a finding did not fit')
    expect(await text(second, '.cause a.button')).toContain('Show 337 of the 647 URLs')
    expect(rowsOf(await download(second, '#download')).length).toBe(500)
  })

  test('a file that was cut short gives no answers', async () => {
    const { path } = await shop()
    const whole = readFileSync(path, 'utf8')
    writeFileSync(path, whole.slice(0, whole.lastIndexOf('<script')))
    const page = await open({ path }, { waits: false })
    await expect.poll(() => text(page, '#count'), { timeout: 30_000 }).toContain('This file is damaged')
  })

  test('100,000 varied URLs fit in 4.5 MB, and all come back as they were', async () => {
    const folder = tempFolder()
    writeVariedSite(folder, 100_000)
    const made = await runAudit(folder, '--site', VARIED_SITE)
    expect(statSync(made.path).size).toBeLessThan(4_500_000)
    const saved = sortedLines(await download(await open(made), '#download'))
    expect(saved.length).toBe(100_002)
    expect(sortedLines(made.record).filter((line, position) => line !== saved[position])).toEqual([])
  })

  test('1,000,000 URLs are read and searched in steps, between which the page answers', async () => {
    const folder = tempFolder()
    const { last, blocked } = writeVariedSite(folder, 1_000_000)
    const path = join(folder, 'report.html')
    await cli(['audit', folder, '--site', VARIED_SITE, '--output', path])
    const page = await open({ path })
    expect([await text(page, '#count'), await text(page, '#urls .notice')]).toEqual(['1,000,000 URLs', ''])
    expect(await search(page, last)).toContain('Sitemap file /sitemap-199.xml')
    // A search that held the page would be over before the first timer.
    const wasBusyAtTimer = await page.$eval('[name=words]', async (field) => {
      Object.assign(field, { value: '/' }).dispatchEvent(new Event('input', { bubbles: true }))
      await new Promise((resume) => setTimeout(resume))
      return document.getElementById('results').ariaBusy
    })
    expect(wasBusyAtTimer).toBe('true')
    await click(page, '#loc-blocked a.button')
    expect(await text(page, '#count')).toBe(`${blocked.toLocaleString('en')} of 1,000,000 URLs`)
  })

  chromiumTest.each([
    ['light', 1280, 'rgb(245, 246, 248)'],
    ['dark', 1280, 'rgb(15, 18, 24)'],
    ['light', 320, 'rgb(245, 246, 248)'],
    ['dark', 390, 'rgb(15, 18, 24)'],
  ])('it is accessible in %s at %i px', async (value, width, background) => {
    const prepare = (page) => page.emulateMediaFeatures([{ name: 'prefers-color-scheme', value }])
    const page = await open(await eventful(), { viewport: { width, height: 800 }, prepare })
    expect(await page.evaluate(() => getComputedStyle(document.body).backgroundColor)).toBe(background)
    await search(page, '/guides/1')
    await page.click('[data-row]')
    await expectUsable(page)
  })

  chromiumTest(
    'without scripts the summary and the findings read, and a broken file among hundreds shows',
    async () => {
      const names = Array.from({ length: 450 }, (_, number) => `part-${number}.xml`)
      const files = Object.fromEntries(names.slice(0, -1).map((name) => [name, urlset([`${SITE}/${name}/page`])]))
      files['sitemap.xml'] = index(names.map((name) => `${SITE}/${name}`))
      const page = await open(await auditFiles(files), {
        prepare: (page) => page.setJavaScriptEnabled(false),
        waits: false,
      })
      expect(await text(page, '#summary')).toMatch(
        /^1 sitemap file could not be read whole.*A sitemap does not load.*Fix/,
      )
      expect(await text(page, '#sitemap-unreachable')).toContain('/part-449.xml')
      const rows = await texts(page, '.name .path')
      expect([rows.length, ...rows.slice(-2)]).toEqual([12, '/part-449.xml', '51 other files'])
      expect(await text(page, '#urls')).toContain('needs scripts')
      expect(await texts(page, 'button, input, select, .button, [href^="#urls"]')).toEqual([])
      expect(await text(page, '.buckets')).toMatch(/^449 URLS LISTED/)
    },
  )

  chromiumTest('on paper it is light, has no controls, and has the table only once that is filtered', async () => {
    const prepare = (page) => page.emulateMediaType('print')
    const page = await open(await eventful(), { viewport: { width: 700, height: 1000 }, prepare })
    expect(await page.evaluate(() => getComputedStyle(document.body).backgroundColor)).toBe('rgb(255, 255, 255)')
    expect(await texts(page, 'nav, button, input, select, .button')).toEqual([])
    expect(await text(page, '#evidence .numbers')).toContain('/guides.xml')
    expect(await page.$eval('#summary', (summary) => summary.getBoundingClientRect().bottom)).toBeLessThan(1000)
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBeLessThanOrEqual(700)
    expect(await text(page, '.fetches')).toContain('/old/*')
    await search(page, 'sale')
    expect(await shownUrls(page)).toEqual(['/sale'])
  })

  test('an audit that found nothing never looks like a success', async () => {
    const page = await open(await auditFiles({ 'readme.md': '' }), { waits: false })
    expect(await text(page, '#summary')).toMatch(/^No URLs could be read.*The site has no sitemap/)
    await expectUsable(page)
  })
})
