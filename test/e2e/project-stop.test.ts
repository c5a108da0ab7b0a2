import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { join } from 'node:path'
import { expect, onTestFinished, test, vi } from 'vitest'
import { cli, startCli } from '../support/cli.ts'
import { namesIn, readText, tempFolder } from '../support/files.ts'
import { PATHS, resultsIn, shop, sqlite } from './project-site.ts'

const WAIT = { timeout: 60_000, interval: 20 }

/** Holds back one page, and so the audit, until `release` is called. */
function hold(site, path) {
  const route = site.routes[path]
  const reached = new Promise((resolve) => {
    site.routes[path] = (...exchange) => {
      site.routes[path] = route
      resolve(() => route(...exchange))
    }
  })
  return reached
}

test.each([
  ['SIGINT', 130],
  ['SIGTERM', 143],
])(
  '%s without a project writes what is known beside each output, and a whole audit removes that',
  async (signal, code) => {
    const site = await shop()
    const cwd = tempFolder({ 'r.json': 'the baseline' })
    const outputs = ['-', 'r.json', 'r.html', 'r.md', 'r.sarif', 'rows.ndjson'].flatMap((name) => ['--output', name])
    const args = ['audit', site.origin, '--pages', 'all', ...outputs, '--record', 'urls.csv.gz']
    const { child, finished } = startCli(args, { cwd })
    site.atRequest(60, () => {
      child.kill(signal)
      // As npm passes it on.
      child.kill(signal)
    })
    const result = await finished
    expect(result.code, result.stderr).toBe(code)
    expect(result.stdout).toMatch('The audit was stopped, and is incomplete.')
    expect(result.stderr).toMatch(/The partial report is in r\.partial\.json\..*--project/s)
    const names = ['r.html', 'r.json', 'r.md', 'r.sarif', 'rows.ndjson', 'urls.csv.gz']
    expect(namesIn(cwd)).toEqual(['r.json', ...names.map((name) => name.replace('.', '.partial.'))])
    expect(readText(cwd, 'r.json')).toBe('the baseline')
    const report = JSON.parse(readText(cwd, 'r.partial.json'))
    expect(report).toMatchObject({ complete: false, stopped: true, urls: { listed: 161 } })
    expect(Math.min(report.urls.confirmed, report.urls.unchecked)).toBeGreaterThan(0)
    for (const name of ['r.partial.html', 'r.partial.md'])
      expect(readText(cwd, name)).toMatch('was stopped, and is incomplete')

    await cli(args, { cwd })
    expect(namesIn(cwd)).toEqual(names)
  },
)

test('after Ctrl-C the same command goes on, at another pace and with another header', async () => {
  const site = await shop()
  const [whole, folder] = [tempFolder(), tempFolder()]
  await site.start(whole).finished
  const { child, finished } = site.start(folder)
  const release = await hold(site, '/p60')
  child.kill('SIGINT')
  expect(await finished).toMatchObject({ code: 130, stderr: expect.stringMatching('Run the same command to go on') })
  release()
  expect(JSON.parse(readText(folder, 'report.partial.json')).urls.confirmed).toBeGreaterThan(50)

  site.takeAsked()
  const { stderr } = await site.start(folder, {}, ['--rate', '900', '--header', 'x-token: new']).finished
  expect(stderr).toMatch('Resuming the audit')
  expect(site.takeAsked().length).toBeLessThan(PATHS.length - 50)
  expect([resultsIn(folder), namesIn(folder)]).toEqual([resultsIn(whole), ['report.json', 'shop.db', 'urls.csv.gz']])
})

test('a second signal ends the run at once', async () => {
  const site = await shop()
  const folder = tempFolder()
  const { child, output, finished } = site.start(folder)
  // After a crawl, the sitemap gets a few more seconds.
  site.routes['/sitemap.xml'] = () => {}
  await hold(site, '/p10')
  child.kill('SIGINT')
  await vi.waitFor(() => expect(output.stderr).toMatch('Press Ctrl-C again'), WAIT)
  child.kill('SIGTERM')
  expect((await finished).signal).toBe('SIGTERM')
  expect(namesIn(folder)).toEqual(['shop.db', 'shop.db-unfinished'])
})

