import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { setImmediate } from 'node:timers/promises'
import { gunzipSync } from 'node:zlib'
import fc from 'fast-check'
import { expect, test, vi } from 'vitest'
import { audit } from '../../../src/index.ts'
import { cli, startCli } from '../../support/cli.ts'
import { namesIn, readText, tempFolder } from '../../support/files.ts'
import { auditFolder, auditXml, dated, index, liveSite, page, redirect, SITE, times, url, urlset } from './support.ts'

const NOINDEX = page('<meta name="robots" content="noindex">')
const link = (code, path) => `<xhtml:link rel="alternate" hreflang="${code}" href="${SITE}${path}"/>`
const many = (count) => urlset(times(count, (number) => `${SITE}/${number}`))

async function rowsOf(run) {
  const rows = []
  return { report: await run({ onUrl: (row) => rows.push(row) }), rows }
}

test("a row holds its own faults, its file's, its index's, and what was learnt later", async () => {
  const files = {
    'sitemap.xml': index(`${SITE}/a.xml`, `${SITE}/more.xml`),
    'more.xml': index(`${SITE}/deep.xml`),
    'deep.xml': urlset(`${SITE}/deep#top`),
    'a.xml': urlset(
      dated(`${SITE}/sound`, '2024-03-01'),
      `${SITE}/hidden`,
      url(`${SITE}/en`, link('en', '/en') + link('de', '/de')),
      `${SITE}/sound`,
      url(''),
    ),
    'sound.html': page(`<link rel="canonical" href="${SITE}/sound">`),
    'hidden.html': NOINDEX,
    'forgotten.html': page('', '<h1>Forgotten</h1>'),
  }
  const { rows } = await rowsOf((options) => auditFolder(files, options))
  const file = `${SITE}/a.xml`
  const sound = { loc: `${SITE}/sound`, verdict: 'confirmed', file, status: 200, canonical: `${SITE}/sound` }
  expect(rows.map(({ details, ...row }) => row)).toStrictEqual([
    { ...sound, line: 3, lastmod: '2024-03-01' },
    { loc: `${SITE}/hidden`, verdict: 'dropped', rules: ['page-noindex'], file, line: 4, status: 200 },
    { loc: `${SITE}/en`, verdict: 'dropped', rules: ['page-missing', 'hreflang-no-return'], file, line: 5 },
    { ...sound, rules: ['loc-duplicate'], line: 6 },
    { verdict: 'dropped', rules: ['loc-missing'], file, line: 7 },
    {
      loc: `${SITE}/deep#top`,
      verdict: 'at-risk',
      rules: ['loc-fragment', 'index-nested'],
      file: `${SITE}/deep.xml`,
      line: 3,
    },
    { loc: `${SITE}/forgotten.html`, verdict: 'unlisted', rules: ['page-unlisted'], status: 200 },
  ])
  expect(rows.slice(0, 4).map(({ details }) => details)).toEqual([
    undefined,
    'page-noindex: by meta tag',
    expect.stringMatching(/^page-missing: .* \| hreflang-no-return: no link back from https:\/\/shop\.dev\/de$/),
    'loc-duplicate: also earlier in this file',
  ])
  expect(rows[5].details).toMatch(/^loc-fragment: it ends in "#top" \| index-nested: .*, in https:.*\/sitemap\.xml:4$/)
})

test("a sound URL's row blames the address of its sitemap", async () => {
  const files = { 'sitemap.xml': index(`${SITE}/a b.xml`), 'a b.xml': urlset(`${SITE}/sound`) }
  const { rows } = await rowsOf((options) => auditFolder(files, options))
  expect(rows[0].details).toBe(
    `loc-unescaped: its sitemap's address: write it as "${SITE}/a%20b.xml", in ${SITE}/sitemap.xml:3`,
  )
})

