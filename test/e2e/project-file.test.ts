import {
  chmodSync,
  cpSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs'
import { join } from 'node:path'
import driver from 'node-sqlite3-wasm'
import { expect, onTestFinished, test, vi } from 'vitest'
import { readProject } from '../../src/check/project/project.ts'
import { audit } from '../../src/index.ts'
import { machine } from '../../src/model/processes.ts'
import { times } from '../check/audit/support.ts'
import { changingSite, noindex, standingsOf } from '../check/project/changing-site.ts'
import { namesIn } from '../support/files.ts'
import { actAsWindowsDrive } from '../support/windows-disk.js'

// Waits for a held file or a silent lock would only make these tests slow.
vi.mock('node:timers/promises', async (original) => ({ ...(await original()), setTimeout: async () => {} }))
vi.mock('../../src/model/retry.ts', async (original) => {
  const real = await original()
  return { ...real, sleep: (ms, signal) => real.sleep(ms === 500 ? 1 : ms, signal) }
})

const PATHS = times(30, (number) => `/p${number}`)
const DAY_MS = 86_400_000

function edit(path, sql) {
  const database = new driver.Database(path)
  database.exec(sql)
  database.close()
}

/** A site whose audit was stopped after 20 pages. `again` gives the next audit's notices, and the pages that it asked for. */
async function stoppedSite(before = () => {}) {
  const site = await changingSite(PATHS)
  await before(site)
  const stop = new AbortController()
  const stopped = await site.run({ stopSignal: stop.signal, onProgress: ({ pages }) => pages === 20 && stop.abort() })
  expect(stopped.stopped).toBe(true)
  async function again(options) {
    const notices = []
    site.requests.length = 0
    const report = await site.run({ onNotice: (text) => notices.push(text), ...options })
    return { report, notices: notices.join('\n'), asked: PATHS.filter((path) => site.asked(path).length > 0).length }
  }
  return { ...site, again }
}

function later(ms) {
  vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + ms, shouldAdvanceTime: true })
  onTestFinished(() => vi.useRealTimers())
}

test('a stopped audit goes on after six days, with another pace, credential and output, and leaves one file', async () => {
  const site = await stoppedSite()
  later(6 * DAY_MS)
  const options = {
    rate: 5000,
    timeout: 9,
    headers: { authorization: 'Bearer new' },
    record: join(site.folder, 'urls.csv'),
  }
  const { report, notices, asked } = await site.again(options)
  expect(notices).toMatch(/^Resuming the audit that began at \d{4}-/)
  expect([report.urls.confirmed, report.project.audits.length, site.asked('/a.xml').length > 0]).toEqual([31, 1, true])
  expect(asked).toBeLessThanOrEqual(11)
  expect(namesIn(site.folder)).toEqual(['shop.db', 'urls.csv'])
})

test.each([
  ['it lay idle for a week', () => later(7 * DAY_MS + 1000), 'has been idle for over a week'],
  ['its copy is damaged', ({ project }) => writeFileSync(`${project}-unfinished/copy`, 'x'.repeat(9000)), 'is damaged'],
  ['the project was deleted', ({ project }) => rmSync(project), 'is gone, so its unfinished audit is dropped'],
  [
    'another release made it',
    ({ project }) =>
      edit(`${project}-unfinished/copy`, "PRAGMA locking_mode = exclusive; UPDATE unfinished SET release = '0.0.1'"),
    'was made by Mapwright 0.0.1',
  ],
])('an audit begins anew when %s', async (_, change, notice) => {
  const site = await stoppedSite()
  change(site)
  const { report, notices, asked } = await site.again()
  expect([report.urls.confirmed, asked]).toEqual([31, 30])
  expect(notices).toMatch(notice)
})

test('a copy that is older than the project is dropped, as after a kill just behind the rename', async () => {
  const site = await stoppedSite()
  cpSync(`${site.project}-unfinished`, join(site.folder, 'saved'), { recursive: true })
  await site.again()
  cpSync(join(site.folder, 'saved'), `${site.project}-unfinished`, { recursive: true })
  const { report, notices } = await site.again()
  expect([report.project.audits.length, notices]).toEqual([2, expect.stringMatching('another version of')])
})

test('a damaged project costs its unfinished audit nothing', async () => {
  const site = await stoppedSite(({ run }) => run({ pages: 0 }))
  const backup = readFileSync(site.project)
  writeFileSync(site.project, backup.subarray(0, 20_000))
  await expect(site.run()).rejects.toThrow('is damaged')
  writeFileSync(site.project, backup)
  expect((await site.again()).notices).toMatch('Resuming')
})

test('a new fault that could not be told is new again', async () => {
  const site = await changingSite(['/a'])
  await site.run()
  site.routes['/a'] = noindex('/a')
  await expect(site.run({ onReport: () => Promise.reject(new Error('No mail')) })).rejects.toThrow('No mail')
  expect(standingsOf(await site.run())).toEqual(['page-noindex new 1'])
})

