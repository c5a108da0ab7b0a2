import { type Group, labelOf } from '../../config/settings.ts'
import type { Finding } from '../../model/finding.ts'
import { groupBy } from '../../model/groups.ts'
import { withHints, withoutHints } from '../../model/hint.ts'
import { sum } from '../../model/sum.ts'
import { formatNumber } from '../../model/text.ts'
import { UrlSampler } from '../../model/url-sample.ts'
import { at } from '../../rules/rule.ts'
import { countsOf, type GroupSample, goneByGroup, mayBeReplaced, urlsOutsideNews } from '../../rules/tree-counts.ts'
import { CHANGE_RULES, writingEngine } from '../../rules/writing-rules.ts'
import type { Intake } from '../pipeline/intake.ts'
import type { ListedUrls } from '../pipeline/listed-urls.ts'
import type { Draft, Past } from './draft.ts'
import { locsIn, type Previous, type PreviousChild, samplesOfSameFiles } from './previous/previous.ts'
import type { GuardOutcome } from './report.ts'
import type { Run, Tree } from './run.ts'

const NOTHING_EARLIER = 'There is no earlier sitemap to compare with, so a sudden loss of URLs would not be noticed.'

/** Compares a tree that is about to be published with its previous sitemap. */
export async function guardTree(
  draft: Draft,
  { settings: { groups }, options }: Run,
  intake: Intake,
): Promise<{ outcome: GuardOutcome; findings: Finding[] }> {
  const { tree, history, children } = draft
  const { settings } = tree
  const { previous } = history
  const damage = history.named?.damage ?? history.local?.damage
  if (damage) tree.note(`Warning: the previous sitemap is damaged: ${damage}.`)
  if (!previous || previous.children.size === 0) return { outcome: 'skipped', findings: [] }

  const kept = groups.filter((group) => !intake.ledgers.has(group)).map(({ name }) => name)
  const counts = countsOf([...previous.children.values()])
  // A group's first job adds all its URLs at once.
  const isFirstJob = kept.length > 0 && counts.isOurs && children.some(({ group }) => !counts.groups.has(group))
  const before = { ...counts, isPartial: previous.damage !== undefined || isFirstJob }
  const after = countsOf(children, settings.groups)
  const samples = await samplesOfChangedGroups(draft, previous, kept)
  const gone = goneByGroup(samples, (href) => intake.listed.includesOn(settings.site, href))
  const engine = writingEngine(settings, { rules: CHANGE_RULES })
  engine.emit('change', { ...at({ file: previous.location }), before, after, gone, limits: settings.guard })
  const findings = engine.findings().map((finding) => ({ ...finding, message: labelOf(settings) + finding.message }))
  const objects = findings.some(({ severity }) => severity === 'error')
  const outcome = !objects ? 'passed' : options.acceptChanges ? 'accepted' : 'stopped'

  if (outcome === 'stopped' && previous === history.remembered) {
    tree.note(`The guard compared with the last run into this folder, which it remembers in ${previous.location}.`)
  }
  if (outcome === 'accepted') {
    tree.note(`The change from ${formatNumber(before.urls)} to ${formatNumber(after.urls)} URLs was accepted.`)
    return { outcome, findings: findings.map((each) => ({ ...each, fix: withoutHints(each.fix), places: [] })) }
  }
  const [from, to] = [urlsOutsideNews(before), urlsOutsideNews(after)]
  if (findings.length === 0 && to < from * (1 - settings.guard.maxDrop)) {
    tree.note(`The sitemap shrank from ${formatNumber(from)} to ${formatNumber(to)} URLs, which the guard allows.`)
  }
  return { outcome, findings }
}

export function noteSkipped({ note }: Run, skipped: readonly Tree[], isEveryTree: boolean): void {
  if (!isEveryTree) for (const tree of skipped) tree.note(NOTHING_EARLIER)
  if (!isEveryTree || skipped[0] === undefined) return
  const { settings, store } = skipped[0]
  const isBucket = store !== undefined && store.folder === undefined
  const hint = { option: 'previous', value: settings.files.url, purpose: 'compare with the live sitemap' }
  note(withHints(NOTHING_EARLIER, settings.previous || isBucket ? [] : [hint]))
}

/** A file that is written again byte for byte loses no URL, so most runs need no sample and read no file. */
async function samplesOfChangedGroups(
  { children, history }: Draft,
  previous: Previous,
  kept: readonly string[],
): Promise<GroupSample[]> {
  const hashes = new Set<string | undefined>(children.map(({ hash }) => hash))
  const isKept = (group = ''): boolean => kept.includes(group) && children.some((child) => child.group === group)
  const outsideNews = [...previous.children.values()].filter(({ isNews }) => !isNews)
  const byGroup = groupBy(outsideNews, ({ group }) => group)
  const groups = [...byGroup].map(([group, files]) => ({
    group,
    files,
    urls: urlsIn(files),
    changed: isKept(group) ? 0 : urlsIn(files.filter(({ hash }) => !hashes.has(hash))),
  }))
  const site = { urls: sum(groups.map(({ urls }) => urls)), changed: sum(groups.map(({ changed }) => changed)) }
  if (![site, ...groups].some(({ urls, changed }) => mayBeReplaced(urls, changed))) return []

  const samples: GroupSample[] = []
  for (const { group, files } of groups.filter(({ changed }) => changed > 0)) {
    samples.push(...previous.samples.filter((sample) => sample.group === group))
    // Our index tells of its children by their marks, so they have not been read.
    const unread = previous.read ? files.filter(({ hash }) => hash !== undefined) : []
    if (unread.length === 0) continue
    const remembered = samplesOfSameFiles(history.remembered, group, unread).find(({ file }) => file === undefined)
    samples.push(remembered ?? { group, ...(await readSample(previous, unread)) })
  }
  return samples
}

/** What cannot be read is not held against the new data. */
async function readSample(previous: Previous, files: readonly PreviousChild[]): Promise<GroupSample> {
  const sampler = new UrlSampler()
  let urls = 0
  for (const file of files) {
    for (const href of locsIn(file.name, await previous.read?.(file))) {
      sampler.add(href)
      urls++
    }
  }
  return { urls, sample: sampler.urls() }
}

/** How many URLs that the group had before are not listed so far. Undefined when some of them cannot be seen. */
export async function countMissing(
  pasts: readonly Past[],
  group: Group,
  listed: ListedUrls,
): Promise<number | undefined> {
  let missing = 0
  for (const {
    tree: { settings },
    history: { previous },
  } of pasts) {
    // The URLs of another tool's files, or of a group that has gone, may be any group's now.
    const mayBeOwn = (file: { group?: string }): boolean =>
      file.group === group.name || !settings.groups.some(({ name }) => name === file.group)
    const files = [...(previous?.children.values() ?? [])].filter(mayBeOwn)
    let unseen = urlsIn(files)
    const count = (hrefs: Iterable<string>): void => {
      for (const href of hrefs) {
        unseen--
        if (!listed.includesOn(settings.site, href)) missing++
      }
    }
    if (previous?.read) for (const file of files) count(locsIn(file.name, await previous.read(file)))
    else for (const { sample } of previous?.samples.filter(mayBeOwn) ?? []) count(sample)
    if (unseen > 0) return undefined
  }
  return missing
}

function urlsIn(files: readonly PreviousChild[]): number {
  return sum(files.map(({ urls }) => urls))
}