test('a row names every bad value of its entry, and where the fault of its file is', async () => {
  const link = (code, path) => `<xhtml:link rel="alternate" hreflang="${code}" href="${SITE}${path}"/>`
  const image = (loc) => `<image:image><image:loc>${loc}</image:loc></image:image>`
  const expected = [
    [url(`${SITE}/a`, link('en-UK', '/a') + link('jp', '/a')), /hreflang-invalid: "en-UK" .*; "jp" /],
    [url(`${SITE}/b`, link('en', '/b') + link('de', '/c') + link('fr', '/d')), /no link back from \S+\/c, \S+\/d \|/],
    [url(`${SITE}/c`, image('one.png') + image('two.png')), /image-invalid: .*"one.png".*; .*"two.png"/],
    [url(`${SITE}/d`, '<priority>7</priority><changefreq>often</changefreq>'), /changefreq "often"; priority "7"/],
    [`${SITE}/e f`, `loc-unescaped: write it as "${SITE}/e%20f" |`],
    [`${SITE}/g%2520h`, 'loc-double-encoded: "%2520" is encoded twice'],
    ['shop.dev/i', 'loc-invalid: it does not start with http:// or https://'],
    [`${SITE}/j`, `element-order: <changefreq> comes after <priority>, first in ${SITE}/sitemap.xml:6`],
  ]
  const files = { 'sitemap.xml': urlset(expected.map(([entry]) => entry)) }
  const { rows } = await rowsOf((options) => auditFolder(files, options))
  for (const [number, [, details]] of expected.entries()) expect(rows[number].details).toMatch(details)
})

test('a date that nearly all entries share marks those rows alone', async () => {
  const xml = urlset(
    times(60, (number) => dated(`${SITE}/${number}`, number < 58 ? '2024-01-01T10:00:00Z' : '2020-01-01')),
  )
  const { rows } = await rowsOf((options) => auditXml(xml, options))
  expect(rows.map(({ rules }) => rules?.join())).toEqual([...times(58, () => 'lastmod-uniform'), undefined, undefined])
})

test("the rows add up to the report's counts, for each file and each finding", async () => {
  const entry = fc.tuple(fc.nat(9), fc.nat(8)).map(([number, kind]) => {
    const loc = `${SITE}/p${number}`
    const linked = url(loc, link('en', `/p${number}`) + link('de', `/p${(number + 1) % 10}`))
    return [
      loc,
      loc,
      loc,
      `/p${number}`,
      `${loc}#a`,
      `${SITE}/private/${number}`,
      dated(loc, 'soon'),
      linked,
      `${loc}?a&b`,
    ][kind]
  })
  const child = fc.record({
    entries: fc.array(entry, { maxLength: 12 }),
    state: fc.constantFrom('', '', 'sub/', 'gone', 'nested', 'cut'),
  })
  const site = fc.record({
    children: fc.array(child, { minLength: 1, maxLength: 4 }),
    pages: fc.constantFrom(undefined, 0, 3, 'all'),
  })
  const seen = new Set()

  async function check({ children, pages }) {
    const files = { 'robots.txt': `User-agent: *\nDisallow: /private/\nSitemap: ${SITE}/sitemap.xml` }
    for (const number of [0, 1, 2, 3, 4])
      files[`p${number}.html`] = number === 0 ? NOINDEX : page('', `<h1>${number}</h1>`)
    const names = children.map(({ entries, state }, number) => {
      const name = `${state === 'sub/' ? state : ''}c${number}.xml`
      if (state !== 'gone') files[name] = state === 'cut' ? urlset(entries).slice(0, -20) : urlset(entries)
      if (state === 'nested') files[`i-${name}`] = index(`${SITE}/${name}`)
      return `${SITE}/${state === 'nested' ? 'i-' : ''}${name}`
    })
    const { report, rows } = await rowsOf((options) =>
      auditFolder({ ...files, 'sitemap.xml': index(names) }, { ...options, pages }),
    )
    const countsOf = (some) => {
      const [confirmed, unchecked, atRisk, dropped] = ['confirmed', 'unchecked', 'at-risk', 'dropped'].map(
        (wanted) => some.filter(({ verdict }) => verdict === wanted).length,
      )
      return { listed: some.length, ok: confirmed + unchecked, confirmed, unchecked, atRisk, dropped }
    }
    expect(countsOf(rows.filter(({ verdict }) => verdict !== 'unlisted'))).toEqual(report.urls)
    for (const { url, urls, kind, entries } of report.files) {
      expect(countsOf(rows.filter(({ file }) => file === url))).toEqual(urls)
      expect(urls.listed).toBe(kind === 'index' ? 0 : entries)
    }
    for (const { rule, unit, count, effect, urlsAtStake } of report.findings) {
      const touched = rows.filter(({ rules }) => rules?.includes(rule)).length
      if (unit === 'URL' || rule === 'page-unlisted') expect([rule, touched]).toEqual([rule, count])
      expect([rule, urlsAtStake]).toEqual([rule, effect === 'none' || rule === 'sitemap-unreachable' ? 0 : touched])
    }
    for (const { verdict } of rows) seen.add(verdict)
  }
  await fc.assert(fc.asyncProperty(site, check), { seed: 10, numRuns: 30 })
  expect(seen.size).toBe(5)
})

