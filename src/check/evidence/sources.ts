import { anyOf } from '../../model/deadline.ts'
import { unlessStopped } from '../../site/targets/stoppable.ts'
import type { PageAccess } from '../audit/pages/fetch-pages.ts'
import type { CrawledPages } from '../database/crawl-tables.ts'
import type { SiteDatabase } from '../database/site-database.ts'
import { type Evidence, type EvidenceOptions, type EvidenceReader, kindsOfEvidence, type Listed } from './evidence.ts'
import { Join } from './join.ts'
import { UrlMatcher } from './url-matcher.ts'

/** The evidence that was asked for, ready to be read. */
export interface EvidenceSources {
  /** Present with a crawl. */
  readonly crawled: CrawledPages | undefined
  readonly urls: UrlMatcher
  /** Runs once every listed URL has been added to `urls`. */
  read(listed: Omit<Listed, 'urls'>): Promise<Join>
}

/** Runs before the sitemaps are read. Bad input is refused first, and then the site is crawled. */
export async function openEvidence(
  access: PageAccess,
  database: SiteDatabase,
  given: EvidenceOptions & { pages?: number | 'all' },
): Promise<EvidenceSources> {
  const { target } = access
  const { site } = target
  const options = { ...given, signal: anyOf(given.signal, target.stop) }
  const kinds = kindsOfEvidence(options, access.project)
  /** In the order of reading: links, Search Console, logs. */
  const readers: EvidenceReader[] = []
  let crawled: CrawledPages | undefined
  if (kinds.includes('searchConsole')) {
    const { openSearchConsole } = await import('./google/evidence.ts')
    readers.unshift(await openSearchConsole(access, database, options))
  }
  if (kinds.includes('logs')) {
    const { openLogs } = await import('./logs/evidence.ts')
    readers.push(await openLogs(access, database, options))
  }
  if (kinds.includes('crawl')) {
    const { crawlSite } = await import('./links/crawl.ts')
    const { linkEvidence } = await import('./links/evidence.ts')
    const crawl = await crawlSite(access, database, options)
    crawled = crawl.pages
    readers.unshift((listed) => linkEvidence(crawl, listed, access, database, options.pages === 'all'))
  }

  const urls = new UrlMatcher(database.urls, site)
  return {
    crawled,
    urls,
    async read(listed) {
      if (listed.only && !urls.find(listed.only)) urls.addUnlisted(listed.only, true, true)
      const evidence: Evidence[] = []
      for (const read of readers) {
        // Half a log would show URLs as never fetched.
        const whole = await unlessStopped(Promise.resolve(read({ ...listed, urls })), target)
        if (whole) evidence.push(whole)
      }
      return new Join(evidence, { ...listed, urls }, site.basePath)
    },
  }
}
