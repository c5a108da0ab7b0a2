import type { Place } from '../../model/finding.ts'
import { countsUrls } from '../../model/finding.ts'
import { UrlMap } from '../../model/fingerprints.ts'
import type { ParsedUrl } from '../../model/url.ts'
import { ALL_RULES } from '../../rules/all-rules.ts'
import { RuleEngine } from '../../rules/engine.ts'
import type { Violation } from '../../rules/verdict.ts'
import { CrawlPolicy } from '../../site/crawl-policy.ts'
import { withBrowser } from '../../site/targets/open-target.ts'
import type { Target } from '../../site/targets/target.ts'
import type { SiteDatabase } from '../database/site-database.ts'
import { kindsOfEvidence } from '../evidence/evidence.ts'
import type { Join } from '../evidence/join.ts'
import type { CrawlAccess, ReadingPlan, UnlistedUrl } from '../evidence/unlisted-urls.ts'
import type { PageChecks } from '../project/page-checks.ts'
import type { Project } from '../project/project.ts'
import { Accounts } from './accounts.ts'
import type { CheckedEntry } from './file-checker.ts'
import { gapsOf, unconfirmed, unconfirmedWithClicks, whyNotReadBy } from './not-checked.ts'
import { type AuditOptions, submittedUrls } from './options.ts'
import { OtherDomains } from './other-domains.ts'
import type { CheckedPages, PageResult } from './pages/check-pages.ts'
import type { PageAccess } from './pages/fetch-pages.ts'
import { Originals } from './pages/originals.ts'
import { PagePicker } from './pages/page-picker.ts'
import { trackProgress } from './progress.ts'
import { type CheckedTree, readTree } from './read-tree.ts'
import { AuditRecord } from './record.ts'
import type { AuditFinding } from './report.ts'
import { judgeUnlisted, type Unlisted } from './unlisted.ts'

/** What `audit` or `why` wants of a check, besides the user's options. */
export interface CheckRequest {
  readonly keepsRows?: boolean
  /** Where an audit keeps what it learns. */
  readonly project?: Project
  /** Checks this URL's page, listed or not, in place of a sample. */
  readonly only?: ParsedUrl
  onEntry?(entry: CheckedEntry): void
  onPage?(page: PageResult): void
  onViolation?(violation: Violation, place: Place): void
  /** Evidence shows that this URL is free of the rule. */
  onCleared?(rule: string, loc: string): void
}

/** All that was learnt of a site. */
export interface CheckedSite extends CheckedTree {
  readonly target: Target
  readonly policy: CrawlPolicy
  readonly startedAt: number
  /** The user stopped the audit before its steps were done. */
  readonly isStopped: boolean
  readonly record: AuditRecord
  readonly accounts: Accounts
  /** The largest loss first. */
  readonly findings: AuditFinding[]
  readonly pages: CheckedPages
  /** Present with a project. */
  readonly checks: PageChecks | undefined
  /** Present with evidence. */
  readonly join: Join | undefined
  readonly unlisted: Unlisted
  /** Whether a page that was not met in a sitemap is listed nowhere. */
  readonly knowsUnlisted: boolean
  /** For a listed URL whose page was not asked for. */
  whyNotRead(loc: string): string
  /** Every HTML file of a folder was looked at. */
  readonly hasSearchedFolder: boolean
  readonly notes: readonly string[]
}

const CLOSED_PREVIEW =
  "The preview's robots.txt disallows the whole site. That drops nothing here; production must not have it."

/** Checks a site, and lends the result to `use`. Its temporary files and its browser are closed after that. */
export async function withCheckedSite<Result>(
  opened: Target,
  options: AuditOptions,
  request: CheckRequest,
  use: (site: CheckedSite) => Promise<Result>,
): Promise<Result> {
  const hasEvidence = kindsOfEvidence(options, request.project).length > 0
  const record = new AuditRecord(hasEvidence || request.keepsRows === true)
  const database = hasEvidence
    ? new (await import('../database/site-database.ts')).SiteDatabase(opened.site.origin)
    : undefined
  let target = opened
  try {
    target = await withBrowser(opened, options)
    return await use(await checkSite(target, options, request, record, database))
  } finally {
    record.spools.close()
    database?.close()
    await target.browser?.close()
  }
}

