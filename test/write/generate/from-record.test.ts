import { join } from 'node:path'
import { expect, test } from 'vitest'
import { audit, diff, fromFile, generate } from '../../../src/index.ts'
import { fromInputs } from '../../../src/write/sources/inputs.ts'
import { dated, liveSite, page, redirect, SITE as SHOP, url, urlset } from '../../check/audit/support.ts'
import { cli } from '../../support/cli.ts'
import { locsIn, readText, tempFolder } from '../../support/files.ts'
import { linksIn, SITE, write } from '../../support/writing.ts'

const LOCAL = { 'loc-not-public': 'off' }
const text = (name, head = '', links = []) =>
  page(head, `<h1>${name}</h1><p>All about ${name}.</p>${links.map((href) => `<a href="${href}">more</a>`).join('')}`)
const canonical = (href) => `<link rel="canonical" href="${href}">`
const NOINDEX = '<meta name="robots" content="noindex">'
const fileOf = (name, content) => join(tempFolder({ [name]: content }), name)

test.each(['csv', 'ndjson'])("an audit's record in %s gives the sitemap that it calls for", async (format) => {
  const listed = {
    '/': text('home', '', ['/unlisted', '/hidden', '/broken-link']),
    '/gone': { status: 410 },
    '/noindex': text('noindex', NOINDEX),
    '/private': text('private'),
    '/moved': redirect('/target', 301),
    '/moved-too': redirect('/target'),
    '/to-listed': redirect('/'),
    '/to-noindex': redirect('/secret'),
    '/to-nothing': redirect('/nothing'),
    '/for-now': redirect('/target', 302),
    '/copy': text('copy', canonical('/unlisted')),
    '/bad-canonical': text('bad', canonical('/gone')),
    '/forbidden': { status: 403 },
  }
  const { origin } = await liveSite((origin) => ({
    ...listed,
    '/robots.txt': `User-agent: *\nDisallow: /private\nSitemap: ${origin}/sitemap.xml`,
    '/sitemap.xml': urlset(
      dated(`${origin}/dated`, 'soon'),
      'None',
      Object.keys(listed).map((path) => origin + path),
    ),
    ...Object.fromEntries(['/dated', '/target', '/unlisted'].map((path) => [path, text(path)])),
    '/secret': text('secret', NOINDEX),
    '/hidden': text('hidden', NOINDEX),
  }))
  const record = join(tempFolder(), `urls.${format}`)
  await audit(origin, { crawl: true, pages: 'all', record })
  const reasons = {}
  const onUrl = ({ loc, fate, reason }) => Object.assign(reasons, { [loc.replace(origin, '')]: reason ?? fate })
  const { report } = await write({ site: origin, rules: LOCAL, source: fromFile(record), onUrl })
  expect(reasons).toMatchObject({
    ...Object.fromEntries(['/', '/dated', '/for-now', '/bad-canonical', '/forbidden'].map((path) => [path, 'written'])),
    ...Object.fromEntries(['/moved', '/moved-too', '/to-listed', '/to-noindex'].map((path) => [path, 'redirect'])),
    None: 'not-a-url',
    '/gone': 'gone',
    '/to-nothing': 'gone',
    '/noindex': 'noindex',
    '/private': 'robots',
    '/copy': 'canonical',
    '/broken-link': 'dead',
    '/hidden': 'other',
  })
  expect([report.urls.written, report.urls.duplicate, report.added]).toEqual([
    7,
    0,
    { 'redirect-target': 1, unlisted: 1 },
  ])
  // To the other commands, the record is still what was listed.
  expect((await diff(record, origin)).urls).toMatchObject({ added: 0, removed: 0 })
})

test('when in doubt a URL stays, and none is added', async () => {
  const rows = [
    'loc,verdict,rules,status,canonical,crawls,inlinks,priority',
    `${SITE}/a,unchecked,,,,,,0.3`,
    `${SITE}/b,dropped,page-broken,503,,,,`,
    `${SITE}/c,at-risk,page-canonical-shared,200,${SITE}/a,,,`,
    `${SITE}/d,dropped,xml-malformed a-rule-of-a-later-release,,,,,`,
    `${SITE}/e,at-risk,page-not-canonical,200,${SITE}/unread,,,`,
    `${SITE}/f,at-risk,page-not-canonical,200,${SITE}/g,,,`,
    `${SITE}/g,at-risk,page-not-canonical,200,${SITE}/f,,,`,
    `${SITE}/reset/token,unlisted,page-unlisted,200,,3,0,`,
    `${SITE}/sampled-out,unlisted,page-unlisted,,,,2,`,
  ]
  const { xml, locs, report } = await write({ source: fromFile(fileOf('urls.csv', rows.join('\n'))) })
  expect(locs).toEqual([...'abcdefg'].map((name) => `${SITE}/${name}`))
  expect(report.excluded).toEqual({ 'only-in-logs': 1, 'not-read': 1 })
  expect(xml).toContain('<priority>0.3<')
  expect(report.notes.join()).toContain('1 URL stays')
})

test('pagination and tags are not added, unless they had clicks', async () => {
  const unlisted = ['/story', '/news/p2', '/news/p3', '/news/p4', '/tag/red/']
  const rows = [
    'loc,verdict,status,inlinks,clicks',
    `${SITE}/,confirmed,200,1,`,
    `${SITE}/category/shoes/,unlisted,200,1,12`,
    ...unlisted.map((path) => `${SITE}${path},unlisted,200,1,`),
  ]
  const { locs, report } = await write({ source: fromFile(fileOf('urls.csv', rows.join('\n'))) })
  expect([locs, report.excluded]).toEqual([
    ['/', '/category/shoes/', '/story'].map((path) => SITE + path),
    { overview: 4 },
  ])
})

