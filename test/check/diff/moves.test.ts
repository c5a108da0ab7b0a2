import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { exitCodeOf } from '../../../src/check/diff/report.ts'
import { diff } from '../../../src/index.ts'
import { cli } from '../../support/cli.ts'
import { tempFolder } from '../../support/files.ts'
import { findingOf, liveSite, page, redirect, rulesOf, SITE, times, urlset } from '../audit/support.ts'

const NOINDEX = '<meta name="robots" content="noindex">'
const listOf = (urls) => join(tempFolder({ 'old.txt': urls.join('\n') }), 'old.txt')

/** A site that lists `/`, `/new` and `/broken`, and the old list of `paths`. */
async function migrated(routes, paths = ['/old']) {
  const site = await liveSite((origin) => ({
    '/sitemap.xml': urlset(['/', '/new', '/broken'].map((path) => origin + path)),
    '/': page('', '<h1>Home</h1>'),
    '/new': page(),
    '/other': page('', '<h1>Other</h1>'),
    ...routes,
  }))
  return { ...site, old: listOf(paths.map((path) => site.origin + path)) }
}

test("a language's folder is a home page too", async () => {
  const routes = { '/de/alt': redirect('/de/'), '/de/': page(), '/faq/old': redirect('/faq/'), '/faq/': page() }
  const { old, origin } = await migrated(routes, ['/de/alt', '/faq/old'])
  const { findings } = await diff(old, origin, { redirects: true })
  expect(findings.find(({ rule }) => rule === 'moved-to-home').places).toMatchObject([{ loc: `${origin}/de/alt` }])
})

test.each([
  ['a 301', { '/old': redirect('/new', 301) }, 'moved', [], 0],
  ['a 308', { '/old': redirect('/new') }, 'moved', [], 0],
  ['a 410', { '/old': { status: 410 } }, 'gone', [], 0],
  ['a 404', {}, 'faulty', ['moved-dead'], 1],
  ['a listed page that is broken', { '/old': redirect('/broken', 302) }, 'faulty', ['moved-dead'], 1],
  ['a loop', { '/old': redirect('/b'), '/b': redirect('/old') }, 'faulty', ['moved-dead'], 1],
  ['a noindex', { '/old': redirect('/new'), '/new': page(NOINDEX) }, 'faulty', ['moved-dead'], 1],
  ['the home page', { '/old': redirect('/') }, 'faulty', ['moved-to-home'], 0],
  ['two hops', { '/old': redirect('/b'), '/b': redirect('/new') }, 'faulty', ['moved-chain'], 0],
  ['a 302', { '/old': redirect('/new', 302) }, 'faulty', ['moved-temporary'], 0],
  ['an unlisted page', { '/old': redirect('/other') }, 'faulty', ['moved-unlisted'], 0],
  ['a host that is not allowed', { '/old': redirect('https://elsewhere.invalid/a') }, 'faulty', ['moved-unlisted'], 0],
  ['its own page, still', { '/old': page() }, 'faulty', ['moved-unlisted'], 0],
  ['a ban in robots.txt', { '/robots.txt': 'User-agent: *\nDisallow: /old' }, 'unchecked', [], 2],
])('a removed URL that meets %s', async (_, routes, verdict, rules, exitCode) => {
  const { old, origin } = await migrated(routes)
  const moves = []
  const onChanges = (changes) => moves.push(...changes.flatMap(({ move }) => move ?? []))
  const report = await diff(old, origin, { redirects: true, onChanges })
  expect(moves).toMatchObject([{ verdict, rules }])
  expect([report.moves[verdict], rulesOf(report), exitCodeOf(report)]).toEqual([1, rules, exitCode])
})

test('a page is listed whatever its encoding, after a redirect or none', async () => {
  const site = await liveSite((origin) => ({
    '/sitemap.xml': urlset(['/a%2Cb', '/c:d'].map((path) => origin + path)),
    '/one': redirect('/a,b'),
    '/two': redirect('/c%3Ad'),
    '/a,b': page(),
    '/c%3Ad': page(),
  }))
  const old = listOf(['/one', '/two', '/a,b'].map((path) => site.origin + path))
  const report = await diff(old, site.origin, { redirects: true })
  expect([rulesOf(report), report.moves]).toEqual([[], { moved: 3, gone: 0, faulty: 0, unchecked: 0 }])
})

test('an old home page may lead to the home page, and an old query may not', async () => {
  const { old, origin } = await migrated({ '/index.php': redirect('/'), '/?p=1': redirect('/') }, [
    '/index.php',
    '/?p=1',
  ])
  expect((await diff(old, origin, { redirects: true })).examples.removed).toEqual([`${origin}/?p=1`])
})

