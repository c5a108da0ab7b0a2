import { execFileSync } from 'node:child_process'
import { join } from 'node:path'
import { expect, test, vi } from 'vitest'
import { BINARY, cli, cliJson, startCli } from '../../support/cli.ts'
import { namesIn, publishedLocs, tempFolder } from '../../support/files.ts'
import { paths, SITE, snapshot, write } from '../../support/writing.ts'

const toPublic = ['--site', SITE, '--out', 'public']

test('several inputs give numbered files and a ledger', async () => {
  const cwd = tempFolder({ 'a.txt': '/a\n/a\n', 'b.csv': 'url\n/b\n' })
  const { code, stdout } = await cli(['generate', 'a.txt', 'b.csv', '-', ...toPublic, '--urls-per-file', '2'], {
    cwd,
    input: '/c\n',
  })
  expect(code).toBe(0)
  expect(stdout).toContain('4 URLs read: 3 written, 1 duplicate, 0 excluded, 0 invalid.')
  expect(namesIn(join(cwd, 'public'))).toEqual(['sitemap-0.xml', 'sitemap-1.xml', 'sitemap.xml'])
})

test("a folder is its own output, also beside a config's groups", async () => {
  const config = "export default { out: 'public', groups: { legal: ['/terms'] } }"
  const cwd = tempFolder({ 'dist/guide/index.html': '<p>Guide</p>', 'mapwright.config.mjs': config })
  const { stderr } = await cli(['generate', 'dist', '--site', SITE], { cwd })
  expect(stderr).toMatch(/^warning: .*leaves out the config's groups \(legal\).*run `mapwright generate` without/m)
  expect(publishedLocs(join(cwd, 'dist'))).toEqual([`${SITE}/guide/`])
})

test('a TypeScript config works where the package is not installed, flags win, and an open handle does not hang it', async () => {
  const config = `
    import { defineConfig, fromFile } from 'mapwright'
    const legal: string[] = ['/terms']
    setInterval(() => {}, 1000)
    export default defineConfig({ site: 'https://example.org', out: 'public', groups: { legal, posts: fromFile('posts.txt') } })`
  const cwd = tempFolder({ 'mapwright.config.ts': config, 'posts.txt': '/post\n' })
  const { json } = await cliJson(['generate', '--site', SITE], { cwd })
  expect(json).toMatchObject({
    version: 1,
    index: `${SITE}/sitemap.xml`,
    published: true,
    urls: { read: 2, written: 2, duplicate: 0, excluded: 0, invalid: 0 },
    files: [{ name: 'sitemap-legal-0.xml', urls: 1, change: 'added' }, { name: 'sitemap-posts-0.xml' }],
    findings: [],
  })
})

test("what a config's code logs stays out of the JSON", async () => {
  const cwd = tempFolder({ 'mapwright.config.mjs': "console.log('connected'); export default { source: ['/'] }" })
  const { json, stderr } = await cliJson(['generate', ...toPublic], { cwd })
  expect([json.published, stderr.includes('connected')]).toEqual([true, true])
})

test('invalid entries exit 1 with one JSON document, file and line, and no control character', async () => {
  const cwd = tempFolder({ 'urls.txt': '/a\n\nhttps://www.example.com/b\n/\u001b[2J\u009b\n' })
  const { code, json, stdout, stderr } = await cliJson(['generate', 'urls.txt', ...toPublic], { cwd })
  expect([code, json.published, json.urls.invalid]).toEqual([1, false, 2])
  expect(stderr).toMatch(/urls.txt:3 .*www.example.com/)
  expect(stdout + stderr).not.toMatch(/[\u001b\u009b]/)
  expect(namesIn(cwd)).toEqual(['urls.txt'])
})

test.each([
  [['urls.txt', '--out', 'public'], 2, 'site URL is not set'],
  [['urls.txt', '--site', SITE], 2, '--out'],
  [toPublic, 2, 'nothing to read'],
  [['missing.txt', ...toPublic], 2, 'missing.txt'],
  [['https://shop.invalid/sitemap.xml', ...toPublic], 2, 'is a URL'],
  [['urls.txt', ...toPublic, '--urls-per-file', 'many'], 2, 'whole number'],
  [['--config', 'broken.mjs'], 2, 'could not be loaded'],
  [['urls.txt', 'empty.txt', ...toPublic], 1, 'empty.txt'],
])('generate %j exits %i and says: %s', async (args, exitCode, words) => {
  const cwd = tempFolder({ 'urls.txt': '/a\n', 'empty.txt': '', 'broken.mjs': 'export default {' })
  const { code, stderr } = await cli(['generate', ...args], { cwd })
  expect([code, stderr]).toEqual([exitCode, expect.stringContaining(words)])
  expect(stderr).not.toMatch(/\n\s+at .*:\d+:\d+/)
})

test('Ctrl-C during a source that never waits leaves the folder as it was', async () => {
  const { out } = await write({ source: ['/old'] })
  const before = snapshot(out)
  const source = "function* () { console.error('reading'); for (let n = 0; n < 2e7; n++) yield '/' + n }"
  const cwd = tempFolder({ 'mapwright.config.mjs': `export default { source: ${source} }` })
  const { child, output, finished } = startCli(['generate', '--site', SITE, '--out', out], { cwd })
  await vi.waitUntil(() => output.stderr.includes('reading'), { timeout: 20_000 })
  child.kill('SIGINT')
  expect((await finished).code).toBe(130)
  expect(snapshot(out)).toEqual(before)
})

test.each([
  ['() => new Promise(() => {})', 'never finished'],
  ["() => new Promise(() => Promise.reject(new Error('the pool died')))", 'the pool died'],
])('the source %s fails the run in words, and leaves nothing', async (source, words) => {
  const cwd = tempFolder({ 'mapwright.config.mjs': `export default { source: ${source} }` })
  const { code, json, stderr } = await cliJson(['generate', ...toPublic], { cwd })
  expect([code, json.error]).toEqual([1, expect.stringContaining(words)])
  expect(stderr).not.toMatch(/\n\s+at /)
  expect(namesIn(cwd)).toEqual(['mapwright.config.mjs'])
})

test('many partitions need few file handles', () => {
  const group =
    "{ source: Array.from({ length: 600 }, (_, n) => '/' + n), partition: ({ loc }) => loc.split('/')[3] % 300 }"
  const cwd = tempFolder({ 'mapwright.config.mjs': `export default { groups: { pages: ${group} } }` })
  execFileSync('sh', ['-c', 'ulimit -n 100 && exec "$@"', 'sh', process.execPath, BINARY, 'generate', ...toPublic], {
    cwd,
    stdio: 'pipe',
  })
  expect(namesIn(join(cwd, 'public'))).toHaveLength(301)
})

test('a clean build prints the ledger and where it went, and advice only the first time', async () => {
  const cwd = tempFolder({ 'public/robots.txt': '' })
  const build = (count) =>
    cli(['generate', '-', ...toPublic], {
      cwd,
      input: paths(count, '/a#')
        .map((path, n) => `/${n}${path}`)
        .join('\n'),
    })
  expect((await build(1)).stderr).toContain('Removed the # part')
  expect(await build(2)).toMatchObject({
    stdout: `2 URLs read: 2 written, 0 duplicate, 0 excluded, 0 invalid.\nWrote to the folder public. Once it is deployed, the sitemap is ${SITE}/sitemap.xml\n`,
    stderr: '',
  })
})

test("a closed pipe leaves the exit code the job's own", async () => {
  const [large, small] = [await write({ source: paths(100) }), await write({ source: ['/'] })]
  const jobs = [
    ['diff', large.out, small.out, '--list', 'removed'],
    ['generate', join(small.out, 'sitemap.xml'), '--site', SITE, '--out', large.out],
    ['audit', small.out, '--site', SITE, '--format', 'csv'],
  ].map((args) => {
    const { child, finished } = startCli(args)
    child.stdout.destroy()
    child.stderr.destroy()
    return finished
  })
  expect((await Promise.all(jobs)).map(({ code }) => code)).toEqual([1, 1, 0])
})
