import { join } from 'node:path'
import { expect, test } from 'vitest'
import { init } from '../../src/adapters/init/init.ts'
import { cli } from '../support/cli.ts'
import { namesIn, publishedLocs, readText, tempFolder } from '../support/files.ts'
import { emptyFiles, SITE } from './support.ts'

const CONFIG = 'mapwright.config.mjs'
const PAGE = '<title>A page</title><p>Text'
const dependingOn = (...names) => ({
  'package.json': JSON.stringify({ dependencies: Object.fromEntries(names.map((name) => [name, '*'])) }),
})

async function initIn(files, site?) {
  const cwd = tempFolder(files)
  const said = (await init(cwd, site)).join('\n')
  return { cwd, said, config: readText(cwd, CONFIG) }
}

/** Runs the written config where the package is not installed. */
async function generated(cwd, out, { index, env } = {}) {
  const { code, stderr } = await cli(['generate'], { cwd, env })
  expect(code, stderr).toBe(0)
  return publishedLocs(join(cwd, out), index).map((loc) => loc.replace(SITE, ''))
}

test('a static folder with no known URL gets a config that works once the URL is set', async () => {
  const cwd = tempFolder({ 'index.html': 'a template', 'dist/index.html': PAGE, 'dist/a/index.html': PAGE })
  const { code, stdout } = await cli(['init'], { cwd })
  expect(code).toBe(0)
  expect(stdout).toMatch(/^Found a static site in dist\/\..*1\. Set `site`.*2\. After each build/s)
  expect(await generated(cwd, 'dist', { env: { SITE_URL: SITE } })).toEqual(['/', '/a/'])
})

test('nothing is overwritten', async () => {
  const cwd = tempFolder({ 'mapwright.config.js': 'mine' })
  expect((await init(cwd))[0]).toContain('mapwright.config.js is already here')
  expect(namesIn(cwd)).toEqual(['mapwright.config.js'])
  expect(readText(cwd, 'mapwright.config.js')).toBe('mine')
})

test('a Next.js project keeps what next-sitemap had, and its open routes are named', async () => {
  const { cwd, said, config } = await initIn({
    ...dependingOn('next', 'next-sitemap'),
    ...emptyFiles('tsconfig.json', 'pnpm-lock.yaml', 'app/[locale]/page.tsx', 'app/[locale]/admin/a/b/page.tsx'),
    'app/[locale]/blog/[slug]/page.tsx': '',
    'i18n/routing.ts': "defineRouting({ locales: ['en', 'fr'], defaultLocale: 'en', localePrefix: 'as-needed' })",
    'next-sitemap.config.js': `module.exports = { siteUrl: '${SITE}/', sitemapBaseFileName: 'map', exclude: ['*/admin/*'],
      generateRobotsTxt: true, transform() {} }`,
  })
  for (const step of [
    'pnpm add -D mapwright',
    "'todo' in the config: /[locale]/blog/[slug]",
    'Carry over transform',
    '"prebuild"',
  ]) {
    expect(said).toContain(step)
  }
  expect(config).toContain(`\n  // previous: '${SITE}',`)
  expect(await generated(cwd, 'public', { index: 'map.xml' })).toEqual(['/', '/fr'])
  expect(readText(cwd, 'public/map.xml')).toContain(`hreflang="x-default" href="${SITE}/"`)
  expect(readText(cwd, 'public/robots.txt')).toContain(`Sitemap: ${SITE}/map.xml`)
})

test.each([
  { 'lib/site.ts': "export const SUPPORTED_LOCALES: string[] = ['de', 'en']" },
  { 'app/[lang]/layout.js': "export function generateStaticParams() {\n  return [{ lang: 'de' }, { lang: 'en' }]\n}" },
  emptyFiles('messages/de.json', 'messages/en.json', 'messages/common.json'),
])('the locales are found in %o', async (files) => {
  const { config } = await initIn({ ...dependingOn('next'), 'app/[lang]/page.js': '', ...files })
  expect(config).toContain("'/[lang]': ['de', 'en'],")
})

test('an export with dynamic routes reads its build, and a sitemap route is pointed out', async () => {
  const { said, config } = await initIn({
    'next.config.mjs': "export default { output: 'export', basePath: '/docs' }",
    'app/layout.tsx': `export const metadata = { metadataBase: new URL('${SITE}') }`,
    ...emptyFiles('app/[slug]/page.tsx', 'app/sitemap.ts'),
  })
  expect(config).toMatch(/site: 'https:\/\/example.com\/docs',\n {2}out: 'out',.*pages: nextBuild\(\),/s)
  expect(said).toMatch(/app\/sitemap\.ts into the config.*"postbuild"/s)
})

test("an Astro project keeps @astrojs/sitemap's index", async () => {
  const { cwd, said } = await initIn({
    ...dependingOn('astro', '@astrojs/sitemap'),
    'astro.config.mjs': `import sitemap from '@astrojs/sitemap'
      export default defineConfig({
        // site: 'https://old.example.com',
        site: "${SITE}", base: '/docs', integrations: [sitemap({ filter: (page) => page })] })`,
    'dist/index.html': PAGE,
    'dist/a.html': PAGE,
  })
  expect(said).toMatch(/keeps its name, sitemap-index\.xml.*mapwright\/astro.*Carry over filter/s)
  expect(await generated(cwd, 'dist', { index: 'sitemap-index.xml' })).toEqual(['/docs/', '/docs/a'])
})

