import { readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { afterEach, describe, expect, test, vi } from 'vitest'
import { generate } from '../../../src/index.ts'
import { cli } from '../../support/cli.ts'
import { namesIn, readText, tempFolder, writeFiles } from '../../support/files.ts'
import { serveFolder, serveRoutes, startServer } from '../../support/server.ts'
import { failureOf, indexDates, paths, SITE, snapshot, write } from '../../support/writing.ts'

afterEach(() => vi.unstubAllEnvs())

const NAMESPACE = 'xmlns="http://www.sitemaps.org/schemas/sitemap/0.9"'
const urlset = (count) =>
  `<urlset ${NAMESPACE}>${paths(count)
    .map((path) => `<url><loc>${SITE}${path}</loc></url>`)
    .join('')}</urlset>`
const index = (...names) =>
  `<sitemapindex ${NAMESPACE}>${names.map((name) => `<sitemap><loc>${SITE}/${name}</loc></sitemap>`).join('')}</sitemapindex>`
const LOCAL = { 'loc-not-public': 'off' }

async function outcome(before, after) {
  return outcomeIn((await write(before)).out, after)
}

async function outcomeIn(out, after) {
  const report = await generate({ site: SITE, out, ...after }).catch((error) => error.report)
  return (
    report.findings
      .filter(({ severity }) => severity === 'error')
      .map(({ rule }) => rule)
      .join() || report.guard
  )
}

test('100 URLs last time and 4 now stops the run with both numbers', async () => {
  const { out } = await write({ source: paths(100) })
  const before = snapshot(out)
  const error = await failureOf({ out, source: paths(4) })
  expect(error).toMatchObject({ exitCode: 1, report: { published: false, guard: 'stopped' } })
  expect(error.message).toMatch(/count-drop.*100 URLs to 4.*acceptChanges/s)
  expect(snapshot(out)).toEqual(before)
})

test.each([
  [60, 30, 'passed'],
  [60, 29, 'count-drop'],
  [50, 1, 'count-drop'],
  [11, 1, 'count-drop'],
  [10, 1, 'passed'],
  [500, 400, 'passed'],
  [500, 399, 'count-drop'],
  [10, 1009, 'passed'],
  [10, 1010, 'count-jump'],
  [1500, 3000, 'passed'],
  [1500, 3001, 'count-jump'],
])('%i URLs, then %i: %s', async (before, after, expected) => {
  expect(await outcome({ source: paths(before) }, { source: paths(after) })).toBe(expected)
})

test('a jump in files alone is stopped', async () => {
  expect(await outcome({ source: paths(200), urlsPerFile: 20 }, { source: paths(200), urlsPerFile: 1 })).toBe(
    'count-jump',
  )
})

test("a group's loss is seen though the site's is small, unless it is news or was renamed", async () => {
  const pages = paths(2000)
  const before = { groups: { pages, posts: paths(100, '/post') } }
  expect(await outcome(before, { groups: { pages, posts: { source: [], allowEmpty: true } } })).toBe('count-drop')
  expect(await outcome(before, { groups: { pages, blog: paths(100, '/post') } })).toBe('passed')
  const news = (count) => ({
    source: paths(count, '/news').map((loc) => ({ loc, news: { title: 'T', publishedAt: new Date() } })),
    news: { name: 'N', language: 'en' },
  })
  expect(
    await outcome({ groups: { pages: ['/'], news: news(300) } }, { groups: { pages: ['/'], news: news(1) } }),
  ).toBe('passed')
})

test('the limits are configurable, and a change can be accepted', async () => {
  const [before, source] = [{ source: paths(100) }, paths(40)]
  expect(await outcome(before, { source, guard: { maxDrop: 0.7 } })).toBe('passed')
  const { out } = await write(before)
  vi.stubEnv('MAPWRIGHT_ACCEPT_CHANGES', '0')
  expect((await failureOf({ out, source })).report.guard).toBe('stopped')
  vi.stubEnv('MAPWRIGHT_ACCEPT_CHANGES', '1')
  const { report } = await write({ out, source })
  expect(report).toMatchObject({ published: true, guard: 'accepted', findings: [{ rule: 'count-drop', places: [] }] })
  expect(report.findings[0].fix).not.toMatch(/accept/)
})

test('the advice on a jump names the setting only when the files alone have grown', async () => {
  const fixAfter = async (config) => {
    const { out } = await write({ source: paths(20) })
    return (await failureOf({ out, ...config })).report.findings.find(({ rule }) => rule === 'count-jump').fix
  }
  expect(await fixAfter({ source: paths(1100) })).toMatch(/^Check that the new URLs are real pages.*acceptChanges/)
  expect(await fixAfter({ source: paths(20), urlsPerFile: 1 })).toMatch(/urlsPerFile.*acceptChanges/)
})

test('a group whose URLs are replaced is named once, and not again as the site', async () => {
  const { out } = await write({ groups: { legal: ['/terms'], shop: paths(60) } })
  const { report } = await failureOf({
    out,
    groups: { legal: ['/terms'], shop: paths(60).map((path) => `/new${path}`) },
  })
  expect(report.findings.find(({ rule }) => rule === 'count-churn').message).toBe(
    'About 60 of the previous 60 URLs of group "shop" are gone, and others have taken their place.',
  )
})

test('with nothing to compare, the run says so and names `previous`', async () => {
  const { report } = await write({ source: ['/'] })
  expect(report.guard).toBe('skipped')
  expect(report.notes.join()).toMatch(/no earlier sitemap.*previous/)
})

test("another tool's output counts, under any usual name, and a move may change the number of files", async () => {
  const previous = tempFolder({ 'sitemap-index.xml': index('pages.xml'), 'pages.xml': urlset(100) })
  expect((await failureOf({ out: previous, source: paths(4) })).message).toContain('100 URLs to 4')
  const { report } = await write({ previous, source: paths(100), urlsPerFile: 2 })
  expect(report.guard).toBe('passed')
  expect(report.notes.join()).toContain("set `index: 'sitemap-index.xml'`")
})

test("the repeats in another tool's output are no loss when they go", async () => {
  const previous = tempFolder({ 'sitemap.xml': urlset(200).replace(/page\/\d*(\d)</g, 'page/$1<') })
  expect((await write({ previous, source: paths(10) })).report.guard).toBe('passed')
})

test('where --previous has no sitemap, the output folder still guards', async () => {
  const { out } = await write({ source: paths(100) })
  expect((await failureOf({ out, previous: tempFolder(), source: paths(4) })).report.guard).toBe('stopped')
})

test('a --previous folder that does not exist is a usage error', async () => {
  expect((await failureOf({ previous: join(tempFolder(), 'typo'), source: ['/'] })).exitCode).toBe(2)
})

describe('a site whose URLs are replaced', () => {
  const replaced = (count, of) => [...paths(of).slice(count), ...paths(count, '/other')]

  test.each([
    [5000, 5000, {}, 'count-churn'],
    [5000, 5000, { gzip: true, urlsPerFile: 700 }, 'count-churn'],
    [2800, 5000, { text: true, urlsPerFile: 700 }, 'count-churn'],
    [2200, 5000, { urlsPerFile: 700 }, 'passed'],
    [51, 100, {}, 'count-churn'],
    [50, 100, {}, 'passed'],
    [49, 49, {}, 'passed'],
  ])('%i of %i, with %j: %s', async (count, of, options, expected) => {
    const { out } = await write({ ...options, source: paths(of) })
    // In a copy, nothing is remembered and the files themselves are read.
    for (const folder of [
      tempFolder(Object.fromEntries(namesIn(out).map((name) => [name, readFileSync(join(out, name))]))),
      out,
    ]) {
      expect(await outcomeIn(folder, { ...options, source: replaced(count, of) })).toBe(expected)
    }
  })

  test('is not one whose URLs only change their order, their host or their group', async () => {
    const source = paths(300, "/a?b=1&c='d'")
    expect(await outcome({ source, urlsPerFile: 50 }, { source: source.toReversed() })).toBe('passed')
    expect(await outcome({ source }, { source, site: 'https://example.org' })).toBe('passed')
    expect(await outcome({ source }, { groups: { pages: source } })).toBe('passed')
  })

  test('is only warned of on a move from another tool', async () => {
    const { report } = await write({ previous: tempFolder({ 'sitemap.xml': urlset(100) }), source: replaced(100, 100) })
    expect(report).toMatchObject({
      guard: 'passed',
      findings: [{ rule: 'count-churn', severity: 'warning', count: 100 }],
    })
  })
})

describe.each([{}, { gzip: true }, { text: true }])('a damaged folder, with %j', (format) => {
  test.each([
    ['lacks a child', (out) => rmSync(join(out, namesIn(out)[0]))],
    ['lacks its index', (out) => rmSync(join(out, 'sitemap.xml'))],
    ['has an empty index', (out) => writeFileSync(join(out, 'sitemap.xml'), '')],
    ['has a cut-off index', (out) => writeFileSync(join(out, 'sitemap.xml'), readText(out).slice(0, 450))],
  ])('still guards when it %s', async (_, damage) => {
    const options = { ...format, urlsPerFile: 40 }
    const { out } = await write({ ...options, source: paths(200) })
    damage(out)
    const copy = tempFolder(Object.fromEntries(namesIn(out).map((name) => [name, readFileSync(join(out, name))])))
    expect(await outcomeIn(copy, { ...options, source: paths(1) })).toBe('count-drop')
    expect(await outcomeIn(copy, { ...options, source: paths(200, '/other') })).toBe('count-churn')
    expect(await outcomeIn(copy, { ...options, source: paths(200) })).toBe('passed')
  })
})

test('what is left of a damaged sitemap makes the whole one no jump', async () => {
  const out = tempFolder({ 'sitemap.xml': index('gone.xml', 'here.xml'), 'here.xml': urlset(10) })
  expect(await outcomeIn(out, { source: paths(2000) })).toBe('passed')
})

describe('when the build empties the folder', () => {
  async function emptied(options) {
    const { out } = await write(options)
    rmSync(out, { recursive: true })
    return out
  }

  test('the last run is remembered, and a stopped one is not', async () => {
    const out = await emptied({ source: paths(100) })
    expect((await failureOf({ out, source: paths(4) })).report.notes.join()).toContain('which it remembers in')
    expect(await outcomeIn(out, { source: paths(4) })).toBe('count-drop')
    expect(await outcomeIn(out, { source: paths(100, '/other') })).toBe('count-churn')
    expect(await outcomeIn(out, { source: paths(103) })).toBe('passed')
  })

  test('unchanged children keep their dates', async () => {
    vi.stubEnv('SOURCE_DATE_EPOCH', '1741082400')
    const out = await emptied({ source: paths(3), urlsPerFile: 2 })
    vi.stubEnv('SOURCE_DATE_EPOCH', '1750000000')
    await write({ out, source: paths(4), urlsPerFile: 2 })
    expect(Object.values(indexDates(out))).toEqual(['2025-03-04T10:00:00Z', '2025-06-15T15:06:40Z'])
  })

  test("the sitemap that the build itself wrote is not the site's past", async () => {
    const out = await emptied({ source: paths(20) })
    writeFiles(out, { 'sitemap.xml': urlset(100) })
    expect(await outcomeIn(out, { source: paths(20), dryRun: true })).toBe('passed')
  })

  test('another site, index or kind of build has its own memory', async () => {
    const out = await emptied({ source: paths(100) })
    const small = { source: paths(4), dryRun: true }
    expect(await outcomeIn(out, { ...small, site: 'https://preview.example.com' })).toBe('skipped')
    expect(await outcomeIn(out, { ...small, index: 'shop.xml' })).toBe('skipped')
    vi.stubEnv('VERCEL_ENV', 'preview')
    expect(await outcomeIn(out, small)).toBe('skipped')
  })

  test('the memory moves with node_modules/.cache, and one that is damaged counts as none', async () => {
    const args = ['generate', '-', '--site', SITE, '--out', 'dist']
    const first = tempFolder({ 'package.json': '{}' })
    await cli(args, { cwd: first, input: paths(100).join('\n') })
    const cache = 'node_modules/.cache/mapwright'
    const name = `${cache}/${namesIn(join(first, cache)).at(-1)}`
    const memory = readText(first, name)
    expect(JSON.parse(memory).version).toBe(1)
    const runs = [memory, memory.slice(0, 99)].map((text) =>
      cli(args, { cwd: tempFolder({ [name]: text }), input: '/a' }),
    )
    expect((await Promise.all(runs)).map(({ code }) => code)).toEqual([1, 0])
  })

  test('a folder that is no project gets no node_modules, and is still guarded', async () => {
    const [args, cwd] = [['generate', '-', '--site', SITE, '--out', 'dist'], tempFolder()]
    await cli(args, { cwd, input: paths(100).join('\n') })
    rmSync(join(cwd, 'dist'), { recursive: true })
    expect([readdirSync(cwd), (await cli(args, { cwd, input: '/a' })).code]).toEqual([[], 1])
  })
})

describe('with the live site as --previous', () => {
  test('an empty CI folder is guarded, and unchanged children keep their dates, for one request', async () => {
    vi.stubEnv('SOURCE_DATE_EPOCH', '1741082400')
    const live = await write({ groups: { pages: paths(100), posts: ['/post'] } })
    const { origin, requests } = await serveFolder(live.out)
    vi.stubEnv('SOURCE_DATE_EPOCH', '1750000000')
    const { out, report } = await write({ previous: origin, groups: { pages: paths(100), posts: ['/post', '/new'] } })
    expect(indexDates(out)).toEqual({
      'sitemap-pages-0.xml': '2025-03-04T10:00:00Z',
      'sitemap-posts-0.xml': '2025-06-15T15:06:40Z',
    })
    expect(report.files.map(({ change }) => change)).toEqual(['unchanged', 'changed'])
    expect(requests.map(({ url }) => url)).toEqual(['/sitemap.xml'])
    expect((await failureOf({ previous: origin, groups: { pages: paths(4) } })).report.guard).toBe('stopped')
  })

  test.each([
    ['cut off', { '/sitemap.xml': urlset(100).slice(0, -200) }],
    ['not well-formed', { '/sitemap.xml': urlset(100).replace('/page/7', '/a&b') }],
    ['missing a child', { '/sitemap.xml': index('gone.xml', 'here.xml'), '/here.xml': urlset(100) }],
    ['missing its index', { '/sitemap-0.xml': urlset(100) }],
  ])('a sitemap that is %s still guards', async (_, routes) => {
    const previous = (await serveRoutes(routes)).origin
    expect((await failureOf({ previous, source: ['/'] })).message).toContain('count-drop')
    expect((await write({ previous, source: paths(100) })).report.guard).toBe('passed')
  })

  test.each([
    [{ '/sitemap.xml': index('gone.xml') }, /damaged.*gone.xml/],
    [{}, /no earlier sitemap/],
  ])('with no URL to be read, the run goes ahead and says so (%#)', async (routes, note) => {
    const { report } = await write({ previous: (await serveRoutes(routes)).origin, source: ['/'] })
    expect(report).toMatchObject({ published: true, guard: 'skipped' })
    expect(report.notes.join()).toMatch(note)
  })

  test.each([
    ['text/html', '<!doctype html><html><body>Back soon</body></html>'],
    ['text/plain', 'Down for maintenance'],
    ['application/json', '{"status":"maintenance"}'],
  ])('a maintenance page in %s stops the run, unless changes are accepted', async (type, body) => {
    const { origin } = await startServer((_, response) => response.writeHead(200, { 'content-type': type }).end(body))
    expect(await failureOf({ previous: origin, source: ['/'] })).toMatchObject({ exitCode: 2, code: 'cannot-read' })
    expect((await write({ previous: origin, source: ['/'], acceptChanges: true })).report.published).toBe(true)
  })

  test('no host is contacted but the one that was named', async () => {
    const other = await serveRoutes({})
    const sitemap = index('here.xml').replace(
      '<sitemap>',
      `<sitemap><loc>${other.origin}/a.xml</loc></sitemap><sitemap>`,
    )
    const { origin } = await serveRoutes({ '/sitemap.xml': sitemap, '/here.xml': urlset(5) })
    expect((await write({ previous: origin, source: paths(5) })).report.guard).toBe('passed')
    await write({ out: tempFolder({ 'sitemap.xml': sitemap }), site: other.origin, source: ['/'], rules: LOCAL })
    expect(other.requests).toEqual([])
  })

  test("a firewall's refusal is an error", async () => {
    const { origin } = await startServer((_, response) => response.writeHead(406).end())
    expect((await failureOf({ previous: origin, source: ['/'] })).message).toContain('answers 406')
  })

  test('a network failure is an error, unless changes are accepted', async () => {
    const { origin } = await startServer((_, response) => response.writeHead(503, { 'retry-after': '0' }).end())
    const out = tempFolder()
    expect(await failureOf({ out, previous: origin, source: ['/'] })).toMatchObject({
      exitCode: 2,
      message: expect.stringContaining('503'),
    })
    expect(namesIn(out)).toEqual([])
    expect((await write({ previous: origin, source: ['/'], acceptChanges: true })).report.published).toBe(true)
  })
})

test.each([
  [45, ['The sitemap shrank from 67 to 45 URLs, which the guard allows.']],
  [60, []],
])('a fall from 67 URLs to %i passes, with a note if it is steep', async (count, notes) => {
  const { out } = await write({ source: paths(67) })
  const report = await generate({ site: SITE, out, source: paths(count) })
  expect([report.guard, report.notes]).toEqual(['passed', notes])
})
