import { copyFileSync, cpSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, onTestFinished, test, vi } from 'vitest'
import { diff, fromFile, fromHtml, readUrls } from '../../../src/index.ts'
import { cliJson } from '../../support/cli.ts'
import { namesIn, readText, tempFolder } from '../../support/files.ts'
import { failureOf, indexDates, paths, SITE, snapshot, write } from '../../support/writing.ts'

const FIXTURES = join(import.meta.dirname, '../../fixtures')
const THEN = '2025-03-04T10:00:00Z'
const split = { groups: { pages: paths(24), posts: paths(6, '/post') }, urlsPerFile: 20 }

function copyOf(name) {
  const out = tempFolder()
  cpSync(join(FIXTURES, name), out, { recursive: true })
  return out
}

const TREES = {
  index: split,
  text: { ...split, text: true },
  gzip: { ...split, gzip: true },
  'one-file': { groups: { pages: paths(30) } },
}

describe.each(
  ['0.1.0', '0.2.0'].flatMap((version) =>
    Object.entries(TREES).map(([kind, options]) => [`${version}/${kind}`, options]),
  ),
)('the tree %s', (name, options) => {
  test('is not touched by a run with the same data', async () => {
    const out = copyOf(name)
    const before = snapshot(out)
    const { report } = await write({ ...options, out })
    expect(snapshot(out)).toEqual(before)
    expect(report.guard).toBe('passed')
    expect(new Set(report.files.map(({ change }) => change))).toEqual(new Set(['unchanged']))
  })

  test('is counted by the guard', async () => {
    const { message } = await failureOf({ out: copyOf(name), source: paths(2000) })
    expect(message).toContain('from 30 URLs to 2,000')
  })

  test('is known as ours, and so is cleared away', async () => {
    const { out, report } = await write({ out: copyOf(name), source: paths(31) })
    expect(namesIn(out)).toEqual(['sitemap.xml'])
    expect(report.notes.join()).not.toContain('not written by Mapwright')
  })

  test.skipIf(name.endsWith('one-file'))('keeps the dates of the children that stay', async () => {
    const groups = { ...options.groups, posts: paths(7, '/post') }
    const { out } = await write({ ...options, groups, out: copyOf(name) })
    expect(Object.values(indexDates(out)).map((date) => date === THEN)).toEqual([true, true, false])
  })
})

test('the content-date file of 0.1.0 keeps its dates', async () => {
  const page = (name, text) =>
    `<!doctype html><html><head><title>${name}</title></head><body><main>${text}</main></body></html>`
  const pages = tempFolder({ 'a.html': page('a', 'First'), 'b.html': page('b', 'Second') })
  const datesFile = join(tempFolder(), 'dates.json')
  copyFileSync(join(FIXTURES, '0.1.0/mapwright-dates.json'), datesFile)
  const { xml } = await write({ source: fromHtml(pages), lastmod: 'content', datesFile })
  expect(xml).toContain('/a.html</loc></url>')
  expect(xml).toContain(`/b.html</loc><lastmod>${THEN}</lastmod>`)
})

test.each([
  ['the same URLs', paths(90, '/post'), []],
  ['a group that is replaced', paths(90, '/other'), ['count-churn']],
  ['a group that shrinks', paths(30, '/post'), ['count-drop']],
])('what 0.2.0 remembered guards an emptied folder: %s', async (_, posts, rules) => {
  const config = { site: SITE, out: 'dist', groups: { pages: paths(110), posts } }
  const cwd = tempFolder({ 'mapwright.config.mjs': `export default ${JSON.stringify(config)}` })
  cpSync(join(FIXTURES, '0.2.0/memory'), join(cwd, 'node_modules/.cache/mapwright'), { recursive: true })
  const { json } = await cliJson(['generate'], { cwd })
  expect([json.guard, json.findings.map(({ rule }) => rule)]).toEqual([rules[0] ? 'stopped' : 'passed', rules])
})

