import { hash } from 'node:crypto'
import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { gzipSync } from 'node:zlib'
import { describe, expect, test } from 'vitest'
import { evidenceDatesOf } from '../../src/check/project/evidence-dates.ts'
import { readProject } from '../../src/check/project/project.ts'
import { audit, history } from '../../src/index.ts'
import { auditText } from '../../src/report/audit-text.ts'
import { colorsFor } from '../../src/report/finding-text.ts'
import { findingOf, index, SITE, times, urlset } from '../check/audit/support.ts'
import { changingSite, noindex, sound } from '../check/project/changing-site.ts'
import { failure, startGoogle } from '../check/submit/google-stand-in.ts'
import { tempFolder } from '../support/files.ts'

const GOOGLEBOT = 'Mozilla/5.0 (compatible; Googlebot/2.1; +http://www.google.com/bot.html)'
const textOf = (report) => auditText(report, colorsFor({}))

function line(path, day, { status = 200, agent = GOOGLEBOT, ip = '66.249.66.1', second = 0 } = {}) {
  const time = `${String(day).padStart(2, '0')}/Jun/2025:10:00:${String(second).padStart(2, '0')} +0000`
  return `${ip} - - [${time}] "GET ${path} HTTP/1.1" ${status} 512 "-" "${agent}"\n`
}
const visit = (day) => line('/account?user=ada', day, { agent: 'Firefox/130.0', ip: '198.51.100.77' })
const saved = (content, name = 'access.log') => join(tempFolder({ [name]: content }), name)

/** A folder that lists these paths, and its project. */
function shop(paths) {
  const project = join(tempFolder(), 'shop.db')
  const listing = (listed) => ({ 'sitemap.xml': urlset(listed.map((path) => SITE + path)) })
  async function run({ listed = paths, files = listing(listed), ...options } = {}) {
    const rows = {}
    const onUrl = (row) => {
      rows[row.loc.slice(SITE.length)] = row
    }
    return { ...(await audit(tempFolder(files), { site: SITE, project, onUrl, ...options })), rows }
  }
  function datesOf(path) {
    const stored = readProject(project)
    const dates = evidenceDatesOf(stored, SITE + path)
    stored.close()
    return dates
  }
  return { project, run, datesOf }
}

