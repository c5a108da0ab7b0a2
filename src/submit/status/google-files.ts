import type { GoogleSitemap, SearchConsole } from '../google/search-console.ts'
import { flatten, type LiveFiles } from './live-files.ts'

/** What Search Console knows of each live file, by that file's URL. */
export async function readGoogleFiles(
  searchConsole: SearchConsole,
  submitted: readonly GoogleSitemap[],
  { tops, redirects }: LiveFiles,
): Promise<Map<string, GoogleSitemap>> {
  const google = new Map(submitted.map((known) => [known.url, known]))
  // Google follows a redirect, and keeps its count under the name that was submitted.
  for (const [from, to] of redirects) {
    const known = google.get(from)
    if (known && !google.has(to)) google.set(to, known)
  }
  for (const { url, isIndex } of flatten(tops)) {
    const known = isIndex && google.get(url)
    if (known) for (const child of await searchConsole.list(known.url)) google.set(child.url, child)
  }
  return google
}
