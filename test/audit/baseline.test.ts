import { join } from 'node:path'
import { expect, test } from 'vitest'
import { tempFolder } from '../support/files.ts'
import { auditFolder, auditXml, index, SITE, times, url, urlset } from './support.ts'

const withInvalid = (count, ...others) =>
  urlset(
    times(count, (number) => `/${number}`),
    others,
  )
const saved = (content) => join(tempFolder({ 'baseline.json': content }), 'baseline.json')

test('only what is new or has grown fails', async () => {
  const baseline = await auditXml(withInvalid(2))
  const against = async (xml) => {
    const { passed, findings } = await auditXml(xml, { baseline })
    return [passed, ...findings.map((finding) => finding.baseline)]
  }
  expect(await against(withInvalid(2))).toEqual([true, 'known'])
  expect(await against(withInvalid(1))).toEqual([true, 'known'])
  expect(await against(withInvalid(3))).toEqual([false, 'grown'])
  expect(await against(withInvalid(2, url('')))).toEqual([false, 'known', 'new'])
  expect(await against(urlset(`${SITE}/sound`, '/0'))).toEqual([true, 'known'])
  expect(await against(urlset('/0', '/another'))).toEqual([false, 'new'])
})

test('one child restored does not hide another lost', async () => {
  const having = (name) => ({ 'sitemap.xml': index(`${SITE}/a.xml`, `${SITE}/b.xml`), [name]: urlset(`${SITE}/a`) })
  const baseline = await auditFolder(having('a.xml'))
  expect((await auditFolder(having('a.xml'), { baseline })).passed).toBe(true)
  expect((await auditFolder(having('b.xml'), { baseline })).passed).toBe(false)
})

test.each([
  ['with a byte order mark and CRLF', (json) => `\ufeff${json.replaceAll('\n', '\r\n')}`],
  ['by PowerShell, as UTF-16', (json) => Buffer.from(`\ufeff${json}`, 'utf16le')],
  ["under npm's own lines", (json) => `\n> shop@1.0.0 audit\n> mapwright audit dist\n\n${json}`],
])('a baseline saved %s is read', async (_, save) => {
  const baseline = saved(save(JSON.stringify(await auditXml(withInvalid(1)), null, 2)))
  expect((await auditXml(withInvalid(1), { baseline })).passed).toBe(true)
})

test.each([
  ['error  loc-invalid  1 URL', 'cannot be read as JSON'],
  ['{ "version": 2 }', 'has version 2'],
  ['{ "version": 1, "published": true, "findings": [] }', 'not the JSON report of an audit'],
  ['null', 'not the JSON report of an audit'],
])('the baseline %s is refused', async (content, message) => {
  await expect(auditXml(withInvalid(1), { baseline: saved(content) })).rejects.toThrow(message)
})
