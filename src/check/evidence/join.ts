import { parseW3cDate } from '../../model/date.ts'
import { sum } from '../../model/sum.ts'
import { formatNumber } from '../../model/text.ts'
import { parseUrl } from '../../model/url.ts'
import type { RuleEngine } from '../../rules/engine.ts'
import type { EvidenceColumns } from '../../sitemap/record/rows.ts'
import type { FileNode } from '../audit/file-node.ts'
import type { ClickedEntry } from '../audit/pages/page-picker.ts'
import type { AuditReport, PartCoverage, Step } from '../audit/report.ts'
import type { Evidence, Listed } from './evidence.ts'
import { Funnel, type Progress } from './funnel.ts'
import { type KnownUrl, MOST_UNLISTED, type UnlistedMatch } from './url-matcher.ts'

/** What all the evidence says of the listed URLs, and of the other pages that it names. */
export class Join {
  /** By id: the first entry of each listed URL that has clicks. */
  readonly clicked = new Map<number, Readonly<{ url: string; number: number; file: FileNode; clicks: number }>>()
  /** By entry. */
  readonly progress: Progress[] = []
  readonly hasClicks: boolean
  readonly isFiller: Evidence['isFiller']
  readonly notChecked: readonly string[]
  private readonly funnel: Funnel

  constructor(
    private readonly evidence: readonly Evidence[],
    private readonly listed: Listed,
    basePath: string,
  ) {
    const { urls } = listed
    this.hasClicks = evidence.some(({ clicksOf }) => clicksOf)
    this.isFiller = evidence.find(({ isFiller }) => isFiller)?.isFiller
    this.notChecked = [
      ...evidence.flatMap(({ notChecked }) => notChecked),
      ...(urls.isFull ? [`Unlisted URLs past the first ${formatNumber(MOST_UNLISTED)}.`] : []),
    ]
    this.funnel = new Funnel(evidence, basePath)
  }

  /**
   * Counts the funnel, and puts each file and entry before the rules about evidence. It follows the page checks,
   * whose faults explain much of what evidence shows. `onCleared` hears of each URL that is seen to be free of a rule.
   */
  judge(engine: RuleEngine, onCleared?: (rule: string, loc: string) => void): void {
    const { funnel } = this
    const { files, record, urls } = this.listed
    this.countFunnel()
    for (const { judgeSite, judgeFile } of this.evidence) {
      judgeSite?.(engine)
      if (judgeFile) for (const file of files) file.faults = file.faults.and(judgeFile(file, engine))
    }
    for (const { loc, line, lastmod, number, file } of record.entries(files)) {
      const page = urls.ofEntry(number, loc)
      if (!page) continue
      const { status, finalUrl } = record.pageOf(number) ?? {}
      const entry = {
        url: page.url,
        id: page.id,
        isListed: true,
        number,
        time: parseW3cDate(lastmod),
        isDropped: record.faultsOf(number).effect === 'dropped',
        isRedirect: finalUrl !== undefined,
        isServedToAudit: status === 200 && finalUrl === undefined,
        funnel: { site: funnel.site, file: funnel.ofFile(file), section: funnel.ofSection(page.url) },
        place: () => ({ file: file.url, line: line || undefined, loc }),
      }
      if (this.isKnownToGoogle(page)) engine.emit('found', page)
      for (const evidence of this.evidence) {
        record.addFaults(number, evidence.judge(entry, engine))
        const rule = onCleared && evidence.clears?.(page)
        if (rule) onCleared(rule, loc)
      }
    }
  }

  /** The listed entries that had clicks, and that no fault drops. */
  *clickedEntries(): Generator<ClickedEntry> {
    const { files, record, urls } = this.listed
    for (const { loc, line, number, file } of this.hasClicks ? record.entries(files) : []) {
      const page = urls.ofEntry(number, loc)
      const clicks = page ? this.clicksOf(page) : 0
      if (page && clicks > 0 && record.faultsOf(number).effect !== 'dropped')
        yield { url: page.url, loc, line, number, file: file.url, clicks }
    }
  }

  hasStep(step: Step): boolean {
    return this.evidence.some(({ steps }) => step in steps)
  }

  hasJudged(rule: string): boolean {
    return this.evidence.some(({ judgedRules }) => judgedRules.includes(rule))
  }

  get unlisted(): readonly UnlistedMatch[] {
    return this.listed.urls.unlisted
  }

  isListed(href: string): boolean {
    const url = parseUrl(href)
    return url !== undefined && this.listed.urls.find(url)?.isListed === true
  }

  /** What suggests that an unlisted URL is a page to list. Undefined for one that is listed under another spelling. */
  signOfPage(page: UnlistedMatch): string | undefined {
    const sign = page.mayBePage ? this.evidence.flatMap((evidence) => evidence.signOfPage(page) ?? []).join('; ') : ''
    return sign && !this.listed.urls.hasListedTwin(page.url) ? sign : undefined
  }

  /** Adds the columns that have a value. `isGone`: the URL was seen to give no indexable page of its own. */
  fill(row: EvidenceColumns, loc: string, isGone = false): EvidenceColumns {
    const url = parseUrl(loc)
    const page = url && this.listed.urls.find(url)
    if (!page) return row
    for (const evidence of this.evidence) {
      for (const [name, value] of Object.entries(evidence.columnsOf(page, isGone))) {
        if (value !== undefined) row[name as keyof EvidenceColumns] = value
      }
    }
    return row
  }

  coverageOf(file: FileNode): PartCoverage {
    return this.funnel.coverageOf(this.funnel.ofFile(file))
  }

  report(unlisted: number | undefined): Partial<AuditReport> {
    const { funnel } = this
    const coverage = { ...funnel.coverageOf(funnel.site).coverage, ...(unlisted === undefined ? {} : { unlisted }) }
    return Object.assign({ coverage, funnel: funnel.report() }, ...this.evidence.map((each) => each.summary()))
  }

  clicksOf(page: KnownUrl): number {
    return sum(this.evidence.map((evidence) => evidence.clicksOf?.(page) ?? 0))
  }

  private countFunnel(): void {
    const { files, record, urls } = this.listed
    for (const { loc, number, file } of record.entries(files)) {
      const page = urls.ofEntry(number, loc)
      this.progress[number] = this.funnel.add(file, page, record.faultsOf(number).effect === 'dropped')
      if (!page || !this.hasClicks || this.clicked.has(page.id)) continue
      const clicks = this.clicksOf(page)
      if (clicks > 0) this.clicked.set(page.id, { url: page.url.href, number, file, clicks })
    }
  }

  private isKnownToGoogle(page: KnownUrl): boolean {
    return this.evidence.some(({ steps }) => steps.crawled?.(page) || steps.indexed?.(page) || steps.clicked?.(page))
  }
}
