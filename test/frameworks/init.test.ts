import { rmSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { init } from '../../src/frameworks/init/init.ts'
import { cli } from '../support/cli.ts'
import { namesIn, publishedLocs, readText, tempFolder, writeFiles } from '../support/files.ts'
import { dependingOn, emptyFiles, generatedIn, initIn, PAGE, SITE } from './support.ts'

test('a static folder with no known URL gets a config that works once the URL is set', async () => {
  const cwd = tempFolder({ 'index.html': 'a template', 'dist/index.html': PAGE, 'dist/a/index.html': PAGE })
  const { code, stdout } = await cli(['init'], { cwd })
  expect(code).toBe(0)
  expect(stdout).toMatch(/^Found a static site in dist\/\..*1\. Set `site`.*2\. After each build/s)
  expect((await cli(['generate'], { cwd, env: { SITE_URL: SITE } })).code).toBe(0)
  expect(publishedLocs(join(cwd, 'dist'))).toEqual([`${SITE}/`, `${SITE}/a/`])
})

test('nothing is overwritten', async () => {
  const cwd = tempFolder({ 'mapwright.config.js': 'mine' })
  expect((await init(cwd))[0]).toContain('mapwright.config.js is already here')
  expect(namesIn(cwd)).toEqual(['mapwright.config.js'])
  expect(readText(cwd, 'mapwright.config.js')).toBe('mine')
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
    ...emptyFiles('app/[slug]/page.tsx', 'app/sitemap.xml/route.ts'),
  })
  expect(config).toMatch(/site: 'https:\/\/example.com\/docs',\n {2}out: 'out',.*pages: nextBuild\(\),/s)
  expect(said).toMatch(/&& mapwright generate.*app\/sitemap\.xml\/route\.ts gives.*Then delete/s)
})

test.each([
  [{ 'docs/index.html': PAGE, 'docs/CNAME': 'example.com\r\n' }, SITE],
  [{ 'index.html': `<link rel="canonical" href="${SITE}/app/index.html">` }, `${SITE}/app`],
  [{ 'hugo.toml': `baseURL = '${SITE}/'` }, SITE],
  [{ 'config.yaml': `baseURL: ${SITE}/blog/` }, `${SITE}/blog`],
  [{ 'config/_default/hugo.json': `{\n  "baseURL": "${SITE}"\n}` }, SITE],
  [{ 'mkdocs.yml': `site_url: ${SITE}/docs/ # live` }, `${SITE}/docs`],
  [{ '_config.yml': `author:\n  url: https://me.dev\nbaseurl: "/blog"\nurl: ${SITE}` }, `${SITE}/blog`],
  [
    { 'docusaurus.config.ts': `const config = { url: '${SITE}', baseUrl: '/docs/' }\nexport default config` },
    `${SITE}/docs`,
  ],
  [
    {
      'gatsby-config.js': `const siteUrl = process.env.URL || '${SITE}'\nmodule.exports = { siteMetadata: { siteUrl } }`,
    },
    SITE,
  ],
  [
    { 'docs/.vitepress/config.mts': `export default defineConfig({ base: '/v/', sitemap: { hostname: '${SITE}' } })` },
    `${SITE}/v`,
  ],
  [
    {
      'astro.config.ts': "import { SITE } from './src/site'\nexport default { site: SITE.url }",
      'src/site.ts': `export const SITE = { url: '${SITE}' } as const`,
    },
    SITE,
  ],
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
  expect((await generatedIn(cwd)).paths).toEqual(['/'])
})

