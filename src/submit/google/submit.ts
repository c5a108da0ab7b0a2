import { signIn } from './credentials.ts'
import { checkLiveIndex, type LiveIndex } from './live-index.ts'
import { type GoogleOptions, openJob } from './options.ts'
import { type Address, SearchConsole } from './search-console.ts'

export interface GoogleReport {
  version: 1
  sitemap: LiveIndex
  submitted: boolean
  /** In a dry run, the one that would be tried first. */
  property: string
}

/** Submits the index alone: Google finds the children through it. A dry run contacts only the site. */
export async function submitGoogle(options: GoogleOptions & { readonly dryRun?: boolean }): Promise<GoogleReport> {
  const { target, addresses, notify, ...job } = await openJob(options)
  const sitemap = await checkLiveIndex(target, job.sitemap)
  if (options.dryRun) return { version: 1, sitemap, submitted: false, property: (addresses[0] as Address).property }
  const credentials = await signIn('webmasters', notify)
  const searchConsole = new SearchConsole(addresses, credentials, notify)
  await searchConsole.submit(sitemap.url)
  return { version: 1, sitemap, submitted: true, property: searchConsole.address.property }
}
