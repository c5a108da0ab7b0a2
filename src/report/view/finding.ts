import type { AuditFinding, AuditReport, BaselineSummary, FixedFinding } from '../../check/audit/report.ts'
import { examplesOf } from '../../model/examples.ts'
import { countsUrls, type Finding, MOST_PLACES, type Place, type PlainWords } from '../../model/finding.ts'
import { countOf, formatNumber } from '../../model/text.ts'
import { traitsOf } from '../../rules/all-rules.ts'
import { counted, joined, phrase, type Words } from './phrase.ts'
import { LISTED, ofFinding, type UrlFilter } from './url-filter.ts'

/** A finding with its words. */
export interface FindingView extends AuditFinding {
  readonly plain: PlainWords
  /** The plain title. Where one rule has two findings, the milder one says so. */
  readonly title: string
  /** Unique in the report. A rule's first finding has the rule's id, which is all that a row needs to link to it. */
  readonly anchor: string
  /** Its URLs, those with the most clicks first. */
  readonly filter: UrlFilter
  /** How it stands to the baseline, if there is one. */
  readonly standing: string | undefined
  /** What it does to URLs, in one sentence. */
  readonly cost: string
  /** Its cost beside the report's own numbers. Empty when it costs no URL. */
  readonly stake: Words
  /** A count from a sample must not pass for the whole. */
  readonly sampleCaveat: string | false
  readonly costsUrls: boolean
  /** False for a finding about counts, whose place is only the site. */
  readonly hasPlaces: boolean
}

export function findingView(finding: AuditFinding, { findings, pages, urls, baseline }: AuditReport): FindingView {
  const { rule, severity, effect, urlsAtStake, hidesUrls } = finding
  const { plain, needs, isShrinkage, isLostTraffic, countsClicks } = traitsOf(rule)
  const ofRule = findings.filter((other) => other.rule === rule)
  const isMilder = severity !== 'error' && ofRule.some((other) => ![severity, 'info'].includes(other.severity))
  const stakes = [
    needs === 'counts' &&
      phrase`It now lists ${counted(urls.listed, LISTED, 'URL')}, against ${formatNumber(baseline?.listed ?? 0)} before.`,
    hidesUrls && urls.listed > 0 && 'Those pages are in none of the counts here.',
    (countsClicks || (effect !== 'none' && urlsAtStake > 0)) && costOf({ ...finding, hidesUrls: undefined }),
  ]
  const read = countOf(pages.checked, 'page was', 'pages were')
  return {
    ...finding,
    ...standingAndCost(finding, baseline),
    plain,
    title: plain.title + (isMilder ? ' (lesser cases)' : ''),
    anchor: ofRule[0] === finding ? rule : `${rule}-${severity}`,
    filter: ofFinding(finding),
    stake: stakes.some(Boolean) ? joined(stakes, ' ') : '',
    sampleCaveat: pages.isSample && needs === 'page' && `Only ${read} read, so there may be more.`,
    costsUrls:
      urlsAtStake > 0 || hidesUrls === true || isShrinkage === true || (isLostTraffic === true && severity === 'error'),
    hasPlaces: needs !== 'counts',
  }
}

export function standingAndCost(
  finding: Finding & Partial<AuditFinding>,
  baseline?: BaselineSummary,
): Pick<FindingView, 'standing' | 'cost'> {
  return {
    standing: baseline?.isFirst ? undefined : standingOf(finding, baselineName(baseline)),
    cost: String(costOf(finding)),
  }
}

export function baselineName(baseline: BaselineSummary | undefined): string {
  return baseline?.isOfProject ? 'the last audit' : 'the baseline'
}

function standingOf(
  { baseline, newCount, count, notRechecked, moreFound }: Finding & Partial<AuditFinding>,
  then: string,
): string | undefined {
  if (baseline === undefined) return undefined
  const standings = { new: `new since ${then}`, grown: `more than in ${then}`, known: `known from ${then}` }
  const share = (part: number): string => (part === count ? '' : `${formatNumber(part)} `)
  const standing = newCount === undefined ? standings[baseline] : share(newCount) + standings.new
  const more = moreFound && `${formatNumber(moreFound)} more found`
  return [standing, more, notRechecked && `${share(notRechecked)}not checked again`].filter(Boolean).join('; ')
}

function costOf(finding: Finding & Partial<AuditFinding>): Words {
  const { rule, effect, urlsAtStake = 0, clicksAtStake, hidesUrls } = finding
  const { consequence, needs, hasMixedEffect, countsClicks } = traitsOf(rule)
  const atStake = counted(urlsAtStake, { ...ofFinding(finding), faults: 'harmful' }, 'URL')
  const urls = phrase`${atStake} ${urlsAtStake === 1 ? 'is' : 'are'}`
  const fate = effect === 'dropped' ? 'dropped' : 'at risk'
  if (consequence) return consequence
  if (countsClicks || (clicksAtStake && urlsAtStake === 0 && !hidesUrls))
    return `These URLs had ${countOf(clicksAtStake ?? 0, 'click')}.`
  if (hidesUrls) {
    return `The URLs that cannot be read are lost, and in no count.${urlsAtStake > 0 ? ` ${urls} ${fate}.` : ''}`
  }
  if (needs === 'counts') return 'The number of listed URLs changed more than the guard allows.'
  if (effect === 'none') return 'No listed URL is lost by this.'
  if (urlsAtStake === 0) return 'It touches none of the URLs that were counted.'
  const clicks = clicksAtStake ? `, with ${countOf(clicksAtStake, 'click')}` : ''
  return phrase`${urls} ${hasMixedEffect ? 'dropped or at risk' : fate}${clicks}.`
}

/** `12,936 URLs in 65 files`. */
export function extentOf({ rule, count, unit, files }: Finding): string {
  const isInFiles = files > 1 && !['file', 'group', 'pattern'].includes(unit) && !traitsOf(rule).isBeyondSitemap
  return isInFiles ? `${countOf(count, unit)} in ${countOf(files, 'file')}` : countOf(count, unit)
}

/** For a reader who does not know the files: `12 pages`, or `The whole site`. */
export function plainExtentOf({ rule, count, unit }: Finding | FixedFinding): string {
  const { needs, isAboutSite } = traitsOf(rule)
  return needs === 'counts' || isAboutSite ? 'The whole site' : countOf(count, unit === 'line' ? 'place' : unit)
}

/** The places to show, and a line for those left out. Against a baseline, the places of the new faults. */
export function placesOf(
  finding: Finding & Partial<AuditFinding>,
  most = Number.POSITIVE_INFINITY,
  mostNew?: number,
): { places: Place[]; more: string | undefined } {
  const { count, newPlaces, newCount = 0 } = finding
  const shown = newPlaces?.slice(0, mostNew) ?? examplesOf(finding.places, most, finding.severity)
  // One place may stand for many URLs, so the count is used only where places were not kept.
  const all = finding.places.length < MOST_PLACES ? finding.places.length : count
  const hidden = Math.max(all, newCount) - shown.length
  // With no line to look at, a file's name before a URL only looks like the faulty URL.
  const isOwnPlace = countsUrls(finding) || finding.unit === 'day'
  const places = shown.map((place) =>
    isOwnPlace && place.loc && place.line === undefined ? { file: place.loc, detail: place.detail } : place,
  )
  return { places, more: hidden > 0 ? `and ${formatNumber(hidden)} more` : undefined }
}
