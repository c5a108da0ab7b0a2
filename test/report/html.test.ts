import { domainToASCII, domainToUnicode } from 'node:url'
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { GOOGLEBOT } from '../../examples/three-locales/crawler-log.js'
import { audit, HtmlReport } from '../../src/index.ts'
import { libraryWording, reword, rewordReport, withHints, withoutHints } from '../../src/model/hint.ts'
import { inLetters } from '../../src/report/html/letters.ts'
import { Block, packBlock } from '../../src/report/html/row-blocks.ts'
import { ALL_RULES } from '../../src/rules/all-rules.ts'
import { cli } from '../support/cli.ts'
import { tempFolder } from '../support/files.ts'
import { index, SITE, urlset } from './shop.ts'

const JARGON = /--\w|`|\b(?:loc|lastmod|hreflang|urlset|XML|gzip|index|child|crawler|schema|namespace|origin|[45]xx)\b/

test('every rule has its own title, harm and fix in plain words', () => {
  const words = ALL_RULES.map(({ id, plain }) => ({ id, ...plain }))
  expect(words.filter(({ harm, todo }) => !harm || !todo).map(({ id }) => id)).toEqual([])
  expect(words.filter(({ title, harm, todo }) => JARGON.test(`${title} ${harm} ${todo}`))).toEqual([])
  expect(new Set(words.map(({ title }) => title)).size).toBe(ALL_RULES.length)
})

const some = (count, lastmod) => Array.from({ length: count }, (_, number) => [`${SITE}/p${number}.html`, lastmod])
const site = (entries, more) => ({
  'robots.txt': `Sitemap: ${SITE}/sitemap.xml`,
  'sitemap.xml': urlset(entries),
  ...Object.fromEntries(entries.map((_, number) => [`p${number}.html`, `<title>${number}</title><p>Page ${number}`])),
  ...more,
})
const withLostFile = {
  'sitemap.xml': index(['a', 'b'].map((name) => [`${SITE}/${name}.xml`, '2025-01-01'])),
  'a.xml': urlset(some(3)),
}

const logs = ['01', '05', '10', '15', '20', '25', '31'].map(
  (day) => `66.249.66.1 - - [${day}/Oct/2025:06:00:00 +0000] "GET /p0.html HTTP/1.1" 200 9 "-" "${GOOGLEBOT}"\n`,
)

test.each([
  [site(some(3)), {}, 'All 3 URLs listed are confirmed', 'good', undefined],
  [site(some(3)), { pages: 0 }, 'No loss found among the 3 URLs listed, but no page was checked', 'neutral', undefined],
  [
    site(some(3, '2999-01-01')),
    {},
    '1 warning to fix, but no loss found among the 3 URLs listed',
    'doubtful',
    'lastmod-implausible',
  ],
  [site(some(3)), { logs }, 'No fault found, but Google did not visit 2 of the 3 URLs listed', 'neutral', undefined],
  [site(some(3), withLostFile), {}, '1 sitemap file could not be read whole', 'bad', 'sitemap-unreachable'],
  [site(some(3)), { before: 60 }, 'The sitemap fell from 60 to 3 URLs', 'bad', 'count-drop'],
  [{ 'readme.md': '' }, {}, 'No URLs could be read', 'bad', 'sitemap-missing'],
])('headline %# agrees with the cards', async (files, { before, logs, ...options }, headline, tone, cause) => {
  const baseline = before && (await audit(tempFolder({ 'sitemap.xml': urlset(some(before)) }), { site: SITE }))
  if (logs) options.logs = tempFolder({ 'access.log': logs.join('') })
  const page = new HtmlReport()
  const text = page.render(await audit(tempFolder(files), { site: SITE, ...options, baseline, onUrl: page.add }))
  expect(
    /id="summary" class="card (\w+)".*?<h2[^>]*>(.*?)<\/h2>/.exec(text.replace(/<\/?a\b[^>]*>/g, '')).slice(1),
  ).toEqual([tone, headline])
  expect(/class="cause">.*?<h3><a href="#(.*?)"/.exec(text)?.[1]).toBe(cause)
  if (cause === 'lastmod-implausible')
    expect(text).toContain('<div class="bar"><i class="warned" style="flex:3"></i></div>')
})

test('the page names no flag, no option, no line and no local path', async () => {
  const folder = tempFolder({
    'robots.txt': 'Sitemap: https://example.org/sitemap.xml',
    'sitemap.xml': urlset([`${SITE}/a b`, [`${SITE}/b`, '04/03/2025'], `${SITE}/c`]),
    'unlisted.html': '<title>Unlisted</title><p>Text',
  })
  const [text, page] = await Promise.all(['text', 'html'].map((format) => cli(['audit', folder, '--format', format])))
  expect(text.stdout).toMatch(/pass --allow-host.*pass --site/s)
  const shown = page.stdout.replace(/<(style|script)[\s\S]*?<\/\1>/g, '')
  expect(shown).toContain('/unlisted.html')
  expect(shown).not.toMatch(/--[a-z]|\bline \d|&#60;0\.1%/)
  expect(shown).not.toContain(folder)
})

test('with a saved baseline, the fixed URLs are counted apart from the delisted ones, which are named', async () => {
  const entries = (count, lastmod) => ({ 'sitemap.xml': urlset(some(count, lastmod)) })
  const baseline = await audit(tempFolder(entries(5, '04/03/2025')), { site: SITE })
  const page = new HtmlReport()
  const report = await audit(tempFolder(entries(3)), { site: SITE, baseline, onUrl: page.add })
  const text = page.render(report).replace(/(?:<[^>]*>| )+/g, ' ')
  expect(text).toContain('3 faults fixed, 2 faulty URLs left the sitemap')
  expect(text).toMatch(/Fixed [A-Za-z ]+ 3 URLs Delisted 2 faulty URLs left .* Which \/p3.html \/p4.html Findings/)
})

test('hints come off a text whole, and nothing else does', () => {
  const text = 'To be sure, read a.xml. To start with, pass it on.'
  const hints = [
    { option: 'a', purpose: 'read b.xml, if it is yours' },
    { option: 'b', value: 1.5, purpose: 'wait' },
  ]
  for (const wording of [libraryWording, (option) => `pass --${option}, or set A`]) {
    expect(withoutHints(reword(withHints(text, hints), wording))).toBe(text)
  }
})

test('a limit that the page cannot keep is refused', () => {
  expect(() => new HtmlReport({ maxUrls: 2e6 })).toThrow('from 1 to 1,000,000')
})

test('a host shows in the letters that Node decodes it to, and what is no such host stays as it is', () => {
  const label = fc.string({ unit: fc.constantFrom(...'ab1-öéñ例え東京한글дя😀'), minLength: 1, maxLength: 12 })
  fc.assert(
    fc.property(label, label, (first, second) => {
      const host = domainToASCII(`${first}.${second}.com`)
      expect(inLetters(`see https://${host}/`)).toBe(`see https://${domainToUnicode(host)}/`)
    }),
    { seed: 1, numRuns: 500 },
  )
  const others =
    'https://xn--99999999999a.xn--a.xn--abc-.xn--9/xn--r8jz45g/%20%E2%80%AE is not %C3%B6 or "https://xn--r8jz45g.jp/%C3%B6"'
  expect(inLetters(others)).toBe(others)
})

