import { readdirSync } from 'node:fs'
import { UsageError } from '../../model/errors.ts'
import { worseEffect } from '../../model/finding.ts'
import { withHints } from '../../model/hint.ts'
import { QuerySecrets } from '../../model/secrets.ts'
import { domainIndexName, isSameSite, parseSite } from '../../model/site.ts'
import { isInFolder, type ParsedUrl, parseUrl } from '../../model/url.ts'
import { SEVERITY_ORDER } from '../../rules/findings.ts'
import { UNKNOWN_SITE } from '../../site/targets/open-local.ts'
import { withCheckedSite } from '../audit/check-site.ts'
import { type AuditOptions, checkOptions } from '../audit/options.ts'
import { type EvidenceOptions, kindsOfEvidence } from '../evidence/evidence.ts'
import type { StoredProject } from '../project/project.ts'
import { openUrls, type UrlTarget, type UrlTargetOptions } from '../urls/target-urls.ts'
import { answerOf } from './answer.ts'
import { type Look, lookInList, lookInSite } from './look.ts'
import type { NearListing, WhyFault, WhyReport } from './report.ts'
import { Search } from './search.ts'

/** The options of `why()`. */
export interface WhyOptions
  extends UrlTargetOptions,
    EvidenceOptions,
    Pick<AuditOptions, 'render' | 'submitted' | 'rules' | 'exclude' | 'onProgress'> {
  /** Where to look: a site URL, a sitemap URL, a folder, a sitemap file or a list. Default: the URL's own site. */
  readonly target?: string | URL
  /** The project of the site's audits, which gives the URL's history. It is only read. */
  readonly project?: string
}

/**
 * Answers "why is this page not in search?" for one URL: where it is listed, what robots.txt and its page say, and what
 * to do. With a target or a site, a path such as `/pricing` will do.
 *
 * @example
 * const { passed, answer, fix } = await why('https://example.com/pricing')
 * const built = await why('/pricing', { target: 'dist' })
 */
export async function why(url: string | URL, options: WhyOptions = {}): Promise<WhyReport> {
  checkOptions(options)
  const asked = String(url ?? '').trim()
  if (options.project === undefined) return answer(asked, options)
  const project = (await import('../project/project.ts')).readProject(options.project)
  try {
    const { site } = project
    const isOnSite = options.target === undefined && (/^\/(?!\/)/.test(asked) || isInFolder(asked, site.url))
    return await answer(asked, isOnSite ? { ...options, site: options.site ?? site.url } : options, project)
  } finally {
    project.close()
  }
}

async function answer(asked: string, options: WhyOptions, project?: StoredProject): Promise<WhyReport> {
  const target = await targetFor(asked, options)
  if (!target.tree && kindsOfEvidence(options).length > 0) {
    throw new UsageError(
      'Evidence is joined to sitemaps, and this target is a list. Give a site, a folder or a sitemap.',
    )
  }
  const search = new Search(publicUrlOf(asked, target))
  const past = project && (await import('../project/url-history.ts')).pastOf(project, search.url.href)
  const look = await lookFor(search, target, options)
  const { verdict, complete, searched, robots, page, evidence } = look
  const { href } = search.url
  const faults = worstFirst(look.faults)
  // A page that exists is no typing error.
  const isMeant = ({ differs }: NearListing): boolean =>
    page.status !== 200 || !differs.some((each) => /character/.test(each))
  const nearest = verdict === 'unlisted' ? search.near.nearest.filter(isMeant) : []
  const mayHaveBasePath = searched.files === 0 && options.target === undefined && options.site === undefined
  const basePathNote = withHints('The sitemaps were looked for at the root.', [
    { option: 'site', purpose: 'name a site under a base path' },
  ])
  const report: WhyReport = {
    version: 1,
    url: href,
    target: target.name,
    verdict,
    passed: verdict !== 'unlisted' && faults.every(({ severity, effect }) => severity === 'info' && effect === 'none'),
    complete,
    ...answerOf(href, { ...look, faults }, nearest, past?.history),
    listings: search.matches.map(({ listing }) => listing),
    nearest,
    searched,
    faults,
    robots,
    page,
    evidence,
    ...past,
    notes: [...look.notes, ...(mayHaveBasePath ? [basePathNote] : [])],
  }
  // What a sitemap publishes is no secret. The way through JSON also drops the fields that have no value.
  const text = JSON.stringify(report)
  return JSON.parse(verdict === 'unlisted' ? new QuerySecrets(href).mask(text, true) : text)
}

function lookFor(search: Search, target: UrlTarget, options: WhyOptions): Promise<Look> {
  if (!target.tree) return lookInList(search, target, options)
  const request = {
    only: search.url,
    onEntry: search.addEntry.bind(search),
    onPage: search.addPage.bind(search),
    onViolation: search.addViolation.bind(search),
  }
  return withCheckedSite(target.tree, options, request, (site) => lookInSite(search, site, options))
}

async function targetFor(asked: string, options: WhyOptions): Promise<UrlTarget> {
  const isPath = /^\/(?!\/)/.test(asked)
  const own = /^https?:\/\/[^/?#]+/i.exec(asked)?.[0]
  const site = options.site === undefined ? undefined : parseSite(options.site)
  if (!isPath && !(own && parseUrl(asked))) {
    throw new UsageError('Give the whole URL of a page first, as in https://example.com/pricing, and then any target.')
  }
  // A URL on another host than the site is read as a preview of it. Its own text keeps any password.
  const isOnSite = site && (own === undefined || isSameSite(new URL(own), new URL(site.url)))
  const given = options.target ?? (isOnSite && !own?.includes('@') ? site.url : own)
  if (given === undefined)
    throw new UsageError('A path alone does not say which site. Give the whole URL, or a target.')
  const target = await openUrls(given, options)
  if (own === undefined || site) return target
  const { origin } = new URL(own)
  // A folder may hold the trees of several domains.
  const names = target.tree?.folder && origin !== target.site.origin ? readdirSync(target.tree.folder.path) : []
  const isOwnSite =
    target.site === UNKNOWN_SITE || names.some((name) => name.endsWith(domainIndexName('.xml', { origin })))
  return isOwnSite ? openUrls(given, { ...options, site: origin + target.site.basePath }) : target
}

function publicUrlOf(asked: string, { site, tree, name }: UrlTarget): ParsedUrl {
  const url = parseUrl(asked)
  const isOnPreview = url && tree?.isPreview && url.origin === new URL(name).origin
  if (url && !isOnPreview) return url
  const path = url ? url.href.slice(url.origin.length) : asked
  const parsed = parseUrl(`${path}/`.startsWith(site.basePath) ? site.origin + path : site.url + path.slice(1))
  if (!parsed) throw new UsageError('That path makes no URL. Give the whole URL of a page.')
  return parsed
}

/** Each rule once. */
function worstFirst(faults: readonly WhyFault[]): WhyFault[] {
  const sorted = faults.toSorted((first, second) => {
    if (first.effect !== second.effect) return worseEffect(first.effect, second.effect) === first.effect ? -1 : 1
    return SEVERITY_ORDER.indexOf(first.severity) - SEVERITY_ORDER.indexOf(second.severity)
  })
  return sorted.filter((fault) => sorted.find(({ rule }) => rule === fault.rule) === fault)
}
