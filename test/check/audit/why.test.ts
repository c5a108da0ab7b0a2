import { join } from 'node:path'
import { expect, test } from 'vitest'
import { audit, why } from '../../../src/index.ts'
import { cli } from '../../support/cli.ts'
import { tempFolder } from '../../support/files.ts'
import { dated, index, liveSite, page, redirect, SITE, times, urlset } from './support.ts'

const NOINDEX = page('<meta name="robots" content="noindex">')
const rules = { 'loc-not-https': 'off' }

function shop() {
  return liveSite((origin) => ({
    '/robots.txt': `User-agent: *\nDisallow: /private\nAllow: /private/open\nSitemap: ${origin}/sitemap.xml`,
    '/sitemap.xml': index(`${origin}/a.xml`, `${origin}/sub/b.xml`),
    '/a.xml': urlset(
      ['/sound', '/hidden', '/old', '/copy', '/gone', '/private/a', '/private/open'].map((path) => origin + path),
    ),
    '/sub/b.xml': urlset(dated(`${origin}/outside`, '2024-01-02')),
    ...Object.fromEntries(
      ['/', '/sound', '/private/open', '/outside', '/forgotten'].map((path) => [path, page('', `<h1>${path}</h1>`)]),
    ),
    '/hidden': NOINDEX,
    '/secret': NOINDEX,
    '/old': redirect('/sound', 301),
    '/older': redirect('/sound', 301),
    '/copy': page(`<link rel="canonical" href="${origin}/sound">`),
  }))
}

test('it agrees with the audit on every listed URL, and asks for no other listed page', async () => {
  const site = await shop()
  const rows = []
  await audit(site.origin, { rules, onUrl: (row) => rows.push(row) })
  const askedByAudit = site.asked('/hidden').length
  expect(new Set(rows.map(({ verdict }) => verdict)).size).toBe(3)
  for (const { loc, verdict, rules: ids = [], file, line, status } of rows) {
    const report = await why(loc, { rules })
    expect(report).toMatchObject({ verdict, passed: ids.length === 0, listings: [{ file, line }] })
    expect([report.faults.map(({ rule }) => rule).sort(), report.page.status]).toEqual([ids.toSorted(), status])
  }
  expect([site.asked('/hidden').length, site.asked('/private/a').length]).toEqual([askedByAudit + 1, 0])
})

test('it gives the robots.txt line that decides', async () => {
  const { origin } = await shop()
  expect((await why(`${origin}/private/a`)).robots).toMatchObject({
    allowed: false,
    line: 2,
    rule: 'Disallow: /private',
  })
  expect((await why(`${origin}/private/open`)).robots).toMatchObject({ allowed: true, line: 3 })
  expect((await why(`${origin}/sound`)).robots).toEqual({ url: `${origin}/robots.txt`, allowed: true })
})

test.each([
  ['/forgotten', /Its page has no problems.*Add it to the sitemap/],
  ['/secret', /says noindex/],
  ['/older', /redirects to \S+\/sound, which is listed/],
  ['/private/b', /robots.txt keeps Googlebot from it.*line 2/],
  ['/soun', /answers 404.*Did you mean \S+\/sound\?/],
])('the unlisted %s gets its own answer', async (path, words) => {
  const { verdict, passed, answer, fix } = await why((await shop()).origin + path)
  expect([verdict, passed, `${answer} ${fix}`]).toEqual(['unlisted', false, expect.stringMatching(words)])
})

test.each([
  [`${SITE}/guide/Intro/`, ['a last slash']],
  [`${SITE}/guide/intro`, ['letter case']],
  ['http://www.shop.dev/guide/Intro', ['the scheme', 'www']],
  [`${SITE}/guide/Intro/index.html`, ['index.html', 'a last slash']],
  [`${SITE}/guide/Intro.html`, ['.html']],
  [`${SITE}/guide/%2549ntro`, ['percent-encoding']],
  [`${SITE}/guide/Intro?ref=1`, ['the query']],
  ['http://localhost:3000/guide/Intro', ['the scheme', 'the host']],
  ['/guide/Intro', ['a missing scheme and host']],
  [`${SITE}/giude/Intro`, ['2 characters']],
  [`${SITE}/en/guide/Intro`, ['the folder']],
])('%s is offered as a near spelling', async (loc, differs) => {
  const target = tempFolder({
    'sitemap.xml': urlset(
      times(20, (number) => `${SITE}/other/${number}`),
      loc,
    ),
  })
  expect((await why(`${SITE}/guide/Intro`, { target })).nearest).toMatchObject([{ loc, differs, line: 23 }])
})

