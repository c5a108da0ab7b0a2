// A project that a release wrote must open whole in every later one. To add the fixture of a new format version, give
// FIXTURE its folder and run this file once with MAPWRIGHT_MAKE_FIXTURE=1. A released fixture is never made again.
import { copyFileSync, mkdirSync, readFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { expect, onTestFinished, test, vi } from 'vitest'
import { readProject } from '../../../src/check/project/project.ts'
import { audit, history } from '../../../src/index.ts'
import { tempFolder } from '../../support/files.ts'
import { dated, liveSite, page, SITE, urlset } from '../audit/support.ts'
import { startGoogle } from '../submit/google-stand-in.ts'
import { fixedOf, noindex, sound, standingsOf } from './changing-site.ts'

const FIXTURE = 'test/fixtures/0.3.0/project.db'
const EVIDENCE = {
  'access.log': '66.249.66.1 - - [01/Jun/2025:10:00:00 +0000] "GET /a HTTP/1.1" 200 9 "-" "Googlebot/2.1"\n',
  'export/Pages.csv': `Top pages,Clicks,Impressions,CTR,Position\n${SITE}/a,7,90,1%,1\n`,
}

/** A loopback preview of the site. `run` audits it on a day of June 2025. */
async function preview(project) {
  const { origin, routes } = await liveSite(() => ({ '/robots.txt': `Sitemap: ${SITE}/sitemap.xml` }))
  const serve = (path, body) => {
    routes[path] = { body, headers: { etag: `"${body.length}"` } }
  }
  serve('/', page('', '<h1>Home</h1><a href="/a">A</a><a href="/b">B</a>'))
  for (const path of ['/a', '/b', '/old']) serve(path, sound(path))
  onTestFinished(() => vi.useRealTimers())
  function run(day, paths, options) {
    vi.useFakeTimers({ toFake: ['Date'], now: Date.UTC(2025, 5, day), shouldAdvanceTime: true })
    routes['/sitemap.xml'] = urlset(paths.map((path, index) => dated(SITE + path, `2025-05-1${index}`)))
    return audit(origin, { site: SITE, project, pages: 'all', ...options })
  }
  return { serve, run }
}

/** Two audits with every kind of evidence. Between them `/b` breaks, and `/old` is delisted. */
async function makeProject(project) {
  const { serve, run } = await preview(project)
  const folder = tempFolder(EVIDENCE)
  const google = await startGoogle({ property: 'sc-domain:shop.dev', inspect: () => ({ verdict: 'PASS' }) })
  const evidence = { logs: join(folder, 'access.log'), searchConsole: join(folder, 'export'), inspect: 4 }
  await google.call((options) => run(2, ['/', '/a', '/b', '/old'], options), evidence)
  serve('/b', noindex('/b'))
  await run(3, ['/', '/a', '/b'])
}

function query(path, sql) {
  const project = readProject(path)
  onTestFinished(() => project.close())
  return [...project.rows(sql)]
}

test('a project of 0.3.0 opens whole, and the next audit builds on it', async () => {
  const [project, fresh] = ['shop.db', 'fresh.db'].map((name) => join(tempFolder(), name))
  await makeProject(fresh)
  if (process.env.MAPWRIGHT_MAKE_FIXTURE) {
    mkdirSync(dirname(FIXTURE), { recursive: true })
    copyFileSync(fresh, FIXTURE)
  }
  copyFileSync(FIXTURE, project)
  expect(readFileSync(project, 'latin1')).not.toMatch(/mapwright-test-|66\.249/)

  const { projects } = await history(project)
  expect(projects[0].audits.map(({ auditedAt, urls }) => [auditedAt.slice(0, 10), urls.listed, urls.dropped])).toEqual([
    ['2025-06-02', 4, 0],
    ['2025-06-03', 3, 1],
  ])
  expect(query(project, 'SELECT url, verdict FROM url_status ORDER BY url').map(Object.values)).toEqual([
    [`${SITE}/`, 'confirmed'],
    [`${SITE}/a`, 'confirmed'],
    [`${SITE}/b`, 'dropped'],
    [`${SITE}/old`, 'delisted'],
  ])

  const { run } = await preview(project)
  const rows = []
  const unread = await run(4, ['/', '/a', '/b'], { pages: 0, onUrl: (row) => rows.push(row) })
  expect(standingsOf(unread)).toEqual(['page-noindex known 1'])
  expect(rows[1]).toMatchObject({ crawls: 1, clicks: 7, indexed: true, checkedAt: expect.stringMatching('2025-06-03') })
  expect(fixedOf(await run(5, ['/', '/a', '/b']))).toEqual(['page-noindex 1'])

  // This fails when the tables change, and no step upgrades a stored project.
  const tables = 'SELECT name, sql FROM sqlite_schema ORDER BY name'
  expect(query(project, tables)).toEqual(query(fresh, tables))
})
