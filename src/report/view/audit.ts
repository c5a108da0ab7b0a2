import type { AuditReport, BaselineSummary } from '../../check/audit/report.ts'
import { sum } from '../../model/sum.ts'
import { countOf, formatNumber, shorten } from '../../model/text.ts'
import { traitsOf } from '../../rules/all-rules.ts'
import { baselineName, type FindingView, findingView } from './finding.ts'
import { funnelLines } from './funnel.ts'
import { capitalized, counted, joined, labelled, type Phrase, phrase, type Words } from './phrase.ts'
import { LISTED, ofFinding } from './url-filter.ts'

const MOST_SECTIONS = 5
const MOST_DELISTED = 10

/** Every listed URL is in exactly one. */
export const BUCKETS = [
  { key: 'confirmed', name: 'Confirmed', meaning: 'The page was read, and nothing keeps it out.' },
  { key: 'unchecked', name: 'Not checked', meaning: 'No loss found, but the page was not seen.' },
  { key: 'atRisk', name: 'At risk', meaning: 'Search engines may skip these.' },
  { key: 'dropped', name: 'Dropped', meaning: 'Search engines skip these.' },
] as const

/** An audit's report in words. The formats choose and lay out; what they say is decided here. */
export interface AuditView extends AuditReport {
  readonly origin: string
  readonly findings: FindingView[]
  /** The finding to fix first. */
  readonly mainFinding: FindingView | undefined
  /** The result in one sentence. It is an all-clear only when no error or warning stands below it. */
  readonly headline: Words
  /** `2 errors and 1 warning`, or nothing. */
  readonly faultsText: string
  readonly filesText: string
  readonly pagesText: string
  /** How many files were not read whole. */
  readonly unreadFiles: number
  /** Says so when the counts leave out files, or most pages gave no answer. Otherwise empty. */
  readonly caution: string
  /** What a sample says of all the pages. */
  readonly sampleLines: string[]
  /** With a baseline: `nothing new, 3 faults fixed`. */
  readonly changesText: string | undefined
  /** One line for each kind of fault that is gone. */
  readonly fixedLines: string[]
  /** What the changes are set against: `the baseline`, or `the last audit`. */
  readonly since: string
  /** The first URLs that have left the sitemap. */
  readonly delistedLines: string[]
  readonly funnelLines: Words[]
}

export function auditView(report: AuditReport): AuditView {
  const { files, pages, complete } = report
  const findings = report.findings.map((finding) => findingView(finding, report))
  const faults = faultsText(report)
  const unreadFiles = files.filter(({ problem }) => problem).length
  const unread = unreadFiles > 0 && `${countOf(unreadFiles, 'sitemap file')} could not be read whole`
  const cautions = [
    !complete && `This audit ${report.stopped ? 'was stopped, and ' : ''}is incomplete.`,
    unread && `${unread}, so the numbers cover only what was read.`,
    pages.unjudged > pages.checked && 'Most of the pages that were asked for could not be judged.',
  ]
  return {
    ...report,
    origin: new URL(report.site).origin,
    findings,
    // Findings are ranked by their loss, so the first that costs URLs is the main cause.
    mainFinding:
      findings.find(({ costsUrls }) => costsUrls) ??
      findings.find(({ severity }) => severity === 'error') ??
      findings.find(({ severity }) => severity === 'warning'),
    headline: headlineOf(report, faults, unread),
    faultsText: faults,
    filesText: countOf(files.length, 'sitemap file'),
    pagesText:
      pages.checked === 0
        ? 'No pages checked'
        : `${countOf(pages.checked, 'page')} ${pages.isSample && !report.stopped ? 'sampled' : 'checked'}`,
    unreadFiles,
    caution: cautions.filter(Boolean).join(' '),
    sampleLines: sampleLines(report),
    changesText: changesText(report),
    fixedLines: fixedLines(report),
    since: baselineName(report.baseline),
    delistedLines: delistedLines(report),
    funnelLines: funnelLines(report),
  }
}

function fixedLines({ baseline }: AuditReport): string[] {
  return (baseline?.fixed ?? []).map(({ rule, count, unit, places }) => {
    const example = places[0] && shorten(String(places[0].loc ?? places[0].file))
    const how = traitsOf(rule).needs === 'unlisted-pages' ? ' now listed, moved or no longer indexable' : ''
    return `${rule}: ${countOf(count, unit)}${how}${example ? `, ${count > 1 ? 'such as ' : ''}${example}` : ''}`
  })
}

function delistedLines({ baseline }: AuditReport): string[] {
  if (!baseline?.delistedUrls) return []
  const { faultyDelisted, delisted = faultyDelisted, delistedUrls } = baseline
  const named = delistedUrls.slice(0, MOST_DELISTED).map((url) => shorten(url))
  return delisted > named.length ? [...named, `and ${formatNumber(delisted - named.length)} more`] : named
}

function changesText({ baseline, findings }: AuditReport): string | undefined {
  if (!baseline || baseline.isFirst) return undefined
  const added = findings.filter((finding) => finding.baseline !== 'known').length
  const fixed = sum(baseline.fixed.map(({ count }) => count))
  const news = added === 0 ? 'nothing new' : `${countOf(added, 'finding')} with new faults`
  const delisted = delistedText(baseline)
  return `${news}, ${countOf(fixed, 'fault')} fixed${delisted && `, ${delisted}`}`
}

