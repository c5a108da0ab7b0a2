import type { Listing, UrlChange, WhyFault, WhyReport } from '../check/why/report.ts'
import { chainText } from '../model/delivery.ts'
import { countOf, formatNumber, printable, shorten } from '../model/text.ts'
import { type Colors, paint } from './finding-text.ts'
import { shortUrl } from './format.ts'

const MOST_LISTINGS = 3
const MOST_EXPLAINED = 3
const MOST_EVENTS = 20
const LABEL_WIDTH = 12
const COLORS = { confirmed: 'green', unchecked: 'bold', 'at-risk': 'yellow', dropped: 'red', unlisted: 'red' } as const
const CHANGES: Record<UrlChange['change'], string> = {
  listed: 'listed',
  read: 'page first read',
  broken: 'broken',
  found: 'fault found, which may be older',
  changed: 'changed',
  repaired: 'repaired',
  delisted: 'delisted',
  seen: 'not listed',
}
const STATES = {
  confirmed: 'confirmed',
  unchecked: 'page not checked',
  'at-risk': 'at risk',
  dropped: 'dropped',
  unlisted: 'it has a page',
  dead: 'it has no indexable page',
  other: 'it does not belong in a sitemap',
}

/** All that is known of one URL, on one screen, with the answer last. */
export function whyText(report: WhyReport, colors: Colors): string {
  const { origin } = new URL(report.url)
  const facts: [label: string, lines: string[]][] = [
    ['Listed', listedLines(report, origin)],
    [
      'Nearest',
      report.nearest.flatMap((near) => [
        near.loc,
        `  differs by ${near.differs.join(', ')}; in ${whereText(near, origin)}`,
      ]),
    ],
    ['robots.txt', robotsLines(report)],
    ['Page', pageLines(report)],
    ['Links', linkLines(report)],
    ['Googlebot', fetchLines(report)],
    ['Google', googleLines(report)],
    ['History', historyLines(report)],
  ]
  const table = facts.flatMap(([label, lines]) =>
    lines.map(
      (line, index) => colors.dim((index === 0 ? label : '').padEnd(LABEL_WIDTH)) + printable(shorten(line, 400)),
    ),
  )
  const color = report.verdict === 'confirmed' && !report.passed ? 'yellow' : COLORS[report.verdict]
  const blocks = [
    [colors.bold(printable(report.url))],
    table,
    report.faults.flatMap((fault, index) => faultLines(fault, index < MOST_EXPLAINED, report, colors)),
    report.notes.map((note) => colors.dim(printable(note))),
    [colors[color](printable(report.answer)), ...(report.fix ? [`Fix: ${printable(report.fix)}`] : [])],
  ]
  return `${blocks
    .filter((lines) => lines.length > 0)
    .map((lines) => lines.join('\n'))
    .join('\n\n')}\n`
}

function whereText({ file, line }: Pick<Listing, 'file'> & { line?: number }, origin: string): string {
  return shortUrl(file, origin) + (line ? `, line ${formatNumber(line)}` : '')
}

function listedLines({ listings, searched, url }: WhyReport, origin: string): string[] {
  if (listings.length === 0) {
    return [
      searched.files === 0
        ? 'no'
        : `no, not among ${countOf(searched.urls, 'URL')} in ${countOf(searched.files, 'file')}`,
    ]
  }
  const lines = listings.slice(0, MOST_LISTINGS).map((listing) => {
    const { loc, lastmod, via } = listing
    const more = [
      via && `through ${via.map((index) => shortUrl(index, origin)).join(' > ')}`,
      lastmod && `lastmod ${lastmod}`,
      loc !== url && `as ${loc}`,
    ]
    return [`in ${whereText(listing, origin)}`, ...more].filter(Boolean).join('; ')
  })
  return listings.length > MOST_LISTINGS ? [...lines, 'and in more places'] : lines
}

function robotsLines({ robots }: WhyReport): string[] {
  if (!robots) return []
  if (robots.problem) return [`not read: ${robots.problem}`]
  if (robots.line === undefined) return ['allowed: no line forbids it']
  return [`${robots.allowed ? 'allowed' : 'blocked'} by line ${formatNumber(robots.line)}, ${robots.rule}`]
}

