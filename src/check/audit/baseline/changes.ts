import { checkConfig } from '../../../config/schema.ts'
import { resolveGuard } from '../../../config/settings.ts'
import type { Finding } from '../../../model/finding.ts'
import { parseUrl } from '../../../model/url.ts'
import { traitsOf } from '../../../rules/all-rules.ts'
import { RuleEngine } from '../../../rules/engine.ts'
import { countsOf } from '../../../rules/tree-counts.ts'
import { CHANGE_RULES } from '../../../rules/writing-rules.ts'
import type { AuditRow } from '../../../sitemap/record/rows.ts'
import type { CheckedSite } from '../check-site.ts'
import type { FileNode } from '../file-node.ts'
import type { AuditOptions } from '../options.ts'
import type { AuditedFile, AuditFinding, BaselineSummary } from '../report.ts'
import type { Comparison } from './comparison.ts'
import { goneFaults } from './fixed.ts'
import type { Keys } from './keys.ts'

/** What has changed since the baseline. */
export interface Changes {
  /** Each with how it stands to the baseline. */
  readonly findings: AuditFinding[]
  readonly summary: BaselineSummary
  /** Adds to a row the rules that are new, and those that are fixed, for its URL or its files. */
  mark(row: AuditRow, file?: FileNode): void
}

export function changesSince(
  comparison: Comparison,
  now: CheckedSite,
  options: AuditOptions,
  gone = goneFaults(comparison, now, options.rules ?? {}),
): Changes {
  const { baseline } = comparison
  const { fixed, fixedKeys, faultyDelisted, faultyFilesDelisted, delistedUrls } = gone
  const guard = guardFindings(comparison, now, options).map(
    (finding): AuditFinding => ({ ...finding, urlsAtStake: 0, baseline: 'new' }),
  )
  const { listed } = now.accounts.urls
  return {
    findings: [...guard, ...now.findings.map((finding) => comparison.judge(finding, now.pages.counts, listed))],
    summary: {
      auditedAt: baseline.auditedAt,
      listed: baseline.urls?.listed,
      fixed,
      faultyDelisted,
      ...(delistedUrls.length > 0 && { delistedUrls }),
      faultyFilesDelisted,
    },
    mark: rowMarker(comparison, fixedKeys),
  }
}

function rowMarker({ added, old, log: { maker } }: Comparison, fixedKeys: ReadonlyMap<string, Keys>): Changes['mark'] {
  const keysOfFiles = (file?: FileNode): number[] =>
    file ? [...maker.ofFile(file.url), ...keysOfFiles(file.parent)] : []
  // An entry with no URL, or a child's bad date, is keyed by the file too, and never touched its other rows.
  const wasOfFiles = (rule: string): boolean => (old.get(rule)?.[0]?.old.finding.unit ?? 'URL') !== 'URL'
  let latest: { file?: FileNode; keys: number[] } = { keys: [] }
  return (row, file) => {
    if (added.size + fixedKeys.size === 0) return
    if (file !== latest.file) latest = { file, keys: keysOfFiles(file) }
    const { loc = '', rules = [] } = row
    const asListed = maker.ofUrl(loc)
    const href = parseUrl(loc)?.href ?? loc
    // A fault of a page is keyed by the URL's one spelling, however it is listed.
    const isOfPage = (rule: string, keys: Keys): boolean =>
      href !== loc && traitsOf(rule).needs !== undefined && keys.has(maker.ofUrl(href))
    const isOwn = (rule: string, keys: Keys): boolean => keys.has(asListed) || isOfPage(rule, keys)
    const isOfFiles = (keys: Keys): boolean => latest.keys.some((key) => keys.has(key))
    const news = [...added.values()].filter(
      ({ rule, keys }) => rules.includes(rule) && (isOwn(rule, keys) || isOfFiles(keys)),
    )
    const fixed = [...fixedKeys].filter(
      ([rule, keys]) => !rules.includes(rule) && (isOwn(rule, keys) || (wasOfFiles(rule) && isOfFiles(keys))),
    )
    if (news.length > 0) row.newRules = [...new Set(news.map(({ rule }) => rule))]
    if (fixed.length > 0) row.fixedRules = fixed.map(([rule]) => rule)
  }
}

/** Runs the guard of `generate` on the two counts. An audit that was cut short has no count to compare. */
function guardFindings({ baseline, isOfProject }: Comparison, now: CheckedSite, options: AuditOptions): Finding[] {
  if (!baseline.urls?.listed || !Array.isArray(baseline.files) || !now.hasReadFiles) return []
  const { site, isSiteNamed } = now.target
  const { files } = now.accounts
  const rules = CHANGE_RULES.map((rule) => ({
    ...rule,
    fix: `${rule.fix} If the change is meant, ${isOfProject ? 'do nothing: the next audit compares with this one' : 'save a new baseline'}.`,
    hints: [],
  }))
  const engine = new RuleEngine({ site, isSiteNamed, rules, settings: options.rules })
  const news = new Set([...baseline.files, ...files].filter((file) => file?.isNews).map(({ url }) => url))
  const counted = (files: AuditedFile[]): ReturnType<typeof countsOf> =>
    countsOf(files.map((file) => ({ urls: file?.urls?.listed ?? 0, isNews: news.has(file?.url), group: file?.group })))
  engine.emit('change', {
    before: { ...counted(baseline.files), isPartial: !baseline.complete },
    after: counted(files),
    limits: resolveGuard(checkConfig({ guard: options.guard }).guard),
    place: () => ({ file: files[0]?.url ?? site.url }),
  })
  return engine.findings()
}
