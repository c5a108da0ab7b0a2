import { createWriteStream } from 'node:fs'
import { join } from 'node:path'
import { Readable } from 'node:stream'
import { pipeline } from 'node:stream/promises'
import { SitemapStream } from 'sitemap'
import { expect, test } from 'vitest'
import { diff, generate } from '../../src/index.ts'
import { tempFolder } from '../support/files.ts'
import { SITE } from './support.ts'

test('a move from the sitemap package changes no URL, once its keys are renamed', async () => {
  const links = ['en', 'fr'].map((lang) => ({ lang, url: `${SITE}/${lang}/a` }))
  const items = [
    { url: '/größe?a=1&b=2', lastmod: '2025-03-04T10:00:00.000Z', changefreq: 'daily', priority: 0.5 },
    { url: '/en/a', links, img: [{ url: `${SITE}/a.jpg` }] },
    { url: '/fr/a', links },
  ]
  const [before, after] = [tempFolder(), tempFolder()]
  await pipeline(
    Readable.from(items),
    new SitemapStream({ hostname: SITE }),
    createWriteStream(join(before, 'sitemap.xml')),
  )
  await expect(generate({ site: SITE, out: after, source: items })).rejects.toThrow('alternates')

  const source = items.map(({ links, img, ...rest }) => ({
    ...rest,
    alternates: links?.map(({ lang, url }) => ({ hreflang: lang, href: url })),
    images: img?.map(({ url }) => url),
  }))
  await generate({ site: SITE, out: after, source })
  expect((await diff(before, after)).urls).toEqual({ before: 3, after: 3, added: 0, removed: 0, changed: 0 })
})