describe('logs', () => {
  const PATHS = times(6, (at) => `/p/${at}`)

  test.each([1, 2, 3])(
    'overlapping parts, given over four audits, say what the whole logs say (seed %i)',
    async (seed) => {
      let state = seed
      const below = (end) => {
        state = (state * 48271) % 2147483647
        return state % end
      }
      const request = (day, ip) =>
        line(PATHS[below(5)], day, { ip, status: [200, 200, 304, 404, 503][below(5)], second: below(2) })
      // A log is cut between days, and two equal lines of one day are two requests.
      const servers = ['66.249.66.1', '66.249.66.2'].map((ip) =>
        times(9, (day) => visit(day + 1) + times(below(9), () => request(day + 1, ip)).join('')),
      )
      const [a, b] = servers.map((days) => (from, to) => days.slice(from, to).join(''))
      const { run } = shop(PATHS)
      await run({ logs: [saved(a(0, 2 + below(3))), saved(b(6, 9))] })
      await run({ logs: saved(a(0, 6)) })
      await run({ logs: [saved(gzipSync(a(below(6), 9)), 'access.log.1.gz'), saved(a(7, 9))] })
      const parts = await run({ logs: saved(b(0, 7).replaceAll('\n', '\r\n')) })
      const whole = await run({ logs: [saved(a(0, 9)), saved(b(0, 9))], project: undefined })

      const saidBy = ({ logs: { from, to, days, crawlers, perDay, statuses, patterns }, coverage, rows }) => ({
        ...{ from, to, days, crawlers, perDay, statuses, patterns, coverage },
        rows: Object.values(rows).map(({ crawls, crawledAt, crawlStatus }) => [crawls, crawledAt, crawlStatus]),
      })
      expect(whole.logs.crawlers[0].fetches).toBeGreaterThan(40)
      expect(saidBy(parts)).toEqual(saidBy(whole))
      expect(saidBy(await run())).toEqual(saidBy(whole))
    },
  )

  test('kept logs are dated, cover only their days, and say nothing of what was listed since', async () => {
    const { run, datesOf } = shop(['/a', '/b'])
    const tree = (...children) => ({
      'sitemap.xml': index(...children.map((name) => `${SITE}/${name}.xml`)),
      ...Object.fromEntries(children.map((name) => [`${name}.xml`, urlset(`${SITE}/${name}`)])),
    })
    const fetched = ['/sitemap.xml', '/a.xml', '/b.xml', '/a'].map((path) => line(path, 2)).join('')
    await run({ files: tree('a', 'b'), logs: saved(fetched + times(4, (day) => visit(day + 1)).join('')) })
    const second = await run({ files: tree('a', 'b'), logs: saved(line('/a', 20) + visit(21) + visit(22)) })
    expect(second.logs).toMatchObject({ days: 7, keptDays: 4, lines: 3 })
    expect(findingOf(second, 'url-not-crawled').places).toMatchObject([{ loc: `${SITE}/b` }])

    for (const _ of times(2, String)) {
      const later = await run({ files: tree('a', 'b', 'new') })
      expect(later.findings.filter(({ baseline }) => baseline !== 'known')).toEqual([])
      expect(['/a', '/b', '/new'].map((path) => later.rows[path].crawls)).toEqual([2, 0, undefined])
      expect(textOf(later)).toMatch(/2025-06-01 to 2025-06-22 \(7 days\), saved in the project.* days ago/)
    }
    expect(datesOf('/a').firstCrawledAt).toBe(Date.UTC(2025, 5, 2, 10))
    expect(datesOf('/b').firstCrawledAt).toBeUndefined()
  })

  test('a fetch counts once its URL is listed, and ranges correct the lines that they are given with', async () => {
    const { run } = shop(['/a'])
    const logs = saved(line('/a', 1) + line('/a', 2, { ip: '203.0.113.9', status: 503 }) + line('/p?id=7', 1))
    const crawlerRanges = saved('{"prefixes":[{"ipv4Prefix":"66.249.66.0/24"}]}', 'googlebot.json')
    expect((await run({ logs })).rows['/a']).toMatchObject({ crawls: 2, crawlStatus: 503 })
    const { rows, logs: summary } = await run({ logs, crawlerRanges, listed: ['/a', '/p?id=7'] })
    expect([rows['/a'].crawls, rows['/a'].crawlStatus, rows['/p?id=7'].crawls]).toEqual([1, 200, 1])
    expect(summary.crawlers).toEqual([{ name: 'Googlebot', fetches: 2, impostors: 1, isVerified: true }])
    expect([summary.statuses, summary.perDay]).toEqual([{ 200: 2 }, [{ day: '2025-06-01', fetches: { Googlebot: 2 } }]])
  })

  test('an audit that fails in or after its logs counts nothing twice, and an empty log is no fault', async () => {
    const { run } = shop(['/a'])
    const logs = saved(line('/a', 1) + line('/a', 1))
    await expect(run({ logs: [logs, saved('no log')] })).rejects.toThrow('no line that can be read')
    await expect(run({ logs, onUrl: () => Promise.reject(new Error('late')) })).rejects.toThrow('late')
    for (const given of [logs, saved('')]) {
      const { rows, logs: summary } = await run({ logs: given })
      expect([rows['/a'].crawls, summary.crawlers[0].fetches]).toEqual([2, 2])
    }
  })

  test('of what only logs know, the project holds no more than an indexable page', async () => {
    const { run, routes, folder, project, origin } = await changingSite(['/a'])
    Object.assign(routes, { '/forgotten': sound('/forgotten'), '/invoice-k3y': noindex('/invoice') })
    const fetched = ['/a', '/forgotten', '/invoice-k3y', '/gone-t0ken', '/s3cret/one', '/a?mail=ada']
    await run({ logs: saved(visit(1) + fetched.map((path) => line(path, 1)).join(''), 'ada.log') })
    expect((await run()).rows['/forgotten']).toMatchObject({ verdict: 'unlisted', crawls: 1 })
    expect(readdirSync(folder)).toEqual(['shop.db'])
    expect(readFileSync(project, 'latin1').match(/k3y|t0ken|s3cret|\bada\b|Firefox|198\.51|66\.249/g)).toBeNull()
    // SQLite writes a key as its bytes, after zeros if the first is large.
    const hasHash = (path) => readFileSync(project).includes(hash('sha256', origin + path, 'buffer').subarray(0, 6))
    expect(fetched.filter(hasHash)).toEqual(['/a', '/forgotten'])
  })

  test('old fetches are dropped but for the first and the last, and old logs count nothing twice', async () => {
    const { run, datesOf } = shop(['/a', '/b'])
    const june = saved([1, 2, 3].map((day) => line('/a', day) + line('/b', day)).join(''))
    await run({ logs: june })
    await run({ logs: saved(line('/a', 1).replace('Jun', 'Dec')) })
    const { rows, logs } = await run()
    expect([rows['/a'].crawls, rows['/b'].crawledAt, logs.statuses]).toEqual([2, '2025-06-03T10:00:00Z', { 200: 1 }])
    expect(datesOf('/a').firstCrawledAt).toBe(Date.UTC(2025, 5, 1, 10))
    expect((await run({ logs: june })).logs.crawlers[0].fetches).toBe(7)
  })
})

