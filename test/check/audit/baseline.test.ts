import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { audit } from '../../../src/index.ts'
import { cli } from '../../support/cli.ts'
import { tempFolder } from '../../support/files.ts'
import {
  auditFolder,
  auditXml,
  child,
  findingOf,
  index,
  liveSite,
  page,
  redirect,
  SITE,
  times,
  url,
  urlset,
} from './support.ts'

const withInvalid = (count, ...others) =>
  urlset(
    times(count, (number) => `/${number}`),
    others,
  )
const saved = (content) => join(tempFolder({ 'baseline.json': content }), 'baseline.json')

async function rowsSince(before, after) {
  const rows = []
  await auditFolder(after, { baseline: await auditFolder(before), onUrl: (row) => rows.push(row) })
  return rows
}

test('only what is new or has grown fails', async () => {
  const baseline = await auditXml(withInvalid(2))
  const against = async (xml) => {
    const { passed, findings } = await auditXml(xml, { baseline })
    return [passed, ...findings.map((finding) => finding.baseline)]
  }
  expect(await against(withInvalid(2))).toEqual([true, 'known'])
  expect(await against(withInvalid(1))).toEqual([true, 'known'])
  expect(await against(withInvalid(3))).toEqual([false, 'grown'])
  expect(await against(withInvalid(2, url('')))).toEqual([false, 'known', 'new'])
  expect(await against(urlset(`${SITE}/sound`, '/0'))).toEqual([true, 'known'])
  expect(await against(urlset('/0', '/another'))).toEqual([false, 'new'])
})

test('URLs that move from a sound file into a broken one make its old fault worse', async () => {
  const locs = (from, to) => times(to - from, (number) => `${SITE}/${from + number}`)
  const split = (sound, all) => ({
    'sitemap.xml': index(`${SITE}/sound.xml`, `${SITE}/broken.xml`),
    'sound.xml': urlset(locs(0, sound)),
    'broken.xml': urlset(`${SITE}/?a&b`, locs(sound, all)),
  })
  const baseline = await auditFolder(split(30, 40))
  const against = async (files) => findingOf(await auditFolder(files, { baseline }), 'xml-malformed').baseline
  expect([await against(split(30, 40)), await against(split(30, 45))]).toEqual(['known', 'known'])
  expect(await against(split(5, 40))).toBe('grown')
})

test.each([
  ['?type=a', '?type=b', false],
  ['?page=1', '?page=2', false],
  ['?from=1&to=70', '?from=2&to=95', true],
  ['?v=1767139200', '?v=1767225600', true],
])('a missing child at %s and then one at %s: the audit passes is %s', async (first, second, passes) => {
  const site = await liveSite((origin) => ({ '/sound.xml': urlset(`${origin}/a`) }))
  const naming = (query) =>
    index(`${site.origin}/sound.xml`, `${site.origin}/sitemap-part.xml${query.replace('&', '&amp;')}`)
  site.routes['/sitemap.xml'] = naming(first)
  const baseline = await audit(site.origin, { pages: 0 })
  site.routes['/sitemap.xml'] = naming(second)
  expect([baseline.passed, (await audit(site.origin, { pages: 0, baseline })).passed]).toEqual([false, passes])
})

test('one child restored does not hide another lost', async () => {
  const having = (name) => ({ 'sitemap.xml': index(`${SITE}/a.xml`, `${SITE}/b.xml`), [name]: urlset(`${SITE}/a`) })
  const baseline = await auditFolder(having('a.xml'))
  expect((await auditFolder(having('a.xml'), { baseline })).passed).toBe(true)
  expect((await auditFolder(having('b.xml'), { baseline })).passed).toBe(false)
})

