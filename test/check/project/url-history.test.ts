import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { why } from '../../../src/index.ts'
import { colorsFor } from '../../../src/report/finding-text.ts'
import { whyText } from '../../../src/report/why-text.ts'
import { namesIn, tempFolder, writeFiles } from '../../support/files.ts'
import { dated, page, times } from '../audit/support.ts'
import { changingSite, noindex, query, sound } from './changing-site.ts'

const PATHS = times(9, (number) => `/p${number}`)
const logLine = (path) =>
  `66.249.66.1 - - [01/May/2025:10:00:00 +0000] "GET ${path} HTTP/1.1" 200 9 "-" "Googlebot/2.1"\n`

/** `/p0` is listed, read, broken, repaired, broken again and delisted. `/p1` stays broken, and `/late` is never read. */
async function siteWithPast() {
  const site = await changingSite(PATHS)
  const { routes, run, list } = site
  const reports = [await run({ pages: 0 }), await run()]
  routes['/p1'] = noindex('/p1')
  for (const body of [noindex, sound, noindex]) {
    routes['/p0'] = body('/p0')
    reports.push(await run())
  }
  list([...PATHS.slice(1), '/late'])
  reports.push(await run({ pages: 0 }))
  return { ...site, times: reports.map(({ auditedAt }) => auditedAt), rows: reports.at(-1).rows }
}

test("why tells a URL's history, and the manual's queries run on the views", async () => {
  const { project, folder, origin, times, rows } = await siteWithPast()
  const before = readFileSync(project)
  const report = await why('/p0', { project })
  expect(report.history).toEqual(
    [
      ['listed', 'unchecked', []],
      ['read', 'confirmed', []],
      ['broken', 'dropped', ['page-noindex']],
      ['repaired', 'confirmed', []],
      ['broken', 'dropped', ['page-noindex']],
      ['delisted', 'delisted', []],
    ].map(([change, verdict, rules], index) => ({ at: times[index], change, verdict, rules })),
  )
  expect(whyText(report, colorsFor({}))).toMatch(
    /^History +[\d-]+ {2}listed.*\n.*\n.* broken: dropped \(page-noindex\)$/m,
  )
  expect(whyText(await why(`${origin}/never`, { project }), colorsFor({}))).toContain(
    'no audit of the project has met it',
  )
  expect([readFileSync(project).equals(before), namesIn(folder)]).toEqual([true, ['shop.db']])
  expect([rows['/p2'].checkedAt, rows['/p0'].checkedAt, rows['/late'].checkedAt]).toEqual([
    times[4],
    times[4],
    undefined,
  ])

  expect(report.answer).toContain(`The audit of ${times[5].slice(0, 10)} was the first to miss it`)
  expect((await why('/p1', { project })).answer).toContain(`The audit of ${times[2].slice(0, 10)} first saw this.`)

  const manual = readFileSync(new URL('../../../docs/projects.md', import.meta.url), 'utf8')
  expect([...manual.matchAll(/```sql\n(.*?)```/gs)].map(([, sql]) => query(project, sql))).toEqual([
    [{ url: `${origin}/p1`, rules: 'page-noindex', changed_at: times[2] }],
    [{ url: `${origin}/late`, checked_at: null }],
    [{ url: `${origin}/p0`, times: 2 }],
  ])
  expect(query(project, "SELECT * FROM url_status WHERE url LIKE '%/p0'")).toEqual([
    {
      url: `${origin}/p0`,
      verdict: 'delisted',
      rules: '',
      changed_at: times[5],
      first_listed_at: times[0],
      checked_at: times[4],
    },
  ])
})

test('why sets the first crawl and the indexing among the changes, from what the project kept', async () => {
  const { run, project, origin, routes } = await changingSite(PATHS)
  const logs = tempFolder({ 'access.log': logLine('/p0') })
  const searchConsole = tempFolder({
    'Chart.csv': 'Date,Affected pages\n2025-06-10,1',
    'Table.csv': `URL,Last crawled\n${origin}/p0,2025-05-01`,
    'Metadata.csv': 'Property,Value\nSitemap,All known pages\nIssue,Soft 404',
  })
  const { auditedAt } = await run({ logs, searchConsole })
  routes['/p0'] = noindex('/p0')
  const report = await why('/p0', { project })
  expect(report).toMatchObject({
    firstCrawledAt: '2025-05-01T10:00:00Z',
    indexHistory: [{ at: '2025-06-10T00:00:00Z', indexed: false, reason: 'Soft 404' }],
    answer: expect.stringContaining('The project does not know of this yet.'),
  })
  expect(whyText(report, colorsFor({}))).toContain(
    [
      'History     2025-05-01  first fetch by Googlebot in the logs',
      '            2025-06-10  Search Console data says not indexed: Soft 404',
      `            ${auditedAt.slice(0, 10)}  listed`,
    ].join('\n'),
  )
})

test("why refuses another site's project, and makes none", async () => {
  const [one, other] = [await changingSite(PATHS), await changingSite(PATHS)]
  await one.run({ pages: 0 })
  await expect(why(`${other.origin}/p0`, { project: one.project })).rejects.toThrow('this URL is on another site')
  await expect(why(`${other.origin}/p0`, { project: other.project })).rejects.toThrow(other.project)
  expect(namesIn(other.folder)).toEqual([])
})

test('a date that moves, a sample and a harmless fault of the file change no state', async () => {
  const { run, list, routes, origin, project } = await changingSite(PATHS)
  await run()
  for (const day of [1, 2]) {
    list(PATHS.map((path) => dated(origin + path, `2025-05-0${day}`)))
    routes['/a.xml'] = { headers: { 'content-type': day === 1 ? 'image/png' : 'text/xml' }, body: routes['/a.xml'] }
    await run({ pages: 3 })
  }
  expect(query(project, 'SELECT count(*) AS changes FROM url_history')).toEqual([{ changes: 10 }])
})

test('a URL that only logs know is stored only once it was read and is an indexable page', async () => {
  const { run, routes, folder, project } = await changingSite(PATHS)
  Object.assign(routes, { '/open-page': sound('/open-page'), '/hidden-page': noindex('/hidden-page') })
  routes['/locked-page'] = page('', '<form><input type="password"></form>')
  const paths = ['/open-page', '/hidden-page', '/locked-page', '/gone-page']
  writeFiles(folder, { 'access.log': paths.map(logLine).join('') })
  const stored = () => paths.filter((path) => readFileSync(project).includes(path))
  await run({ logs: join(folder, 'access.log'), pages: 0 })
  expect(stored()).toEqual([])
  await run({ logs: join(folder, 'access.log') })
  expect(stored()).toEqual(['/open-page'])
})

test('the project holds no password of a listed URL', async () => {
  const { run, list, origin, project } = await changingSite(PATHS)
  list([...PATHS, `<url><loc>${origin.replace('//', '//ann:hunter2@')}/p0</loc></url>`])
  await run()
  expect(readFileSync(project).includes('hunter2')).toBe(false)
})
