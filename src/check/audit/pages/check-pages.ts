import { type Hop, outcomeText } from '../../../model/delivery.ts'
import type { Place } from '../../../model/finding.ts'
import { UrlMap } from '../../../model/fingerprints.ts'
import { commonest } from '../../../model/groups.ts'
import type { Site } from '../../../model/site.ts'
import { countOf } from '../../../model/text.ts'
import type { RuleEngine } from '../../../rules/engine.ts'
import type { Verdict } from '../../../rules/verdict.ts'
import { classify, type PageKind, whyUnproven, withoutNoindexHeader } from '../../../site/pages/classify.ts'
import type { PageFacts } from '../../../site/pages/facts.ts'
import { contentKeyOf, doubtfulFiles, hasShellAsHome, type JudgedPage } from '../../../site/pages/judge.ts'
import { endKindOf } from '../../../site/pages/redirects.ts'
import type { PageCounts } from '../report.ts'
import { type ComparedPages, comparePages } from './compare-pages.ts'
import { estimateFrom, type SeenPage } from './estimate.ts'
import {
  factsOf,
  fetchListed,
  fetchUnlistedFiles,
  isNoindexPreview,
  type ListedPage,
  type ListedPageAccess,
  type PageAccess,
  pageFetcherOf,
  type UnlistedFile,
} from './fetch-pages.ts'
import { type LinkedUrls, readLinkedUrls } from './linked-urls.ts'
import type { PagePicker, PickedEntry } from './page-picker.ts'
import type { Choice } from './sample.ts'

/** What became of asking for one listed page. */
export interface PageResult {
  readonly url: string
  /** The numbers of the entries that list it. */
  readonly entries: readonly number[]
  /** Absent when the reply said nothing about the page. `whyUnjudged` then says why. */
  readonly verdict?: Verdict
  readonly whyUnjudged?: string
  /** Why a page that was read, and has no known fault, is not confirmed. */
  readonly whyUnproven?: string
  /** It was read, and nothing keeps it from search. A rule that is turned off does not make it so. */
  readonly isSound: boolean
  /** What it comes to after its redirects. */
  readonly endKind?: PageKind
  readonly status?: number
  readonly redirects?: readonly Hop[]
  readonly finalUrl?: string
  readonly canonical?: string
  /** Where it says noindex, as in `by meta tag`. */
  readonly noindex?: string
  /** What shows that it is a feed, a fragment or the like. */
  readonly notAPage?: string
  readonly isLocked?: true
  readonly mainHash?: string
  /** The same for copies of it. */
  readonly contentKey?: string
}

/** An indexable page of a folder that no sitemap lists. */
export interface UnlistedPage {
  readonly url: string
  /** Its HTML file. */
  readonly path: string
}

export interface CheckedPages {
  readonly counts: PageCounts
  /** The pages of a folder that no entry leads to. */
  readonly unlisted: readonly UnlistedPage[]
  /** Sentences for the report's fields of these names. */
  readonly notes: readonly string[]
  readonly notChecked: readonly string[]
}

const SITE_WIDE_NOINDEX =
  'The preview sends a noindex header with every page. That drops nothing here; production must not send it.'

/**
 * Gathers the facts of the chosen pages, then puts each before the rules. `hasSeenAll` says that
 * a file which no entry led to is listed nowhere. The results go to `onPage`, since a crawl gives too many to hold.
 */
export async function checkPages(
  access: PageAccess,
  picker: PagePicker,
  engine: RuleEngine,
  hasSeenAll: boolean,
  onPage: (result: PageResult) => void,
): Promise<CheckedPages> {
  const { site } = access.target
  const reading = { access, picker, fetcher: pageFetcherOf(access) }
  const choice = picker.choose()
  const listed = await fetchListed(
    reading,
    [...choice.random, ...choice.added].map(({ url }) => url),
  )
  const ignoresNoindexHeader = await isNoindexPreview(reading, listed)
  if (ignoresNoindexHeader) {
    for (const each of listed) listed.set({ ...each, page: withoutNoindexHeader(each.page) })
  }
  // With no URL listed at all, the cause has its own finding, and every page would repeat it.
  const unlisted = hasSeenAll && picker.hasSeenUrl ? await fetchUnlistedFiles(reading, listed) : []
  const compared = comparePages(listed, unlisted, site.url)
  // Which files are pages, and how well a sample stands for the site, shows only once all are read.
  const isStopped = access.target.stop?.aborted === true
  const folder = isStopped
    ? { results: [], unlisted: [] }
    : judgeFolder(compared.files, listed, picker, engine, site.url)
  const missing = new Set(folder.results.map(({ url }) => url))
  const linked = await readLinkedUrls(reading, { listed, missing, files: compared.files, ignoresNoindexHeader })

  for (const result of folder.results) onPage(result)
  const tally = new Tally()
  const judge = listedPageJudge(reading, compared, linked, engine)
  for (const { url } of picker.pages) {
    const page = missing.has(url) ? undefined : listed.get(url)
    if (!page) continue
    const result = judge(page)
    tally.add(result)
    onPage(result)
  }
  const counts = {
    checked: tally.judged + missing.size,
    unjudged: tally.unjudged.length,
    isSample: picker.isSample || isStopped,
  }
  return {
    counts: counts.isSample
      ? { ...counts, faulty: tally.faulty, ...(!isStopped && estimateOf(picker, choice, tally, site)) }
      : counts,
    unlisted: folder.unlisted,
    notes: ignoresNoindexHeader ? [SITE_WIDE_NOINDEX] : [],
    notChecked: [...tally.notChecked(), ...linked.notChecked],
  }
}

