import { DataError } from '../../../model/errors.ts'
import type { Finding } from '../../../model/finding.ts'
import type { Site } from '../../../model/site.ts'
import { isInFolder } from '../../../model/url.ts'
import { ALL_RULES } from '../../../rules/all-rules.ts'
import { discover } from '../../../site/targets/discover.ts'
import type { Target } from '../../../site/targets/target.ts'
import { audit } from '../../audit/audit.ts'
import { checkOptions } from '../../audit/options.ts'
import type { AuditReport } from '../../audit/report.ts'
import { type EvidenceOptions, kindsOfEvidence } from '../../evidence/evidence.ts'
import type { GoogleSitemap, SearchConsole } from '../../evidence/google/search-console.ts'
import { type GoogleOptions, openJob } from '../google/options.ts'
import { compare, type Evidence, totalsOf } from './compare.ts'
import { flatten, type LiveFiles, readLiveFiles } from './live-files.ts'
import type { SitemapStatus, StatusReport } from './report.ts'

/** The options of `status()`. */
export interface StatusOptions extends GoogleOptions, Pick<EvidenceOptions, 'searchConsole' | 'inspect'> {}

/**
 * Compares Search Console's counts with the live files.
 *
 * @example
 * console.log(await status({ site: 'https://example.com' }))
 */
export async function status(options: StatusOptions): Promise<StatusReport> {
  const { endpoint, onNote, inspect } = options
  const evidence = { searchConsole: options.searchConsole, inspect, endpoint, onNote }
  checkOptions(evidence)
  const { target, sitemap, searchConsole } = await openJob(options)
  await searchConsole.signIn('webmasters.readonly')
  const inProperty = await searchConsole.list()
  const submitted = inProperty.filter(({ url }) => isOnSite(url, target))

  const own = sitemap ? [{ url: sitemap }] : (await discover(target)).filter(({ url }) => target.reach(url))
  const submittedUrls = submitted.map(({ url }) => url)
  // A child is shown under the first index that lists it, which had best be one that Google reads.
  const ownSubmitted = own.filter(({ url }) => submittedUrls.includes(url))
  const live = await readLiveFiles(target, [...ownSubmitted, ...submittedUrls.map((url) => ({ url })), ...own])
  const { tops } = live
  if (tops.length === 0) {
    throw new DataError(`No sitemap was found on ${target.site.url}, and Search Console knows of none there.`)
  }
  const files = flatten(tops)
  const google = await readGoogleFiles(searchConsole, submitted, live)

  // The audit reads every file again, so it runs only when there is something to explain, or evidence to join.
  const isAnyShort = tops.flatMap((file) => compare(file, { google, ...NO_CAUSES })).some(isShort)
  const { property } = searchConsole
  const hasEvidence = kindsOfEvidence(evidence).length > 0
  const starts = [...submittedUrls, ...(sitemap ? [sitemap] : [])]
  const audited =
    isAnyShort || hasEvidence ? await auditFiles(target.site, starts, { ...evidence, property }) : undefined
  const causes = audited && isAnyShort ? causesIn(audited) : NO_CAUSES
  const sitemaps = tops.flatMap((file) => compare(file, { google, ...causes }))
  const coverages = new Map(audited?.files.map(({ url, coverage, unknown }) => [url, { coverage, unknown }]))
  for (const row of hasEvidence ? sitemaps : []) if (!row.isIndex) Object.assign(row, coverages.get(row.url))
  return {
    version: 1,
    site: target.site.url,
    property,
    complete: !files.some(({ isTransient }) => isTransient),
    passed: !sitemaps.some(({ state }) => state === 'gap') && files.every((file) => !file.problem || file.isTransient),
    urls: totalsOf(tops, sitemaps),
    sitemaps,
    findings: causes.findings,
    ...(hasEvidence && { coverage: audited?.coverage, funnel: audited?.funnel, searchConsole: audited?.searchConsole }),
    notChecked: [
      ...(audited?.searchConsole?.gaps ?? []).map((gap) => `Not checked: ${gap}`),
      ...inProperty
        .filter(({ url }) => !isOnSite(url, target))
        .map(({ url }) => `${url} is in the property but outside ${target.site.url}, so it was not compared.`),
      ...[...live.redirects].map(([from, to]) => `${from} redirects to ${to}, so only that file was compared.`),
    ],
  }
}

function isOnSite(url: string, target: Target): boolean {
  return target.reach(url) !== undefined && isInFolder(new URL(url).pathname, target.site.basePath)
}

function isShort({ state, listed, discovered }: SitemapStatus): boolean {
  return state !== 'pending' && state !== 'not-submitted' && (discovered ?? 0) < listed
}

/** What Search Console knows of each live file, by that file's URL. */
async function readGoogleFiles(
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

interface Causes extends Omit<Evidence, 'google'> {
  readonly findings: Finding[]
}

const NO_CAUSES: Causes = { findings: [], trustsDates: true, doubtedUrls: new Map() }

/** Pages are left alone, and so is indexing as a fault: both come after Google's count. */
function auditFiles({ url }: Site, submitted: readonly string[], evidence: EvidenceOptions): Promise<AuditReport> {
  const rules = { 'url-not-indexed': 'off', 'url-lost-traffic': 'off', 'url-moved-badly': 'off' } as const
  return audit(url, { ...evidence, site: url, submitted, pages: 0, fingerprints: false, rules })
}

/** The faults that keep URLs from being counted. */
function causesIn({ files, findings }: AuditReport): Causes {
  const causes = new Set(ALL_RULES.filter((rule) => rule.effect || rule.lowersGoogleCount).map(({ id }) => id))
  return {
    findings: findings.filter(({ rule }) => causes.has(rule)),
    trustsDates: !findings.some(({ rule }) => rule === 'lastmod-volatile'),
    doubtedUrls: new Map(files.map(({ url, urls }) => [url, urls.atRisk + urls.dropped])),
  }
}
