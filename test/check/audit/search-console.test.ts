import { readFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { audit, HtmlReport, why } from '../../../src/index.ts'
import { auditText } from '../../../src/report/audit-text.ts'
import { colorsFor } from '../../../src/report/finding-text.ts'
import { whyText } from '../../../src/report/why-text.ts'
import { workbook, zipped } from '../../sitemap/lists/workbooks.ts'
import { tempFolder } from '../../support/files.ts'
import { failure, SCOPE, startGoogle } from '../submit/google-stand-in.ts'
import { findingOf, index, page, rulesOf, SITE, testRules, times, urlset } from './support.ts'

const [A, B, CAFE] = ['a', 'b', 'caf%C3%A9,%20x'].map((path) => `${SITE}/${path}`)
const FILES = { 'sitemap.xml': urlset(A, B, CAFE) }
const PAGES = 'Top pages,Clicks,Impressions,CTR,Position'
const REASON = 'Crawled - currently not indexed'
const textOf = (report) => auditText(report, colorsFor({}))

const indexing = (urls, reason, day = '2025-06-10') => ({
  'Chart.csv': `Date,Affected pages\n2025-05-01,1\n${day},1500`,
  'Table.csv': ['URL,Last crawled', ...urls.map((url) => `"${url}",2025-04-01`)].join('\n'),
  'Metadata.csv': `Property,Value\nSitemap,All known pages${reason ? `\nIssue,"${reason}"` : ''}`,
})

/** `given` names some of `exports`. Without it, their folder is given. */
async function withExports(exports, { given = [''], files = FILES, ...options } = {}) {
  const folder = tempFolder(exports)
  const rows = []
  const report = await audit(tempFolder(files), {
    ...{ site: SITE, searchConsole: given.map((name) => join(folder, name)) },
    ...{ onUrl: (row) => rows.push(row), ...options },
  })
  return Object.assign(report, { rows })
}

describe('exports', () => {
  const raw = `${SITE}/café, x`
  test.each([
    [
      'a zip',
      zipped({
        'Queries.csv': `Top queries,Clicks,Impressions,CTR,Position\nshop,9,9,100%,1\n${B},1,1,100%,1\nbuy,1,9,11%,2`,
        'Pages.csv': `${PAGES}\n${A},1200,5000,24%,1.5\n${A}#faq,4,0,0%,2\n"${raw}",0,7,0%,30`,
        'Filters.csv': `Filter,Value\nSearch type,Web\nPage,${B}`,
      }),
    ],
    ['an unknown language', `Sivut,Napsautukset,Näytöt,Suhde,Sijainti\n${A},1204,5000,24%,1.5\n"${raw}",0,7,0%,30`],
    ['two metrics in an unknown language', `Strony,Kliknięcia,Wyświetlenia\n${A},1204,5000\n"${raw}",0,7`],
    [
      'German Excel',
      `\ufeffDie häufigsten Seiten;Klicks;Impressionen;CTR;Position\r\n${A};1.204;5.000;24,00 %;1,5\r\n${raw};0;7;0 %;30\r\n`,
    ],
    ['a comparison', `S,a,b,c,d,e,f,g,h\n${A},1204,1,5000,2,24%,50%,1,1\n"${raw}",0,3,7,4,0%,75%,1,1`],
    ['moved columns', `My report\n\nImpressions,Page,Clicks\n5000,${A},"1,204"\n7,"${CAFE}",0\n5007,Total,1204`],
    [
      'a Japanese workbook',
      workbook({
        クエリ: [
          ['上位のクエリ', 'クリック数'],
          ['店', 3],
        ],
        ページ: [
          ['上位のページ', 'クリック数', '表示回数', 'CTR', '掲載順位'],
          [A, 1204, 5000, 0.24, 1.5],
          [raw, 0, 7, 0, 30],
        ],
      }),
    ],
  ])('performance: %s', async (_, content) => {
    const { rows, coverage, funnel } = await withExports({ download: content }, { given: ['download'] })
    expect(rows.map(({ indexed, clicks, impressions }) => [indexed, clicks, impressions])).toEqual([
      [true, 1204, 5000],
      [undefined, undefined, undefined],
      [true, 0, 7],
    ])
    expect([coverage, funnel.loss]).toEqual([{ indexed: 2, clicked: 1, unlisted: 0 }, undefined])
  })

  const table = (header, ...more) => [header, `${A},2025-04-01${more.length ? ',Pending' : ''}`, ...more].join('\n')
  test.each([
    ['a zip', { x: zipped(indexing([A, `${B}?utm_source=x`], REASON)) }, false, REASON],
    [
      'moved columns',
      { x: zipped({ 'a.csv': `Day,URL\n4/1/25,${A}`, 'b.csv': 'Value,Property\n404,Issue' }) },
      false,
      '404',
    ],
    ['indexed pages', { x: zipped(indexing([A])) }, true],
    ['indexed pages with notes', { x: zipped({ ...indexing([]), 'Table.csv': table('URL,Day,Notes', '') }) }, true],
    ['a warning', { x: zipped(indexing([A], 'Indexiert, obwohl durch robots.txt blockiert')) }, true, /^Indexiert/],
    ['a table beside its metadata', { ...indexing([A], REASON), x: '' }, false, REASON, 'Table.csv'],
    ['a table named by its report', { 'x-Coverage-Valid-2025-06-10.csv': table('URL,Last crawled') }, true],
    [
      'an unknown language',
      { x: zipped({ 'a.csv': table('Osoite,Viimeksi'), 'b.csv': `Ominaisuus,Arvo\nKartta,Kaikki\nOngelma,Ei löydy` }) },
      false,
      'Ei löydy',
    ],
    [
      'a validation',
      {
        x: zipped({
          'a.csv': table('URL,Viimeksi,Tila', `${B},2025-04-01,Passed`),
          'b.csv': 'O,A\nOngelma,404\nKartta,Kaikki',
        }),
      },
      false,
      '404',
    ],
    [
      'a workbook',
      {
        x: workbook({
          Tableau: [
            ['URL', 'Dernière exploration'],
            [A, { serial: 45_748 }],
          ],
          Métadonnées: [
            ['Propriété', 'Valeur'],
            ['Sitemap', `${SITE}/sitemap.xml`],
            ['Problème', 'Soft 404'],
          ],
        }),
      },
      false,
      'Soft 404',
    ],
  ])('indexing: %s', async (_, exports, indexed, reason, name = Object.keys(exports)[0]) => {
    const { rows } = await withExports(exports, { given: [name] })
    expect(rows.map((row) => row.indexed)).toEqual([indexed, undefined, undefined])
    expect(rows[0].indexReason).toEqual(reason instanceof RegExp ? expect.stringMatching(reason) : reason)
  })

  test.each([
    [
      zipped({ 'Critical issues.csv': 'Reason,Source,Validation,Pages\nSoft 404,Website,Started,3' }),
      /no table of URLs/,
    ],
    [zipped({ ...indexing([A]), 'Metadata.csv': 'Property,Value\nIssue,HTTPS not evaluated' }), /no table of URLs/],
    ...[
      `URL,Item name,Last crawled\n${A},Red shoe,2025-04-01`,
      `URL,Item name,Last crawled\n${A},N/A,2025-04-01`,
      `Time,URL,Response\n2025-04-01 10:00:00,${A},OK (200)`,
    ].map((rows) => [zipped({ ...indexing([], 'Missing field'), 'Table.csv': rows }), /no table of URLs/]),
    [`URL,Traffic,Keywords,Links,Rank\n${A},5,6,7,8`, /no table of URLs/],
    [table('URL,Last crawled'), /does not say whether its URLs are indexed/],
    [`${PAGES}\n${A},1,2,50%,1\n${B},1.2K,2,50%,1`, /x:3: "1\.2K" is not a number/],
    [Buffer.from(`${PAGES}\n${SITE}/é,1,2,50%,1`, 'latin1'), /not UTF-8 text\. Give the export as/],
    [zipped(indexing([A])).subarray(0, 200), /zip/],
    [`${PAGES}\n${`${A},1,2,50%,1\n`.repeat(200_000)}`, /over the limit of 200,000 rows/],
  ])('refusal %#', async (content, says) => {
    await expect(withExports({ x: content }, { given: ['x'] })).rejects.toMatchObject({
      exitCode: 2,
      message: expect.stringMatching(says),
    })
  })

  test.each([
    [99, undefined],
    [1000, 2],
  ])('an export of %i rows is whole only below the limit', async (rows, unknown) => {
    const lines = times(rows, (number) => `${number === 0 ? A : `${SITE}/old/${number}`},1,9,11%,2`)
    const report = await withExports({ 'Pages.csv': [PAGES, ...lines].join('\n') })
    expect(textOf(report).includes('stops at 1,000 rows')).toBe(rows === 1000)
    expect([report.rows[1].clicks, report.funnel.unknown.clicked]).toEqual([undefined, unknown])
  })

  test('in a folder of exports the latest word stands, and clicks are not counted twice', async () => {
    const clicks = (rows, from) =>
      zipped({ 'Pages.csv': `${PAGES}\n${rows}`, 'Chart.csv': `Date,Clicks\n${from},1\n2025-06-30,1` })
    const report = await withExports({
      'may.zip': zipped(indexing([A, B, CAFE], REASON, '2025-05-20')),
      'june.zip': zipped(indexing([A])),
      'quarter.zip': clicks(`${B},9,90,10%,1\n"${CAFE}",4,40,10%,1`, '2025-04-01'),
      'month.zip': clicks(`${B},3,30,10%,1`, '2025-06-01'),
      'other site.csv': `${PAGES}\nhttps://other.dev/a,1,1,100%,1`,
      'overview.zip': zipped({ 'Chart.csv': 'Date,Not indexed,Indexed\n2025-06-01,1,2' }),
    })
    expect(report.rows).toMatchObject([{ indexed: true }, { indexed: true, clicks: 9 }, { indexed: false, clicks: 4 }])
    expect(report.funnel.loss).toMatchObject({ step: 'indexed', urls: 1 })
    expect(textOf(report)).toMatch(/3 of 1,500 URLs not indexed.*stops at 1,000 rows.*overview\.zip.*other\.dev/s)
    expect(new HtmlReport().render(report)).not.toContain(
      dirname(report.searchConsole.sources[0].name).split('/').at(-2),
    )
  })

  test("a finding that leads only by its clicks is not the page's main cause", async () => {
    const exports = { 'a.zip': zipped(indexing([A], REASON)), 'b.csv': `${PAGES}\n${A},9,90,10%,1` }
    const report = await withExports(exports, {
      files: { ...FILES, 'robots.txt': 'User-agent: *\nDisallow: /b\nDisallow: /c' },
    })
    expect(report.findings[0].rule).toBe('url-not-indexed')
    expect(new HtmlReport().render(report)).toContain('Most clicks at stake</p><h3><a href="#url-not-indexed">')
  })
})

describe('rules', () => {
  testRules({
    'url-not-indexed': {
      fires: () => withExports(indexing([A], REASON)),
      quiet: () => withExports(indexing([`${SITE}/unlisted`], REASON)),
      buckets: [2, 1, 0],
      says: /Crawled - currently/,
    },
  })

  test('a clicked page counts though short logs lack it, old evidence is dated, and each lost URL has its step', async () => {
    const locs = ['a', 'b', 'c', 'd'].map((name) => `${SITE}/${name}`)
    const line = (day, loc) =>
      `66.249.66.1 - - [0${day}/Jun/2025:06:00:00 +0000] "GET ${loc} HTTP/1.1" 200 9 "-" "Googlebot"\n`
    const logs = tempFolder({ 'access.log': times(7, (day) => line(day + 1, '/a') + line(day + 1, '/b')).join('') })
    const table = [PAGES, ...locs.slice(0, 3).map((loc) => `${loc},5,50,10%,1`)].join('\n')
    const exports = {
      'old.zip': zipped({ 'Pages.csv': table, 'Chart.csv': 'Date,Clicks\n2025-01-01,1\n2025-01-31,1' }),
    }
    const files = { 'sitemap.xml': urlset(locs), 'b.html': page('<meta name="robots" content="noindex">') }
    const report = await withExports(exports, { files, logs })
    expect(report.coverage).toMatchObject({ crawled: 3, indexed: 2, clicked: 2 })
    expect([report.funnel.despite, report.funnel.unknown]).toEqual([{}, {}])
    expect(report.rows.map(({ lostAt }) => lostAt)).toEqual([undefined, 'indexed', undefined, 'crawled'])
    expect(textOf(report)).toMatch(/to 2025-01-31: .* That was [\d,]+ days ago/s)
    expect(textOf(report)).not.toContain('stops at 1,000 rows')
  })

  test('findings are ranked by the clicks at stake, and a page with impressions is missed', async () => {
    const files = {
      'sitemap.xml': urlset(A, B, `${SITE}/blocked`),
      'robots.txt': `User-agent: *\nDisallow: /b\nSitemap: ${SITE}/sitemap.xml`,
      'a.html': page('<meta name="robots" content="noindex">'),
    }
    const rows = [`${A},50,90,56%,1`, `${B},2,9,22%,1`, `${SITE}/new,1,8,12%,1`]
    const report = await withExports({ 'Pages.csv': [PAGES, ...rows].join('\n') }, { files })
    expect(report.findings.map(({ rule, urlsAtStake, clicksAtStake }) => [rule, urlsAtStake, clicksAtStake])).toEqual([
      ['url-lost-traffic', 0, 52],
      ['page-noindex', 1, 50],
      ['loc-blocked', 2, 2],
      ['page-unlisted', 0, 0],
    ])
    expect(report.rows.at(-1)).toMatchObject({ loc: `${SITE}/new`, verdict: 'unlisted', indexed: true, clicks: 1 })
  })

  test('a baseline calls a URL fixed only once Google says that it is indexed', async () => {
    const baseline = await withExports(indexing([A, B], REASON))
    const { fixed } = (await withExports(indexing([A]), { baseline })).baseline
    expect(fixed).toMatchObject([{ rule: 'url-not-indexed', count: 1, places: [{ loc: A }] }])
  })
})

describe('the API', () => {
  const sets = { big: 200, small: 2, tiny: 1 }
  const tree = () =>
    tempFolder({
      'sitemap.xml': index(Object.keys(sets).map((name) => `${SITE}/${name}.xml`)),
      ...Object.fromEntries(
        Object.entries(sets).map(([name, count]) => [
          `${name}.xml`,
          urlset(times(count, (at) => `${SITE}/${name}-${at}`)),
        ]),
      ),
    })
  const duplicate = { verdict: 'NEUTRAL', coverageState: 'Duplicate', googleCanonical: A }
  const inspect = (url) => (url.includes('big') ? duplicate : { verdict: 'PASS', googleCanonical: url })
  const start = (more) => startGoogle({ property: 'sc-domain:shop.dev', inspect, ...more })
  const auditWith = (google, options) => google.call((all) => audit(tree(), all), { site: SITE, ...options })

  test('the command finds the property, reads every page of Search Analytics, and writes the columns', async () => {
    const rows = times(5, (at) => ({ keys: [`${SITE}/big-${at}`], clicks: 4 - at, impressions: 10, ctr: 0.1 }))
    const google = await start({ rows })
    const cwd = tree()
    const args = ['audit', '.', '--site', SITE, '--search-console', 'api', '--record', 'rows.csv']
    const { stdout, code } = await google.run(args, { cwd, env: google.keylessEnv() })
    expect([code, google.grants]).toEqual([0, [`${SCOPE}.readonly`]])
    expect(stdout).toMatch(/The site +203 +5\+ +4\n.*Search Analytics of sc-domain:shop\.dev, .*: 5 URLs/s)
    expect(readFileSync(join(cwd, 'rows.csv'), 'utf8')).toMatch(
      /indexed,indexReason,clicks,impressions.*big-0,[^\n]*,true,,4,10,.*big-5,[^\n]*folder has no HTML file for it,,,,,,,,,clicked\r/s,
    )
  })

  test('a sample has a URL of each file, and is reported as a sample', async () => {
    const google = await start()
    const report = await auditWith(google, { inspect: 10 })
    expect(new Set(google.inspected).size).toBe(10)
    expect(report.files.map(({ coverage }) => coverage.indexed)).toEqual([0, 0, 1, 1])
    expect(report.searchConsole.inspection).toMatchObject({ asked: 10, indexed: 2, notIndexed: 8, isSample: true })
    const { count, places } = findingOf(report, 'url-not-indexed')
    expect([count, places[0].detail]).toEqual([8, `Duplicate; Google's canonical is ${A}`])
    expect(textOf(report)).toMatch(/big\.xml \(8 of 8 known\).*a sample of 10 URLs.*probably 128 to 201 of/s)
  })

  test('keeps what it learnt when the quota runs out, and takes no verdict for a bad one', async () => {
    const answers = [{ verdict: 'PASS' }, { verdict: 'VERDICT_UNSPECIFIED' }]
    const google = await start({ inspect: () => answers.shift() ?? failure(429, 'Quota exceeded per day') })
    const report = await auditWith(google, { inspect: 100 })
    expect([report.coverage.indexed, rulesOf(report)]).toEqual([1, []])
    expect(report.notChecked.join()).toMatch(/99 URLs of those to inspect.*quota is used up/)
    expect(google.inspected.length).toBeLessThan(12)
  })

  test.each([
    [{ inspect: 2001 }, /at most 2,000/],
    [{ inspect: 5, property: 'https://other.dev/' }, /No listed URL lies in the property/],
    [{ inspect: 5, property: `${SITE}/` }, /Access to https:\/\/shop\.dev\/ was refused/],
  ])('refuses %j', async (options, says) => {
    await expect(auditWith(await start(), options)).rejects.toThrow(says)
  })

  test("the end of the day's inspections is not waited for", async () => {
    const answers = [{ verdict: 'PASS' }]
    const google = await start({
      inspect: () => answers.shift() ?? failure(429, 'Quota exceeded for sc-domain:shop.dev.'),
    })
    const notes = []
    const report = await auditWith(google, { inspect: 2, onNote: (note) => notes.push(note) })
    expect([report.coverage.indexed, google.inspected.length, notes]).toEqual([1, 2, []])
  })

  test('keeps the rows of Search Analytics when a later call is refused', async () => {
    const first = { status: 200, body: { rows: [{ keys: [`${SITE}/big-0`], clicks: 4, impressions: 9 }] } }
    const google = await start({ script: [first, failure(429, 'Quota exceeded per day')] })
    const report = await auditWith(google, { searchConsole: 'api', property: 'sc-domain:shop.dev' })
    expect([report.coverage.clicked, report.funnel.unknown.clicked]).toEqual([1, 202])
    expect(report.notChecked.join()).toMatch(/past the first 1\. .*quota is used up/)
  })

  test('why inspects its own URL alone', async () => {
    const google = await start({ rows: [{ keys: [`${SITE}/big-7`], clicks: 1, impressions: 20 }] })
    const options = { target: tree(), site: SITE, inspect: 50, searchConsole: 'api' }
    const report = await google.call((all) => why('/big-7', all), options)
    expect([report.verdict, google.inspected]).toEqual(['at-risk', [`${SITE}/big-7`]])
    expect(whyText(report, colorsFor({}))).toMatch(
      /Google +not indexed: Duplicate\n.*canonical is \S+\/a\n +1 click, 20 imp/,
    )
  })
})
