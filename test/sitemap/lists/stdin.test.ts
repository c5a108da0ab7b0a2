import { join } from 'node:path'
import { gzipSync } from 'node:zlib'
import { expect, test } from 'vitest'
import { cli, startCli } from '../../support/cli.ts'
import { readText, tempFolder } from '../../support/files.ts'
import { entriesIn, readList, SITE } from './read-list.ts'
import { workbook } from './workbooks.ts'

const XML = `<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9"><url><loc>${SITE}/a</loc></url></urlset>`

test.each(
  Object.entries({
    text: '/a\n',
    CSV: 'title;url\nA;/a',
    JSON: '\ufeff\n[\n"/a"\n]',
    NDJSON: '# export\n{"url":"/a"}\n',
    'gzipped NDJSON': gzipSync('{"url":"/a"}\n'),
    'a workbook': workbook({ Pages: [['/a']] }),
    XML,
    'gzipped XML': gzipSync(XML),
  }),
)('%s with no file ending is told from its content', async (_, content) => {
  expect((await readList('list', content)).entries).toEqual(['/a'])
})

test('a sitemap is an input under its own endings', async () => {
  expect((await readList('OLD.XML.GZ', gzipSync(XML))).entries).toEqual(['/a'])
})

test.each([
  ['gzipped XML', gzipSync(XML), [], '/a'],
  [
    'a table',
    Buffer.from('\ufeffURL\tLastmod\r\n/a\t03/04/2024\r\n', 'utf16le'),
    ['--encoding', 'utf-16le', '--date-format', 'dmy'],
    '/a 2024-04-03',
  ],
])('the binary reads %s from stdin', async (_, input, flags, entry) => {
  const cwd = tempFolder()
  const { code } = await startCli(['generate', '-', '--site', SITE, '--out', 'out', ...flags], { cwd, input }).finished
  expect(code).toBe(0)
  expect(entriesIn(readText(join(cwd, 'out')))).toEqual([entry])
})

test('the binary names the file and line of a bad row, and exits 1', async () => {
  const cwd = tempFolder({ 'list.csv': 'Our pages\nurl,lastmod\n\n/a,03/04/2024\n/b,' })
  const { code, stdout, stderr } = await cli(['generate', 'list.csv', '--site', SITE, '--out', 'out'], { cwd })
  expect(code).toBe(1)
  expect(stdout + stderr).toMatch(/list\.csv:4.*--date-format/s)
})