test('URLs that moved properly do not trip the guard, and nothing is asked unless redirects are checked', async () => {
  const paths = times(60, (number) => `/old/${number}`)
  const targets = times(7, (number) => `/new${number || ''}`)
  const { old, origin, asked, routes } = await migrated(
    Object.fromEntries(paths.map((path, number) => [path, redirect(targets[number % 7])])),
    paths,
  )
  for (const path of targets) routes[path] = page('', `<h1>${path}</h1>`)
  routes['/sitemap.xml'] = urlset(targets.map((path) => origin + path))
  expect([rulesOf(await diff(old, origin)), asked('/old/0')]).toEqual([['count-drop'], []])
  const report = await diff(old, origin, { redirects: true })
  expect([rulesOf(report), report.moves.moved, report.urls.removed, asked('/new').length]).toEqual([[], 60, 60, 1])
})

test("an old domain is asked only if it is allowed, and never gets the new one's headers", async () => {
  const { origin } = await migrated({})
  const former = await liveSite(() => ({ '/robots.txt': '', '/new': redirect(`${origin}/new`) }))
  const old = listOf([`${former.origin}/new`])
  const options = { redirects: true, headers: { 'x-key': 'secret' } }
  const refused = await diff(old, origin, options)
  expect([refused.moves.unchecked, exitCodeOf(refused), former.requests]).toEqual([1, 2, []])
  const report = await diff(old, origin, { ...options, allowHosts: [new URL(former.origin).host] })
  expect([report.moves.moved, exitCodeOf(report)]).toEqual([1, 0])
  expect(former.requests.filter(({ headers }) => headers['x-key'])).toEqual([])
})

test('a preview answers for the site', async () => {
  const { origin } = await migrated({
    '/robots.txt': 'User-agent: *\nDisallow: /',
    '/sitemap.xml': urlset(`${SITE}/new`),
    '/old': redirect('/new'),
  })
  expect((await diff(listOf([`${SITE}/old`]), origin, { redirects: true })).moves.moved).toBe(1)
})

test('two local targets need the site to be named', async () => {
  const { old, origin } = await migrated({ '/old': redirect('/new') })
  const now = listOf([`${origin}/new`])
  await expect(diff(old, now, { redirects: true })).rejects.toMatchObject({ exitCode: 2, option: 'site' })
  expect((await diff(old, now, { redirects: true, site: origin })).moves.moved).toBe(1)
})

test('every URL that did not move properly is named, in a list and in CSV', async () => {
  const { old, origin } = await migrated({ '/a': redirect('/new'), '/b': redirect('/other', 302) }, ['/a', '/b', '/c'])
  const run = (...args) => cli(['diff', old, origin, '--redirects', ...args])
  const [list, csv] = await Promise.all([run('--list', 'removed'), run('--format', 'csv')])
  expect(list).toMatchObject({ code: 1, stdout: `${origin}/b\n${origin}/c\n` })
  expect(csv.stdout.replaceAll(origin, '').split('\n').slice(0, 5)).toEqual([
    'loc,change,verdict,rules,status,hops,finalUrl,finalStatus',
    '/a,removed,moved,,308,1,/new,200',
    '/b,removed,faulty,moved-temporary moved-unlisted,302,1,/other,200',
    '/c,removed,faulty,moved-dead,404,0,,404',
    '/,added,,,,,,',
  ])
})

test.each([
  [10, '/product/', { moved: 0, faulty: 10 }, ['moved-to-one']],
  [9, '/product/', { moved: 9, faulty: 0 }, []],
  [10, '/new?page=', { moved: 10, faulty: 0 }, []],
])('%i URLs like %s1 that end on one page', async (count, start, moves, rules) => {
  const paths = times(count, (number) => start + number)
  const { old, origin } = await migrated(Object.fromEntries(paths.map((path) => [path, redirect('/new')])), paths)
  const report = await diff(old, origin, { redirects: true })
  expect([report.moves, rulesOf(report)]).toMatchObject([moves, rules])
})

const mapOf = (text, name = 'map.csv') => join(tempFolder({ [name]: text }), name)
const MAPPED = { '/a': redirect('/new'), '/b': redirect('/'), '/c': { status: 410 }, '/never-listed': redirect('/new') }

