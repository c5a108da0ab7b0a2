import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { history } from '../../../src/index.ts'
import { colorsFor } from '../../../src/report/finding-text.ts'
import { historyText } from '../../../src/report/history-text.ts'
import { historyHtml } from '../../../src/report/html/history.ts'
import { historyMarkdown } from '../../../src/report/markdown/history.ts'
import { cli } from '../../support/cli.ts'
import { times } from '../audit/support.ts'
import { changingSite, noindex, sound } from './changing-site.ts'

const textOf = (report) => historyText(report, colorsFor({}))
const paths = (count) => times(count, (at) => `/p${at}`)

/** Audited twice, with `broken` pages turning noindex in between. */
async function siteWith(listed, broken) {
  const site = await changingSite(paths(listed))
  await site.run()
  for (const path of paths(broken)) site.routes[path] = noindex(path)
  await site.run()
  return site
}

test('one project: a regression, a repair and a deletion, in every format', async () => {
  const { run, routes, list, project, folder, origin } = await siteWith(4, 2)
  routes['/p0'] = sound('/p0')
  await run()
  list(['/p0', '/p2', '/p3'])
  await run()
  const before = readFileSync(project)

  const outputs = ['h.html', 'h.csv', 'h.md', 'h.json', '-'].flatMap((name) => ['--output', name])
  const { stdout, code } = await cli(['history', 'shop.db', ...outputs], { cwd: folder })
  const read = (name) => readFileSync(join(folder, name), 'utf8')
  expect(code).toBe(0)
  expect(stdout.match(/(?<=^\d{4}-\S+ \S+ +)\d.*/gm).map((row) => row.replace(/ +/g, ' '))).toEqual([
    '5 5 0 0 0 0 first audit',
    '5 5 0 2 1 0 2 URLs broken; new error: page-noindex',
    '5 5 0 1 1 0 1 URL repaired',
    '4 4 0 0 0 0 1 URL delisted',
  ])
  expect(JSON.parse(read('h.json'))).toMatchObject({
    version: 1,
    projects: [{ site: `${origin}/`, audits: [5, 5, 5, 4].map((listed) => ({ urls: { listed } })) }],
  })
  expect(read('h.csv').match(/first|worse|better|steady/g)).toEqual(['first', 'worse', 'better', 'steady'])
  expect(read('h.md')).toContain('| 2 URLs broken; new error: page-noindex | 5 | 5 | 0 | 2 | 1 | 0 |')
  expect(read('h.html').match(/<svg [^>]*role="img" aria-label="[^:]*/g)).toHaveLength(2)
  expect(read('h.html')).not.toMatch(/<script|src=|href="(?!#|data:)|NaN/)

  const refused = await cli(['history', 'shop.db', '--output', 'shop.db'], { cwd: folder })
  expect([refused.code, readFileSync(project).equals(before)]).toEqual([2, true])
})

test('many projects: the worst change first, and those that cannot be read are named', async () => {
  const [steady, large, small] = [await siteWith(2, 0), await siteWith(11, 2), await siteWith(2, 1)]
  const [broken, absent] = ['<b>|x.db', 'absent.db'].map((name) => join(steady.folder, name))
  writeFileSync(broken, 'no database')
  const given = [steady.project, broken, large.project, absent, small.project, small.project]
  const report = await history(given)
  expect(report.projects.map(({ project }) => project)).toEqual([small.project, large.project, steady.project])
  expect(report.unread.map(({ project, problem }) => problem.includes(project))).toEqual([true, true])
  expect(textOf(report)).toContain('2 of 3 sites got worse, and 2 projects could not be read.')
  expect(historyMarkdown(report)).toContain('\\<b\\>\\|x.db')
  const page = historyHtml(report)
  expect([page.includes('&#60;b&#62;|x.db'), page.includes(steady.folder)]).toEqual([true, false])

  const { code, stdout, stderr } = await cli(['history', small.project, absent, '--format', 'csv'])
  expect([code, stdout.trim().split('\n').length, stderr.includes('absent.db')]).toEqual([2, 3, true])
  await expect(history(absent)).rejects.toThrow('absent.db')
})

test('what a rotating sample finds on an unchanged site is no change', async () => {
  const { run, routes, project } = await changingSite(paths(24))
  for (const path of paths(24).filter((_, at) => at % 4 === 0)) routes[path] = noindex(path)
  for (const pages of [3, 8, 12, 'all']) await run({ pages })
  const report = await history(project)
  const dropped = report.projects[0].audits.map(({ latest }) => latest.dropped)
  expect([dropped[0] < 6, dropped.at(-1)]).toEqual([true, 6])
  expect(textOf(report)).not.toMatch(/broken|repaired|new error|new warning/)
  const page = historyHtml(report)
  expect(page).toMatch(/Dropped or at risk: 6, no change found since \S+ plus \d among URLs not seen before/)
  expect(page).not.toMatch(/>Worse</)
})

test('a fault of most sampled pages is a change, though none of them was read before', async () => {
  const { run, routes, project } = await changingSite(paths(60))
  const { rows } = await run({ pages: 20 })
  for (const path of paths(60)) if (rows[path].verdict === 'unchecked') routes[path] = noindex(path)
  await run({ pages: 20 })
  expect(textOf(await history(project))).toContain('new error: page-noindex')
})
