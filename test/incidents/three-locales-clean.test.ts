// A three-locale site listed 12,936 URLs from a sub-folder, with dates that followed the clock, and Google found 273.
import { join } from 'node:path'
import { expect, test } from 'vitest'
import config from '../../examples/three-locales/mapwright.config.js'
import { locsIn, namesIn, readText } from '../support/files.ts'
import { expectSchemaValid } from '../support/test-data.ts'
import { indexDates, linksIn, SITE, snapshot, write } from '../support/writing.ts'

const site = { ...config, out: undefined }

test('the same site gets 65 plain files at the root, each dated, and stable from run to run', async () => {
  const { out, xml, locs, report } = await write(site)
  expect(report).toMatchObject({ urls: { read: 12_936, written: 12_936 }, findings: [] })
  expect(new Set(locs).size).toBe(12_936)
  expect(locsIn(xml).filter((loc) => /^https:\/\/example\.com\/sitemap-[\w-]+\.xml$/.test(loc))).toHaveLength(65)
  expect(Object.keys(indexDates(out))).toHaveLength(65)
  expect(readText(out, 'robots.txt')).toContain(`Sitemap: ${SITE}/sitemap.xml`)
  expect(linksIn(readText(out, 'sitemap-transitions-3-0.xml'))['/zh-TW/transitions/3/9']).toEqual({
    en: '/en/transitions/3/9',
    'zh-CN': '/zh-CN/transitions/3/9',
    'zh-TW': '/zh-TW/transitions/3/9',
    'x-default': '/en/transitions/3/9',
  })
  const before = snapshot(out)
  await write({ ...site, out })
  expect(snapshot(out)).toEqual(before)
})

test('its files pass the official schemas', async (context) => {
  const { out } = await write(site)
  expectSchemaValid(
    context,
    namesIn(out)
      .filter((name) => name.endsWith('.xml'))
      .map((name) => join(out, name)),
  )
})
