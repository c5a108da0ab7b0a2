// A large site passes the URL limit with small entries, and the size limit with far fewer heavy ones.
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { locsIn, namesIn, readText } from '../support/files.ts'
import { expectSchemaValid } from '../support/test-data.ts'
import { paths, SITE, write } from '../support/writing.ts'

test.each([{}, { text: true }])('51,000 small entries are split by count, with %j', async (format) => {
  const { report, locs } = await write({ ...format, source: paths(51_000) })
  expect(report.files.map(({ urls }) => urls)).toEqual([50_000, 1000])
  expect(locs).toHaveLength(51_000)
})

test('each content type has files of its own under one flat index, images included', async (context) => {
  const images = paths(30).map((loc) => ({ loc, images: paths(100, `${loc}/photo`) }))
  const { out, xml } = await write({ groups: { pages: paths(30), images: { source: images, bytesPerFile: 200_000 } } })
  expect(locsIn(xml)).toEqual(['pages-0', 'images-0', 'images-1'].map((name) => `${SITE}/sitemap-${name}.xml`))
  expect(locsIn(readText(out, 'sitemap-images-0.xml') + readText(out, 'sitemap-images-1.xml'))).toHaveLength(30)
  expectSchemaValid(
    context,
    namesIn(out).map((name) => join(out, name)),
  )
})
