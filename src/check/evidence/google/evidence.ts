import { basename } from 'node:path'
import { DAY_MS } from '../../../model/date.ts'
import { countOf, shorten } from '../../../model/text.ts'
import { type ParsedUrl, parseUrl } from '../../../model/url.ts'
import { dayOf } from '../../../rules/evidence/fetches.ts'
import { SOUND } from '../../../rules/verdict.ts'
import type { PageAccess } from '../../audit/pages/fetch-pages.ts'
import { mayBeCut, type SearchConsoleSummary } from '../../audit/report.ts'
import type { SiteDatabase } from '../../database/site-database.ts'
import type { Analytics, Answer } from '../../project/evidence-google.ts'
import type { Evidence, EvidenceOptions, EvidenceReader } from '../evidence.ts'
import type { KnownUrl } from '../url-matcher.ts'
import { type Export, readExports } from './exports.ts'
import { API, Importer } from './importer.ts'
import { inspectSample } from './inspect.ts'
import { isInProperty } from './property.ts'
import { type Performance, SearchConsole } from './search-console.ts'
import { figuresIn, indexStatesIn } from './tables.ts'

const API_DAYS = 90
// Google's figures are final after this long.
const LAG_DAYS = 3
const MOST_API_CALLS = 100
const MOST_REASONS = 20

export async function openSearchConsole(
  access: PageAccess,
  database: SiteDatabase,
  options: EvidenceOptions,
): Promise<EvidenceReader> {
  const { site } = access.target
  const { signal } = options
  const names = [...new Set([options.searchConsole ?? []].flat())]
  const paths = names.filter((name) => name !== API)
  const { exports, skipped } = await readExports(paths, signal)
  const api = names.includes(API) || options.inspect ? new SearchConsole(site, options) : undefined
  await api?.signIn('webmasters.readonly')
  const asked = api && names.includes(API) ? await openAnalytics(api, signal) : undefined
  // A report may go to a client, and a folder may name a person.
  const unused = shorten(skipped.map((name) => basename(name)).join(', '), 400)

  const { project } = access
  const kept = project && new (await import('../../project/evidence-google.ts')).KeptSearchConsole(project)

  return async (listed) => {
    const importer = new Importer(database, listed.urls, site.origin)
    const { sources, gaps } = importer
    if (unused) gaps.push(`Exports with no table of URLs to use: ${unused}.`)
    const dated = kept?.dateOf(asked ? [asked, ...exports] : exports) ?? 0
    const analytics = asked ? (kept?.keeping(asked, dated) ?? asked) : kept?.latestAnalytics()
    const isWhole = analytics !== undefined && (await importer.addAnalytics(analytics))
    // Another site's export is named once, and not kept.
    const isOwn = ({ pages }: Export): boolean =>
      pages.some(({ url }) => listed.urls.origins.has(parseUrl(url)?.origin ?? ''))
    importer.addExports(
      kept ? [...kept.withExports(exports.filter(isOwn), dated), ...exports.filter((each) => !isOwn(each))] : exports,
    )
    const inspected = api && options.inspect ? await inspectSample(api, listed, access, options, kept) : undefined
    const earlierInspections = addAnswers(importer, inspected?.answers ?? [], kept?.earlierAnswers() ?? [])
    gaps.push(...(inspected?.gaps ?? []))
    const property = api?.property ?? analytics?.property
    const summary = {
      ...(property && { property }),
      sources,
      reasons: [],
      ...(inspected && { inspection: inspected.summary }),
      ...(earlierInspections && { earlierInspections }),
      gaps,
    }
    const hasWholeExport = sources.some(
      (each) => each.name !== API && each.kind === 'performance' && each.listed > 0 && !mayBeCut(each),
    )
    return evidenceOf(
      database,
      summary,
      (url) => (hasWholeExport && url.origin === site.origin) || (isWhole && isInProperty(url, analytics.property)),
    )
  }
}

