import { expect, test } from 'vitest'
import { expectClean, installExample, nextStart, rulesOf, suiteFolder } from './example-app.ts'

const parent = suiteFolder()

test('the proxy serves the sitemaps at the root, with no rewrite', async () => {
  const app = await installExample('next-on-demand', parent)
  await app.build()
  const origin = await app.start(nextStart)
  const report = await app.audit(origin)
  expectClean(report, 26)
  expect(report.files).toHaveLength(5)
  expect([...rulesOf(report, 'warning'), ...rulesOf(report, 'info')]).toEqual(['index-lastmod-missing'])
  expect((await fetch(`${origin}/sitemap-products-3.xml`)).status).toBe(404)
})
