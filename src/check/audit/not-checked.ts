import { commonest } from '../../model/groups.ts'
import { type Hint, withHints } from '../../model/hint.ts'
import { whyNotPublic } from '../../model/host.ts'
import { countOf, formatNumber, shorten } from '../../model/text.ts'
import { parseUrl } from '../../model/url.ts'
import { traitsOf } from '../../rules/all-rules.ts'
import type { CrawlPolicy } from '../../site/crawl-policy.ts'
import { STOPPED } from '../../site/targets/stoppable.ts'
import type { Target } from '../../site/targets/target.ts'
import type { Join } from '../evidence/join.ts'
import type { FileNode } from './file-node.ts'
import type { PagePicker } from './pages/page-picker.ts'
import type { CheckedTree } from './read-tree.ts'
import type { AuditRecord } from './record.ts'
import type { PageCounts } from './report.ts'

const MOST_NAMED = 3
const ALLOW_HOST: Hint = { option: 'allowHosts', purpose: 'allow another host' }
const NAME_SITE: Hint = { option: 'site', purpose: 'read the target as a copy of that site' }
const ALL_PAGES: Hint = { option: 'pages', value: 'all', purpose: 'check every page' }
export const NOT_ALL_READ =
  'Return links between language versions and unlisted pages, since not every sitemap was read.'

/** Sentences about what the audit left out, apart from those that its steps have added. */
export function gapsOf(
  target: Target,
  { files, hasSeenAll }: CheckedTree,
  policy: CrawlPolicy,
  picker: PagePicker,
  pages: PageCounts,
  join: Join | undefined,
): string[] {
  const unreached = picker.pages.length - pages.checked - pages.unjudged
  return [
    ...(target.stop?.aborted ? [leftByStop(unreached)] : []),
    ...unreadFiles(files, target),
    ...(hasSeenAll || files.length === 0 ? [] : [NOT_ALL_READ]),
    ...unreadRobots(policy, target),
    ...unfetchedPages(picker, pages.checked + pages.unjudged + (target.stop?.aborted ? unreached : 0), target),
    outOfSight(target, join),
  ]
}

/** Counts the pages that were read and left in doubt, unless evidence has since given them a verdict. */
export function unconfirmed(record: AuditRecord): string[] {
  const reasons: string[] = []
  for (let number = 0; number < record.size; number++) {
    const why = record.pageOf(number)?.whyUnproven
    if (why && record.faultsOf(number).effect === 'none') reasons.push(why)
  }
  const urls = countOf(reasons.length, 'listed URL')
  return reasons.length > 0 ? [`${urls} that could not be confirmed (${commonest(reasons)}).`] : []
}

/** Names the listed pages with the most clicks whose reply leaves open whether visitors still get them. */
export function unconfirmedWithClicks({ clicked }: Join, record: AuditRecord): string[] {
  const doubtful = [...clicked.values()]
    .flatMap(({ url, clicks, number }) => {
      const page = record.pageOf(number)
      const why = page?.whyUnjudged ?? page?.whyUnproven
      const isLost = record.faultsOf(number).rules.some((rule) => traitsOf(rule).isLostTraffic)
      return why && !isLost ? { url, clicks, why } : []
    })
    .sort((first, second) => second.clicks - first.clicks)
  const named = doubtful
    .slice(0, MOST_NAMED)
    .map(({ url, clicks, why }) => `${shorten(url)} (${countOf(clicks, 'click')}; ${why})`)
    .join(', ')
  return named ? [`The content of ${countOf(doubtful.length, 'listed URL')} with clicks, such as ${named}.`] : []
}

function leftByStop(pages: number): string {
  return `${pages > 0 ? `${countOf(pages, 'page')}, and all` : 'All'} that was still to be read when ${STOPPED.message}.`
}

function unreadFiles(files: readonly FileNode[], target: Target): string[] {
  const unread = files.filter((node) => node.outcome?.problem !== undefined)
  const barred = unread.filter((node) => node.outcome?.failure?.kind === 'not-allowed')
  const failed = unread.filter((node) => node.outcome?.failure?.kind !== 'not-allowed')
  const example = ([first]: FileNode[]): string => `${shorten(first?.url ?? '')}: ${first?.outcome?.problem}`
  const hints = target.folder ? [NAME_SITE] : target.isPreview ? [ALLOW_HOST] : [ALLOW_HOST, NAME_SITE]
  const why = target.folder ? 'outside the folder' : 'that may not be read from here'
  return [
    barred.length > 0 && withHints(`${countOf(barred.length, 'sitemap file')} ${why} (${example(barred)}).`, hints),
    failed.length > 0 &&
      `The URLs of ${countOf(failed.length, 'sitemap file')} that could not be read whole (${example(failed)}).`,
  ].filter((sentence) => sentence !== false)
}