test('another number is no near spelling, and another encoding is the same URL', async () => {
  const target = tempFolder({ 'sitemap.xml': urlset(`${SITE}/products/41`, `${SITE}/gr%C3%B6%C3%9Fe`) })
  expect((await why('/products/42', { target })).nearest).toEqual([])
  expect(await why('/größe', { target })).toMatchObject({ verdict: 'unchecked', passed: true })
})

test('a list is read as generate reads it', async () => {
  const target = join(tempFolder({ 'pages.csv': 'Title;URL\nA;/a\nB;/b/\n' }), 'pages.csv')
  expect(await why(`${SITE}/a`, { target })).toMatchObject({ passed: true, listings: [{ file: target, line: 2 }] })
  expect(await why(`${SITE}/b`, { target })).toMatchObject({ passed: false, nearest: [{ line: 3 }] })
})

test('a secret in the URL is not shown', async () => {
  const { origin } = await shop()
  const report = await why(`${origin.replace('//', '//me:hunter2@')}/forgotten?token=s3cr3tvalue`)
  expect(JSON.stringify(report)).not.toMatch(/hunter2|s3cr3t/)
})

test('the command fits one screen, and exits 0 only for a listed URL with no fault', async () => {
  const site = await shop()
  const broken = await liveSite(() => ({ '/sitemap.xml': { status: 429, headers: { 'retry-after': '3600' } } }))
  const sound = tempFolder({ 'sitemap.xml': urlset(`${SITE}/a`), 'a.html': page() })
  const results = await Promise.all([
    cli(['why', `${site.origin}/outside`]),
    cli(['why', '/a', sound]),
    cli(['why', `${broken.origin}/a`]),
  ])
  expect(results.map(({ code }) => code)).toEqual([1, 0, 2])
  expect(results[0].stdout.replaceAll(site.origin, SITE)).toMatchInlineSnapshot(`
    "https://shop.dev/outside

    Listed      in /sub/b.xml, line 3; through /sitemap.xml; lastmod 2024-01-02
    robots.txt  allowed: no line forbids it
    Page        answers 200; no noindex; no canonical

    error  loc-out-of-scope  outside /sub/, the folder of its sitemap
      A sitemap under /sub/ may list only URLs under /sub/. Bing documents an exemption for the files that robots.txt leads to; Google documents none for the children of an index.

    It is listed, but at risk (loc-out-of-scope).
    Fix: Serve these files from the root, as /sitemap-0.xml and so on.
    "
  `)
})

test('a date that nearly all entries share is a fault of those entries alone, as in their rows', async () => {
  const stamped = times(60, (number) => dated(`${SITE}/${number}`, '2024-01-02T03:04:05Z'))
  const target = tempFolder({ 'sitemap.xml': urlset(stamped, dated(`${SITE}/own`, '2023-01-01')) })
  const options = { target, rules: { 'lastmod-uniform': 'error' } }
  expect(await why('/7', options)).toMatchObject({ passed: false, faults: [{ rule: 'lastmod-uniform' }] })
  expect(await why('/own', options)).toMatchObject({ passed: true, faults: [] })
})

test.each([
  ['one page', ['/a'], 'dropped'],
  ['every page', ['/', '/a'], 'confirmed'],
])("a preview's noindex header on %s", async (_, hidden, verdict) => {
  const reply = (path) => ({
    body: page('', `<h1>${path}</h1>`),
    headers: hidden.includes(path) ? { 'x-robots-tag': 'noindex' } : {},
  })
  const preview = await liveSite(() => ({
    '/robots.txt': `Sitemap: ${SITE}/sitemap.xml`,
    '/sitemap.xml': urlset(`${SITE}/`, `${SITE}/a`),
    '/': reply('/'),
    '/a': reply('/a'),
  }))
  expect((await why(`${SITE}/a`, { target: preview.origin, site: SITE })).verdict).toBe(verdict)
})