/** The steps in their order: the crawl, the sitemaps, the other evidence, the listed pages, the unlisted ones. */
async function checkSite(
  target: Target,
  options: AuditOptions,
  request: CheckRequest,
  record: AuditRecord,
  database: SiteDatabase | undefined,
): Promise<CheckedSite> {
  const { site, isSiteNamed } = target
  const { only, project } = request
  const now = Date.now()
  const submitted = submittedUrls(options.submitted ?? [], site)
  const advance = trackProgress(options.signal, options.onProgress)
  const listed = new UrlMap(site.origin)
  const engine = new RuleEngine({
    job: 'read',
    site,
    isSiteNamed,
    now,
    listed,
    createList: () => record.spools.createList(),
    rules: ALL_RULES,
    settings: options.rules ?? {},
    log(violation, place) {
      if (!countsUrls(violation.rule)) record.noteFileFault(violation, place)
      request.onViolation?.(violation, place)
    },
  })
  const policy = new CrawlPolicy(target)
  await policy.load(site.origin)
  const checks =
    project && new (await import('../project/page-checks.ts')).PageChecks(project, record.spools.createList())
  // It empties its tables at the finish. Coming last, it leaves their room to the next audit.
  const store = project && new (await import('../project/pages.ts')).ProjectPages(project, target)
  const evidence =
    database &&
    (await (
      await import('../evidence/sources.ts')
    ).openEvidence({ target, policy, advance, project, store }, database, options))
  const crawled = evidence?.crawled
  const access = { target, policy, advance, crawled, project, store }

  const wanted = only && !target.folder ? 'all' : options.pages
  const picker = new PagePicker(wanted, { target, policy, crawled, rotation: checks?.rotation }, record.spools)
  const otherDomains = new OtherDomains(target, engine, advance)
  let isOnlyOffered = false
  function onEntry(checked: CheckedEntry): void {
    const { entry, url } = checked
    request.onEntry?.(checked)
    checks?.addEntry(checked)
    if (url) evidence?.urls.addListed(url, checked.number)
    if (entry.alternates) otherDomains.add(checked)
    const isOnly = only !== undefined && url?.href === only.href
    isOnlyOffered ||= isOnly && !checked.isDropped
    // The pages of a folder or a crawl cost no request, and some rules compare them with each other.
    if (!only || isOnly || target.folder || (url && crawled?.has(url.href))) picker.offer(checked, checked.file)
  }
  const hasPages = !target.folder || picker.folder?.isEmpty === false
  const tree = await readTree({ target, policy, engine, listed, now, record, advance, submitted, hasPages, onEntry })
  const { files, hasSeenAll } = tree
  const domains = await otherDomains.read(tree, options)
  const join = await evidence?.read({ files, record, only })

  if (join && !only && engine.hears('lostUrl')) picker.addMostClicked(join.clickedEntries())
  if (only && !isOnlyOffered) {
    // As if it were listed soundly. No entry has this number.
    await policy.load(only.origin)
    const entry = { entry: { loc: only.href }, url: only, line: 0, column: 0, number: record.size, isDropped: false }
    picker.offer(entry, { url: only.href })
  }
  const originals = new Originals(record, files)
  const pages = await checkAnyPages(access, picker, engine, hasSeenAll && !target.start, (page) => {
    record.addPage(page)
    if (join) originals.add(page)
    checks?.addListed(page)
    request.onPage?.(page)
  })
  join?.judge(engine, request.onCleared)
  const dates = files[0] && checks?.judgeDates(engine, files[0].url, request.onCleared)

  const knowsUnlisted = hasSeenAll && record.size > 0 && !(target.start && policy.namesOtherThan(target.start.url))
  const isExcluded = await exclusionOf(target, options)
  const isToBeListed = (url: string): boolean => knowsUnlisted && !isExcluded(url)
  const named = join
    ? await checkKnownUrls(join, record, access, picker, engine, request, { originals, isToBeListed })
    : []
  const earlier = checks?.unlistedPages().filter((url) => knowsUnlisted && listed.get(url) === 0) ?? []
  const known = await withGonePages(named, earlier, access, picker, request)
  const inFolder = pages.unlisted.filter(({ url }) => !isExcluded(url))
  const unlisted = await judgeUnlisted(inFolder, known, files, access, engine)
  for (const { url, page } of unlisted.results) if (page && page.endKind !== 'unanswered') checks?.addUnlisted(url)
  engine.finish(hasSeenAll, (violation) => record.addLate(violation), domains.origins)

  const isStopped = target.stop?.aborted === true
  const accounts = new Accounts(files, record, join, unlisted.results)
  return {
    ...tree,
    target,
    policy,
    startedAt: now,
    isStopped,
    record,
    accounts,
    pages,
    checks,
    join,
    unlisted,
    knowsUnlisted,
    findings: accounts.ranked(engine.findings(), pages.counts),
    whyNotRead: whyNotReadBy(picker, pages.counts, target, policy, isStopped),
    hasSearchedFolder: !target.start && picker.folder !== undefined,
    notes: [
      ...target.notes,
      ...(policy.isPreviewClosed ? [CLOSED_PREVIEW] : []),
      ...pages.notes,
      ...(target.browser?.notes() ?? []),
    ],
    notChecked: [
      ...gapsOf(target, tree, policy, picker, pages.counts, join),
      ...unconfirmed(record),
      ...(join ? unconfirmedWithClicks(join, record) : []),
      ...[tree, domains, join, pages, dates, unlisted].flatMap((step) => step?.notChecked ?? []),
    ],
  }
}

