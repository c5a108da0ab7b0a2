import { readFileSync, rmSync, utimesSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { times, urlset } from '../check/audit/support.ts'
import { noindex, sound } from '../check/project/changing-site.ts'
import { cli, cliJson } from '../support/cli.ts'
import { namesIn, tempFolder, writeFiles } from '../support/files.ts'
import { mustRun } from '../support/run.ts'
import { startNginx } from './nginx.ts'

const PAGES = ['index.html', ...times(11, (number) => `item-${number}.html`)]
const [BROKEN, DELETED] = [PAGES[1], PAGES[2]]
const sitemapOf = (origin, pages) => urlset(pages.map((name) => `${origin}/${name.replace('index.html', '')}`))

test('a site behind nginx lives through a regression, a repair and a deletion', async () => {
  const { origin, root, accessLog } = await startNginx((origin) => ({
    'robots.txt': `Sitemap: ${origin}/sitemap.xml`,
    'sitemap.xml': sitemapOf(origin, PAGES),
    ...Object.fromEntries(PAGES.map((name) => [name, sound(name)])),
  }))
  const cwd = tempFolder()
  let time = Date.now() / 1000 - 1000
  // nginx's validators count whole seconds, and these days pass in less.
  function deploy(files) {
    writeFiles(root, files)
    time += 100
    for (const name of Object.keys(files)) utimesSync(join(root, name), time, time)
  }
  /** With the statuses that nginx logged for the items during this audit. */
  async function audit(...args) {
    const logged = readFileSync(accessLog, 'utf8').length
    const result = await cli(['audit', origin, '--project', 'shop.db', '--pages', 'all', ...args], { cwd })
    const lines = readFileSync(accessLog, 'utf8').slice(logged)
    const statuses = [...lines.matchAll(/GET \/(item-\d+\.html) HTTP\/1\.1" (\d+)/g)]
    const withStatus = (wanted) => statuses.filter(([, , status]) => status === wanted).map(([, name]) => name)
    return { ...result, whole: withStatus('200'), unchanged: withStatus('304') }
  }

  const first = await audit()
  expect([first.code, first.unchanged]).toEqual([0, []])

  deploy({ [BROKEN]: noindex(BROKEN) })
  const regression = await audit('--format', 'markdown')
  expect([regression.code, regression.whole, regression.unchanged.length]).toEqual([1, [BROKEN], 10])
  expect(regression.stdout).toContain('`page-noindex`, 1 page (new since the last audit)')

  const known = await audit()
  expect([known.code, known.whole]).toEqual([0, [BROKEN]])
  expect(known.stdout).toMatch(/page-noindex {2}1 page {2}\(known from the last audit\)/)

  deploy({ [BROKEN]: sound(BROKEN) })
  const repair = await audit()
  expect(repair.code).toBe(0)
  expect(repair.stdout).toContain(`Fixed since the last audit:\n  page-noindex: 1 page, ${origin}/${BROKEN}`)

  rmSync(join(root, DELETED))
  deploy({ 'sitemap.xml': sitemapOf(origin, PAGES.toSpliced(2, 1)) })
  const deletion = await audit('--format', 'csv')
  expect([deletion.code, deletion.whole, deletion.unchanged.length]).toEqual([0, [], 10])
  expect(deletion.stdout).toContain(`${origin}/${DELETED},delisted,`)

  const { audits } = (await cliJson(['history', 'shop.db'], { cwd })).json.projects[0]
  expect(audits.map(({ passed, urls }) => [passed, urls.listed, urls.dropped])).toEqual([
    [true, 12, 0],
    [false, 12, 1],
    [true, 12, 1],
    [true, 12, 0],
    [true, 11, 0],
  ])
  const repaired = await cliJson(['why', `${origin}/${BROKEN}`, '--project', 'shop.db'], { cwd })
  expect([repaired.code, repaired.json.history]).toEqual([
    0,
    [
      { at: audits[0].auditedAt, change: 'listed', verdict: 'confirmed', rules: [] },
      { at: audits[1].auditedAt, change: 'broken', verdict: 'dropped', rules: ['page-noindex'] },
      { at: audits[3].auditedAt, change: 'repaired', verdict: 'confirmed', rules: [] },
    ],
  ])
  const deleted = await cli(['why', `/${DELETED}`, '--project', 'shop.db'], { cwd })
  expect(deleted.code).toBe(1)
  expect(deleted.stdout).toMatch(/^History .* listed: confirmed\n.* delisted$/m)

  const sql = 'SELECT verdict, count(checked_at) FROM url_status GROUP BY verdict'
  const { stdout } = await mustRun('sqlite3', ['-readonly', 'shop.db', sql], { cwd })
  expect([stdout, namesIn(cwd)]).toEqual(['confirmed|11\ndelisted|1\n', ['shop.db']])
})
