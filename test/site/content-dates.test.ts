import { existsSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { afterEach, expect, test, vi } from 'vitest'
import { fromHtml, generate } from '../../src/index.ts'
import { cli } from '../support/cli.ts'
import { faultAtOperation } from '../support/file-faults.js'
import { namesIn, readText, tempFolder, writeFiles } from '../support/files.ts'
import { modified, page, SITE, sitemapOf } from './support.ts'

afterEach(() => vi.unstubAllEnvs())

const on = (day) => `2024-01-0${day}T00:00:00Z`
const saying = (text, head = '') => page(head, `<main>${text}</main>`)

function project() {
  const folder = tempFolder()
  const config = { out: join(folder, 'out'), lastmod: 'content', datesFile: join(folder, 'dates.json') }
  async function build(day, files = {}, more = {}) {
    writeFiles(join(folder, 'dist'), files)
    vi.stubEnv('SOURCE_DATE_EPOCH', String(Date.parse(on(day)) / 1000))
    return (await sitemapOf(fromHtml(join(folder, 'dist')), { ...config, ...more })).dates
  }
  return { folder, build, state: () => readText(folder, 'dates.json') }
}

test('a date appears when a page changes or is added, and then stays', async () => {
  const { folder, build, state } = project()
  const first = await build(1, { 'a.html': saying('A'), 'b.html': saying('B'), 'gone.html': saying('G') })
  expect(Object.values(first)).toEqual([undefined, undefined, undefined])
  rmSync(join(folder, 'dist/gone.html'))
  const second = await build(2, { 'b.html': saying('B2'), 'c.html': saying('C') })
  expect(second).toStrictEqual({ '/a.html': undefined, '/b.html': on(2), '/c.html': on(2) })
  expect(await build(3)).toEqual(second)
  expect(
    state()
      .match(/^ +"\/.*?"/gm)
      .map((key) => key.trim()),
  ).toEqual(['"/a.html"', '"/b.html"', '"/c.html"'])
})

test('a page that is spelled another way keeps its date', async () => {
  const { build } = project()
  await build(1, { 'a/index.html': saying('A'), 'b/index.html': saying('B') })
  await build(2, { 'b/index.html': saying('B2') })
  expect(await build(3, {}, { trailingSlash: 'never' })).toStrictEqual({ '/a': undefined, '/b': on(2) })
})

test('what React streams in after a fallback counts where the fallback stands', async () => {
  const { build } = project()
  const streaming = (text, year) =>
    page(
      '',
      `<main><template id="B:0"></template>Loading</main><footer><template id="B:1"></template></footer>
       <div hidden id="S:1">${year}</div><div hidden id="S:0"><p>${text}</p></div>`,
    )
  await build(1, { 'a.html': streaming('A', 2024), 'b.html': streaming('B', 2024) })
  const dates = await build(2, { 'a.html': streaming('A', 2025), 'b.html': streaming('B2', 2024) })
  expect(dates).toStrictEqual({ '/a.html': undefined, '/b.html': on(2) })
})

test("a declared date that follows the build's clock stands still", async () => {
  const { build } = project()
  await build(1, { 'a.html': saying('A', modified(on(1))) })
  expect(await build(2, { 'a.html': saying('A', modified(on(2))) })).toEqual({ '/a.html': on(1) })
})

test.each(['main', 'article', 'div'])('only the content in <%s> counts, not what each build changes', async (tag) => {
  const html = (n, { text = 'Text', link = '/b', image = 'hero' } = {}) =>
    page(
      `<title>v${n}</title><script src="/app.${n}.js"></script>`,
      `<header>v${n}</header><nav><a href="/${n}">${n}</a></nav><div class="sidebar">${n}</div>
       <${tag} class="css-${n}">${' '.repeat(n)}${text}<a href="${link}">More</a><a href="/files/guide.${n}.pdf">PDF</a>
       <img src="/img/${image}.B${n}x.webp?v=${n}"><script>${n}</script><p data-mapwright-ignore>${n}</p></${tag}><footer>© ${n}</footer>`,
    )
  const { build } = project()
  await build(1, { 'a.html': html(1), 'b.html': html(1), 'c.html': html(1), 'd.html': html(1) })
  const dates = await build(2, {
    'a.html': html(2),
    'b.html': html(1, { text: 'New' }),
    'c.html': html(1, { link: '/c' }),
    'd.html': html(1, { image: 'map' }),
  })
  expect(Object.values(dates)).toEqual([undefined, on(2), on(2), on(2)])
})

test('a dry run and a failed run record nothing', async () => {
  const { folder, build, state } = project()
  await build(1, { 'a.html': saying('A') }, { dryRun: true })
  expect(namesIn(folder)).toEqual(['dist'])
  await build(1)
  const before = state()
  await expect(build(2, { 'a.html': saying('A2') }, { groups: { bad: ['None'] } })).rejects.toThrow('invalid')
  expect(state()).toBe(before)
})

test('a new group starts undated, and --only keeps the record of the others', async () => {
  const { folder, build } = project()
  await build(1, { 'a.html': saying('A') })
  writeFiles(folder, { 'blog/p.html': saying('P') })
  const groups = { blog: fromHtml(join(folder, 'blog'), { path: '/blog/' }) }
  const dates = await build(2, { 'a.html': saying('A2') }, { groups })
  expect(dates).toStrictEqual({ '/a.html': on(2), '/blog/p.html': undefined })
  writeFiles(folder, { 'blog/p.html': saying('P2') })
  await build(3, {}, { groups, only: 'blog' })
  expect(await build(4, {}, { groups })).toEqual({ '/a.html': on(2), '/blog/p.html': on(3) })
})

test("another site built from the same folder leaves this one's record alone", async () => {
  const { build } = project()
  await build(1, { 'a.html': saying('A') })
  await build(2, { 'a.html': saying('Preview') }, { site: 'https://preview.shop.dev', out: tempFolder() })
  expect(await build(3, { 'a.html': saying('A') })).toStrictEqual({ '/a.html': undefined })
})

test('a Windows checkout of the file is read, and not rewritten', async () => {
  const { folder, build, state } = project()
  await build(1, { 'a.html': saying('A') })
  await build(2, { 'a.html': saying('A2') })
  const windows = `\ufeff${state().replaceAll('\n', '\r\n')}`
  writeFiles(folder, { 'dates.json': windows })
  expect(await build(3)).toEqual({ '/a.html': on(2) })
  expect(state()).toBe(windows)
})

test.each([
  [() => '', 'is damaged: it is not JSON'],
  [() => 'null', 'is damaged'],
  [(text) => `<<<<<<< HEAD\n${text}`, 'merge conflict'],
  [(text) => text.replace('"]\n', '", "soon"]\n'), 'pages > /a.html'],
  [(text) => text.replace('"version": 1', '"version": 2'), 'from a newer Mapwright'],
])('a file that cannot be trusted is an error, and stays as it is: %#', async (damage, message) => {
  const { folder, build, state } = project()
  await build(1, { 'a.html': saying('A') })
  const damaged = damage(state())
  writeFiles(folder, { 'dates.json': damaged })
  await expect(build(2)).rejects.toThrow(message)
  expect(state()).toBe(damaged)
})

test('it is refused where no source gives pages', async () => {
  const config = { lastmod: 'content', datesFile: join(tempFolder(), 'dates.json') }
  await expect(sitemapOf(['/a'], config)).rejects.toThrow('no source gave one')
})

test('the command keeps the file in the working folder, and says to commit it', async () => {
  const cwd = tempFolder({ 'dist/index.html': page() })
  const { code, stderr } = await cli(['generate', 'dist', '--site', SITE, '--lastmod', 'content'], { cwd })
  expect(code).toBe(0)
  expect(stderr).toContain('Commit that file')
  expect(existsSync(join(cwd, 'mapwright-dates.json'))).toBe(true)

  const config = {
    site: SITE,
    out: join(cwd, 'dist'),
    lastmod: 'content',
    datesFile: join(cwd, 'mapwright-dates.json'),
  }
  const notes = async () => (await generate({ ...config, source: fromHtml(config.out) })).notes.join()
  expect(await notes()).not.toContain('new date')
  writeFiles(cwd, { 'dist/index.html': saying('Other words') })
  expect(await notes()).toMatch(/1 page got a new date.*Commit or keep that file/)
})

test('runs that share a file keep the dates of each other', async () => {
  const datesFile = join(tempFolder(), 'dates.json')
  const group = (name) => fromHtml(tempFolder({ [`${name}.html`]: saying(name) }))
  const shared = { lastmod: 'content', datesFile, groups: { a: group('a'), b: group('b') }, acceptChanges: true }
  const out = tempFolder()
  await Promise.all([
    ...['a', 'b'].map((only) => generate({ ...shared, site: SITE, out, only })),
    ...['org', 'net'].map((ending) => generate({ ...shared, site: `https://example.${ending}`, out: tempFolder() })),
  ])
  const sitemaps = Object.values(JSON.parse(readText(datesFile, '')).sitemaps)
  expect(sitemaps.map(({ pages }) => Object.keys(pages))).toEqual(Array(3).fill(['/a.html', '/b.html']))
  expect(namesIn(join(datesFile, '..'))).toEqual(['dates.json'])
})

test('on a full disk the file is whole or untouched', async () => {
  const datesFile = join(tempFolder(), 'dates.json')
  const folder = join(datesFile, '..')
  const run = (text) =>
    generate({
      site: SITE,
      out: tempFolder(),
      lastmod: 'content',
      datesFile,
      source: fromHtml(tempFolder({ 'a.html': saying(text) })),
    })
  await run('First')
  let failures = 0
  for (let nth = 1, operations = 1; nth <= operations; nth++) {
    const before = readText(datesFile, '')
    const restore = faultAtOperation(nth, folder, (syscall) => {
      throw Object.assign(new Error('ENOSPC: no space left on device'), { code: 'ENOSPC', syscall })
    })
    const error = await run(`Version ${nth}`).then(
      () => undefined,
      (error) => error,
    )
    operations = Math.max(operations, restore() + (error ? 1 : 0))
    for (const name of namesIn(folder)) if (name.startsWith('.')) rmSync(join(folder, name))
    const after = readText(datesFile, '')
    if (error && after === before) failures++
    expect(JSON.parse(after).sitemaps[`${SITE}/sitemap.xml`].pages['/a.html']).toBeDefined()
  }
  expect(failures).toBeGreaterThan(5)
})