test('a second audit is refused while the first is paused, or in another container', async () => {
  const site = await shop()
  const folder = tempFolder()
  const { child, finished } = site.start(folder)
  onTestFinished(() => child.kill('SIGKILL'))
  const release = await hold(site, '/p60')
  const refusal = {
    code: 2,
    stderr: expect.stringMatching(`Another audit \\(process ${child.pid}\\) is using the project`),
  }
  if (process.platform === 'linux') child.kill('SIGSTOP')
  expect(await site.start(folder).finished).toMatchObject(refusal)
  child.kill('SIGCONT')

  const elsewhere =
    "data:text/javascript,import os from 'os'; os.hostname = () => 'other'; (await import('module')).syncBuiltinESMExports()"
  expect(await site.start(folder, { nodeArgs: ['--import', elsewhere] }).finished).toMatchObject(refusal)
  release()
  expect((await finished).code).toBe(1)
  expect(namesIn(folder)).toEqual(['report.json', 'shop.db', 'urls.csv.gz'])
})

test('a project that is also an output is refused', async () => {
  const cwd = tempFolder({ 'sitemap.xml': '' })
  const result = await cli(['audit', 'sitemap.xml', '--project', 'a.json', '--output', './a.json'], { cwd })
  expect([result.code, result.stderr, namesIn(cwd)]).toEqual([
    2,
    expect.stringMatching('its own file'),
    ['sitemap.xml'],
  ])
})

/** A SQLite tool that stays open, and runs each statement that it is given. */
function openTool(path) {
  const script = `
import sqlite3, sys
connection = sqlite3.connect(sys.argv[1], isolation_level=None)
for sql in sys.stdin:
    try: print(connection.execute(sql).fetchall(), flush=True)
    except sqlite3.Error as error: print('error:', error, flush=True)
connection.close()`
  const tool = spawn('python3', ['-c', script, path])
  onTestFinished(() => tool.kill())
  return {
    async run(...statements) {
      let answer
      for (const sql of statements) {
        tool.stdin.write(`${sql}\n`)
        answer = String(await once(tool.stdout, 'data')).trim()
      }
      return answer
    },
    close: () => once(tool.stdin.end() && tool, 'close'),
  }
}

const NOTE = ['CREATE TABLE notes (text)', "INSERT INTO notes VALUES ('mine')"]

test.each([
  ['only reads', 'shop.db', ['BEGIN', 'SELECT count(*) FROM urls'], false],
  ["opens the audit's own copy", 'shop.db-unfinished/copy', ['PRAGMA wal_checkpoint(truncate)'], false],
  ['writes', 'shop.db', [...NOTE, 'DELETE FROM urls', 'VACUUM'], true],
  ['writes through a WAL', 'shop.db', ['PRAGMA journal_mode = wal', ...NOTE], true],
  ['has yet to commit', 'shop.db', ['PRAGMA cache_size = 1', 'BEGIN', 'DELETE FROM pages', ...NOTE], true],
])('a SQLite tool that %s during an audit harms nothing, and loses nothing', async (kind, name, statements, isKept) => {
  const site = await shop()
  const folder = tempFolder()
  const project = join(folder, 'shop.db')
  await site.start(folder).finished
  const { finished } = site.start(folder)
  const release = await hold(site, '/p60')
  const tool = openTool(join(folder, name))
  expect(await tool.run(...statements)).not.toMatch('error')
  release()
  const { code, stderr } = await finished
  expect(code, stderr).toBe(0)
  // Another tool would apply a journal that it finds beside the new file.
  expect(sqlite(project, 'PRAGMA integrity_check')).toEqual([['ok']])
  const commit = kind === 'has yet to commit' ? await tool.run('COMMIT') : '[]'
  await tool.close()

  expect(sqlite(project, 'PRAGMA integrity_check')).toEqual([['ok']])
  expect(sqlite(project, 'SELECT count(*) FROM audits')).toEqual([[2]])
  const kept = /kept as (.*\.db)\./.exec(stderr)?.[1]
  expect(kept !== undefined).toBe(isKept)
  // A commit to a file that has moved may fail, and the tool then says so.
  if (kept && commit === '[]') expect(sqlite(kept, 'SELECT * FROM notes')).toEqual([['mine']])
  expect((await site.start(folder).finished).code).toBe(0)
})