test.each([
  ['with a byte order mark and CRLF', (json) => `\ufeff${json.replaceAll('\n', '\r\n')}`],
  ['by PowerShell, as UTF-16', (json) => Buffer.from(`\ufeff${json}`, 'utf16le')],
  ["under npm's own lines", (json) => `\n> shop@1.0.0 audit\n> mapwright audit dist\n\n${json}`],
])('a baseline saved %s is read', async (_, save) => {
  const baseline = saved(save(JSON.stringify(await auditXml(withInvalid(1)), null, 2)))
  expect((await auditXml(withInvalid(1), { baseline })).passed).toBe(true)
})

test.each([
  ['error  loc-invalid  1 URL', 'cannot be read as JSON'],
  ['{ "version": 2 }', 'has version 2'],
  ['{ "version": 1, "published": true, "findings": [] }', 'not the JSON report of an audit'],
  ['null', 'not the JSON report of an audit'],
])('the baseline %s is refused', async (content, message) => {
  await expect(auditXml(withInvalid(1), { baseline: saved(content) })).rejects.toThrow(message)
})

const fragments = (...names) => names.map((name) => `${SITE}/${name}#top`)
const strictly = (xml, baseline) => auditXml(xml, { baseline, failOn: 'warning' })

test('six broken URLs swapped for six others fail, and all six are named', async () => {
  const baseline = saved(JSON.stringify(await auditXml(urlset(times(6, (number) => `/old-${number}`)))))
  const others = times(6, (number) => `/new-${number}`)
  const folder = tempFolder({ 'sitemap.xml': urlset(others) })
  const { code, stdout } = await cli(['audit', folder, '--site', SITE, '--baseline', baseline])
  expect(code).toBe(1)
  for (const loc of others) expect(stdout).toContain(loc)
  expect(stdout).toContain('Fixed since the baseline:\n  loc-invalid: 6 URLs, such as /old-0')
})

test('one new fault among thousands of known ones is found, and its row says so', async () => {
  const names = times(5000, (number) => `p${number}`)
  const baseline = JSON.parse(JSON.stringify(await auditXml(urlset(fragments(...names)))))
  expect(JSON.stringify(baseline.fingerprints).length).toBeLessThan(5000 * 8)
  expect((await strictly(urlset(fragments(...names.toReversed())), baseline)).passed).toBe(true)

  const rows = []
  const xml = urlset(fragments(...names.slice(1), 'another'))
  const report = await auditXml(xml, { baseline, failOn: 'warning', onUrl: (row) => row.newRules && rows.push(row) })
  expect(report).toMatchObject({ passed: false, baseline: { fixed: [{ rule: 'loc-fragment', count: 1 }] } })
  expect(report.findings).toMatchObject([{ count: 5000, newCount: 1, newPlaces: [{ loc: `${SITE}/another#top` }] }])
  expect(rows).toMatchObject([{ loc: `${SITE}/another#top`, newRules: ['loc-fragment'] }])
})

test.each([
  [SITE, 'index.html'],
  [`${SITE}/über/`, 'über/index.html'],
])('the row of %s says that a fault of its page is new or fixed', async (loc, file) => {
  const sound = { 'sitemap.xml': urlset(loc), [file]: page() }
  const hidden = { ...sound, [file]: page('<meta name="robots" content="noindex">') }
  expect(await rowsSince(sound, hidden)).toMatchObject([{ newRules: ['page-noindex'] }])
  expect(await rowsSince(hidden, sound)).toMatchObject([{ fixedRules: ['page-noindex'] }])
})

test('a row is credited with the repair of its file, and not of another entry', async () => {
  const sound = { 'sitemap.xml': index(`${SITE}/a.xml`), 'a.xml': urlset(`${SITE}/a`) }
  const fixedSince = async (files) => (await rowsSince({ ...sound, ...files }, sound))[0].fixedRules
  expect(await fixedSince({ 'a.xml': urlset(`${SITE}/a`, url('')) })).toBeUndefined()
  expect(await fixedSince({ 'sitemap.xml': index(child(`${SITE}/a.xml`, 'soon')) })).toBeUndefined()
  expect(await fixedSince({ 'a.xml': `${sound['a.xml']}<p>` })).toEqual(['xml-malformed'])
})