const OUTAGE = { status: 503, headers: { 'retry-after': '0' } }

test('a short audit that ends incomplete leaves nothing to resume', async () => {
  const site = await changingSite(['/a'])
  site.routes['/b.xml'] = OUTAGE
  expect((await site.run()).complete).toBe(false)
  expect(namesIn(site.folder)).toEqual(['shop.db'])
})

test('a long audit that ends incomplete may be retried for as long again, and retries do not prolong that', async () => {
  const site = await stoppedSite()
  const began = Date.now()
  site.routes['/b.xml'] = OUTAGE
  async function onDay(day) {
    vi.useRealTimers()
    later(began + day * DAY_MS - Date.now())
    // A new page, so that each retry has something to store.
    site.list([...PATHS, `/new${day}`])
    const { notices, asked } = await site.again()
    const until = Date.parse(/run it again before (.*)\./.exec(notices)?.[1])
    return [/Resuming|ended incomplete/.exec(notices)?.[0], asked === 30, Math.round((until - began) / DAY_MS)]
  }
  expect(await onDay(2)).toEqual(['Resuming', false, 4])
  expect(await onDay(3)).toEqual(['Resuming', false, 4])
  expect(await onDay(5)).toEqual(['ended incomplete', true, Number.NaN])
})

test('where a viewer keeps the file from being replaced, the work waits for the same command', async () => {
  const site = await changingSite(PATHS)
  await site.run({ pages: 0 })
  const undo = actAsWindowsDrive(site.folder, { open: ['shop.db'] })
  await expect(site.run().finally(undo)).rejects.toThrow(
    /another program has it open\. Close it there\. The same command/,
  )
  site.requests.length = 0
  expect((await site.run()).project.audits).toHaveLength(2)
  expect(site.asked('/p3')).toEqual([])
})

test('what the user adds between audits stays, and a change during one is kept beside the project', async () => {
  const site = await stoppedSite(async ({ run, project }) => {
    await run({ pages: 0 })
    edit(project, "CREATE TABLE notes (text); INSERT INTO notes VALUES ('before')")
  })
  edit(site.project, "INSERT INTO notes VALUES ('during')")
  const { notices, asked } = await site.again()
  const [, kept] = namesIn(site.folder)
  const notesIn = (name) => {
    const project = readProject(join(site.folder, name))
    onTestFinished(() => project.close())
    return [...project.rows('SELECT text FROM notes')].map(({ text }) => text)
  }
  expect([notesIn('shop.db'), notesIn(kept)]).toEqual([['before'], ['before', 'during']])
  expect(notices).toMatch(`kept as ${join(site.folder, kept)}`)
  expect(asked).toBeLessThanOrEqual(11)
})

test.each([
  ['text', (path) => writeFileSync(path, 'https://shop.dev/\n'.repeat(20)), 'is no Mapwright project'],
  ['an empty file', (path) => writeFileSync(path, ''), 'is empty'],
  ['another database', (path) => edit(path, 'PRAGMA application_id = 0'), 'SQLite file of another program'],
  ['a later release', (path) => edit(path, 'PRAGMA user_version = 2'), /later release.*version 2.*Upgrade/],
  ['a project that is cut short', (path) => writeFileSync(path, readFileSync(path).subarray(0, 20_000)), 'is damaged'],
  [
    'a project that is being written',
    (path) => writeFileSync(`${path}-journal`, '\xd9'),
    'Another program has changes',
  ],
  [
    'another site',
    (path) => edit(path, "UPDATE site SET url = 'https://other.dev/'"),
    'is the project of https://other.dev/',
  ],
])('%s is refused, and stays untouched', async (kind, change, message) => {
  const site = await changingSite(['/a'])
  await site.run({ pages: 0 })
  change(site.project)
  const state = () => [namesIn(site.folder), readFileSync(site.project, 'base64'), statSync(site.project).mtimeMs]
  const before = state()
  await expect(site.run()).rejects.toThrow(message)
  if (kind !== 'another site') expect(() => readProject(site.project).summaries()).toThrow(message)
  expect(state()).toEqual(before)
})

test('an audit of another site costs an unfinished one nothing, and a first try that failed binds the file to no site', async () => {
  const [site, other] = [await stoppedSite(), await changingSite(['/a'])]
  await expect(other.run({ project: site.project })).rejects.toThrow('Give each site its own project')
  expect((await site.again()).asked).toBeLessThanOrEqual(11)

  await expect(site.run({ project: other.project, logs: join(site.folder, 'absent.log') })).rejects.toThrow(
    'absent.log',
  )
  expect((await other.run()).complete).toBe(true)
})