test.each([
  [emptyFiles('index.html', 'docs/index.html'), '.'],
  [emptyFiles('docusaurus.config.js', 'docs/intro.md'), 'build'],
  [emptyFiles('docs/_build/html/index.html'), 'docs/_build/html'],
  [emptyFiles('config.yaml', 'www/index.html'), 'www'],
  [{ 'package.json': '{ "dependencies": { "nuxt": "^2.17" } }', 'nuxt.config.js': '' }, 'dist'],
  [{ ...dependingOn('hexo'), '_config.yml': '' }, 'public'],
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

test("the project's own build command is kept", async () => {
  const manifest = { dependencies: { next: '*' }, scripts: { build: 'next build --webpack' } }
  const { said } = await initIn({ 'package.json': JSON.stringify(manifest) })
  expect(said).toContain('"build": "mapwright generate && next build --webpack"')
})

test('a file that cannot be read is named', async () => {
  await expect(initIn(emptyFiles('public/robots.txt/a'))).rejects.toThrow('public/robots.txt could not be read')
})

test('open routes are named, and what the proxy does is not guessed', async () => {
  const { cwd, said, config } = await initIn(
    {
      ...dependingOn('next'),
      ...emptyFiles('pnpm-lock.yaml', 'proxy.js', 'app/[lang]/page.js', 'app/[lang]/blog/[slug]/page.js'),
      'i18n.js': "export const i18n = { defaultLocale: 'en', locales: ['en', 'fr'] }",
    },
    SITE,
  )
  expect(said).toMatch(
    /could not tell whether the proxy.*pnpm add -D.*'todo'.*: \/\[lang\]\/blog\/\[slug\].*mapwright generate && /s,
  )
  expect(config).toContain(`\n  // previous: '${SITE}',`)
  expect((await generatedIn(cwd)).entryOf('/fr')).toContain(`hreflang="x-default" href="${SITE}/en"`)
})

const kitWith = (adapter, options = '') => ({
  ...dependingOn('@sveltejs/kit', '@sveltejs/adapter-static'),
  ...emptyFiles('src/routes/+page.svelte', 'src/routes/a/+page.svelte'),
  'svelte.config.js': `import adapter from '@sveltejs/${adapter}'\nexport default { kit: { adapter: adapter(${options}) } }`,
})

test.each([
  ['a SvelteKit project with a server', kitWith('adapter-node'), 'static'],
  [
    'a static SvelteKit site',
    { ...kitWith('adapter-static', "{ pages: 'www' }"), 'www/index.html': PAGE, 'www/a.html': `${PAGE}.` },
    'www',
  ],
  ['a static SvelteKit site', kitWith('adapter-static', "{ fallback: '200.html' }"), 'static'],
  ['a Nuxt project with a server', emptyFiles('nuxt.config.ts', 'app/pages/index.vue', 'app/pages/a.vue'), 'public'],
  [
    'a static Nuxt site',
    {
      'nuxt.config.ts': '',
      'package.json': '{ "scripts": { "build": "nuxt generate" } }',
      '.output/public/index.html': PAGE,
      '.output/public/a/index.html': `${PAGE}.`,
    },
    '.output/public',
  ],
])('%s gets a config that lists its pages', async (found, files, out) => {
  const { cwd, said, config } = await initIn(files, SITE)
  expect(said).toContain(`Found ${found},`)
  expect(config).toContain(`out: '${out}',`)
  expect((await generatedIn(cwd)).paths).toEqual(['/', '/a'])
})

test.each([
  { ...dependingOn('vue-router'), 'vite.config.js': '' },
  {
    'build/index.html':
      '<title>App</title><noscript>Turn on JavaScript</noscript><div id="root"></div><script src="a.js"></script>',
  },
])('a one-page app is explained, and gets a list to fill in', async (files) => {
  const { cwd, said } = await initIn(files, SITE)
  expect(said).toMatch(/Found a one-page app.*exist only in the browser.*List your pages/s)
  expect((await generatedIn(cwd)).paths).toEqual(['/'])
})

test.each([
  ['5.0.4', 'ts'],
  ['4.9.5', 'mjs'],
])('with TypeScript %s, the config is a .%s file', async (version, ending) => {
  const manifest = JSON.stringify({ version })
  const files = {
    'tsconfig.json': '{}',
    'node_modules/typescript/package.json': manifest,
    'node_modules/mapwright/package.json': manifest,
  }
  expect((await initIn(files)).said).toContain(`Wrote mapwright.config.${ending}.`)
})

test('only the first build has notes on robots.txt and the guard', async () => {
  const { cwd } = await initIn({ 'dist/index.html': PAGE }, SITE)
  expect((await generatedIn(cwd)).notes).toEqual([
    expect.stringContaining('robots.txt'),
    expect.stringContaining('no earlier sitemap'),
  ])
  expect((await generatedIn(cwd)).notes).toEqual([])
})

test('a build that empties its output is quiet about the line in robots.txt too', async () => {
  const files = { 'node_modules/a': '', 'dist/index.html': PAGE, 'dist/robots.txt': 'User-agent: *\n' }
  const { cwd } = await initIn(files, SITE)
  expect((await generatedIn(cwd)).notes).toContain('robots.txt now names the sitemap.')
  rmSync(join(cwd, 'dist'), { recursive: true })
  writeFiles(cwd, files)
  expect(await generatedIn(cwd)).toMatchObject({ notes: [], guard: 'passed' })
})

test('a nuxt.config that does not run is parsed, and what that cannot tell is named', async () => {
  const { said } = await initIn({
    'nuxt.config.ts': `import { locales } from 'absent'\nexport default { site: { url: '${SITE}' }, i18n: { locales } }`,
    'app.vue': '',
  })
  expect(said).toMatch(/for https:\/\/example.com\..*Cannot find module 'absent'.*could not tell the locales/s)
})
