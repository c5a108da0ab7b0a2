import { renameSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { beforeAll, beforeEach, describe, expect, test } from 'vitest'
import { locsIn } from '../../support/files.ts'
import { installNode } from '../../support/node-version.ts'
import { expectClean, installApp, installExample, listedPaths, SITE, servedPaths, suiteFolder } from './example-app.ts'

const PAGES = ['/', '/about/', '/blog/first-light/', '/blog/gr%C3%B6%C3%9Fe/', '/fr/', '/fr/about/']
const OLD_OPTIONS = `{
  filter: (page) => !page.includes('first-light'),
  serialize: (item) => ({ ...item, lastmod: item.url.endsWith('/about/') ? '2025-03-04T05:06:07.000Z' : undefined }),
  i18n: { defaultLocale: 'en', locales: { en: 'en-GB', fr: 'fr-CA' } },
}`
const parent = suiteFolder()

const preview = (port) => ['node_modules/.bin/astro', 'preview', '--host', '127.0.0.1', '--port', port]

describe.each([
  { name: 'Astro 5', astro: ['astro@5.18.2'], adapter: ['@astrojs/node@9.5.5'] },
  { name: 'Astro 7 on Node 22', astro: [], adapter: [], node: 22 },
])('$name', ({ astro, adapter, node }) => {
  let app
  let env

  beforeAll(async () => {
    env = node ? (await installNode(node, parent)).env : {}
    app = await installExample('astro-site', parent, { packages: [...astro, '@astrojs/sitemap@3.7.8'], env })
  })

  // Each test is another site, which the guard must not compare with the last.
  beforeEach(() => rmSync(join(app.folder, 'node_modules/.cache/mapwright'), { recursive: true, force: true }))

  const configured = (from, to) => ({ 'astro.config.js': app.read('astro.config.js').replace(from, to) })

  test('with no options, lists the indexable pages with their locales', async () => {
    app.change({ 'src/pages/row.astro': '---\nexport const partial = true\n---\n<li>Row</li>' })
    const { output } = await app.build()
    expect(output).toContain('10 URLs read: 6 written, 0 duplicate, 4 excluded')
    for (const reason of ['error-page', 'redirect', 'noindex', 'not-a-page']) expect(output).toContain(`1 ${reason}`)
    expect(await listedPaths(app, 'dist')).toEqual(PAGES)
    expect(app.read('dist/sitemap.xml')).toContain(`hreflang="fr" href="${SITE}/fr/about/"`)
    expectClean(await app.audit(await app.start(preview)), PAGES.length)
  })

  test('a second clean build is quiet, and the guard stops a third that loses its pages', async () => {
    const withPosts = (count) =>
      `mapwright({ groups: { posts: Array.from({ length: ${count} }, (_, n) => '/post/' + n) } })`
    app.change(configured('mapwright()', withPosts(300)))
    await app.build()
    expect((await app.build()).output).toMatch(/Published .*\n(?!.*\[mapwright\])/)
    app.change(configured(withPosts(300), withPosts(1)))
    const { code, output } = await app.tryBuild()
    expect(code).toBe(1)
    expect(output).toMatch(/count-drop.*MAPWRIGHT_ACCEPT_CHANGES set to 1/s)
  })

  test('follows base, trailingSlash and build.format, and puts extra groups in the same index', async () => {
    app.change(
      configured(
        'integrations: [mapwright()]',
        `base: '/docs', trailingSlash: 'never', build: { format: 'file' },
         integrations: [mapwright({ groups: { files: ['/terms.pdf'] } })]`,
      ),
    )
    app.change({ 'public/terms.pdf': '%PDF-1.4' })
    await app.build()
    const paths = [...PAGES, '/terms.pdf'].map((path) => `/docs${path}`.replace(/\/$/, '')).sort()
    expect(await listedPaths(app, 'dist', `${SITE}/docs`)).toEqual(paths)
    const report = await app.audit(`${await app.start(preview)}/docs/sitemap.xml`, `${SITE}/docs`)
    expectClean(report, paths.length)
    expect(report.files.map(({ url }) => url.slice(SITE.length)).sort()).toEqual([
      '/docs/sitemap-files-0.xml',
      '/docs/sitemap-pages-0.xml',
      '/docs/sitemap.xml',
    ])
  })

  test('a source that fails fails the build', async () => {
    app.change(
      configured('mapwright()', "mapwright({ groups: { posts: () => Promise.reject(new Error('CMS down')) } })"),
    )
    const { code, output } = await app.tryBuild()
    expect(code).toBe(1)
    expect(output).toMatch(/group "posts".*CMS down/)
  })

  test('a move from @astrojs/sitemap keeps the index URL, dates and links, and drops only the noindex page', async () => {
    const ours = app.read('astro.config.js')
    app.change({
      'astro.config.js': ours
        .replace("'mapwright/astro'", "'@astrojs/sitemap'")
        .replace('mapwright()', `mapwright(${OLD_OPTIONS})`),
      'mapwright.config.mjs': null,
    })
    await app.build()
    renameSync(join(app.folder, 'dist'), join(app.folder, 'before'))
    expect((await app.mapwright('init')).stdout).toContain('keeps its name, sitemap-index.xml')
    app.change({ 'astro.config.js': ours })
    await app.build()
    const diff = (list) => app.mapwright('diff', 'before/sitemap-index.xml', 'dist/sitemap-index.xml', '--list', list)
    expect(await diff('removed')).toMatchObject({ code: 0, stdout: `${SITE}/thanks/\n` })
    expect(await diff('added')).toMatchObject({ code: 0, stdout: '' })
    const xml = app.read('dist/sitemap-index.xml')
    expect(xml).toContain(`${SITE}/about/</loc><lastmod>2025-03-04T05:06:07`)
    expect(xml.match(/hreflang="(?:en-GB|fr-CA)"/g)).toHaveLength(
      app.read('before/sitemap-0.xml').match(/hreflang=/g).length,
    )
  })

  test('injected routes serve the built pages, and data that changed after the build', async () => {
    const served = await installExample('astro-on-demand', parent, { packages: [...astro, ...adapter], env })
    const { output } = await served.build()
    expect(output).toContain('listed only if a group gives them: /places/[id]')
    const origin = await served.start(() => ['dist/server/entry.mjs'], { PLACES: '25' })
    const report = await served.audit(origin)
    expectClean(report, 27)
    expect(report.files).toHaveLength(5)
    expect(report.findings.map(({ rule }) => rule)).toEqual(['index-lastmod-missing'])
    expect(await listedPaths(served, `${origin}/sitemap-pages-0.xml`)).toEqual(['/', '/today/'])
    expect((await fetch(`${origin}/sitemap-points-of-interest-3.xml`)).status).toBe(404)
  })

  test('of the pages that are rendered on request, those that the server answers for are listed', async () => {
    const paths = ['/', '/x', '/en/x', '/fr/x', '/guides/en/x', '/guides/EN', '/guides/fr/x', '/english', '/fr/en']
    const pages = paths.map((path) => [`src/pages${path}/index.astro`, `<title>${path}</title><p>On ${path}</p>`])
    const packages = node ? ['astro@7.5.3', '@astrojs/node@11.1.14'] : [...astro, ...adapter]
    const site = await installApp(Object.fromEntries(pages), parent, { packages, env })
    for (const prefixDefaultLocale of [false, true]) {
      site.change({
        'astro.config.js': `import node from '@astrojs/node'
import mapwright from 'mapwright/astro'
const i18n = { defaultLocale: 'en', locales: ['en', 'fr'], routing: { prefixDefaultLocale: ${prefixDefaultLocale} } }
const integrations = [mapwright({ locales: { codes: ['de', 'it'] } })]
export default { site: '${SITE}', output: 'server', adapter: node({ mode: 'standalone' }), i18n, integrations }`,
      })
      await site.run('npx', 'astro', 'build')
      const origin = await site.start(() => ['dist/server/entry.mjs'])
      expect(await listedPaths(site, 'dist/client')).toEqual(await servedPaths(origin, paths))
    }
  })

  test('a locale on its own domain gets its own sitemap, built and served', async () => {
    const config = (options) => `import node from '@astrojs/node'
import mapwright from 'mapwright/astro'
export default {
  site: '${SITE}',
  output: 'server',
  adapter: node({ mode: 'standalone' }),
  security: { allowedDomains: [{ hostname: 'example.com' }, { hostname: 'example.de' }] },
  i18n: { defaultLocale: 'en', locales: ['en', 'de'], domains: { de: 'https://example.de' } },
  integrations: [mapwright(${options})],
}`
    const pages = ['index', 'about', 'de/index', 'de/about'].map((name) => [
      `src/pages/${name}.astro`,
      `<title>${name}</title>`,
    ])
    const files = { ...Object.fromEntries(pages), 'mapwright.config.js': 'export default { stylesheet: true }' }
    const packages = node ? ['astro@7.5.3', '@astrojs/node@11.1.14'] : [...astro, ...adapter]
    const site = await installApp(files, parent, { packages, env })
    for (const options of ['', '{ onDemand: true }']) {
      site.change({ 'astro.config.js': config(options) })
      await site.run('npx', 'astro', 'build')
      const origin = await site.start(() => ['dist/server/entry.mjs'])
      const headers = { 'x-forwarded-host': 'example.de', 'x-forwarded-proto': 'https' }
      const get = async (path) => (await fetch(origin + path, { headers })).text()
      const xml = await get('/sitemap-example.de.xml')
      expect(locsIn(xml)).toEqual(['https://example.de/', 'https://example.de/about'])
      expect(xml).toContain(`hreflang="en" href="${SITE}/about"`)
      expect(await get('/about')).toContain('<title>de/about')
      expect(await get('/sitemap-example.de-style.css')).toContain('urlset')
      expect(locsIn(await (await fetch(`${origin}/sitemap.xml`)).text())).toEqual([`${SITE}/`, `${SITE}/about`])
    }
  })
})