/** The most clicked pages count as added to the sample. Those that a crawl has read are outside it. */
function estimateOf(
  picker: PagePicker,
  { random, added }: Choice<PickedEntry>,
  tally: Tally,
  { basePath }: Site,
): ReturnType<typeof estimateFrom> {
  const inSample = new Set([...random, ...added].map(({ url }) => url))
  function* others(): Generator<SeenPage> {
    yield* added
    for (const page of picker.pages) {
      const { url } = page
      if (!inSample.has(url)) yield { url, entries: picker.entriesOf(page), isCrawled: picker.isCrawled(url) }
    }
  }
  return estimateFrom(picker.sample, { random, added: others() }, tally, basePath)
}

/** Counts the results, in a few bytes for each page that was judged. */
class Tally {
  judged = 0
  faulty = 0
  /** A reason for each such page. */
  readonly unjudged: string[] = []
  /** 1 for a sound page, and 2 for a faulty one. */
  private readonly states = new UrlMap()

  add({ url, verdict, whyUnjudged }: PageResult): void {
    if (whyUnjudged) this.unjudged.push(whyUnjudged)
    if (!verdict) return
    this.judged++
    if (verdict.effect !== 'none') this.faulty++
    this.states.set(url, verdict.effect === 'none' ? 1 : 2)
  }

  /** Whether a page is faulty. Undefined for one that was not judged. */
  get(url: string): boolean | undefined {
    const state = this.states.get(url)
    return state === 0 ? undefined : state === 2
  }

  notChecked(): string[] {
    const { unjudged } = this
    return unjudged.length > 0
      ? [`${countOf(unjudged.length, 'page')} could not be judged (${commonest(unjudged)}).`]
      : []
  }
}

function listedPageJudge(
  { access, picker }: ListedPageAccess,
  compared: ComparedPages,
  { kindOf, alternatesOf, ...linked }: LinkedUrls,
  engine: RuleEngine,
): (listed: ListedPage) => PageResult {
  const isLocal = access.target.folder !== undefined
  const site = { isLocal, trustsAbsence: !isLocal || picker.expectsEveryPage, kindOf, alternatesOf }
  return (listed) => {
    const { entry, chain } = listed
    const { page, copy } = compared.listed.get(listed.url) ?? { page: listed.page, copy: undefined }
    const { url, canonical, nonPage } = page
    const kind = kindAsListed(page)
    const place = (): Place => placeOf(entry, url)
    const sharesCanonical =
      kind === 'canonical' && !page.canonicalConflict && compared.sharedCanonicals.has(canonical as string)
    const [listedAlternates, brokenMedia] = [entry.alternates, linked.brokenMediaOf(entry)]
    // With the spread first, V8 would make a hidden class for each page.
    const facts = { place, page, kind, chain, copy, sharesCanonical, listedAlternates, brokenMedia, ...site }
    const verdict = kind === 'unanswered' ? undefined : engine.emit('page', facts)
    const doubt = whyUnproven(page)
    return {
      url,
      entries: picker.entriesOf(listed),
      verdict,
      whyUnjudged: verdict ? undefined : page.isBotChallenge ? 'a bot challenge' : outcomeText(page),
      whyUnproven: verdict?.effect === 'none' ? doubt : undefined,
      isSound: (kind === 'indexable' || kind === 'not-html') && !copy && !page.isEmptyShell && !doubt,
      endKind: endKindOf(kind, chain),
      status: chain?.end?.status ?? page.status,
      redirects: chain?.hops,
      finalUrl: chain?.finalUrl,
      canonical,
      notAPage: nonPage?.detail,
      isLocked: page.isLocked,
      mainHash: page.mainHash,
      contentKey: contentKeyOf(page),
      noindex: kind === 'noindex' ? `by ${page.hasNoindexHeader ? 'X-Robots-Tag' : page.noindex}` : undefined,
    }
  }
}

/** No source lists a feed or a template, but one that is listed is judged like any document, and never confirmed. */
function kindAsListed(page: PageFacts): PageKind {
  const kind = classify(page)
  return kind === 'not-a-page' || kind === 'verification-file' ? classify({ ...page, nonPage: undefined }) : kind
}

/** Gives the files that no entry leads to, and reports the entries that lead to no file. */
function judgeFolder(
  files: readonly JudgedPage<UnlistedFile>[],
  listed: Iterable<ListedPage>,
  picker: PagePicker,
  engine: RuleEngine,
  home: string,
): { results: PageResult[]; unlisted: UnlistedPage[] } {
  if (!picker.folder) return { results: [], unlisted: [] }
  const all = [...factsOf(listed), ...factsOf(files)]
  const doubtful = doubtfulFiles(files.length > 0 ? all : [], home)
  const isApp = hasShellAsHome(all, home) || all.some(({ rendering }) => rendering?.isRoute)
  const pages = files.filter(({ page, reason }) => !doubtful.has(page) && (!reason || reason === 'canonical'))
  const missing = picker.takeMissing(new Set(pages.map(({ item }) => item.name)), isApp)
  const results = missing.map(({ url, entry, ...facts }) => {
    const verdict = engine.emit('missingPage', { ...facts, place: () => placeOf(entry, url) })
    return { url, entries: [entry.number], verdict, isSound: false }
  })
  const meant = new Set(missing.map(({ misplaced }) => misplaced?.file))
  const unlisted = pages.filter(({ item, reason }) => !reason && !meant.has(item.name))
  return { results, unlisted: unlisted.map(({ item, page }) => ({ url: page.url, path: item.path })) }
}

function placeOf({ file, line, column }: PickedEntry, url: string): Place {
  return { file, line, column, loc: url }
}
