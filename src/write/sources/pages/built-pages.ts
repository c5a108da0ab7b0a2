import { withHints } from '../../../model/hint.ts'
import { type Batch, excluded, type SourceContext } from '../../../model/source.ts'
import { countOf } from '../../../model/text.ts'
import type { Found } from '../../../site/follow-links.ts'
import { reasonToLeaveOut } from '../../../site/pages/classify.ts'
import type { HostConfig } from '../../../site/pages/host-config.ts'
import { judgePages } from '../../../site/pages/judge.ts'
import { readPage } from '../../../site/pages/read-page.ts'
import { pageKeyOf } from '../../../site/pages/urls.ts'
import type { Robots } from '../../../sitemap/formats/robots.ts'
import {
  type BuiltPage,
  byPath,
  type Candidate,
  candidatesOf,
  isIndexable,
  replyOf,
  type SitePage,
} from './candidates.ts'
import { fateOf } from './canonicals.ts'
import { leaveOutUnoffered } from './offers.ts'
import { type OwnSitemap, withSiteWideDate } from './own-sitemap.ts'
import { type PageEntry, PageList } from './page-list.ts'
import { PageNotes } from './page-notes.ts'
import { moveToOtherDomains, spell, spellingFrom } from './spelling.ts'

/** What a folder holds besides its pages. A framework knows how its pages are spelled, and gives only `host`. */
export interface BuiltFolder {
  /** The URL at which it is served. */
  readonly root?: string
  readonly host?: HostConfig
  readonly sitemap?: OwnSitemap
  readonly cleanUrls?: boolean
  readonly robots?: Robots
  /** Puts these URLs in a browser, and then the routes that they link to. */
  readonly render?: (urls: readonly string[]) => AsyncIterable<Found>
}

/**
 * An entry or an exclusion for each page of a build, in the order of their paths. `pages` must be all there are under
 * the root, since hreflang links to other URLs there are dropped.
 */
export async function* readBuiltPages(
  pages: readonly BuiltPage[],
  context: SourceContext,
  { root = context.site.url, host, sitemap, cleanUrls, robots, render }: BuiltFolder = {},
): AsyncIterable<Batch> {
  const candidates = await candidatesOf(pages, root, context)
  const list = new PageList(root)
  const unoffered = leaveOutUnoffered(candidates, root, sitemap)
  moveToOtherDomains(candidates, context)
  spell(candidates, list.notes, sitemap && spellingFrom(candidates, { root, cleanUrls, inherited: sitemap.pages }))
  if (host) askHost(candidates, host, context.note)
  if (render) yield* withRendering(candidates, root, sitemap, render)
  const leftOut = new PageNotes()
  for (const page of unoffered.filter(({ reason }) => reason))
    leftOut.add('Left out as no page of its own, since no link, canonical or sitemap offers it', page.facts.url)
  leftOut.tell(context.advise)
  judge(candidates, { sitemap, robots }, context.note)
  for (const page of sitemap ? withSiteWideDate(candidates, sitemap) : [])
    page.facts = { ...page.facts, modified: undefined }

  const entries: PageEntry[] = []
  const items = candidates.map(({ built, facts, loc, reason }) => {
    if (reason) return excluded(reason, loc)
    const entry = list.entryOf(facts, loc, sitemap?.pages.get(pageKeyOf(loc)))
    if (built.translationKey) entry.translationKey = built.translationKey
    entries.push(entry)
    return entry
  })
  const fates = candidates.map(({ facts, reason }) => fateOf(facts, reason))
  list.finish(entries, fates, context)
  for (const text of appShellNote(candidates, root)) context.note(text)
  for (const text of sitemap?.notes ?? []) context.advise(text)
  yield { items, placeOf: (index) => ({ file: candidates[index]?.built.file ?? candidates[index]?.built.path ?? '' }) }
}

/**
 * Gives each page its facts after its scripts, and adds the routes that have no file. It comes after the spelling, since
 * a router may know `/a` and not `/a.html`. The batches only tell how far it has come.
 */