describe('Search Console', () => {
  const performance = (to, rows) => ({
    'Chart.csv': `Date,Clicks,Impressions,CTR,Position\n${to.slice(0, 8)}01,1,1,1%,1\n${to},1,1,1%,1`,
    'Pages.csv': `Top pages,Clicks,Impressions,CTR,Position\n${rows.map((row) => `${SITE}${row},90,1%,1`).join('\n')}`,
  })
  const notIndexed = (day, path) => ({
    'Chart.csv': `Date,Affected pages\n${day},1`,
    'Table.csv': `URL,Last crawled\n${SITE}${path},2025-01-01`,
    'Metadata.csv': 'Property,Value\nSitemap,All known pages\nIssue,Soft 404',
  })

  test('exports are kept by date: the newest figures stand, in whatever order they are given', async () => {
    const { run, datesOf } = shop(['/a', '/b', '/c'])
    const may = performance('2025-05-31', ['/a,5'])
    await run({ searchConsole: tempFolder(may) })
    await run({ searchConsole: [tempFolder(performance('2025-03-31', ['/a,40', '/b,7']))] })
    await run({ searchConsole: tempFolder(notIndexed('2025-06-10', '/b')) })
    for (const searchConsole of [tempFolder(may), undefined]) {
      const { rows, ...report } = await run({ searchConsole })
      expect(Object.values(rows).map(({ clicks, indexed }) => [clicks, indexed])).toEqual([
        [5, true],
        [7, false],
        [undefined, undefined],
      ])
      expect(report.searchConsole.sources).toHaveLength(3)
      expect(textOf(report)).toMatch(/\nPages\.csv, 2025-03-01 to 2025-03-31, kept from the audit of .* days ago/)
    }
    expect(datesOf('/b').indexStates).toEqual([
      { at: Date.parse('2025-03-31'), isIndexed: true },
      { at: Date.parse('2025-06-10'), isIndexed: false, reason: 'Soft 404' },
    ])
  })

  test('Search Analytics is kept, and a second call replaces the first', async () => {
    const rows = times(3, (at) => ({ keys: [`${SITE}/${at}`], clicks: at + 1, impressions: 10 }))
    const google = await startGoogle({ property: 'sc-domain:shop.dev', rows })
    const { run } = shop(['/0', '/1', '/2', '/3'])
    await google.call(run, { searchConsole: 'api' })
    rows[2].clicks = 1
    const asked = await google.call(run, { searchConsole: 'api' })
    const kept = await run()
    expect(Object.values(kept.rows).map(({ clicks }) => clicks)).toEqual([1, 2, 1, undefined])
    expect([kept.coverage, kept.funnel, kept.searchConsole.gaps]).toEqual([asked.coverage, asked.funnel, []])
    expect(kept.searchConsole.sources).toMatchObject([{ name: 'api', rows: 3, givenOn: expect.any(String) }])
  })

  const PATHS = times(40, (at) => `/p/${at}`)
  const verdictOf = (url) =>
    /\/p\/[12]$/.test(url) ? { verdict: 'NEUTRAL', coverageState: 'Soft 404' } : { verdict: 'PASS' }

  test('inspections add up to the whole site, recheck known faults, and are no change of the site', async () => {
    const google = await startGoogle({ property: 'sc-domain:shop.dev', inspect: verdictOf })
    const { run, project } = shop(PATHS)
    const faulty = new Set()
    let report
    for (const _ of times(4, String)) {
      google.inspected.length = 0
      report = await google.call(run, { inspect: 16 })
      expect(google.inspected).toHaveLength(16)
      expect(google.inspected).toEqual(expect.arrayContaining([...faulty]))
      for (const url of google.inspected) if (verdictOf(url).coverageState) faulty.add(url)
      const { low, high } = report.searchConsole.inspection.estimate
      expect([low <= 2, high >= 2]).toEqual([true, true])
    }
    expect([report.coverage.indexed, report.funnel.unknown]).toEqual([38, {}])
    expect(report.searchConsole.earlierInspections.urls).toBe(24)
    const { audits } = (await history(project)).projects[0]
    expect(audits.slice(1).map(({ changes }) => changes.broken)).toEqual([0, 0, 0])
    expect((await run()).coverage.indexed).toBe(38)
  })

  test('a resumed audit asks only for the answers that it lacks', async () => {
    let refusals = 0
    const inspect = (url) => (google.inspected.length > 13 && refusals++ < 7 ? failure(400, 'Not now') : verdictOf(url))
    const google = await startGoogle({ property: 'sc-domain:shop.dev', inspect })
    const { run } = shop(PATHS)
    const onUrl = () => Promise.reject(new Error('late'))
    await expect(google.call(run, { inspect: 20, onUrl })).rejects.toThrow('late')
    const answered = google.inspected.splice(0).slice(0, 13)
    await expect(google.call(run, { inspect: 20, onUrl })).rejects.toThrow('late')
    const resumed = await google.call(run, { inspect: 20 })
    expect([google.inspected.length, new Set([...answered, ...google.inspected]).size]).toEqual([7, 20])
    expect(resumed.searchConsole).toEqual((await google.call(shop(PATHS).run, { inspect: 20 })).searchConsole)
  })
})
