import { join } from 'node:path'
import { generate } from '../../src/index.ts'
import { publishedLocs, readText, tempFolder } from '../support/files.ts'

// From the build, because next.config is read by a program of its own.
export { nextBuild, nextRoutes } from '../../dist/adapters/next/index.js'

export const SITE = 'https://example.com'

export const emptyFiles = (...names) => Object.fromEntries(names.map((name) => [name, '']))

/** Generates from a source that is made for a project with these files. */
export async function sitemapOf(sourceFor, files, options = {}, config = {}) {
  const dir = tempFolder(files)
  const out = join(dir, 'public')
  const report = await generate({ site: SITE, out, groups: { pages: sourceFor({ dir, ...options }) }, ...config })
  const index = config.index ?? 'sitemap.xml'
  const paths = publishedLocs(out, index).map((loc) => loc.slice(SITE.length))
  return { ...report, paths: paths.sort(), xml: readText(out, index), notes: report.notes.join('\n') }
}