test('any rows come back from a block as they went in', () => {
  const piece = fc.constantFrom('/', '-', 'ab', 'beef12', '2025', '%C3%B6', '"', '\\', '\u0001', '\n', '\ud800', '/a')
  const text = fc
    .array(fc.oneof(piece, fc.string({ unit: 'binary' })), { minLength: 1 })
    .map((all) => `/${all.join('')}`)
  const cells = { loc: text, lastmod: text, canonical: text, line: fc.integer({ min: 1 }), indexed: fc.boolean() }
  fc.assert(
    fc.property(fc.array(fc.record(cells, { requiredKeys: ['loc'] })), (given) => {
      const rows = given.map((row) => ({ ...row, verdict: 'dropped', finalUrl: `${SITE}${row.loc}/` }))
      const json = packBlock({ rows, states: rows.map(() => 0), files: rows.map(() => -1) })
      const tables = { states: [{ cells: { verdict: 'dropped' } }], files: [] }
      const block = new Block(json, tables, rows.length)
      expect(rows.map((_, index) => block.rowAt(index))).toEqual(rows)
    }),
  )
})

test("a front end rewords the hints in a report's sentences, and leaves users' text alone", () => {
  const hints = [
    { option: 'pages', value: 'all', purpose: 'check them all' },
    { option: 'crawlLimit', value: 500, purpose: 'go on' },
    { option: 'robots', value: true, purpose: 'make one, or two' },
    { option: 'site', purpose: 'name it' },
  ]
  const text = withHints('Not all were read.', hints)
  const wording = (option, value) => `pass --${option} (${typeof value} ${value})`
  const sentences = hints.map(({ option, value, purpose }) => `To ${purpose}, ${wording(option, value)}.`)
  const expected = ['Not all were read.', ...sentences].join(' ')
  expect(rewordReport({ notes: [text], findings: [{ fix: text, places: [{ loc: text }] }] }, wording)).toEqual({
    notes: [expected],
    findings: [{ fix: expected, places: [{ loc: text }] }],
  })
})
