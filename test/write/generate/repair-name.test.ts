import { readdirSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { liveSite, SITE, urlset } from '../../check/audit/support.ts'
import { cli } from '../../support/cli.ts'
import { tempFolder } from '../../support/files.ts'

const recordOf = (origin, files) => ({
  'urls.csv': `loc,verdict,file\n${files.map((file, number) => `${origin}/${number},confirmed,${origin}/${file}`).join('\n')}`,
})

async function repaired(cwd, ...args) {
  const { code, stderr } = await cli(['generate', 'urls.csv', ...args], { cwd })
  const out = readdirSync(cwd).find((name) => name.startsWith('sitemap-'))
  return { code, stderr, names: readdirSync(join(cwd, out)).filter((name) => name.endsWith('.xml')) }
}

test('a repair takes the name that robots.txt gives, also in the folder of an earlier repair', async () => {
  const { origin } = await liveSite((origin) => ({
    '/robots.txt': `Sitemap: ${origin}/sitemap_index.xml`,
    '/sitemap_index.xml': `<sitemapindex xmlns="http://www.sitemaps.org/schemas/sitemap/0.9"><sitemap><loc>${origin}/posts.xml</loc></sitemap></sitemapindex>`,
    '/posts.xml': urlset([`${origin}/0`]),
  }))
  const cwd = tempFolder(recordOf(origin, ['posts.xml']))
  expect(await repaired(cwd, '--previous', origin)).toMatchObject({ code: 0, names: ['sitemap_index.xml'] })
  const renamed = await repaired(cwd, '--previous', origin, '--index', 'new.xml')
  expect(renamed).toMatchObject({ code: 0, names: expect.arrayContaining(['new.xml']) })
  expect(renamed.stderr).toMatch(/robots\.txt.*pass --index sitemap_index\.xml/)
})

test.each([
  [['pages.xml', 'pages.xml'], 'pages.xml'],
  [['pages.xml', 'posts.xml'], 'sitemap.xml'],
  [['maps/pages.xml'], 'sitemap.xml'],
])('without the live site, a record of %j is repaired as %s', async (files, name) => {
  expect(await repaired(tempFolder(recordOf(SITE, files)))).toMatchObject({ code: 0, names: [name] })
})