test.each([
  [{ 'docs/index.html': PAGE, 'docs/CNAME': 'example.com\r\n' }, SITE],
  [{ 'index.html': `<link rel="canonical" href="${SITE}/app/index.html">` }, `${SITE}/app`],
  [{ 'hugo.toml': `baseURL = '${SITE}/'` }, SITE],
  [{ 'config.yaml': `baseURL: ${SITE}/blog/` }, `${SITE}/blog`],
  [{ 'config/_default/hugo.json': `{\n  "baseURL": "${SITE}"\n}` }, SITE],
  [{ 'mkdocs.yml': `site_url: ${SITE}/docs/ # live` }, `${SITE}/docs`],
  [{ '_config.yml': `author:\n  url: https://me.dev\nbaseurl: "/blog"\nurl: ${SITE}` }, `${SITE}/blog`],
  [{ 'docusaurus.config.ts': `const config = { url: '${SITE}', baseUrl: '/docs/' }` }, `${SITE}/docs`],
  [{ 'public/robots.txt': `Sitemap: ${SITE}/sitemaps/index.xml` }, SITE],
  [
    { 'index.html': `<link rel="canonical" href="${SITE}/en/"><meta http-equiv="refresh" content="0;/en/">` },
    undefined,
  ],
  [{ '.env': `SECRET=1\nNEXT_PUBLIC_SITE_URL="${SITE}"` }, SITE],
  [{ 'package.json': `\ufeff{ "homepage": "${SITE}/it's" }` }, `${SITE}/it's`],
  [
    { 'package.json': '{ "homepage": "https://github.com/a/b#readme" }', '.env': 'SITE_URL=http://localhost:3000' },
    undefined,
  ],
])('the site of %o is %s', async (files, site) => {
  const { said } = await initIn(files)
  expect(/, for (.*)\. Wrote/.exec(said)?.[1]).toBe(site)
})

test('the index that robots.txt names is kept, and --site wins over any clue', async () => {
  const files = { '_site/index.html': PAGE, '_site/robots.txt': 'SITEMAP: https://old.example.com/sitemap_index.xml' }
  const { config } = await initIn(files, SITE)
  expect(config).toContain(`site: '${SITE}',`)
  expect(config).toContain("index: 'sitemap_index.xml',")
  await expect(initIn(files, 'example.com')).rejects.toThrow('not a full URL')
})

test('an empty folder gets a starter', async () => {
  const { cwd } = await initIn({}, SITE)
  expect(await generated(cwd, 'public')).toEqual(['/'])
})

test.each([
  [emptyFiles('index.html', 'docs/index.html'), '.'],
  [emptyFiles('docusaurus.config.js', 'docs/intro.md'), 'build'],
  [emptyFiles('docs/_build/html/index.html'), 'docs/_build/html'],
  [emptyFiles('config.yaml', 'www/index.html'), 'www'],
  [{ ...dependingOn('hexo'), '_config.yml': '' }, 'public'],
  [{ ...dependingOn('@sveltejs/kit', '@sveltejs/adapter-static'), 'vite.config.js': '' }, 'build'],
  [{ ...dependingOn('@sveltejs/kit'), 'vite.config.js': '' }, 'static'],
])('the sitemap of %o goes into %s', async (files, out) => {
  expect((await initIn(files)).config).toContain(`out: '${out}',`)
})

test.each([
  [['news.xml', 'sitemap.xml'], undefined],
  [['news.xml', 'sitemap_index.xml'], 'sitemap_index.xml'],
  [['sitemaps/index.xml'], undefined],
])('of the announced %j, the index takes the name %s', async (names, index) => {
  const robots = names.map((name) => `Sitemap: ${SITE}/${name}`).join('\n')
  const { config } = await initIn({ 'index.html': PAGE, 'robots.txt': robots })
  expect(/index: '(.*)'/.exec(config)?.[1]).toBe(index)
})

test.each([
  ["{ mode: 'as-needed' }", ['/', '/de']],
  ["'never'", ['/']],
])("next-intl's localePrefix %s is followed, and its pathnames are pointed out", async (mode, paths) => {
  const routing = `defineRouting({ locales: ['en', 'de'], defaultLocale: 'en', localePrefix: ${mode}, pathnames: {} })`
  const { cwd, said } = await initIn(
    { ...dependingOn('next', 'next-intl'), 'src/app/[locale]/page.js': '', 'src/i18n/routing.js': routing },
    SITE,
  )
  expect(said).toContain("next-intl's `pathnames`")
  expect(await generated(cwd, 'public')).toEqual(paths)
})

test.each([
  [{ 'yarn.lock': '' }, {}],
  [{}, { prebuild: 'prisma generate' }],
])('where prebuild would not run or is taken, the build script is changed', async (files, scripts) => {
  const manifest = { dependencies: { next: '*' }, scripts: { build: 'next build --webpack', ...scripts } }
  const { said } = await initIn({ ...files, 'package.json': JSON.stringify(manifest) })
  expect(said).toContain('"build": "mapwright generate && next build --webpack"')
})

test('a file that cannot be read is named', async () => {
  await expect(initIn(emptyFiles('public/robots.txt/a'))).rejects.toThrow('public/robots.txt could not be read')
})