test('the CSV is marked for Excel and runs no formula, and NDJSON keeps every character', async () => {
  const locs = ['=cmd|" /C calc"!A0', `${SITE}/a,b;=1+1`, `${SITE}/größe😀`, '@x\u009b\\y']
  const out = tempFolder()
  const record = ['rows.csv', 'deeper/ROWS.CSV.GZ', 'rows.ndjson'].map((name) => join(out, name))
  await auditXml(urlset(locs), { record })
  const lines = readText(out, 'rows.csv').split('\r\n')
  expect(lines[0]).toMatch(/^\ufeffloc,verdict,rules,file,line,lastmod,status,/)
  expect(lines.slice(1).map((line) => line.replace(/,(dropped|unchecked|at-risk),.*/, ''))).toEqual([
    `"'=cmd|"" /C calc""!A0"`,
    `"${SITE}/a,b;'=1+1"`,
    `${SITE}/größe😀`,
    "'@x\\u009b\\y",
    '',
  ])
  expect(String(gunzipSync(readFileSync(record[1])))).toBe(lines.join('\r\n'))
  expect(
    readText(out, 'rows.ndjson')
      .trimEnd()
      .split('\n')
      .map((line) => JSON.parse(line).loc),
  ).toEqual(locs)
})

test('rows that waited on disk come back whole, one at a time, and leave no file behind', async () => {
  const locs = times(3000, (number) => `${SITE}/😀]${number}`)
  const folder = tempFolder({ 'sitemap.xml': urlset(locs.map((loc, number) => dated(loc, `${2000 + (number % 20)}`))) })
  const temporary = tempFolder()
  vi.stubEnv('TMPDIR', temporary)
  const heard = []
  let isBusy = false
  await audit(folder, {
    async onUrl({ loc, line, lastmod }) {
      heard.push([loc, line, lastmod, isBusy])
      isBusy = true
      await setImmediate()
      isBusy = false
    },
  }).finally(vi.unstubAllEnvs)
  expect(heard).toEqual(locs.map((loc, number) => [loc, number + 3, `${2000 + (number % 20)}`, false]))
  expect(namesIn(temporary)).toEqual([])
})

test('an abort leaves the earlier record as it was', async () => {
  const out = tempFolder({ 'rows.csv': 'earlier' })
  const stop = new AbortController()
  const onProgress = ({ files }) => files === 1 && stop.abort(new Error('stopped'))
  const options = { record: join(out, 'rows.csv'), signal: stop.signal, onProgress }
  await expect(auditXml(many(2000), options)).rejects.toThrow('stopped')
  expect([namesIn(out), readText(out, 'rows.csv')]).toEqual([['rows.csv'], 'earlier'])
})

