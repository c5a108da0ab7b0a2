import { join } from 'node:path'
import { expect, test } from 'vitest'
import { GOOGLEBOT } from '../../../../examples/three-locales/crawler-log.js'
import { tempFolder } from '../../../support/files.ts'
import { auditFolder, bucketsOf, child, findingOf, index, page, rulesOf, SITE, times, urlset } from '../support.ts'

const pages = (count) => times(count, (number) => `${SITE}/p${number}`)
const tree = (files) => ({ 'sitemap.xml': index(Object.keys(files).map((name) => `${SITE}/${name}`)), ...files })

test.each([
  ['before', { 'all.xml': urlset(pages(2)), 'sub/a.xml': urlset(pages(3)) }],
  ['after', { 'sub/a.xml': urlset(pages(3)), 'all.xml': urlset(pages(2)) }],
])('a URL that a file %s lists in scope is not out of scope', async (_, files) => {
  const report = await auditFolder(tree(files))
  expect(findingOf(report, 'loc-out-of-scope')).toMatchObject({
    count: 1,
    places: [{ file: `${SITE}/sub/a.xml`, line: 5, loc: `${SITE}/p2` }],
  })
  expect(bucketsOf(report)).toEqual([4, 1, 0])
})

test('two files that are both out of scope do not excuse each other, however many URLs they hold', async () => {
  const report = await auditFolder(tree({ 'a/a.xml': urlset(pages(1500)), 'b/b.xml': urlset(pages(1500)) }))
  const finding = findingOf(report, 'loc-out-of-scope')
  expect(finding).toMatchObject({ count: 3000, files: 2, urlsAtStake: 3000 })
  expect(finding.message.match(/under \/.\/ may|Bing/g)).toEqual(['under /a/ may', 'Bing', 'under /b/ may'])
})

test.each([
  ['sitemap/sitemap-0.xml', "gatsby-plugin-sitemap makes them, give it the option output: '/'"],
  ['__sitemap__/en.xml', "sitemapsPathPrefix: '/'"],
  ['shop/sitemap/0.xml', 'generateSitemaps'],
  ['en/sitemap.xml', 'defaultContentLanguageInSubdir'],
])("for %s, the finding names Bing's exemption and the generator's own fix", async (name, fix) => {
  const finding = findingOf(await auditFolder(tree({ [name]: urlset(pages(1)) })), 'loc-out-of-scope')
  expect(finding).toMatchObject({
    message: expect.stringContaining('Bing documents'),
    fix: expect.stringContaining(fix),
  })
})

test('it is info for a file of whose URLs the logs or Search Console show most to be found', async () => {
  const all = pages(12)
  const fetches = [0, 1, 2, 8].map(
    (number) => `66.249.66.1 - - [01/Oct/2025:06:00:00 +0000] "GET /p${number} HTTP/1.1" 200 9 "-" "${GOOGLEBOT}"\n`,
  )
  const shown = all.slice(4, 7).map((url) => `${url},0,5,0%,9\n`)
  const evidence = tempFolder({
    'access.log': fetches.join(''),
    'Pages.csv': `Top pages,Clicks,Impressions,CTR,Position\n${shown.join('')}`,
  })
  const files = {
    's/a.xml': urlset(all.slice(0, 4)),
    's/b.xml': urlset(all.slice(4, 8)),
    's/c.xml': urlset(all.slice(8)),
  }
  const report = await auditFolder(tree(files), {
    logs: join(evidence, 'access.log'),
    searchConsole: join(evidence, 'Pages.csv'),
  })
  expect(report.findings.filter(({ rule }) => rule === 'loc-out-of-scope')).toMatchObject([
    { severity: 'error', count: 4, places: times(4, () => ({ file: `${SITE}/s/c.xml` })) },
    { severity: 'info', count: 8, effect: 'none' },
  ])
  expect(bucketsOf(report)).toEqual([8, 4, 0])
})

test.each([
  [9, 'info'],
  [10, 'warning'],
])('%i children without a date are %s', async (count, severity) => {
  const files = Object.fromEntries(pages(count).map((url, number) => [`${number}.xml`, urlset(url)]))
  const children = Object.keys(files).map((name) => child(`${SITE}/${name}`, ''))
  const report = await auditFolder({ 'sitemap.xml': index(children), ...files })
  expect(findingOf(report, 'index-lastmod-missing')).toMatchObject({ severity, count })
})

test("a language's sitemap that nothing names is named in the finding about its pages", async () => {
  const paths = ['', 'fr/', 'fr/guide/', 'fr/new/']
  const files = {
    ...Object.fromEntries(
      paths.map((path) => [`${path}index.html`, page('', `<h1>The page /${path} and its words</h1>`)]),
    ),
    'sitemap.xml': urlset(`${SITE}/`),
    'fr/sitemap.xml': urlset(`${SITE}/fr/`, `${SITE}/fr/guide`),
  }
  const { count, message, fix } = findingOf(await auditFolder(files), 'page-unlisted')
  expect(count).toBe(3)
  expect(message).toContain(`listed only in ${SITE}/fr/sitemap.xml, which neither robots.txt nor an index names`)
  expect(message).toContain('No sitemap lists these indexable pages: 1 under')
  expect(fix).toContain(`Sitemap: ${SITE}/fr/sitemap.xml`)
  const robots = `Sitemap: ${SITE}/sitemap.xml\nSitemap: ${SITE}/fr/sitemap.xml`
  const named = await auditFolder({ ...files, 'robots.txt': robots })
  expect(rulesOf(named)).toContain('page-unlisted')
  expect(findingOf(named, 'page-unlisted').message).not.toContain('listed only in')
})
