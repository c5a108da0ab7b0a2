import { randomBytes } from 'node:crypto'
import { expect, test } from 'vitest'
import { failureOf, readList } from './read-list.ts'
import { workbook, zipped } from './workbooks.ts'

test('the list is found among the sheets, under its title', async () => {
  const content = workbook({
    Notes: [['Read me'], ['Ask us first']],
    Pages: [['Site audit'], [], [null, 'URL', 'Last modified'], [null, '/a', { serial: 45_355.99 }], [], [null, '/b']],
    Empty: [],
  })
  expect(await readList('LIST.XLSX', content)).toMatchObject({ entries: ['/a 2024-03-04', '/b'], urls: { read: 2 } })
})

test.each([
  [{ serial: 43_893 }, { from1904: true }],
  [{ type: 'd', xml: '<v>2024-03-04T00:00:00</v>' }, {}],
  ['4 March 2024', {}],
])('the date cell %j is its day', async (date, options) => {
  const content = workbook({ Pages: [['/a', date]] }, options)
  expect((await readList('list.xlsx', content)).entries).toEqual(['/a 2024-03-04'])
})

test('a linked cell gives its target, unless it shows a whole URL', async () => {
  const rows = [
    ['Page'],
    [{ text: 'About us', href: 'https://example.com/about?a=1&b=2' }],
    [{ text: 'https://example.com/lo…', href: 'https://example.com/long' }],
    [{ text: 'https://example.com/new', href: 'https://example.com/old' }],
    [{ type: 'str', xml: '<f>HYPERLINK("https://example.com/team","Team")</f><v>Team</v>' }],
  ]
  const { entries } = await readList('list.xlsx', workbook({ Pages: rows }))
  expect(entries).toEqual(['/about?a=1&amp;b=2', '/long', '/new', '/team'])
})

test('errors and formulas that were never calculated are counted, by row', async () => {
  const rows = [['url'], ['/a'], [], [{ type: 'e', xml: '<v>#REF!</v>' }], [{ xml: '<f>B1&amp;C1</f><v></v>' }]]
  const { urls, places } = await readList('list.xlsx', workbook({ Pages: rows }))
  expect(urls).toMatchObject({ read: 3, invalid: 2 })
  expect(places.map(({ line }) => line)).toEqual([4, 5])
})

test('two sheets of URLs are ambiguous until one is named', async () => {
  const content = workbook({ Live: [['/a']], Removed: [['/b']] })
  expect((await failureOf('list.xlsx', content)).message).toMatch(/"Live", "Removed".*sheet/)
  expect((await readList('list.xlsx', content, { sheet: 'removed' })).entries).toEqual(['/b'])
  expect(await failureOf('list.xlsx', content, { sheet: 'Other' })).toMatchObject({ exitCode: 2 })
})

test('a workbook past a limit is refused before it is read', async () => {
  const wide = workbook({ Pages: [['/a'], [{ text: 'x', address: 'XFD1048576' }]] })
  expect((await failureOf('list.xlsx', wide)).message).toMatch(/limit of 20,000,000 cells/)
  const huge = zipped({ 'xl/workbook.xml': randomBytes(300_000).toString('hex') })
  const unpackedSizeOfFirstPart = huge.lastIndexOf('PK\x01\x02') + 24
  huge.writeUInt32LE(2 ** 28, unpackedSizeOfFirstPart)
  expect((await failureOf('list.xlsx', huge)).message).toMatch(/limit of 250 MiB unpacked/)
})

test('what is no workbook is named as such', async () => {
  expect(await failureOf('list.xlsx', 'url\n/a')).toMatchObject({
    exitCode: 1,
    message: expect.stringMatching(/list\.xlsx: This cannot be read as an \.xlsx workbook/),
  })
})