/** The HTML parser and its encodings take longer to load than a small audit takes to run. */
async function checkAnyPages(
  access: PageAccess,
  picker: PagePicker,
  engine: RuleEngine,
  hasSeenAll: boolean,
  onPage: (page: PageResult) => void,
): Promise<CheckedPages> {
  if (picker.offered > 0 || picker.folder?.isEmpty === false) {
    return (await import('./pages/check-pages.ts')).checkPages(access, picker, engine, hasSeenAll, onPage)
  }
  return { counts: { checked: 0, unjudged: 0, isSample: false }, unlisted: [], notes: [], notChecked: [] }
}

/** Reads some of the unlisted URLs that evidence names, and judges the links to them and the traffic of all URLs. */
async function checkKnownUrls(
  join: Join,
  record: AuditRecord,
  access: CrawlAccess,
  picker: PagePicker,
  engine: RuleEngine,
  { only, onCleared }: CheckRequest,
  listing: Pick<ReadingPlan, 'originals' | 'isToBeListed'>,
): Promise<UnlistedUrl[]> {
  const { readUnlistedUrls } = await import('../evidence/unlisted-urls.ts')
  const { judgeCopies, judgeLinks, judgeMoves, judgeTraffic } = await import('../evidence/dead-urls.ts')
  const { expectsEveryPage } = picker
  const urls = await readUnlistedUrls(join, access, {
    sampleSize: only ? 0 : picker.wanted,
    readsClicked: !only && (engine.hears('lostUrl') || engine.hears('movedUrl')),
    hasListedPages: picker.folder !== undefined && picker.skipped.noFile === 0,
    expectsEveryPage,
    ...listing,
  })
  const kept = judgeTraffic(join, record, urls, engine, access, expectsEveryPage)
  for (const url of kept) onCleared?.('url-lost-traffic', url)
  for (const url of judgeMoves(urls, engine, access.target.site)) onCleared?.('url-moved-badly', url)
  for (const url of judgeCopies(urls, engine, access.target)) onCleared?.('page-duplicate', url)
  if (access.crawled) judgeLinks(urls, access.crawled, engine)
  return urls
}

/** Adds the unlisted pages of earlier audits that are now deleted, moved or noindex. */
async function withGonePages(
  known: UnlistedUrl[],
  earlier: readonly ParsedUrl[],
  access: PageAccess,
  { wanted }: PagePicker,
  { onCleared }: CheckRequest,
): Promise<UnlistedUrl[]> {
  // A folder is searched whole.
  if (earlier.length === 0 || access.target.folder) return known
  const gone = await (await import('../evidence/unlisted-urls.ts')).findGonePages(earlier, known, access, wanted)
  for (const { url } of gone) onCleared?.('page-unlisted', url.href)
  const hrefs = new Set(gone.map(({ url }) => url.href))
  return [...known.filter(({ url }) => !hrefs.has(url.href)), ...gone]
}

export async function exclusionOf({ site }: Target, { exclude }: AuditOptions): Promise<(url: string) => boolean> {
  const exclusion = exclude && (await import('../../write/pipeline/exclusions.ts')).patternsOn({ exclude, site })
  return (url) => exclusion?.(url) !== undefined
}
