import type { Effect, Finding } from '../../model/finding.ts'
import { sum } from '../../model/sum.ts'
import { traitsOf } from '../../rules/all-rules.ts'
import { isSitemapKind } from '../../sitemap/formats/read/types.ts'
import type { ListedVerdict } from '../../sitemap/record/rows.ts'
import type { Join } from '../evidence/join.ts'
import { nameOf } from './baseline/key-log.ts'
import type { Faults, Touch } from './faults.ts'
import { type FileNode, faultsOfBestWays, ownFaultsOf } from './file-node.ts'
import type { AuditRecord } from './record.ts'
import { type AuditedFile, type AuditFinding, noUrls, type PageCounts, type VerdictCounts } from './report.ts'
import type { UnlistedResult } from './unlisted.ts'

/** The final word on an entry. */
export interface Judgement {
  readonly verdict: ListedVerdict
  /** Its own, its page's, its file's and those of the indexes above. */
  readonly faults: Faults
}

/** Judges every entry of the record, once nothing more can be learnt. Counts and rows both come from `judge`. */
export class Accounts {
  readonly urls = noUrls()
  readonly files: AuditedFile[] = []
  private readonly inherited: Map<FileNode, Faults>
  /** By the name of a finding. */
  private readonly stakes = new Map<string, number>()
  /** The same for clicks, where they are known, with those of the URLs that were not met. */
  private readonly clicks?: { readonly stakes: Map<string, number>; readonly unlisted: number }

  constructor(
    files: readonly FileNode[],
    private readonly record: AuditRecord,
    join: Join | undefined,
    unlisted: readonly UnlistedResult[],
  ) {
    this.inherited = faultsOfBestWays(files)
    const ownFaults = ownFaultsOf(files)
    // A URL that only redirects to another file of the tree is no file of its own.
    for (const node of files.filter(({ sameAs }) => !sameAs)) {
      const urls = this.count(node)
      this.files.push({
        ...auditedFile(node, urls, ownFaults.get(node)?.rules ?? []),
        ...join?.coverageOf(node),
      })
    }
    if (!join?.hasClicks) return
    this.clicks = { stakes: new Map(), unlisted: sum(unlisted.map(({ clicks }) => clicks)) }
    for (const { faults, clicks } of unlisted) addStakes(this.clicks.stakes, faults, clicks, isLoss)
    for (const { number, file, clicks } of join.clicked.values()) {
      addStakes(this.clicks.stakes, this.judge(number, file).faults, clicks, isLoss)
    }
  }

  judge(entry: number, file: FileNode, lastmod?: string): Judgement {
    const faults = this.record.faultsOf(entry, lastmod).union(this.inherited.get(file) as Faults)
    if (faults.effect !== 'none') return { verdict: faults.effect, faults }
    return { verdict: this.record.pageOf(entry)?.isSound ? 'confirmed' : 'unchecked', faults }
  }

  /** The findings with what each puts at stake, the largest loss first. Equals keep their order. */
  ranked(findings: readonly Finding[], pages: PageCounts): AuditFinding[] {
    const weighed = findings.map((finding) => {
      const urlsAtStake = this.stakes.get(nameOf(finding)) ?? 0
      const { hidesUrls, isLostTraffic } = traitsOf(finding.rule)
      const effect: Effect = hidesUrls ? 'dropped' : finding.effect
      const scale = pages.isSample && finding.unit === 'page' ? this.urls.listed / Math.max(1, pages.checked) : 1
      const hidden = hidesUrls ? finding.count * this.usualFileSize() : 0
      const weight = Math.max(urlsAtStake * scale + hidden, effect === 'none' ? 0 : 0.5)
      const clicks = (this.clicks?.stakes.get(nameOf(finding)) ?? 0) + (hidesUrls ? (this.clicks?.unlisted ?? 0) : 0)
      const stakes = { urlsAtStake, ...(this.clicks && { clicksAtStake: clicks }), ...(hidesUrls && { hidesUrls }) }
      const leads = Number(isLostTraffic === true && finding.severity === 'error')
      return { finding: { ...finding, effect, ...stakes }, weight, clicks, leads }
    })
    return weighed
      .sort(
        (first, second) => second.leads - first.leads || second.clicks - first.clicks || second.weight - first.weight,
      )
      .map(({ finding }) => finding)
  }

  /** Counts a file's entries, and adds them to the site's counts and to the stakes. */
  private count(file: FileNode): VerdictCounts {
    const urls = noUrls()
    const harmed = new Map<Faults, number>()
    for (let entry = file.firstEntry; entry < file.firstEntry + file.pageEntries; entry++) {
      const { verdict, faults } = this.judge(entry, file)
      urls[verdict === 'at-risk' ? 'atRisk' : verdict]++
      if (faults.effect !== 'none') harmed.set(faults, (harmed.get(faults) ?? 0) + 1)
    }
    urls.listed = file.pageEntries
    urls.ok = urls.confirmed + urls.unchecked
    for (const name of Object.keys(urls) as (keyof VerdictCounts)[]) this.urls[name] += urls[name]
    for (const [faults, count] of harmed) addStakes(this.stakes, faults, count, isHarm)
    return urls
  }

  /** The best guess at how many URLs an unread file holds. */
  private usualFileSize(): number {
    return Math.max(1, this.urls.listed) / Math.max(1, this.files.filter(({ urls }) => urls.listed > 0).length)
  }
}

function isHarm({ effect }: Touch): boolean {
  return effect !== 'none'
}

function isLoss(touch: Touch): boolean {
  return isHarm(touch) || traitsOf(touch.rule).countsClicks === true
}

function addStakes(
  stakes: Map<string, number>,
  { touches }: Faults,
  amount: number,
  counts: (touch: Touch) => boolean,
): void {
  for (const name of new Set(touches.filter(counts).map(nameOf))) {
    stakes.set(name, (stakes.get(name) ?? 0) + amount)
  }
}

function auditedFile(
  { url, kind, parent, outcome, entries, bytes, path, isNews, group }: FileNode,
  urls: VerdictCounts,
  rules: readonly string[],
): AuditedFile {
  return {
    url,
    kind: isSitemapKind(kind) ? kind : 'unreadable',
    parent: parent?.url ?? null,
    entries,
    bytes,
    urls,
    ...(rules.length > 0 && { rules }),
    status: outcome?.status ?? null,
    ...(outcome?.problem === undefined ? {} : { problem: outcome.problem }),
    ...(isNews && { isNews }),
    ...(group && { group }),
    ...(path === undefined ? {} : { path }),
  }
}
