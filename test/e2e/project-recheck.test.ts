import { utimesSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { audit } from '../../src/index.ts'
import { page, rulesOf, times, urlset } from '../check/audit/support.ts'
import { article, cachingSite, failAtEnd } from '../check/project/caching-site.ts'
import { tempFolder, writeFiles } from '../support/files.ts'
import { startNginx } from './nginx.ts'
import { SET_NOINDEX } from './render/support.ts'

test.each([
  ['compresses', 'gzip on; gzip_min_length 1;'],
  ['sends no ETag', 'etag off; if_modified_since before;'],
])('nginx that %s answers 304, and a rollback to an older file is seen', async (_, server) => {
  const names = times(5, (number) => `p${number}.html`)
  const nginx = await startNginx(
    (origin) => ({
      'robots.txt': `Sitemap: ${origin}/sitemap.xml`,
      'sitemap.xml': urlset(names.map((name) => `${origin}/${name}`)),
      ...Object.fromEntries(['index.html', ...names].map((name) => [name, page('', article(name))])),
    }),
    { server },
  )
  const options = { project: join(tempFolder(), 'shop.db') }
  await audit(nginx.origin, options)
  const before = nginx.statuses().length
  expect((await audit(nginx.origin, options)).urls.confirmed).toBe(5)
  const statuses = nginx.statuses().slice(before)
  expect(statuses.filter((status) => status === 304)).toHaveLength(5)

  writeFiles(nginx.root, { 'p0.html': page('<meta name="robots" content="noindex">') })
  utimesSync(join(nginx.root, 'p0.html'), new Date('2020-01-01'), new Date('2020-01-01'))
  expect(rulesOf(await audit(nginx.origin, options))).toEqual(['page-noindex'])
})

test('a rendered page is resumed, and never judged by a 304', async () => {
  const script = { raw: '', headers: { 'content-type': 'text/javascript' }, isUnlisted: true }
  const site = await cachingSite({ '/a': { head: '<script src="/app.js"></script>' }, '/app.js': script })
  await site.audit()
  await failAtEnd(site, { render: true })
  expect(site.answers['/a']).toEqual([200])
  expect(rulesOf(await site.audit({ render: true }))).toEqual([])
  expect(site.answers['/a']).toBeUndefined()

  script.raw = SET_NOINDEX
  expect(rulesOf(await site.audit({ render: true }))).toEqual(['page-noindex'])
  const plain = await site.audit()
  expect([plain.baseline.fixed, plain.findings[0].notRechecked]).toEqual([[], 1])
  expect((await site.audit({ render: true })).passed).toBe(true)
})