async function* withRendering(
  candidates: Candidate[],
  root: string,
  sitemap: OwnSitemap | undefined,
  render: NonNullable<BuiltFolder['render']>,
): AsyncIterable<Batch> {
  const byUrl = new Map(candidates.filter(({ reason }) => !reason).map((page) => [page.loc, page]))
  const leftOut = new Map(candidates.filter(({ reason }) => reason).map((page) => [pageKeyOf(page.loc), page]))
  const routes: Candidate[] = []
  const linked = new Set([pageKeyOf(root)])
  let count = 0
  for await (const found of render([...byUrl.keys()])) {
    const { url } = found.link
    const known = byUrl.get(url) ?? leftOut.get(pageKeyOf(url))
    const route = { built: { path: url.slice(root.length - 1) }, options: {}, loc: url }
    if ('page' in found) {
      const facts = { ...found.page, links: undefined, nofollowLinks: undefined }
      for (const to of found.leadsTo) linked.add(pageKeyOf(to))
      const reason = found.isTrap ? 'trap' : undefined
      // A link that only scripts add offers a file too.
      if (known) Object.assign(known, { facts, loc: url, reason })
      else if (facts.content) routes.push({ ...route, facts, reason })
      yield { items: [], placeOf: () => ({ file: root }), activity: `${countOf(++count, 'page')} rendered` }
    } else if (!known && found.reason !== 'not-html') {
      routes.push({ ...route, facts: readPage(replyOf(route.built, { url })), reason: found.reason })
    }
  }
  for (const route of routes) candidates.push(route)
  const embedded = new Set(candidates.flatMap(({ facts }) => facts.embeds?.map(pageKeyOf) ?? []))
  for (const page of candidates) {
    const key = pageKeyOf(page.loc)
    if (embedded.has(key) && !linked.has(key) && !sitemap?.pages.has(key)) page.reason ??= 'embedded'
  }
  candidates.sort((first, second) => byPath(first.built, second.built))
}

export async function* readPagesOnSites(
  pages: readonly SitePage[],
  context: SourceContext,
  folder?: BuiltFolder,
): AsyncIterable<Batch> {
  for (const root of new Set([context.site.url, ...pages.map(({ site }) => site.url)])) {
    yield* readBuiltPages(
      pages.filter(({ site }) => site.url === root),
      context,
      { ...folder, root },
    )
  }
}

/** The host may redirect a page, mark it noindex, or insist on one spelling. */
function askHost(candidates: readonly Candidate[], host: HostConfig, note: (message: string) => void): void {
  for (const problem of host.problems) note(problem)
  for (const page of candidates.filter(isIndexable)) {
    page.loc = host.spellingOf(page.loc)
    const answer = host.answerFor(page.loc)
    if (answer.status !== 200 || Object.keys(answer.headers).length > 0) {
      page.facts = { ...readPage(replyOf(page.built, { url: page.loc, ...answer }), page.options), nonPage: undefined }
    }
  }
}

/** Gives each page that is to be left out its reason. Of twins, the one that the site names stays. */
function judge(
  candidates: readonly Candidate[],
  { sitemap, robots }: BuiltFolder,
  note: (message: string) => void,
): void {
  for (const page of candidates) {
    const { facts, loc } = page
    const isAllowed = robots?.isAllowed(loc) !== false
    // Whether the host's noindex header counts depends on all the pages.
    page.reason ??= reasonToLeaveOut({ ...facts, hasNoindexHeader: facts.hasNoindexHeader && !isAllowed })
    if (!isAllowed) page.reason ??= 'robots'
  }
  const items = candidates
    .filter(({ reason }) => !reason)
    .map((candidate) => ({ candidate, page: { ...candidate.facts, url: candidate.loc } }))
  const { pages, ignoresNoindexHeader } = judgePages(items, {
    mayBePreview: true,
    rankOf({ candidate: { loc, facts } }) {
      const named = facts.canonical ?? sitemap?.pages.get(pageKeyOf(loc))?.loc
      return loc !== named ? 2 + Number(!loc.endsWith('/')) : Number(loc !== facts.url)
    },
  })
  for (const { item, reason } of pages) item.candidate.reason = reason
  if (ignoresNoindexHeader) {
    note(
      "The folder's headers mark every page noindex, as on a preview, so they excluded nothing. Do not deploy them to production.",
    )
  }
}

function appShellNote(candidates: readonly Candidate[], root: string): string[] {
  const home = candidates.find(({ facts }) => facts.url === root)
  if (!home?.facts.isEmptyShell || home.reason || home.facts.rendering) return []
  return [
    withHints(
      `${home.loc} is empty until its scripts run. An app's routes exist only in the browser, so the folder may not show them all.`,
      [{ option: 'render', purpose: 'find them in a browser' }],
    ),
  ]
}
