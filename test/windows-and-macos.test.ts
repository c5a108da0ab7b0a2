import fs, { existsSync } from 'node:fs'
import { syncBuiltinESMExports } from 'node:module'
import path, { join } from 'node:path'
import { describe, expect, onTestFinished, test } from 'vitest'
import { Database } from '../src/check/database/sqlite.ts'
import { loadEnvFiles } from '../src/config/app-code.ts'
import { audit, diff, fromFile, why } from '../src/index.ts'
import { isInside, isSameFile, makeFolder } from '../src/model/paths.ts'
import { shellWord } from '../src/model/shell.ts'
import { cli, startCli } from './support/cli.ts'
import { namesIn, readText, tempFolder, writeFiles } from './support/files.ts'
import { actAsWindowsDrive } from './support/windows-disk.js'
import { failureOf, SITE, write } from './support/writing.ts'

const page = (text) =>
  `<!doctype html><html><head><title>${text}</title></head><body><main>${text}</main></body></html>`
const sitemap = (...paths) =>
  `<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">${paths.map((each) => `<url><loc>${SITE}${each}</loc></url>`).join('')}</urlset>`
const SMALL_SITE = { 'dist/sitemap.xml': sitemap('/'), 'dist/index.html': page('Home') }

function drive(files) {
  const folder = tempFolder(files)
  onTestFinished(actAsWindowsDrive(folder))
  return folder
}

const onWindows = (args, cwd, env) =>
  cli(args, { cwd, env, nodeArgs: ['--import', new URL('support/windows.js', import.meta.url).href] })

/** Runs `act` while some functions of Node's own modules are others. */
function withReplaced(replacements, act) {
  const originals = replacements.map(([owner, parts]) => [owner, Object.keys(parts).map((key) => [key, owner[key]])])
  for (const [owner, parts] of replacements) Object.assign(owner, parts)
  syncBuiltinESMExports()
  try {
    return act()
  } finally {
    for (const [owner, parts] of originals) Object.assign(owner, Object.fromEntries(parts))
    syncBuiltinESMExports()
  }
}

describe('on a disk that ignores letter case and Unicode forms', () => {
  test.each([
    ['List.csv', 'list.csv'],
    ['größe.csv', 'größe.csv'.normalize('NFD')],
  ])('a record never replaces the list %s', async (list, record) => {
    const folder = drive({ [list]: 'url\n/a\n' })
    const { message } = await failureOf({ source: fromFile(join(folder, list)), record: join(folder, record) })
    expect([message, readText(folder, list)]).toEqual([expect.stringContaining('which is an input'), 'url\n/a\n'])
  })

  test("an audit's record never replaces its evidence", async () => {
    const folder = drive({ ...SMALL_SITE, 'Pages.csv': `Top pages,Clicks,Impressions\n${SITE}/,1,2\n` })
    const options = { searchConsole: join(folder, 'Pages.csv'), record: join(folder, 'pages.csv') }
    await expect(audit(join(folder, 'dist'), options)).rejects.toThrow('which is an input')
  })

  test('a URL finds only the file that a host would find', async () => {
    const wrong = ['/Pricing/', '/About.html', '/caf%C3%A9/']
    const files = {
      'sitemap.xml': sitemap('/', '/Team/', ...wrong),
      'index.html': page('Home'),
      'pricing/index.html': page('Prices'),
      'about.html': page('About'),
      'Team/index.html': page('Team'),
      [`${'café'.normalize('NFD')}/index.html`]: page('Coffee'),
    }
    const folder = drive(files)
    expect(existsSync(join(folder, 'Pricing/index.html'))).toBe(true)
    const rows = []
    await audit(folder, { site: SITE, pages: 'all', onUrl: (row) => rows.push(row) })
    const confirmed = rows.filter(({ verdict }) => verdict === 'confirmed').map(({ loc }) => loc.slice(SITE.length))
    expect(confirmed).toEqual(['/', '/Team/'])
    expect((await why('/Pricing/', { target: folder })).page.status).not.toBe(200)
  })

  test('an index that misspells a child has lost it, but a user may misspell the target', async () => {
    const index = `<sitemapindex xmlns="http://www.sitemaps.org/schemas/sitemap/0.9"><sitemap><loc>${SITE}/Posts.xml</loc></sitemap></sitemapindex>`
    const folder = drive({ 'sitemap.xml': index, 'posts.xml': sitemap('/a') })
    expect((await audit(folder, { site: SITE })).urls.listed).toBe(0)
    expect((await audit(join(folder, 'POSTS.xml'), { site: SITE })).urls.listed).toBe(1)
  })

  test('two spellings of a folder are not two outputs, and a record in it is known to be published', async () => {
    const folder = drive({ 'dist/a.txt': '' })
    const domains = { de: { site: 'https://example.de', out: join(folder, 'Dist') } }
    const options = { out: join(folder, 'dist'), source: ['/a'] }
    const { message } = await failureOf({ ...options, locales: { codes: ['en', 'de'], default: 'en', domains } })
    expect(message).toContain('are one folder')
    const { report } = await write({ ...options, record: join(folder, 'DIST/urls.csv') })
    expect(report.notes.join()).toContain('is in the published folder')
  })

  test('a group that is renamed by letter case alone keeps its file', async () => {
    const out = drive()
    await write({ out, groups: { Blog: ['/a'], pages: ['/b'] }, urlsPerFile: 1 })
    const { locs } = await write({ out, groups: { blog: ['/a'], pages: ['/b'] }, urlsPerFile: 1 })
    expect(locs).toEqual([`${SITE}/a`, `${SITE}/b`])
  })
})