test.each([
  ['map.csv', '/a,/new\n/b,/new\n/c,\n/never-listed,/other\n'],
  [
    'map.csv',
    '\ufeffPlan 2025;;\r\nNew URL;Status;Old URL\r\n/new/;301;/a\r\n/new;301;/b\r\n/other;301;/never-listed\r\n',
  ],
  ['map.txt', '# moves\nORIGIN/a\tORIGIN/new\n/b\t/new\n/blog/*\t/new\n/never-listed\tORIGIN/other\n'],
  ['map.json', '{ "/a": "/new", "/b": "/new", "/never-listed": "/other" }'],
  [
    'map.ndjson',
    ['/a /new', '/b /new', '/never-listed /other']
      .map((pair) => `{"from":"${pair.replace(' ', '","to":"')}"}`)
      .join('\n'),
  ],
])('each URL of %s is checked against its planned target (%#)', async (name, text) => {
  const { old, origin } = await migrated(MAPPED, ['/a', '/b', '/c'])
  const report = await diff(old, origin, { redirects: true, map: mapOf(text.replaceAll('ORIGIN', origin), name) })
  expect([rulesOf(report), report.moves, exitCodeOf(report)]).toEqual([
    ['moved-wrong'],
    { moved: 1, gone: 1, faulty: 1, unchecked: 0 },
    1,
  ])
  expect(findingOf(report, 'moved-wrong').places).toMatchObject([
    { loc: `${origin}/b`, detail: `/b (308) -> /: answers 200; the map says ${origin}/new` },
    { loc: `${origin}/never-listed` },
  ])
})

test('a 410 is not meant where the map names a target, and a URL that cannot be asked is not passed', async () => {
  const { old, origin } = await migrated(MAPPED, ['/c'])
  const report = await diff(old, origin, { redirects: true, map: mapOf('/c,/new\nhttps://old.invalid/a,/new\n') })
  expect([rulesOf(report), report.complete]).toEqual([['moved-dead'], false])
})

test.each([
  ['/a\n/b\n', {}, 'A map has two'],
  ['/a,/new\n/b,/new\n/a,/other\n', {}, 'map.csv:3: "/a" has a second target'],
  ['/a,/new\n/b,/new\n/c,ask the shop team\n', {}, 'map.csv:3: "ask the shop team" is no URL'],
  ['/a,/new\n', { redirects: false }, 'redirects: true'],
])('the map %j is refused, with %j', async (text, options, words) => {
  const { old, origin } = await migrated(MAPPED)
  await expect(diff(old, origin, { redirects: true, map: mapOf(text), ...options })).rejects.toThrow(words)
})

test("a record's unlisted pages, and its other URLs with clicks, must survive a migration too", async () => {
  const routes = { '/moved': redirect('/other', 301), '/hidden': page(NOINDEX), '/old': redirect('/new', 301) }
  const { origin } = await migrated(routes)
  const rows = [
    '/old,confirmed,',
    ...['/other', '/moved', '/lost', '/hidden'].map((path) => `${path},unlisted,`),
    '/guide.pdf,other,55',
    '/unread.pdf,other,',
    '/long-dead,dead,9',
  ]
  const cwd = tempFolder({ 'before.csv': `loc,verdict,clicks\n${rows.map((row) => origin + row).join('\n')}` })
  const outputs = ['moves.csv', 'moves.json', 'moves.md'].flatMap((name) => ['--output', name])
  const { code, stdout, stderr } = await cli(['diff', 'before.csv', origin, '--redirects', ...outputs], { cwd })
  const read = (name) => readFileSync(join(cwd, name), 'utf8')
  expect([code, stdout]).toEqual([1, ''])
  expect(JSON.parse(read('moves.json'))).toMatchObject({
    urls: { before: 1, removed: 1 },
    moves: { moved: 1, faulty: 0 },
    unlistedMoves: { unchanged: 1, moved: 1, gone: 0, faulty: 3, unchecked: 0 },
  })
  expect(read('moves.csv').match(/\/[\w.]+(?=,unlisted,faulty)/g)).toEqual(['/lost', '/hidden', '/guide.pdf'])
  for (const text of [stderr, read('moves.md')]) expect(text).toContain('outside the sitemap: 1 unchanged, 1 moved')
})

test('a cut list says how many URLs it leaves out, and each of its lines starts with the URL', async () => {
  const { old, origin } = await migrated(
    {},
    times(13, (number) => `/old-${number}`),
  )
  const { stdout } = await cli(['diff', old, origin, '--redirects'])
  const named = stdout.split('\n').filter((line) => line.startsWith(`  ${origin}/old-`))
  expect(stdout).toContain(`  answers 404\n  and ${13 - named.length} more\n`)
  expect(stdout).toContain('--output moves.csv')
})

test.each([
  ['old.txt', 'which is an input'],
  ['moves.html', 'End its name in .txt, .json, .md or .csv'],
])('--output %s is refused, and the input stays', async (name, message) => {
  const cwd = tempFolder({ 'old.txt': `${SITE}/a`, 'new.txt': `${SITE}/b` })
  const { code, stderr } = await cli(['diff', 'old.txt', 'new.txt', '--output', name], { cwd })
  expect([code, stderr]).toEqual([2, expect.stringContaining(message)])
  expect(readFileSync(join(cwd, 'old.txt'), 'utf8')).toBe(`${SITE}/a`)
})