describe('two domains of 0.2.0 in one folder, with news and stylesheets', () => {
  const config = JSON.parse(readFileSync(join(FIXTURES, '0.2.0/domains.json'), 'utf8'))

  test('are not touched by a run with the same data', async () => {
    vi.setSystemTime(THEN)
    onTestFinished(() => vi.useRealTimers())
    const out = copyOf('0.2.0/domains')
    const before = snapshot(out)
    const { report } = await write({ ...config, out })
    expect([snapshot(out), report.guard]).toEqual([before, 'passed'])
  })

  test('are known as ours: a lost domain stops the run, and goes once that is accepted', async () => {
    const options = { out: copyOf('0.2.0/domains'), source: ['/about', '/tea'] }
    expect((await failureOf(options)).message).toContain('example.de')
    const { out } = await write({ ...options, acceptChanges: true })
    expect(namesIn(out)).toEqual(['robots.txt', 'sitemap.xml'])
    expect(readText(out, 'robots.txt')).not.toContain('example.de')
  })
})

test("the dates that 0.2.0 took over from another tool's sitemap stay", async () => {
  const out = copyOf('0.2.0/inherited')
  const { xml } = await write({ out, source: fromHtml(out) })
  expect(xml.match(/(?<=<lastmod>)[^<]+/g)).toEqual(['2024-01-02', '2023-05-06'])
})

test('the content-date file of 0.2.0 knows each of its pages as unchanged', async () => {
  const folder = copyOf('0.2.0/dates')
  const datesFile = join(folder, 'mapwright-dates.json')
  const { xml } = await write({ source: fromHtml(join(folder, 'site')), lastmod: 'content', datesFile })
  expect(xml.match(/(?<=<lastmod>)[^<]+/g)).toEqual([THEN, THEN])
  expect(readText(folder, 'mapwright-dates.json')).toBe(readText(FIXTURES, '0.2.0/dates/mapwright-dates.json'))
})

describe.each(['csv', 'ndjson'])('records of 0.2.0 as %s', (format) => {
  const recordOf = (job) => join(FIXTURES, `0.2.0/records/${job}.${format}`)
  const short = (loc) => decodeURI(loc).replace(SITE, '')

  async function listedIn(record) {
    const listed = []
    for await (const { loc } of readUrls(record)) listed.push(short(loc))
    return listed.join(' ')
  }

  test('are lists, without what was unlisted or left out', async () => {
    expect(await listedIn(recordOf('audit'))).toBe(
      '/ /größe /a,b /gone /noindex /private /moved /for-now /copy /failing None',
    )
    expect(await listedIn(recordOf('generate'))).toBe('/a /größe /a,b /a')
    const { out, locs } = await write({ source: fromFile(recordOf('generate')) })
    expect(locs.map(short)).toEqual(['/a', '/größe', '/a,b'])
    expect((await diff(recordOf('generate'), out)).urls).toMatchObject({ before: 3, added: 0, removed: 0 })
  })

  test("an audit's repairs the sitemap", async () => {
    const reasons = {}
    const onUrl = ({ loc, fate, reason }) => fate !== 'written' && Object.assign(reasons, { [short(loc)]: reason })
    const { locs, xml } = await write({ source: fromFile(recordOf('audit')), onUrl })
    expect(locs.map(short)).toEqual(['/', '/größe', '/a,b', '/target', '/for-now', '/failing'])
    expect(xml.match(/(?<=<lastmod>)[^<]+/g)).toEqual(['2024-01-02', '2024-02-02'])
    expect(reasons).toMatchObject({
      '/gone': 'gone',
      '/noindex': 'noindex',
      '/private': 'robots',
      '/moved': 'redirect',
      '/copy': 'canonical',
      None: 'not-a-url',
      // That release gave no status for an unlisted page, so the record does not show that it was read.
      '/unlisted': 'not-read',
    })
  })
})
