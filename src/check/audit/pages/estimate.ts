import { sectionOf } from '../../../model/sections.ts'
import { sum } from '../../../model/sum.ts'
import type { FailingSection, PageCounts } from '../report.ts'
import type { Sample } from './sample.ts'

export interface SeenPage {
  readonly url: string
  readonly entries: readonly unknown[]
  readonly hasKnownFault?: boolean
  /** It was never offered to the sample, so it counts for itself alone. */
  readonly isCrawled?: boolean
}

type Share = Pick<FailingSection, 'faulty' | 'checked'>

// Each end of a 95% interval may be passed this often.
const TAIL = 0.025
// A fault that has not spread may be said to have this often.
const FALSE_ALARMS = 0.001
const MOST_SECTIONS = 10

/**
 * What a sample says of the whole site. `faults` tells, for each page that was judged, whether it is faulty.
 * The interval rests on the random part alone, since pages that were added for small strata would skew it.
 */
export function estimateFrom(
  sample: Sample<unknown>,
  choice: { random: readonly SeenPage[]; added: Iterable<SeenPage> },
  faults: { get(url: string): boolean | undefined },
  basePath: string,
): Pick<PageCounts, 'estimate' | 'sections' | 'rechecked'> {
  const isJudged = ({ url }: SeenPage): boolean => faults.get(url) !== undefined
  const random = choice.random.filter(isJudged)
  const nameOf = (url: string): string => sectionOf(url.slice(new URL(url).origin.length), basePath)
  const sections = new Map<string, FailingSection>()
  const seen = { faulty: 0, sound: 0 }
  const crawled = new Map<string, FailingSection>()
  function countCrawled({ url, entries }: SeenPage): void {
    const path = nameOf(url)
    const { length } = entries
    addSection(crawled, { path, listed: length, checked: length, faulty: faults.get(url) ? length : 0 })
  }
  function count({ url, entries }: SeenPage, standsForSection: boolean): void {
    seen[faults.get(url) ? 'faulty' : 'sound'] += entries.length
    if (!standsForSection) return
    const path = nameOf(url)
    const listed = sample.sections.get(path)?.listed ?? 0
    const section = sections.get(path) ?? { path, listed, checked: 0, faulty: 0 }
    sections.set(path, section)
    section.checked++
    section.listed = Math.max(section.listed, section.checked)
    if (faults.get(url)) section.faulty++
  }
  for (const page of random) count(page, true)
  // A page that was chosen for its fault says nothing of its neighbours.
  let rechecked = 0
  for (const page of choice.added) {
    if (page.hasKnownFault && faults.get(page.url) && !page.isCrawled) rechecked++
    if (page.isCrawled) countCrawled(page)
    else if (isJudged(page)) count(page, !page.hasKnownFault)
  }
  const known = sum([...crawled.values()].map(({ faulty }) => faulty))
  const all = new Map(sections)
  for (const section of crawled.values()) {
    const { path } = section
    addSection(all, {
      ...section,
      listed: section.listed + (all.has(path) ? 0 : (sample.sections.get(path)?.listed ?? 0)),
    })
  }
  const faultyUrls = ({ listed, checked, faulty }: FailingSection): number => (listed * faulty) / checked
  const failing = [...all.values()]
    .filter(({ faulty }) => faulty > 0)
    .sort((first, second) => faultyUrls(second) - faultyUrls(first))
    .slice(0, MOST_SECTIONS)
  const found = { sections: failing, ...(rechecked > 0 && { rechecked }) }
  if (random.length === 0) return found

  const total = sample.offered
  const hits = random.filter(({ url }) => faults.get(url)).length
  const most = total - seen.sound
  const low = Math.min(most, Math.max(seen.faulty, Math.floor(total * lowestShare(hits, random.length))))
  const high = Math.max(low, Math.min(most, Math.ceil(total * (1 - lowestShare(random.length - hits, random.length)))))
  // A section that the random part missed is counted by its own pages.
  for (const { url } of random) sections.delete(nameOf(url))
  let faulty = (total * hits) / random.length
  for (const section of sections.values()) faulty += faultyUrls(section) - (section.listed * hits) / random.length
  const likely = Math.min(high, Math.max(low, Math.round(faulty)))
  return { estimate: { faulty: known + likely, low: known + low, high: known + high }, ...found }
}

function addSection(sections: Map<string, FailingSection>, more: FailingSection): void {
  const { listed = 0, checked = 0, faulty = 0 } = sections.get(more.path) ?? {}
  const sums = { listed: listed + more.listed, checked: checked + more.checked, faulty: faulty + more.faulty }
  sections.set(more.path, { path: more.path, ...sums })
}

/** Whether the share of faulty pages is so much higher than before that chance does not explain it. */
export function isClearlyMore(now: Share, before: Share): boolean {
  // At an equal share, each faulty page would fall on a side as often as any other page.
  const chance = now.checked / (now.checked + before.checked)
  return 1 - chanceOfFewer(now.faulty, now.faulty + before.faulty, chance) < FALSE_ALARMS
}

/** The lower Clopper-Pearson bound: the share at which so many hits, or more, would be as rare as `TAIL`. */
function lowestShare(hits: number, tries: number): number {
  if (hits === 0) return 0
  let [low, high] = [0, 1]
  for (let step = 0; step < 40; step++) {
    const share = (low + high) / 2
    if (1 - chanceOfFewer(hits, tries, share) < TAIL) low = share
    else high = share
  }
  return low
}

/** Binomial, by logarithms, since the first terms underflow in a large sample. */
function chanceOfFewer(hits: number, tries: number, share: number): number {
  let logTerm = tries * Math.log1p(-share)
  let chance = 0
  for (let count = 0; count < hits; count++) {
    chance += Math.exp(logTerm)
    logTerm += Math.log(((tries - count) / (count + 1)) * (share / (1 - share)))
  }
  return chance
}