test.skipIf(process.platform !== 'linux')('on Linux, two files that differ in letter case are two', () => {
  const folder = tempFolder({ 'a.csv': '', 'A.csv': '' })
  const isSameAsA = (name) => isSameFile(join(folder, 'a.csv'), join(folder, name))
  expect(['./a.csv', 'A.csv', 'a.CSV'].map(isSameAsA)).toEqual([true, false, false])
})

test('Windows paths are compared, and their folders made, by the rules of Windows', () => {
  const { resolve, dirname, basename, join } = path.win32
  const made = []
  const disk = {
    existsSync: (name) => /^(?:d:\\|\\\\nas\\web\\)$/i.test(name),
    readdirSync: () => [],
    mkdirSync: (name) => made.push(name),
  }
  const replacements = [
    [path, { resolve, dirname, basename, join }],
    [fs, disk],
  ]
  const answers = withReplaced(replacements, () => ({
    same: [isSameFile('D:\\Site\\a.csv', 'd:/site/A.csv'), isSameFile('D:\\a.csv', 'E:\\a.csv')],
    inside: [isInside('d:/SITE/a.csv', 'D:\\site\\'), isInside('D:\\site2', 'D:\\site'), isInside('E:\\a', 'D:\\')],
    missing: ['D:\\', '\\\\nas\\web', 'D:\\a\\b'].map(makeFolder),
  }))
  expect([answers, made]).toEqual([
    { same: [true, false], inside: [true, false, false], missing: [[], [], ['D:\\a\\b', 'D:\\a']] },
    ['D:\\a\\b'],
  ])
})

test('the root of a drive takes a sitemap', async () => {
  expect((await write({ out: drive(), source: ['/a'] })).locs).toEqual([`${SITE}/a`])
})

test('a file that is open in Excel stops no other output in the root of a drive, and its result is kept', async () => {
  const cwd = tempFolder({ ...SMALL_SITE, 'urls.csv': 'earlier', 'urls-2.csv': 'other' })
  const outputs = ['--record', 'urls.csv', '--output', 'report.html', '--output', 'rows.ndjson']
  const { code, stderr } = await onWindows(['audit', 'dist', '--site', SITE, ...outputs], cwd, {
    OPEN_IN_EXCEL: 'urls.csv',
  })
  expect(stderr).toMatch(/^error: Cannot replace urls.csv, so the new result is in urls-3.csv\. .* close it\.$/m)
  expect(stderr).not.toContain('is in urls.csv')
  expect([code, ...namesIn(cwd)]).toEqual([
    2,
    'dist',
    'report.html',
    'rows.ndjson',
    'urls-2.csv',
    'urls-3.csv',
    'urls.csv',
  ])
  expect([readText(cwd, 'urls.csv'), readText(cwd, 'urls-2.csv')]).toEqual(['earlier', 'other'])
  expect(readText(cwd, 'urls-3.csv')).toContain(`${SITE}/,confirmed`)
})

test("a project waits for a virus scanner, and a file that is open in Excel stops no other of a history's", async () => {
  const cwd = tempFolder({ ...SMALL_SITE, 'h.csv': 'earlier' })
  const scanned = ['copy']
  onTestFinished(actAsWindowsDrive(cwd, { open: { includes: (name) => scanned.includes(name) && scanned.pop() } }))
  await audit(join(cwd, 'dist'), { project: join(cwd, 'shop.db') })
  expect(scanned).toEqual([])
  const args = ['history', 'shop.db', '--output', 'h.csv', '--output', 'h.html']
  const { code, stderr } = await onWindows(args, cwd, { OPEN_IN_EXCEL: 'h.csv', TEMP: tempFolder() })
  expect(stderr).toMatch(/^error: Cannot replace h.csv, so the new result is in h-2.csv\./)
  expect([code, ...namesIn(cwd)]).toEqual([2, 'dist', 'h-2.csv', 'h.csv', 'h.html', 'shop.db'])
})

