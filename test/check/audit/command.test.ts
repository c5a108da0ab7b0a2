import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { cli, cliJson } from '../../support/cli.ts'
import { tempFolder } from '../../support/files.ts'
import { index, page, SITE, times, urlset } from './support.ts'

const run = (files, ...flags) => cli(['audit', '.', '--site', SITE, ...flags], { cwd: tempFolder(files) })
const WARNED = { 'sitemap.xml': urlset(`${SITE}/a#top`) }

test('the text report shows the tree, each finding with its place and fix, and ends with the buckets', async () => {
  const { code, stdout } = await run({
    'sitemap.xml': index(times(12, (number) => `${SITE}/s-${number}.xml`)),
    ...Object.fromEntries(
      times(12, (number) => [`s-${number}.xml`, urlset(number === 10 ? '/\u009b31m' : `${SITE}/${number}`)]),
    ),
  })
  expect(code).toBe(1)
  expect(stdout).toMatchInlineSnapshot(`
    "/sitemap.xml   index, 12 files
    ├─ /s-0.xml              1 URL  all not checked
    ├─ /s-1.xml              1 URL  all not checked
    ├─ /s-2.xml              1 URL  all not checked
    ├─ /s-3.xml              1 URL  all not checked
    ├─ /s-4.xml              1 URL  all not checked
    ├─ /s-5.xml              1 URL  all not checked
    ├─ /s-10.xml             1 URL  all dropped
    └─ ... 5 more           5 URLs  all not checked

    error  loc-invalid  1 URL
      A loc is relative, and crawlers take only absolute URLs.
      /s-10.xml:3:6  /\\u009b31m  it has no scheme and host
      Effect: 1 URL is dropped.
      Fix: Put the scheme and host in front; the generator's site URL is probably unset.
      Basis: the sitemap protocol.

    Not checked:
      The site's robots.txt, since the folder has none.
      11 pages with no HTML file in the folder. To count a missing file as broken, pass --pages all.
      What only a live site shows: redirects, headers, and dates that change with every request.

    12 URLs listed: 0 confirmed, 11 not checked, 0 at risk, 1 dropped.
    "
  `)
})

test('warnings fail only on request, and the config sets severities', async () => {
  const config = { 'mapwright.config.mjs': "export default { rules: { 'loc-fragment': 'error' } }" }
  const runs = await Promise.all([run(WARNED), run(WARNED, '--fail-on', 'warning'), run({ ...WARNED, ...config })])
  expect(runs.map(({ code }) => code)).toEqual([0, 1, 1])
})

test('an audit that read no sitemap, or is incomplete, never exits 0', async () => {
  const elsewhere = {
    'robots.txt': `Sitemap: ${SITE}/sitemap.xml\nSitemap: https://cdn.shop.dev/a.xml`,
    'sitemap.xml': urlset(SITE),
  }
  const runs = await Promise.all([run({}, '--fail-on', 'never'), run(elsewhere)])
  expect(runs.map(({ code }) => code)).toEqual([2, 2])
})

test('--output writes a report that serves as a baseline, and never over a sitemap', async () => {
  const cwd = tempFolder({ 'sitemap.xml': urlset('/a') })
  const first = await cli(['audit', '.', '--format', 'json', '--output', 'reports/known.json'], { cwd })
  expect(first).toMatchObject({ code: 1, stdout: '', stderr: expect.stringContaining('1 dropped') })
  expect(await cliJson(['audit', '.', '--baseline', 'reports/known.json'], { cwd })).toMatchObject({
    code: 0,
    json: { version: 1 },
  })
  expect((await cli(['audit', '.', '--output', 'sitemap.xml'], { cwd })).code).toBe(2)
  expect(readFileSync(join(cwd, 'sitemap.xml'), 'utf8')).toBe(urlset('/a'))
})

test('explain describes one rule, lists them all, and names the nearest to a typo', async () => {
  const [one, all, typo] = await Promise.all(
    [['loc-fragment'], [], ['loc-fragmnet']].map((args) => cli(['explain', ...args])),
  )
  expect(one.stdout).toMatch(
    /^loc-fragment: warning; the URLs are at risk\n\nAddresses that .*\n\nWhen:.*\nWhy:.*\nFix:.*\nBasis:/,
  )
  expect(all.stdout).toMatch(/sitemap-missing +error.*count-drop +error/s)
  expect(typo).toMatchObject({ code: 2, stderr: expect.stringContaining('loc-fragment') })
})

test("a page that the config's exclude leaves out of its own folder is not unlisted, and why says so", async () => {
  const cwd = tempFolder({
    'mapwright.config.mjs': `export default { site: '${SITE}', out: 'dist', exclude: ['/admin/**'] }`,
    'dist/sitemap.xml': urlset(`${SITE}/`),
    'dist/index.html': page('', 'Home'),
    'dist/admin/index.html': page('', 'Admin'),
    'dist/new.html': page('', 'New'),
  })
  const { stdout } = await cli(['audit', 'dist', '--site', SITE, '--format', 'csv'], { cwd })
  expect(stdout.match(/.+(?=,unlisted,)/g)).toEqual([`${SITE}/new.html`])
  expect((await cli(['why', `${SITE}/admin/`, 'dist'], { cwd })).stdout).toContain('`exclude` leaves it out')
})
