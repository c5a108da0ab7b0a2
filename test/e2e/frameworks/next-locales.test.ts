import { readdirSync } from 'node:fs'
import { join } from 'node:path'
import { beforeAll, describe, expect, test } from 'vitest'
import { publishedLocs } from '../../support/files.ts'
import { expectClean, installExample, nextStart, rulesOf, SITE, suiteFolder } from './example-app.ts'

const URLS = 21
const parent = suiteFolder()
let app

beforeAll(async () => {
  app = await installExample('next-locales', parent, { packages: ['next-sitemap@4.2.3'] })
  await app.build()
})

test('the sitemap that prebuild wrote audits with no error and no warning', async () => {
  const report = await app.audit(await app.start(nextStart))
  expectClean(report, URLS)
  expect(rulesOf(report, 'warning')).toEqual([])
  expect(app.read('public/sitemap-pages-0.xml')).toContain(`hreflang="zh-TW" href="${SITE}/zh-TW/blog/gr%C3%B6%C3%9Fe"`)
})

test('nextBuild() finds the same pages in the build, and names the route that it cannot list', async () => {
  app.change({
    'build.config.js': `import { nextBuild } from 'mapwright/next'
      export default { site: '${SITE}', out: 'from-build', groups: { pages: nextBuild() } }`,
  })
  const { notes } = await app.json('generate', '--config', 'build.config.js')
  expect(publishedLocs(join(app.folder, 'from-build')).sort()).toEqual(publishedLocs(join(app.folder, 'public')).sort())
  expect(notes.join('\n')).toContain('none of their pages is listed: /[locale]/orders/[id].')
})

test('a move from next-sitemap loses no URL', async () => {
  app.change({ 'next-sitemap.config.cjs': `module.exports = { siteUrl: '${SITE}', outDir: 'before' }` })
  await app.run('npx', '--no', '--', 'next-sitemap', '--config', 'next-sitemap.config.cjs')
  const report = await app.json('diff', 'before', 'public', '--site', SITE)
  expect(report).toMatchObject({ code: 0, urls: { before: URLS, after: URLS, added: 0, removed: 0 } })
})

describe('the same app, broken', () => {
  /** Builds without `prebuild`, so that the files stay as the test leaves them. */
  async function auditChanged(files) {
    app.change(files)
    await app.run('npx', '--no', '--', 'next', 'build')
    return app.audit(await app.start(nextStart))
  }

  /** Moves the children out of `public`, into a route handler. */
  function childrenFromRoute() {
    const names = readdirSync(join(app.folder, 'public')).filter((name) => name.startsWith('sitemap-pages-'))
    return {
      ...Object.fromEntries(names.map((name) => [`public/${name}`, null])),
      'app/sitemaps/[id]/route.js': `const children = ${JSON.stringify(names.sort().map((name) => app.read(`public/${name}`)))}
        export async function GET(_, { params }) {
          return new Response(children[(await params).id], { headers: { 'content-type': 'application/xml' } })
        }`,
      'proxy.js': app.read('proxy.js').replace('_next|', '_next|sitemaps|'),
    }
  }

  test('children under /sitemaps/[id] put every URL out of scope', async () => {
    const index = app.read('public/sitemap.xml').replace(/\/sitemap-pages-(\d+)\.xml</g, '/sitemaps/$1<')
    const report = await auditChanged({ ...childrenFromRoute(), 'public/sitemap.xml': index })
    expect(rulesOf(report, 'error')).toEqual(['loc-out-of-scope'])
    expect(report).toMatchObject({ code: 1, urls: { listed: URLS, atRisk: URLS } })
  })

  test('a rewrite from the root to that route is seen', async () => {
    const report = await auditChanged({
      ...childrenFromRoute(),
      'next.config.js': `export default {
        rewrites: async () => [{ source: '/sitemap-pages-:id.xml', destination: '/sitemaps/:id' }],
      }`,
    })
    expect(rulesOf(report, 'error')).toEqual([])
    expect(rulesOf(report, 'warning')).toEqual(['sitemap-rewritten'])
    expect(report.urls.atRisk).toBe(report.urls.listed)
    expect(report.urls.listed).toBe(URLS)
    expect(report.urls.atRisk).toBeGreaterThan(0)
  })

  test('a naive proxy matcher is named as the cause of the redirects', async () => {
    const report = await auditChanged({
      'proxy.js': app.read('proxy.js').replace(/matcher: .*'/, "matcher: '/((?!_next).*)'"),
    })
    expect(report).toMatchObject({ code: 1, urls: { listed: 0 } })
    const finding = report.findings.find(({ rule }) => rule === 'sitemap-redirects')
    expect(JSON.stringify(finding.places)).toContain('/en/sitemap.xml')
    expect(finding.fix).toContain('matcher')
  })
})
