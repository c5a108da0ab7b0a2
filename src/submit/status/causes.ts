import { audit } from '../../audit/audit.ts'
import type { Finding } from '../../model/finding.ts'
import type { Site } from '../../model/site.ts'
import { ALL_RULES } from '../../rules/all-rules.ts'
import type { Evidence } from './compare.ts'

export interface Causes extends Omit<Evidence, 'google'> {
  readonly findings: Finding[]
}

export const NO_CAUSES: Causes = { findings: [], trustsDates: true, doubtedUrls: new Map() }

// These cost no URL its bucket, yet may lower Google's count.
const OTHER_CAUSES = ['sitemap-unreachable', 'sitemap-is-html', 'format-unknown', 'index-loop', 'loc-duplicate']

/** Audits the sitemaps for faults that keep URLs from being counted. Pages are left alone: theirs come after counting. */
export async function findCauses(site: Site, submitted: readonly string[]): Promise<Causes> {
  const { files, findings } = await audit(site.url, { site: site.url, submitted, pages: 0 })
  const causes = new Set([...OTHER_CAUSES, ...ALL_RULES.filter(({ effect }) => effect).map(({ id }) => id)])
  return {
    findings: findings.filter(({ rule }) => causes.has(rule)),
    trustsDates: !findings.some(({ rule }) => rule === 'lastmod-volatile'),
    doubtedUrls: new Map(files.map(({ url, urls }) => [url, urls.atRisk + urls.dropped])),
  }
}