function pageLines({ page, url }: WhyReport): string[] {
  const { notChecked, status, redirects = [], finalUrl, noindex, canonical } = page
  if (notChecked) return [`not checked: ${notChecked}`]
  if (finalUrl) return [`redirects: ${chainText(redirects, finalUrl)}${status ? ` (${status})` : ''}`]
  if (status === undefined) return ['not found']
  if (status >= 300) return [`answers ${status}`]
  const named = canonical === url ? 'its canonical is itself' : `its canonical is ${canonical}`
  return [`answers ${status}; ${noindex ? `noindex ${noindex}` : 'no noindex'}; ${canonical ? named : 'no canonical'}`]
}

function linkLines({ evidence: { inlinks, linkedFrom } = {} }: WhyReport): string[] {
  return inlinks === undefined ? [] : [`from ${countOf(inlinks, 'page')}${linkedFrom ? `, such as ${linkedFrom}` : ''}`]
}

function fetchLines({ evidence: { crawls, crawledAt, crawlStatus } = {} }: WhyReport): string[] {
  if (crawls === undefined) return []
  return [
    crawls
      ? `${countOf(crawls, 'fetch', 'fetches')}; the latest got ${crawlStatus} at ${crawledAt}`
      : 'no fetch in the logs',
  ]
}

function googleLines({ evidence = {}, url }: WhyReport): string[] {
  const { indexed, indexReason, googleCanonical, clicks, impressions = 0 } = evidence
  return [
    indexed !== undefined && `${indexed ? 'indexed' : 'not indexed'}${indexReason ? `: ${indexReason}` : ''}`,
    googleCanonical && `its choice of canonical is ${googleCanonical === url ? 'this URL' : googleCanonical}`,
    clicks !== undefined && `${countOf(clicks, 'click')}, ${countOf(impressions, 'impression')}`,
  ].filter((line) => typeof line === 'string')
}

/** Of a long history, the start and the end tell most. */
function historyLines({ history, firstCrawledAt, indexHistory = [] }: WhyReport): string[] {
  if (!history) return []
  const events = [
    ...history.map((change) => ({ at: change.at, text: changeText(change) })),
    ...(firstCrawledAt ? [{ at: firstCrawledAt, text: 'first fetch by Googlebot in the logs' }] : []),
    ...indexHistory.map(({ at, indexed, reason }) => ({
      at,
      text: `Search Console data says ${indexed ? 'indexed' : `not indexed${reason ? `: ${reason}` : ''}`}`,
    })),
  ]
  const lines = events
    .sort((first, second) => Date.parse(first.at) - Date.parse(second.at))
    .map(({ at, text }) => `${at.slice(0, 10)}  ${text}`)
  const left = lines.length - MOST_EVENTS
  if (left > 1) lines.splice(MOST_EVENTS / 4, left, `${formatNumber(left)} more changes, which --format json gives`)
  return history.length > 0 ? lines : ['no audit of the project has met it', ...lines]
}

function changeText({ change, verdict, rules }: UrlChange): string {
  const state = verdict === 'delisted' ? '' : `: ${STATES[verdict]}`
  return `${CHANGES[change]}${state}${rules.length > 0 ? ` (${change === 'repaired' ? 'but still ' : ''}${rules.join(', ')})` : ''}`
}

function faultLines(fault: WhyFault, isExplained: boolean, report: WhyReport, colors: Colors): string[] {
  const { rule, severity, file, line, detail, message, fix } = fault
  const where = file && `in ${whereText({ file, line }, new URL(report.url).origin)}`
  const about = printable(shorten([where, detail].filter(Boolean).join(': '), 400))
  const heading = `${paint(severity, colors)}  ${colors.bold(rule)}  ${about}`.trimEnd()
  if (!isExplained || severity === 'info') return [heading]
  return [heading, `  ${printable(message)}`, ...(fix === report.fix ? [] : [`  Fix: ${printable(fix)}`])]
}