test.each([
  ['https://shop.dev/größe/', 'https://shop.dev/größe/', 'https://shop.dev/größe/'],
  ['/a,b c>d', "'/a,b c>d'", "'/a,b c>d'"],
  ["/it's;\u2019$x", "'/it'\\''s;\u2019$x'", "'/it''s;\u2019\u2019$x'"],
])('a hint gives %s as one word to sh and to PowerShell', (text, ...words) => {
  expect([shellWord(text, 'linux'), shellWord(text, 'win32')]).toEqual(words)
})

test('a database opens where an open file cannot be removed, and is removed when it closes', () => {
  let folder
  function rmSync(name) {
    folder = name
    throw Object.assign(new Error('directory not empty'), { code: 'ENOTEMPTY' })
  }
  const database = withReplaced([[fs, { rmSync }]], () => new Database('CREATE TABLE t (a);'))
  expect(existsSync(folder)).toBe(true)
  database.close()
  expect(existsSync(folder)).toBe(false)
})

test.each([
  ['why', 'C:/Program Files/Git/pricing/', 'dist'],
  ['audit', 'dist', '--crawl', '--skip', 'C:/Program Files/Git/admin/**'],
])('%s names Git Bash when that has rewritten a path', async (...args) => {
  const { code, stderr } = await cli(args, { cwd: tempFolder(SMALL_SITE) })
  expect([code, stderr]).toEqual([2, expect.stringMatching(/Git Bash .* MSYS_NO_PATHCONV=1/)])
})

test.each(['text', 'csv', 'ndjson'])(
  'URLs as %s come through the > of Windows PowerShell unchanged',
  async (format) => {
    const cwd = tempFolder({ 'sitemap.xml': sitemap('/größe', '/a,😀') })
    const { stdout } = await onWindows(['urls', 'sitemap.xml', '--format', format], cwd)
    // It decodes each byte by a code page, and saves UTF-16.
    const saved = `\ufeff${Buffer.from(stdout).toString('latin1').replaceAll('\n', '\r\n')}`
    const name = `old.${format === 'text' ? 'txt' : format}`
    writeFiles(cwd, { [name]: Buffer.from(saved, 'utf16le') })
    const { urls } = await diff(join(cwd, name), join(cwd, 'sitemap.xml'))
    expect(urls).toMatchObject({ before: 2, added: 0, removed: 0 })
  },
)

test.each(['utf8', 'utf16le'])('a .env file in %s with a byte-order mark and CRLF is read', async (encoding) => {
  const folder = tempFolder({ '.env': Buffer.from('\ufeffFIRST_OF_ENV=größe\r\nSET_ALREADY=file\r\n', encoding) })
  process.env.SET_ALREADY = 'shell'
  onTestFinished(() => {
    for (const name of ['FIRST_OF_ENV', 'SET_ALREADY']) delete process.env[name]
  })
  await loadEnvFiles(folder)
  expect([process.env.FIRST_OF_ENV, process.env.SET_ALREADY]).toEqual(['größe', 'shell'])
})

test.each(['C:\\src\\@acme\\dist', 'C:/src/@acme/dist', '\\\\?\\C:\\src\\@acme\\dist'])(
  'a missing %s is no URL with a password',
  (target) => expect(audit(target)).rejects.toThrow('There is no file or folder'),
)

test.each([
  ['ends by itself', '', ''],
  ['waits before it exits, if its config keeps a timer', 'setInterval(() => {}, 1000)', 'exit after a wait'],
])('on Windows, where an exit just after a fetch may abort, a command %s', async (_, timer, said) => {
  const cwd = tempFolder({
    'mapwright.config.mjs': `${timer}
      const { exit, stdout } = process
      const { write } = stdout
      let wroteAt
      stdout.write = (...args) => ((wroteAt = Date.now()), write.apply(stdout, args))
      process.exit = () => (console.error(Date.now() - wroteAt < 100 ? 'exit at once' : 'exit after a wait'), exit())
      const source = () => (Object.defineProperty(process, 'platform', { value: 'win32' }), ['/a'])
      export default { site: '${SITE}', out: 'out', source }`,
  })
  const { code, stderr } = await startCli(['generate'], { cwd }).finished
  expect([code, /^exit .*/m.exec(stderr)?.[0] ?? '']).toEqual([0, said])
})
