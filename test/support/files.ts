import { mkdirSync, mkdtempSync, readdirSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, join } from 'node:path'
import { gunzipSync } from 'node:zlib'
import { onTestFinished } from 'vitest'

/** A folder that holds the given files and is removed after the test. */
export function tempFolder(files = {}) {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'mapwright-test-')))
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }))
  writeFiles(folder, files)
  return folder
}

export function writeFiles(folder, files) {
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true })
    writeFileSync(join(folder, name), content)
  }
}

export function namesIn(folder) {
  return readdirSync(folder).sort()
}

export function readText(folder, name = 'sitemap.xml') {
  const bytes = readFileSync(join(folder, name))
  return String(name.endsWith('.gz') ? gunzipSync(bytes) : bytes)
}

/** Each `<loc>` as it stands in the text, still escaped. Independent of the product's own reader. */
export function locsIn(xml) {
  return [...xml.matchAll(/<loc>([^<]*)<\/loc>/g)].map((match) => match[1])
}

/** Every page `<loc>` of a generated tree, in order. */
export function publishedLocs(folder, index = 'sitemap.xml') {
  const xml = readText(folder, index)
  if (!xml.includes('<sitemapindex')) return locsIn(xml)
  return locsIn(xml).flatMap((child) => {
    const text = readText(folder, child.split('/').at(-1))
    return /\.txt(\.gz)?$/.test(child) ? text.split('\n').filter(Boolean) : locsIn(text)
  })
}
