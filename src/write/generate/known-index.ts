import { INDEX_NAME } from '../../config/schema.ts'
import type { Site } from '../../model/site.ts'
import { discover } from '../../site/targets/discover.ts'
import { openTarget } from '../../site/targets/open-target.ts'
import { auditRows, mayBeList } from '../sources/file.ts'
import { isUrl } from '../sources/inputs.ts'
import type { GenerateOptions } from './options.ts'

/**
 * The name under which search engines know the sitemap that a record repairs, so that an upload replaces it. The live
 * site tells, or else a record whose URLs are all in one file. A record does not name an index.
 */
export async function knownIndex(
  site: Site,
  inputs: readonly string[],
  { previous = '', encoding }: GenerateOptions,
): Promise<string | undefined> {
  // A failure comes again when the run reads the same site or list.
  const urls = await (isUrl(previous) ? liveSitemaps(previous, site) : onlyFileOf(inputs, encoding)).catch(() => [])
  return urls
    .map((url) => (url.startsWith(site.url) ? url.slice(site.url.length) : ''))
    .find((name) => INDEX_NAME.test(name))
}

async function liveSitemaps(previous: string, site: Site): Promise<string[]> {
  const starts = await discover(await openTarget(previous, { site: site.url }))
  for (const { reply } of starts) reply?.close()
  return starts.map(({ url }) => url)
}

async function onlyFileOf(inputs: readonly string[], encoding: string | undefined): Promise<string[]> {
  const files = new Set<string>()
  for (const input of inputs.filter(mayBeList)) {
    for await (const rows of auditRows(input, { encoding, signal: new AbortController().signal, note() {} })) {
      for (const { file } of rows) if (file) files.add(file)
      if (files.size > 1) return []
    }
  }
  return [...files]
}