test("a preview is refused while the live site's audit is unfinished, which then goes on", async () => {
  const [site, preview] = [await stoppedSite(), await changingSite(['/a'])]
  await expect(preview.run({ site: site.origin, project: site.project })).rejects.toThrow(
    'unfinished audit of the live',
  )
  expect((await site.again()).notices).toMatch('Resuming')
})

test('a second audit is refused, and the first one finishes', async () => {
  const site = await changingSite(['/a'])
  const onReport = () =>
    expect(site.run()).rejects.toMatchObject({ code: 'busy', message: expect.stringMatching(`process ${process.pid}`) })
  expect((await site.run({ onReport })).complete).toBe(true)
  expect(namesIn(site.folder)).toEqual(['shop.db'])
})

test('of audits that start together, only one runs at a time', async () => {
  const site = await changingSite(['/a'])
  const results = await Promise.allSettled(times(3, () => site.run()))
  const refusals = results.flatMap(({ reason }) => reason?.code ?? [])
  expect(refusals.filter((code) => code !== 'busy')).toEqual([])
  expect((await site.run()).project.audits).toHaveLength(4 - refusals.length)
  expect(refusals.length).toBeLessThan(3)
})

test.each([
  ['whose process id is in use again', () => `lock-${machine()}-${process.pid}-1-abc`],
  ['of another container', () => `lock-1-${process.pid}-1-abc`],
])('a silent lock %s is cleared', async (_, marker) => {
  const site = await stoppedSite()
  writeFileSync(join(`${site.project}-unfinished`, marker()), '')
  mkdirSync(`${site.project}-unfinished/copy.lock`)
  expect((await site.again()).notices).toMatch('Resuming')
  expect(namesIn(site.folder)).toEqual(['shop.db'])
})

test('an audit that has lost its lock leaves the project alone', async () => {
  const site = await changingSite(['/a'])
  const folder = `${site.project}-unfinished`
  const onReport = () =>
    rmSync(
      join(
        folder,
        readdirSync(folder).find((name) => name.startsWith('lock-')),
      ),
    )
  await expect(site.run({ onReport })).rejects.toThrow('another one took over')
  expect((await site.run()).project.audits).toHaveLength(1)
})

test('the project may be no other file of the audit', async () => {
  const { run, folder } = await changingSite([])
  const path = join(folder, 'shop.csv')
  for (const option of ['record', 'logs', 'searchConsole']) {
    await expect(run({ project: path, [option]: path })).rejects.toThrow('Give the project its own file')
  }
  await expect(run({ project: folder })).rejects.toThrow('it is a folder')
  expect(namesIn(folder)).toEqual([])
})

test.skipIf(process.platform === 'win32')('a link stays a link, and a private project stays private', async () => {
  const { run, folder, project } = await changingSite(['/a'])
  const real = join(folder, 'new', 'real.db')
  await run({ project: real })
  writeFileSync(join(folder, 'any.txt'), '')
  expect(statSync(real).mode).toBe(statSync(join(folder, 'any.txt')).mode)
  symlinkSync(real, project)
  chmodSync(real, 0o600)
  expect((await run()).project.audits).toHaveLength(2)
  expect([lstatSync(project).isSymbolicLink(), statSync(real).mode & 0o777]).toEqual([true, 0o600])
})

test('no byte of a project, finished or not, holds a header, a cookie or a password', async () => {
  const site = await changingSite(PATHS)
  const { origin, routes, project, folder } = site
  for (const path of ['/', ...PATHS]) {
    routes[path] = {
      body: `${routes[path]}<a href="/p1">1</a>`,
      headers: { etag: '"1"', 'set-cookie': 'id=SECRET-of-server' },
    }
  }
  routes['/sitemap.xml?token=SECRET-in-query-0123456789'] = routes['/sitemap.xml']
  const target = `${origin.replace('//', '//SECRET-user:SECRET-password@')}/sitemap.xml?token=SECRET-in-query-0123456789`
  const headers = { cookie: 'id=SECRET-cookie', 'x-bypass': 'SECRET-header' }
  const options = { project, headers, userAgent: 'SECRET-agent', crawl: true, pages: 'all' }
  const bytes = () =>
    readdirSync(folder, { recursive: true, withFileTypes: true })
      .filter((entry) => entry.isFile())
      .map(({ parentPath, name }) => readFileSync(join(parentPath, name), 'latin1'))
      .join()
  const secrets = () => new RegExp(`SECRET|${site.requests.at(-1).headers.authorization.slice('Basic '.length, -2)}`)
  const stop = new AbortController()
  await audit(target, { ...options, stopSignal: stop.signal, onProgress: ({ pages }) => pages === 20 && stop.abort() })
  expect([bytes().includes('/p1'), bytes().match(secrets())?.[0]]).toEqual([true, undefined])
  expect((await audit(target, options)).urls.listed).toBe(31)
  expect([bytes().includes('/p1'), bytes().match(secrets())?.[0]]).toEqual([true, undefined])
})