/** Imports this audit's answers, and those of earlier ones about other URLs. Gives how many of those stand, and their dates. */
function addAnswers(
  importer: Importer,
  answers: readonly Answer[],
  earlier: Iterable<Answer>,
): SearchConsoleSummary['earlierInspections'] {
  const answered = new Set(answers.filter((answer) => importer.addAnswer(answer)).map(({ url }) => url))
  let [urls, from, to] = [0, Number.POSITIVE_INFINITY, 0]
  for (const answer of earlier) {
    if (answered.has(answer.url) || !importer.addAnswer(answer)) continue
    urls++
    from = Math.min(from, answer.at)
    to = Math.max(to, answer.at)
  }
  return urls > 0 ? { urls, from: dayOf(from), to: dayOf(to) } : undefined
}

/**
 * Google never speaks of all the URLs, so one that it does not name is not known. Only where `isInWholeSource` is it
 * known that no click was reported. That is no certain 0, since Google leaves out rare pages.
 */
function evidenceOf(
  database: SiteDatabase,
  summary: SearchConsoleSummary,
  isInWholeSource: (url: ParsedUrl) => boolean,
): Evidence {
  const stateOf = indexStatesIn(database)
  const figuresOf = figuresIn(database)
  const hasClicks = summary.sources.some(({ kind }) => kind === 'performance')
  const reasons = new Map<string, number>()

  /** A page that search showed was indexed, unless Google says that it no longer is. */
  function indexed({ id }: KnownUrl): boolean | undefined {
    return stateOf(id)?.isIndexed ?? (figuresOf(id)?.impressions ? true : undefined)
  }

  const clicksOf = ({ id }: KnownUrl): number | undefined => figuresOf(id)?.clicks
  const clicked = (page: KnownUrl): boolean | undefined =>
    figuresOf(page.id) || isInWholeSource(page.url) ? Boolean(clicksOf(page)) : undefined
  return {
    ...(hasClicks ? { steps: { indexed, clicked }, clicksOf } : { steps: { indexed } }),
    judgedRules: ['url-not-indexed', 'url-lost-traffic', 'url-moved-badly'],
    notChecked: summary.gaps,
    judge(entry, engine) {
      const state = stateOf(entry.id)
      if (state?.isIndexed !== false) return SOUND
      const { reason, canonical } = state
      if (reason) reasons.set(reason, (reasons.get(reason) ?? 0) + 1)
      const isOther = canonical && parseUrl(canonical)?.href !== entry.url.href
      return engine.emit('notIndexed', { entry, reason, canonical: isOther ? canonical : undefined })
    },
    clears: ({ id }) => (stateOf(id)?.isIndexed ? 'url-not-indexed' : undefined),
    columnsOf(page, isGone) {
      const { isIndexed, reason, canonical } = stateOf(page.id) ?? {}
      const { clicks, impressions } = figuresOf(page.id) ?? {}
      // Impressions of the past say nothing of a page that has gone since.
      return {
        indexed: isGone ? isIndexed : indexed(page),
        indexReason: reason,
        clicks,
        impressions,
        googleCanonical: canonical,
      }
    },
    signOfPage(page) {
      if (!indexed(page)) return undefined
      const { clicks = 0, impressions } = figuresOf(page.id) ?? {}
      if (!impressions) return 'Google has indexed it'
      return `${countOf(clicks, 'click')} and ${countOf(impressions, 'impression')} on Google`
    },
    summary() {
      const commonest = [...reasons].sort(([, first], [, second]) => second - first).slice(0, MOST_REASONS)
      return { searchConsole: { ...summary, reasons: commonest.map(([reason, urls]) => ({ reason, urls })) } }
    },
  }
}

/** The first call is made at once, so that a refusal comes before a long crawl. */
async function openAnalytics(api: SearchConsole, signal: AbortSignal | undefined): Promise<Analytics> {
  const end = Date.now() - LAG_DAYS * DAY_MS
  const [from, to] = [dayOf(end - (API_DAYS - 1) * DAY_MS), dayOf(end)]
  const first = await api.performance(from, to, 0, signal)
  async function* pages(): AsyncGenerator<Performance[]> {
    let [page, rows] = [first, 0]
    for (let calls = 1; ; calls++) {
      yield page
      rows += page.length
      if (page.length === 0 || calls === MOST_API_CALLS) return
      page = await api.performance(from, to, rows, signal)
    }
  }
  return { property: api.property, from, to, pages: pages() }
}
