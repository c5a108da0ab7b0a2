import { execFile } from 'node:child_process'
import { readdirSync } from 'node:fs'
import { join } from 'node:path'
import { promisify } from 'node:util'
import fc from 'fast-check'
import { expect, onTestFinished, test, vi } from 'vitest'
import { SiteDatabase } from '../../../src/check/database/site-database.ts'
import { UrlMatcher } from '../../../src/check/evidence/url-matcher.ts'
import { audit } from '../../../src/index.ts'
import { parseSite } from '../../../src/model/site.ts'
import { parseUrl } from '../../../src/model/url.ts'
import { tempFolder } from '../../support/files.ts'
import { page, SITE, urlset } from './support.ts'

const smallSite = () => tempFolder({ 'sitemap.xml': urlset(`${SITE}/`), 'index.html': page() })

function useTemporaryFolder(folder) {
  vi.stubEnv('TMPDIR', folder)
  onTestFinished(() => vi.unstubAllEnvs())
}

function openDatabase() {
  const database = new SiteDatabase(SITE)
  onTestFinished(() => database.close())
  return database
}

test('only evidence loads the driver: serving and an audit of sitemaps and pages do not', async () => {
  const script = `
    import { createRequire } from 'node:module'
    const isLoaded = () => Object.keys(createRequire(import.meta.url).cache).some((path) => path.includes('sqlite'))
    const { createHandler } = await import('mapwright/serve')
    const { status } = await createHandler({ site: '${SITE}', source: ['/'] })(new Request('${SITE}/sitemap.xml'))
    const { audit } = await import('mapwright')
    await audit(process.argv[1], { onUrl() {} })
    const before = isLoaded()
    await audit(process.argv[1], { crawl: true })
    console.log(status, before, isLoaded())`
  const { stdout } = await promisify(execFile)(process.execPath, ['--input-type=module', '-e', script, smallSite()])
  expect(stdout.trim()).toBe('200 false true')
})

test('the database has no name on disk while it is in use, so no kind of stop can leave it behind', async () => {
  const [site, temporary] = [smallSite(), tempFolder()]
  useTemporaryFolder(temporary)
  const seen = []
  const report = await audit(site, { crawl: true, onProgress: () => seen.push(readdirSync(temporary).length) })
  expect([report.coverage.linked, new Set(seen), readdirSync(temporary)]).toEqual([1, new Set([0]), []])
})

test('a temporary folder that cannot be used is named', async () => {
  const site = smallSite()
  useTemporaryFolder(join(site, 'absent'))
  await expect(audit(site, { crawl: true })).rejects.toThrow(/temporary file in .*absent.*set TMPDIR/)
})

test('a full disk is a plain error, and the database still closes', () => {
  const database = openDatabase()
  database.row('PRAGMA max_page_count = 20')
  expect(() => database.urls.add(`${SITE}/${'a'.repeat(200_000)}`)).toThrow(/disk is full. Free some space/)
})

test('a URL that only logs name is not stored', () => {
  const database = openDatabase()
  const urls = new UrlMatcher(database.urls, parseSite(SITE))
  const known = urls.match(parseUrl(`${SITE}/known`), 'search-console')
  const secret = urls.match(parseUrl(`${SITE}/reset/t0ken`), 'logs')
  expect(urls.match(known.url, 'logs').id).toBe(known.id)
  expect([...database.rows('SELECT * FROM urls')]).toEqual([{ id: known.id, url: `${SITE}/known` }])
  expect(urls.find(secret.url).id).toBe(secret.id)
})

test('look-ups that read ahead give what single queries give, in any order', () => {
  const database = openDatabase()
  const sql = 'SELECT url_id AS id, source FROM performance WHERE url_id BETWEEN ? AND ?'
  for (let row = 0; row < 300; row++)
    database.run('INSERT INTO performance VALUES (?, ?, 0, 0, 0, 0)', (row * row) % 211, row)
  const runs = fc.array(fc.tuple(fc.nat(220), fc.nat(30)), { maxLength: 6 })
  const holds = fc.property(runs, (given) => {
    const rowsOf = database.rowsById(sql)
    const ids = given.flatMap(([first, length]) => Array.from({ length }, (_, at) => first + at))
    expect(ids.map((id) => rowsOf(id))).toEqual(ids.map((id) => [...database.rows(sql, id, id)]))
  })
  fc.assert(holds, { seed: 1, numRuns: 30 })
})
