import { rmSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { namesIn, readText, tempFolder } from '../support/files.ts'
import { failureOf, indexDates, linksIn, paths, SITE, snapshot, write } from '../support/writing.ts'

function mustNotBeRead() {
  throw new Error('a kept group was read')
}

test.each([{}, { gzip: true }, { text: true }])(
  'one group is rebuilt and the others are kept, with %j',
  async (format) => {
    const options = { ...format, urlsPerFile: 2 }
    const { out } = await write({ ...options, groups: { pages: paths(3), posts: paths(5, '/post') } })
    const [before, dates] = [snapshot(out), indexDates(out)]
    const { locs, report } = await write({
      ...options,
      out,
      only: 'posts',
      groups: { pages: mustNotBeRead, posts: ['/post/new', '/page/0'] },
    })
    expect(locs).toEqual([...paths(3), '/post/new'].map((path) => SITE + path))
    expect(report.urls).toMatchObject({ read: 2, written: 1, duplicate: 1 })
    expect(namesIn(out)).toHaveLength(4)
    for (const name of namesIn(out).filter((name) => name.includes('pages'))) {
      expect([snapshot(out)[name], indexDates(out)[name]]).toEqual([before[name], dates[name]])
    }
  },
)

test('links to the kept groups survive', async () => {
  const options = { locales: { codes: ['en', 'fr'] }, groups: { en: ['/en/a'], fr: ['/fr/a'] } }
  const { out } = await write(options)
  await write({ ...options, out, only: 'fr' })
  expect(linksIn(readText(out, 'sitemap-fr-0.xml'))).toEqual({ '/fr/a': { en: '/en/a', fr: '/fr/a' } })
})

test('an unknown group is named, with the nearest', async () => {
  expect((await failureOf({ only: 'post', groups: { posts: ['/'] } })).message).toContain('Did you mean `posts`?')
})

test('an index never names a kept file that is gone', async () => {
  const groups = { pages: ['/'], posts: ['/post'] }
  const { out } = await write({ groups })
  rmSync(join(out, 'sitemap-pages-0.xml'))
  expect((await failureOf({ out, only: 'posts', groups })).message).toContain('cannot keep sitemap-pages-0.xml')
})

test('groups can be built one at a time, but only on purpose', async () => {
  const options = { out: tempFolder(), groups: { pages: ['/'], posts: ['/post'] } }
  expect((await failureOf({ ...options, only: 'posts' })).message).toContain('no files of group "pages"')
  expect((await write({ ...options, only: 'posts', acceptChanges: true })).locs).toEqual([`${SITE}/post`])
  expect((await write({ ...options, only: 'pages' })).locs).toEqual([`${SITE}/`, `${SITE}/post`])
})

test('files written for another base path are not kept', async () => {
  const groups = { pages: ['/'], posts: ['/post'] }
  const { out } = await write({ groups })
  expect((await failureOf({ out, site: `${SITE}/docs`, only: 'posts', groups })).message).toContain('another site')
})
