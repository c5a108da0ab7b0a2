import { DataError } from '../../model/errors.ts'
import { isInFolder } from '../../model/url.ts'
import { discover } from '../../site/discover.ts'
import type { Target } from '../../site/target.ts'
import { signIn } from '../google/credentials.ts'
import { type GoogleOptions, openJob } from '../google/options.ts'
import { type GoogleSitemap, SearchConsole } from '../google/search-console.ts'
import { findCauses, NO_CAUSES } from './causes.ts'
import { compare, sum } from './compare.ts'
import { flatten, readLiveFiles } from './live-files.ts'
import type { SitemapStatus, StatusReport } from './report.ts'

/** Compares Search Console's counts with the live files. */
export async function status(options: GoogleOptions): Promise<StatusReport> {
  const { target, endpoint, properties, sitemap, notify } = await openJob(options)
  const credentials = await signIn('webmasters.readonly', notify)
  const searchConsole = new SearchConsole(endpoint, properties, credentials, notify)
  const inProperty = await searchConsole.list()
  const submitted = inProperty.filter(({ url }) => isOnSite(url, target))

  const own = sitemap ? [{ url: sitemap }] : (await discover(target)).filter(({ url }) => target.reach(url))
  const tops = await readLiveFiles(target, [...own, ...submitted.map(({ url }) => ({ url }))])
  if (tops.length === 0) {
    throw new DataError(`No sitemap was found on ${target.site.url}, and Search Console knows of none there.`)
  }
  const files = flatten(tops)
  const google = new Map<string, GoogleSitemap>(submitted.map((known) => [known.url, known]))
  for (const { url, isIndex } of files) {
    if (isIndex && google.has(url)) for (const child of await searchConsole.list(url)) google.set(child.url, child)
  }

  // The audit reads every file again, so it runs only when there is something to explain.
  const first = tops.flatMap((file) => compare(file, { google, ...NO_CAUSES }))
  const causes = first.some(isShort)
    ? await findCauses(
        target.site,
        submitted.map(({ url }) => url),
      )
    : NO_CAUSES
  const sitemaps = tops.flatMap((file) => compare(file, { google, ...causes }))
  return {
    version: 1,
    site: target.site.url,
    property: searchConsole.property,
    complete: !files.some(({ isTransient }) => isTransient),
    passed: !sitemaps.some(({ state }) => state === 'gap') && files.every((file) => !file.problem || file.isTransient),
    urls: totalsOf(sitemaps),
    sitemaps,
    findings: causes.findings,
    notChecked: inProperty
      .filter(({ url }) => !isOnSite(url, target))
      .map(({ url }) => `${url} is in the property but outside ${target.site.url}, so it was not compared.`),
  }
}

/** What Google still counts in a file that has shrunk or gone makes up for no other file's loss. */
function totalsOf(sitemaps: readonly SitemapStatus[]): StatusReport['urls'] {
  const tops = sitemaps.filter(({ parent }) => parent === null)
  const listed = sum(tops.map((top) => top.listed))
  const counts = tops.flatMap(({ discovered }) => discovered ?? [])
  const stale = sum(sitemaps.map((row) => (row.isIndex ? 0 : Math.max(0, (row.discovered ?? 0) - row.listed))))
  return { listed, discovered: counts.length === 0 ? null : Math.min(listed, sum(counts) - stale) }
}

function isOnSite(url: string, target: Target): boolean {
  return target.reach(url) !== undefined && isInFolder(new URL(url).pathname, target.site.basePath)
}

function isShort({ state, listed, discovered }: SitemapStatus): boolean {
  return state !== 'pending' && state !== 'not-submitted' && (discovered ?? 0) < listed
}
