import { expect, test } from 'vitest'
import { HtmlReport } from '../../src/index.ts'
import { auditMarkdown } from '../../src/report/markdown/audit.ts'
import { ALL_RULES } from '../../src/rules/all-rules.ts'
import { SITE } from './shop.ts'

// The report is made up, since a real audit of this many files takes longer than all the other tests together.
function hugeReport(padding) {
  const counts = (listed, dropped = 0) => ({
    listed,
    ok: listed - dropped,
    confirmed: 0,
    unchecked: listed - dropped,
    atRisk: 0,
    dropped,
  })
  const top = { url: `${SITE}/sitemap.xml`, kind: 'index', parent: null, entries: 50_000, bytes: 5e6, urls: counts(0) }
  const children = Array.from({ length: 50_000 }, (_, number) => {
    const urls = counts(20, number === 49_999 ? 7 : 0)
    const url = `${SITE}/${number}.xml${number < 1000 ? padding : ''}`
    return { url, kind: 'urlset', parent: top.url, entries: 20, bytes: 2000, urls }
  })
  const places = children
    .slice(0, 5)
    .map(({ url }) => ({ file: url, line: 1, loc: url.slice(0, 300), detail: padding }))
  const findings = ALL_RULES.map(({ id, severity, basis, why, fix }) => {
    return { rule: id, severity, basis, count: 7, unit: 'URL', files: 1, message: why, fix, places }
  })
  const months = Array.from({ length: 9999 }, (_, year) => ({
    month: `${String(year + 1).padStart(4, '0')}-01`,
    urls: 100,
  }))
  const facts = { target: SITE, site: `${SITE}/`, auditedAt: '2025-03-04T10:00:00Z', complete: true, passed: false }
  const rest = { pages: { checked: 0 }, lastmod: { months, undated: 100 }, notes: [], notChecked: [] }
  return { ...facts, ...rest, urls: counts(1_000_000, 7), files: [top, ...children], findings }
}

test.each([
  ['short', ''],
  ['very long', `?${'&'.repeat(2000)}`],
])('1M URLs in 50,000 files with %s names fit a page of 1 MB and a comment', (_, padding) => {
  const report = hugeReport(padding)
  const page = new HtmlReport().render(report)
  expect(Buffer.byteLength(page)).toBeLessThan(1_000_000)
  expect(page).toContain('>/49999.xml<')
  for (const { id } of ALL_RULES) expect(page).toContain(`<code>${id}</code>`)
  expect(page).not.toContain('`')
  const [, ...shares] = [...page.matchAll(/class="share"><span><a [^>]*>([\d,]+) URL/g)]
  expect(shares.reduce((sum, [, count]) => sum + Number(count.replaceAll(',', '')), 0)).toBe(1_000_000)
  expect(auditMarkdown(report).length).toBeLessThan(65_536)
})