function unreadRobots(policy: CrawlPolicy, target: Target): string[] {
  const { site, folder } = target
  const others = policy.unreadOrigins.filter(
    (origin) => origin !== site.origin && !whyNotPublic(new URL(origin).hostname),
  )
  const names =
    others
      .slice(0, MOST_NAMED)
      .map((origin) => shorten(origin))
      .join(', ') + (others.length > MOST_NAMED ? ' and others' : '')
  const hints = folder || target.isPreview ? [] : [ALLOW_HOST, NAME_SITE]
  const own = policy.files.find((file) => file.url === `${site.origin}/robots.txt`)
  const reason = site.basePath === '/' ? 'the folder has none' : 'it lies above the base path'
  return [
    folder !== undefined && own?.status !== 200 && `The site's robots.txt, since ${reason}.`,
    own?.failure?.kind === 'not-allowed' &&
      !folder &&
      withHints(`The site's robots.txt, which redirects to ${own.finalUrl}.`, [ALLOW_HOST]),
    others.length > 0 &&
      withHints(`The robots.txt of ${names}, which could allow this sitemap to list URLs there.`, hints),
  ].filter((sentence) => sentence !== false)
}

function unfetchedPages({ wanted, offered, skipped, folder }: PagePicker, chosen: number, target: Target): string[] {
  const hinted = (text: string, hint = ALL_PAGES): string => withHints(text, [hint])
  if (wanted === 0) return [hinted(chosen > 0 ? 'The listed pages that the crawl did not reach.' : 'The listed pages.')]
  const size = Math.max(wanted, chosen)
  const unsampled = offered - size
  const slashed = folder?.withNeedlessSlash ?? 0
  const where = target.folder ? 'outside the folder' : 'on hosts that were not contacted'
  return [
    unsampled > 0 && hinted(`${countOf(unsampled, 'page')} outside the sample of ${formatNumber(size)}.`),
    skipped.noFile > 0 &&
      hinted(`${countOf(skipped.noFile, 'page')} with no HTML file in the folder.`, {
        ...ALL_PAGES,
        purpose: 'count a missing file as broken',
      }),
    skipped.noFile > 0 &&
      slashed > 0 &&
      `Of those, ${countOf(slashed, 'URL')} with a last slash, as /a/, where the folder has only a.html. Most hosts answer 404 there, or redirect.`,
    skipped.elsewhere > 0 && `${countOf(skipped.elsewhere, 'page')} ${where}.`,
    skipped.disallowed > 0 && `${countOf(skipped.disallowed, 'page')} that robots.txt keeps this audit from.`,
  ].filter((sentence) => sentence !== false)
}

function outOfSight(target: Target, join: Join | undefined): string {
  if (target.folder) return 'What only a live site shows: redirects, headers, and dates that change with every request.'
  const unseen = (['crawled', 'indexed'] as const).filter((step) => !join?.hasStep(step)).join(' or ')
  const start = join ? 'What' : 'Pages that no sitemap lists, what'
  return `${start} ${target.browser ? 'a click adds' : 'scripts add'} to a page${unseen && `, and what the engines really ${unseen}`}.`
}

/** Says for a listed URL why its page was not asked for. */
export function whyNotReadBy(
  picker: PagePicker,
  { isSample }: PageCounts,
  target: Target,
  policy: CrawlPolicy,
  isStopped: boolean,
): (loc: string) => string {
  const { wanted, skipped } = picker
  const { folder } = target
  const noFile = 'the folder has no HTML file for it'
  const usual =
    folder && skipped.noFile > 0
      ? `${isSample ? 'it is outside the sample, or ' : ''}${noFile}`
      : 'it is outside the sample'
  return (loc) => {
    if (wanted === 0) return folder?.namedFile ? 'the target is one file' : 'no pages were asked for'
    if (isStopped && (picker.pages.has(loc) || picker.pages.has(parseUrl(loc)?.href ?? loc))) return STOPPED.message
    const url = skipped.elsewhere + skipped.disallowed > 0 ? parseUrl(loc) : undefined
    if (url && !picker.isReachable(url)) return folder ? noFile : 'its host may not be contacted'
    return url && !policy.allowsFetching(url) ? 'robots.txt keeps Mapwright from it' : usual
  }
}