test('a record or a site URL alone is enough for the command, which writes over no other file', async () => {
  const record = `loc,verdict,status\nhttps://old.dev/a,dropped,404\n${SHOP}/a,confirmed,200\n${SHOP}/b,confirmed,200\n`
  const cwd = tempFolder({ 'urls.csv': record })
  for (const _ of ['new', 'again'])
    expect((await cli(['generate', 'urls.csv'], { cwd })).stdout).toContain('to the folder sitemap-shop.dev')
  expect(locsIn(readText(join(cwd, 'sitemap-shop.dev')))).toEqual([`${SHOP}/a`, `${SHOP}/b`])

  const { origin } = await liveSite(() => ({ '/': text('home') }))
  const out = `sitemap-${new URL(origin).host.replace(':', '_')}`
  await cli(['generate', origin], { cwd })
  expect(locsIn(readText(join(cwd, out)))).toEqual([`${origin}/`])
  const taken = tempFolder({ [`${out}/sitemap.xml`]: 'mine' })
  expect(await cli(['generate', origin], { cwd: taken })).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('--out'),
  })
  expect(readText(join(taken, out))).toBe('mine')
})

test('hreflang links and media are lost with a note, or kept from the old sitemap however it is given', async () => {
  const links = ['en', 'de', 'fr'].map(
    (code) => `<xhtml:link rel="alternate" hreflang="${code}" href="${SHOP}/${code}/"/>`,
  )
  const image = `<image:image><image:loc>${SHOP}/a.png</image:loc></image:image>`
  const entries = ['en', 'de', 'fr'].map((code) => url(`${SHOP}/${code}/`, links.join('') + image))
  const site = tempFolder({
    'sitemap.xml': urlset(entries),
    'en/index.html': text('en'),
    'de/index.html': text('moved', '<meta http-equiv="refresh" content="0; url=/deutsch/">'),
    'deutsch/index.html': text('de'),
    'fr/index.html': text('fr', NOINDEX),
  })
  const record = join(tempFolder(), 'urls.csv')
  await audit(site, { site: SHOP, record })
  const { report } = await write({ site: SHOP, source: fromFile(record) })
  expect(report.notes.join()).toContain('any that the old sitemap has are lost')

  const later = fileOf('old.xml', urlset(entries, `${SHOP}/added-since`))
  for (const [options, more] of [
    [{ source: fromInputs([later, record]) }, [`${SHOP}/added-since`]],
    [{ source: fromFile(record), previous: site }, []],
    [{ source: fromFile(record), out: site }, []],
  ]) {
    const out = options.out ?? tempFolder()
    const { notes } = await generate({ site: SHOP, out, ...options })
    const xml = readText(out)
    const versions = { en: '/en/', de: '/deutsch/' }
    expect(locsIn(xml)).toEqual([`${SHOP}/en/`, `${SHOP}/deutsch/`, ...more])
    expect(linksIn(xml.replaceAll(SHOP, SITE))).toMatchObject({ '/en/': versions, '/deutsch/': versions })
    expect([xml.match(/a\.png/g).length, xml.includes('/fr/'), notes.join().includes('are lost')]).toEqual([
      2,
      false,
      false,
    ])
  }
})

test('a record that a spreadsheet has respelled gives the same, and an unknown verdict is named', async () => {
  const rows = ['Loc;Verdict;Status;Final URL', '/a;Confirmed;200;', '/b;DROPPED;404;', `/c;At-risk;200;${SITE}/d`]
  const repaired = (...more) => write({ source: fromFile(fileOf('urls.csv', [...rows, ...more].join('\r\n'))) })
  expect((await repaired('/e;;;')).locs).toEqual(['/a', '/d', '/e'].map((path) => SITE + path))
  await expect(repaired('/e;weg;404;')).rejects.toThrow('"weg" is no verdict')
})

test('a repair names the URLs with clicks that it leaves out', async () => {
  const rows = [
    'loc,verdict,rules,status,finalUrl,canonical,clicks',
    `${SITE}/,confirmed,,200,,,50`,
    `${SITE}/gone,dead,url-lost-traffic,404,,,2000`,
    `${SITE}/method,at-risk,page-not-canonical,200,,${SITE}/,1100`,
    `${SITE}/hidden,dropped,page-noindex,200,,,0`,
    `${SITE}/moved,other,,200,${SITE}/,,70`,
  ]
  const { report } = await write({ source: fromFile(fileOf('urls.csv', rows.join('\n'))) })
  expect(report.notes.join()).toContain(
    `Left out 2 URLs that had clicks: ${SITE}/method (1,100 clicks; its canonical is ${SITE}/), ${SITE}/gone (2,000 clicks; no indexable page).`,
  )
})

test('a repair names the lost URLs that it keeps, and gives no rule as a reason', async () => {
  const rows = [
    'loc,verdict,rules,status,finalUrl,clicks',
    `${SITE}/locked,at-risk,url-lost-traffic,200,,960`,
    `${SITE}/old,other,url-moved-badly,200,${SITE}/,70`,
  ]
  const { locs, report } = await write({ source: fromFile(fileOf('urls.csv', rows.join('\n'))) })
  expect(locs).toEqual([`${SITE}/locked`])
  expect(report.notes.join()).toContain(
    `Kept 1 URL that had clicks and gave the audit no indexable page: ${SITE}/locked.`,
  )
  expect(report.notes.join()).toContain(`${SITE}/old (70 clicks; it redirects to ${SITE}/)`)
})