test('a missing return link is told from another, though only the first links keep their URLs', async () => {
  const link = (code, path) => `<xhtml:link rel="alternate" hreflang="${code}" href="${SITE}/${path}"/>`
  const pair = (number, back = link('en', `e${number}`)) => [
    url(`${SITE}/e${number}`, link('en', `e${number}`) + link('de', `d${number}`)),
    url(`${SITE}/d${number}`, link('de', `d${number}`) + back),
  ]
  const site = (broken) => urlset(times(10_010, (number) => pair(number, number === broken ? '' : undefined)).flat())
  const baseline = await auditXml(site(10_005))
  expect(baseline.findings[0].places[0].detail).toBe('no link back from its de version')
  expect((await strictly(site(10_006), baseline)).findings).toMatchObject([{ rule: 'hreflang-no-return', newCount: 1 }])
})

test('a fall from 1,000 URLs to 7 fails, unless the guard allows it', async () => {
  const sound = (count) => urlset(times(count, (number) => `${SITE}/${number}`))
  const baseline = await auditXml(sound(1000))
  const report = await auditXml(sound(7), { baseline })
  expect(report).toMatchObject({ passed: false, findings: [{ rule: 'count-drop', count: 993, baseline: 'new' }] })
  expect((await auditXml(sound(700), { baseline, guard: { maxDrop: 0.5 } })).passed).toBe(true)
})

test('a news sitemap may shrink', async () => {
  const name = '<news:publication><news:name>Daily</news:name><news:language>en</news:language></news:publication>'
  const date = `<news:publication_date>${new Date().toISOString()}</news:publication_date>`
  const news = `<news:news>${name}${date}<news:title>News</news:title></news:news>`
  const stories = (count) => urlset(times(count, (number) => url(`${SITE}/${number}`, news)))
  expect((await auditXml(stories(3), { baseline: await auditXml(stories(80)) })).findings).toEqual([])
})

test('nothing is called fixed in a file that could not be read, or under a rule that is off', async () => {
  const files = { 'sitemap.xml': index(`${SITE}/a.xml`, `${SITE}/b.xml`), 'a.xml': urlset(`${SITE}/a`) }
  const faulty = { ...files, 'b.xml': urlset('/b') }
  const baseline = await auditFolder(faulty)
  const fixedIn = async (folder, rules) => (await auditFolder(folder, { baseline, rules })).baseline.fixed
  expect(await fixedIn(files)).toEqual([])
  expect(await fixedIn(faulty, { 'loc-invalid': 'off' })).toEqual([])
  expect(await fixedIn({ ...files, 'b.xml': urlset(`${SITE}/b`) })).toMatchObject([{ rule: 'loc-invalid', count: 1 }])
})

describe('fixed means fixed', () => {
  const sound = (path) => page('', `<h1>${path}</h1>`)

  test('a broken page that leaves the sitemap is delisted, and a redirect that becomes a 404 is worse', async () => {
    const { origin, routes } = await liveSite((origin) => ({
      '/sitemap.xml': urlset(['/', '/dropped', '/moved', '/repaired'].map((path) => origin + path)),
      '/': sound('/'),
      '/moved': redirect('/', 301),
    }))
    const baseline = await audit(origin)
    routes['/sitemap.xml'] = urlset(['/', '/new', '/moved', '/repaired'].map((path) => origin + path))
    Object.assign(routes, { '/moved': undefined, '/new': sound('/new'), '/repaired': sound('/repaired') })
    const rows = []
    const report = await audit(origin, { baseline, onUrl: (row) => rows.push(row) })
    expect(report.baseline).toMatchObject({
      fixed: [{ rule: 'page-broken', count: 1, places: [{ loc: `${origin}/repaired` }] }],
      faultyDelisted: 1,
    })
    expect([rows[2].newRules, rows[2].fixedRules]).toEqual([['page-broken'], undefined])
  })

  test('a child that leaves the index takes its faults along', async () => {
    const files = { 'a.xml': urlset(`${SITE}/a`), 'b.xml': urlset(fragments('b')) }
    const naming = (...names) => ({ ...files, 'sitemap.xml': index(names.map((name) => `${SITE}/${name}.xml`)) })
    const baseline = saved(JSON.stringify(await auditFolder(naming('a', 'b', 'absent'))))
    const { stdout } = await cli(['audit', tempFolder(naming('a')), '--site', SITE, '--baseline', baseline])
    expect(stdout.replace(/\s+/g, ' ')).toContain('0 faults fixed, 1 faulty URL and 1 faulty file left the sitemap')
  })
})