/** `20 faulty URLs left the sitemap`, or nothing. */
export function delistedText({
  delisted = 0,
  faultyDelisted,
  faultyFilesDelisted,
  isOfProject,
}: BaselineSummary): Words {
  // Only a project keeps the URLs, and so gives them rows.
  const faulty = (label: string): Words =>
    isOfProject
      ? labelled(faultyDelisted, { change: 'left-faulty' }, label)
      : `${formatNumber(faultyDelisted)} ${label}`
  const urls =
    delisted > faultyDelisted
      ? joined(
          [counted(delisted, { verdict: 'delisted' }, 'URL'), faultyDelisted > 0 && phrase`(${faulty('faulty')})`],
          ' ',
        )
      : faultyDelisted > 0 && faulty(faultyDelisted === 1 ? 'faulty URL' : 'faulty URLs')
  const files = faultyFilesDelisted > 0 && countOf(faultyFilesDelisted, 'faulty file')
  return urls || files ? phrase`${joined([urls, files], ' and ')} left the sitemap` : ''
}

function faultsText({ findings }: AuditReport): string {
  return ['error', 'warning']
    .map((name) => ({ name, count: findings.filter(({ severity }) => severity === name).length }))
    .flatMap(({ name, count }) => (count > 0 ? countOf(count, name) : []))
    .join(' and ')
}

function headlineOf(report: AuditReport, faults: string, unread: string | false): Words {
  const { listed, confirmed, unchecked } = report.urls
  if (listed === 0) return 'No URLs could be read'
  const losses = [...lossesOf(report), unread].filter(Boolean)
  if (losses.length > 0) return capitalized(joined(losses, ', and '))
  const all = listed === 1 ? 'the one URL listed' : phrase`the ${counted(listed, LISTED, 'URL')} listed`
  if (faults) return phrase`${faults} to fix, but no loss found among ${all}`
  for (const finding of report.findings) {
    const { caveat } = traitsOf(finding.rule)
    if (caveat) return phrase`No fault found, but ${caveat} ${counted(finding.count, ofFinding(finding))} of ${all}`
  }
  if (confirmed === listed) {
    return listed === 1
      ? 'The one URL listed is confirmed'
      : phrase`All ${counted(listed, LISTED, 'URL')} listed are confirmed`
  }
  const unseen =
    confirmed === 0
      ? 'no page was checked'
      : phrase`${counted(unchecked, { verdict: 'unchecked' }, 'page')} ${unchecked === 1 ? 'was' : 'were'} not checked`
  return phrase`No loss found among ${all}, but ${unseen}`
}

export function lostTrafficOf({ findings }: Pick<AuditReport, 'findings'>): Phrase | undefined {
  const dead = findings.find(({ rule, severity }) => traitsOf(rule).isLostTraffic && severity === 'error')
  return (
    dead &&
    phrase`${counted(dead.count, ofFinding(dead), 'URL')} with ${countOf(dead.clicksAtStake ?? 0, 'click')} ${dead.count === 1 ? 'is' : 'are'} lost to search`
  )
}

function lossesOf({ urls, pages, findings, baseline }: AuditReport): (Phrase | false | undefined)[] {
  const { listed, atRisk, dropped } = urls
  const all = counted(listed, LISTED, 'URL')
  const fall =
    findings.some(({ rule }) => traitsOf(rule).isShrinkage) &&
    phrase`the sitemap fell from ${formatNumber(baseline?.listed ?? 0)} to ${all}`
  const lost = atRisk + dropped
  const fate = [atRisk > 0 && 'at risk', dropped > 0 && 'dropped'].filter(Boolean).join(' or ')
  const loss =
    pages.estimate && pages.estimate.low > lost
      ? phrase`probably ${formatNumber(pages.estimate.low)} or more of ${all} have a faulty page`
      : lost > 0 &&
        phrase`${counted(lost, { verdict: 'dropped,at-risk' })} of ${all} ${lost === 1 ? 'is' : 'are'} ${fate}`
  return [lostTrafficOf({ findings }), fall, loss]
}

function sampleLines({
  pages: { checked, faulty = 0, rechecked, estimate, sections = [] },
  urls,
}: AuditReport): string[] {
  if (!estimate) return []
  const all = `of the ${formatNumber(urls.listed)}`
  const [low, high] = [formatNumber(estimate.low), formatNumber(estimate.high)]
  if (faulty === 0) return [`No sampled page is faulty, so probably at most ${high} ${all} are faulty.`]
  if (faulty === checked)
    return [`All ${countOf(checked, 'sampled page')} are faulty, so probably ${low} or more ${all} are.`]
  const share = `${formatNumber(faulty)} of ${countOf(checked, 'sampled page')} ${faulty === 1 ? 'is' : 'are'} faulty`
  const where = sections
    .slice(0, MOST_SECTIONS)
    .map(({ path, checked, faulty }) => `${shorten(path, 60)} (${faulty} of ${checked})`)
  const chosen = rechecked ? ` (${formatNumber(rechecked)} chosen for a known fault)` : ''
  const more = sections.length > MOST_SECTIONS ? ' and more' : ''
  return [
    `${share}${chosen}, so probably ${low} to ${high} ${all} are.`,
    ...(where.length > 0 ? [`The ${rechecked ? 'other ' : ''}faulty pages are under ${where.join(', ')}${more}.`] : []),
  ]
}
