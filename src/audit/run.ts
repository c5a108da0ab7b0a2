import type { RuleEngine } from '../rules/engine.ts'
import type { Target } from '../site/target.ts'
import type { CrawlPolicy } from './crawl-policy.ts'
import type { FileNodes } from './file-node.ts'
import type { MonthCounts } from './month-counts.ts'
import type { PagePicker } from './pages/page-picker.ts'

/** What the steps of one audit share. */
export interface AuditRun {
  readonly target: Target
  readonly submitted: readonly string[]
  readonly now: number
  readonly engine: RuleEngine
  readonly policy: CrawlPolicy
  readonly nodes: FileNodes
  readonly months: MonthCounts
  readonly picker: PagePicker
  readonly notes: string[]
  readonly notChecked: string[]
  /** Counts work done, and throws once the audit is aborted. */
  advance(done: { files?: number; urls?: number; pages?: number }): void
}
