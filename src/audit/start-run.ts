import { ALL_RULES } from '../rules/all-rules.ts'
import { RuleEngine } from '../rules/engine.ts'
import type { Target } from '../site/target.ts'
import { CrawlPolicy } from './crawl-policy.ts'
import { FileNodes } from './file-node.ts'
import { MonthCounts } from './month-counts.ts'
import { submittedUrls } from './options.ts'
import { PagePicker } from './pages/page-picker.ts'
import { planPages } from './pages/page-plan.ts'
import type { AuditOptions } from './report.ts'
import type { AuditRun } from './run.ts'

export async function startRun(target: Target, options: AuditOptions): Promise<AuditRun> {
  const { site, isSiteNamed } = target
  const now = Date.now()
  const submitted = submittedUrls(options.submitted ?? [], site)
  const policy = new CrawlPolicy(target)
  await policy.load(site.origin)
  const closed =
    "The preview's robots.txt disallows the whole site. That drops nothing here; production must not have it."
  const progress = { files: 0, urls: 0, pages: 0 }
  return {
    target,
    submitted,
    now,
    policy,
    engine: new RuleEngine({ job: 'read', site, isSiteNamed, now, rules: ALL_RULES, settings: options.rules ?? {} }),
    nodes: new FileNodes(),
    months: new MonthCounts(),
    picker: new PagePicker(await planPages(target, options.pages), target, policy),
    notes: [...target.notes, ...(policy.isPreviewClosed ? [closed] : [])],
    notChecked: [],
    advance({ files = 0, urls = 0, pages = 0 }): void {
      options.signal?.throwIfAborted()
      progress.files += files
      progress.urls += urls
      progress.pages += pages
      options.onProgress?.({ ...progress })
    },
  }
}