test.each([
  ['rows.xlsx', 'must end in .csv'],
  ['file/rows.csv', 'is not a folder'],
  ['folder.csv', 'it is a folder'],
])('the record %s is refused before any request', async (name, message) => {
  const site = await liveSite(() => ({}))
  const out = tempFolder({ file: '', 'folder.csv/a': '' })
  await expect(audit(site.origin, { record: join(out, name) })).rejects.toThrow(message)
  expect(site.requests).toEqual([])
})

test('a record never replaces the file that is audited', async () => {
  const record = join(tempFolder(), 'urls.csv')
  writeFileSync(record, `${SITE}/a\n`)
  await expect(audit(record, { record })).rejects.toThrow('which is an input')
  expect(readFileSync(record, 'utf8')).toBe(`${SITE}/a\n`)
})

test('one audit gives every format by its ending, and fetches each page once', async () => {
  const site = await liveSite((origin) => ({
    '/sitemap.xml': urlset(`${origin}/a`, `${origin}/old`),
    '/': page('', '<h1>Home</h1>'),
    '/a': page(),
    '/old': redirect('/new', 301),
    '/new': page('', '<h1>New</h1>'),
  }))
  const cwd = tempFolder()
  const outputs = ['r.html', 'r.json', 'r.md', 'r.sarif', 'r.ndjson.gz', '-'].flatMap((name) => ['--output', name])
  const { stdout, stderr } = await cli(['audit', site.origin, '--format', 'csv', ...outputs], { cwd })
  expect(stdout.trimEnd().split('\n').slice(1)).toEqual([
    expect.stringContaining('/a,confirmed,'),
    expect.stringMatching(/\/old,at-risk,.*page-redirects.*,200,.*\/new,/),
  ])
  expect(stderr).toContain('2 URLs listed: 1 confirmed, 0 not checked, 1 at risk, 0 dropped.')
  expect(site.asked('/a')).toHaveLength(1)
  expect(readText(cwd, 'r.html')).toContain('<!doctype html>')
  expect(readText(cwd, 'r.md')).toContain('**1 URL is at risk.**')
  expect(JSON.parse(readText(cwd, 'r.json')).fingerprints.version).toBe(1)
  expect(JSON.parse(readText(cwd, 'r.sarif')).runs[0].properties.urls.confirmed).toBe(1)
  expect(JSON.parse(readText(cwd, 'r.ndjson.gz').split('\n')[1]).finalUrl).toBe(`${site.origin}/new`)
})

test('a reader that closes the pipe early costs neither the exit code nor a report', async () => {
  const cwd = tempFolder({ 'sitemap.xml': urlset(times(5000, (number) => `/${number}`)) })
  const args = ['audit', '.', '--site', SITE, '--format', 'csv', '--output', '-', '--output', 'r.json']
  const { child, finished } = startCli(args, { cwd })
  child.stdout.once('data', () => child.stdout.destroy())
  expect((await finished).code).toBe(1)
  expect(JSON.parse(readText(cwd, 'r.json')).urls.dropped).toBe(5000)
})

test('findings come in the order of the URLs at stake, and an unread file before bad dates', async () => {
  const { findings } = await auditFolder({
    'sitemap.xml': index(`${SITE}/a.xml`, `${SITE}/gone.xml`),
    'a.xml': urlset(
      '/relative',
      times(3, (n) => `${SITE}/${n}#top`),
      times(9, (n) => dated(`${SITE}/d${n}`, 'soon')),
    ),
  })
  expect(findings.map(({ rule, effect, urlsAtStake }) => [rule, effect, urlsAtStake])).toEqual([
    ['sitemap-unreachable', 'dropped', 0],
    ['loc-fragment', 'at-risk', 3],
    ['loc-invalid', 'dropped', 1],
    ['lastmod-invalid', 'none', 0],
  ])
})
