import { sectionOf } from '../../model/sections.ts'
import { detached } from '../../model/text.ts'
import { type ParsedUrl, pathOf } from '../../model/url.ts'
import type { EvidenceColumns } from '../../sitemap/record/rows.ts'
import type { FileNode } from '../audit/file-node.ts'
import { type Coverage, type FunnelReport, type Loss, type PartCoverage, STEPS, type Step } from '../audit/report.ts'
import type { Evidence } from './evidence.ts'
import type { KnownUrl } from './url-matcher.ts'

// A site may have a folder for each page.
const MOST_SECTIONS = 10_000
const MOST_REPORTED = 50
const MOST_NAMED = 5

/** How far one URL got. */
export type Progress = Readonly<Pick<EvidenceColumns, 'lostAt' | 'reached' | 'missed'>>

/** The listed URLs of the site, a file or a section. */
class Tally {
  listed = 0
  readonly reached = noSteps()
  /** Those of them that missed no earlier step. */
  readonly nested = noSteps()
  readonly unknown = noSteps()
  /** Those that got no further than the step before. */
  readonly lost = noSteps()
}

/** Counts how far the listed URLs got. */
export class Funnel {
  readonly site = new Tally()
  private readonly files = new Map<FileNode, Tally>()
  private readonly sections = new Map<string, Tally>()
  /** By the evidence's answers, so that a million URLs share a few. */
  private readonly progresses = new Map<string, Progress>()
  private readonly tests: { step: Step; reaches(page: KnownUrl): boolean | undefined }[]

  constructor(
    private readonly evidence: readonly Evidence[],
    private readonly basePath: string,
  ) {
    const steps: Evidence['steps'] = Object.assign({}, ...evidence.map(({ steps }) => steps))
    this.tests = STEPS.flatMap((step) => (steps[step] ? { step, reaches: steps[step] } : []))
  }

  /** `page` is undefined for an entry with no URL, which reaches nothing. */
  add(node: FileNode, page: KnownUrl | undefined, isDropped: boolean): Progress {
    const tallies = [this.site, this.ofFile(node), page ? this.ofSection(page.url) : new Tally()]
    const said = this.tests.map(({ reaches }) => (page ? reaches(page) : false))
    const answers = this.tests.map(({ step }, index) => {
      // Logs cover some weeks. What Google shows in search, it has crawled at some time.
      const isBeforeLogs = step === 'crawled' && said.includes(true, index + 1) && !said[index] && !this.isInLogs(page)
      const isReached = isBeforeLogs || said[index]
      // Google's word may be older than the fault that drops the page.
      return isReached && isDropped && (step === 'indexed' || step === 'clicked') ? false : isReached
    })
    const reached: Step[] = []
    const missed: Step[] = []
    for (const [index, { step }] of this.tests.entries()) {
      // What was clicked is indexed. Google may have found a page without a link, though.
      const isReached = answers[index] ?? ((step !== 'linked' && answers.includes(true, index)) || undefined)
      if (isReached !== undefined) (isReached ? reached : missed).push(step)
      for (const tally of tallies) {
        if (isReached) tally.reached[step]++
        if (missed.length === 0) (isReached ? tally.nested : tally.unknown)[step]++
      }
    }
    // Most pages of any site get no click.
    const lostAt = missed.find((step) => step !== 'clicked')
    for (const tally of tallies) {
      tally.listed++
      if (lostAt) tally.lost[lostAt]++
    }
    const key = answers.join()
    const progress = this.progresses.get(key) ?? progressOf(reached, missed, lostAt)
    this.progresses.set(key, progress)
    return progress
  }

  ofFile(node: FileNode): Tally {
    return this.files.get(node) ?? added(this.files, node)
  }

  ofSection(url: ParsedUrl): Tally {
    const name = sectionOf(pathOf(url), this.basePath)
    return (
      this.sections.get(name) ??
      (this.sections.size < MOST_SECTIONS ? added(this.sections, detached(name)) : new Tally())
    )
  }

  coverageOf({ nested, unknown }: Tally): PartCoverage {
    const coverage = Object.fromEntries(this.tests.map(({ step }) => [step, nested[step]]))
    return STEPS.some((step) => unknown[step] > 0)
      ? { coverage, unknown: counts((step) => unknown[step]) }
      : { coverage }
  }

  report(): FunnelReport {
    const { reached, nested, unknown } = this.site
    const sections = [...this.sections]
      .sort(([, first], [, second]) => second.listed - first.listed)
      .slice(0, MOST_REPORTED)
      .map(([path, tally]) => ({ path, listed: tally.listed, ...this.coverageOf(tally) }))
    const loss = this.largestLoss()
    const despite = counts((step) => reached[step] - nested[step])
    return { unknown: counts((step) => unknown[step]), despite, sections, ...(loss && { loss }) }
  }

  private isInLogs(page: KnownUrl | undefined): boolean {
    return page !== undefined && this.evidence.some(({ columnsOf }) => columnsOf(page, false).crawls)
  }

  private largestLoss(): Loss | undefined {
    const { lost } = this.site
    const step = STEPS.reduce((worst, each) => (lost[each] > lost[worst] ? each : worst))
    if (lost[step] === 0) return undefined
    const worstOf = (tallies: [string, Tally][]): Loss['files'] => {
      const losing = tallies.map(([name, { listed, lost, unknown }]) => ({
        name,
        listed,
        lost: lost[step],
        ...(unknown[step] > 0 && { unknown: unknown[step] }),
      }))
      const ranked = losing.filter(({ lost }) => lost > 0).sort((first, second) => second.lost - first.lost)
      return { count: ranked.length, worst: ranked.slice(0, MOST_NAMED) }
    }
    const files = worstOf([...this.files].map(([{ url }, tally]) => [url, tally]))
    return { step, urls: lost[step], files, sections: worstOf([...this.sections]) }
  }
}

/** The lists are frozen, since rows share them and reach users' code. */
function progressOf(reached: Step[], missed: Step[], lostAt: Step | undefined): Progress {
  return {
    ...(lostAt && { lostAt }),
    ...(reached.length > 0 && { reached: Object.freeze(reached) }),
    ...(missed.length > 0 && { missed: Object.freeze(missed) }),
  }
}

/** Leaves out the zeros. */
function counts(countOf: (step: Step) => number): Coverage {
  return Object.fromEntries(STEPS.filter((step) => countOf(step) > 0).map((step) => [step, countOf(step)]))
}

function noSteps(): Record<Step, number> {
  return { linked: 0, crawled: 0, indexed: 0, clicked: 0 }
}

function added<Key>(tallies: Map<Key, Tally>, key: Key): Tally {
  const tally = new Tally()
  tallies.set(key, tally)
  return tally
}