describe('a baseline of a live sample', () => {
  async function sampled() {
    const site = await liveSite(() => ({}))
    const paths = times(120, (number) => `/p${number}`)
    for (const [number, path] of paths.entries()) if (number % 3 > 0) site.routes[path] = page('', `<h1>${path}</h1>`)
    const run = (listed, options) => {
      site.routes['/sitemap.xml'] = urlset(listed.map((path) => site.origin + path))
      return audit(site.origin, { pages: 20, rules: { 'loc-not-https': 'off' }, ...options })
    }
    const baseline = await run(paths)
    expect(findingOf(baseline, 'page-broken').count).toBeGreaterThan(0)
    return { site, paths, baseline, run: (listed, options) => run(listed, { baseline, ...options }) }
  }

  test('calls no old fault new, and none fixed, when the sample moves', async () => {
    const { site, paths, run } = await sampled()
    site.routes['/added'] = page()
    for (const pages of [20, 3, 'all']) {
      expect(await run(['/added', ...paths], { pages })).toMatchObject({ passed: true, baseline: { fixed: [] } })
    }
  })

  test('fails on a broken page that was not listed then, and credits one that was repaired', async () => {
    const { site, paths, baseline, run } = await sampled()
    const { loc } = findingOf(baseline, 'page-broken').places[0]
    site.routes[new URL(loc).pathname] = page()
    const report = await run(['/added', ...paths], { pages: 'all' })
    expect(findingOf(report, 'page-broken').newPlaces).toMatchObject([{ loc: `${site.origin}/added` }])
    expect(report).toMatchObject({ passed: false, baseline: { fixed: [{ count: 1, places: [{ loc }] }] } })
  })

  test('without fingerprints, fails only when far more of the pages are faulty', async () => {
    const { site, paths, baseline: exact, run } = await sampled()
    const baseline = { ...exact, fingerprints: undefined }
    expect((await run(paths, { baseline, pages: 40 })).passed).toBe(true)
    for (const path of paths) site.routes[path] = page('<meta name="robots" content="noindex">')
    expect((await run(paths, { baseline })).passed).toBe(false)
  })
})

describe.each(['0.1.0', '0.2.0'])('a report saved by %s', (version) => {
  const baseline = `test/fixtures/${version}/audit-report.json`
  const seven = fragments(0, 1, 2, 3, 4, 5, 6)
  const against = async (...locs) => {
    const files = { 'sitemap.xml': index(`${SITE}/a.xml`, `${SITE}/gone.xml`), 'a.xml': urlset(locs) }
    const { findings } = await auditFolder(files, { baseline })
    return findings.filter((finding) => finding.baseline !== 'known').map(({ rule }) => rule)
  }

  test('knows its own faults, and no others', async () => {
    expect(await against('/one', '/two', ...seven, `${SITE}/sound`)).toEqual([])
    expect(await against('/one', '/three', ...seven)).toEqual(['loc-invalid'])
    expect(await against('/one', ...seven, ...fragments(7))).toEqual(['loc-fragment'])
  })
})
