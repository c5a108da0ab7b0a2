import type { Finding } from '../model/finding.ts'
import type { UnreadFile } from '../site/list-tree.ts'

export type Change = 'added' | 'removed' | 'changed'

/** `hints` are changefreq and priority; `extensions` are alternates, images, videos, news and foreign elements. */
export type ChangedPart = 'lastmod' | 'hints' | 'extensions'

export interface DiffReport {
  version: 1
  /** The two targets as they were given, without any password. */
  targets: { before: string; after: string }
  /** False when a file is `unread`. The guard then stays quiet. */
  complete: boolean
  /** Distinct URLs. When complete, after = before + added - removed. */
  urls: { before: number; after: number; added: number; removed: number; changed: number }
  /** URLs on one side only that are not counted as added or removed, because the other side was not read whole. */
  undecided: number
  /** How many of the changed URLs differ in each part. */
  changedIn: Record<ChangedPart, number>
  /** Indexes included. */
  files: { before: number; after: number }
  /** URLs in each named group that Mapwright wrote. Null where a side has no such group. */
  groups: { name: string; before: number | null; after: number | null }[]
  /** The first few URLs of each change. */
  examples: Record<Change, string[]>
  unread: (UnreadFile & { side: 'before' | 'after' })[]
  findings: Finding[]
  /** `acceptChanges` overruled the guard, or a `before` that could not be read. */
  accepted: boolean
  notes: string[]
}

/** 1 when the guard fires or a file is at fault; 2 when the comparison is incomplete but might succeed next time. */
export function exitCodeOf({ findings, unread, accepted }: DiffReport): 0 | 1 | 2 {
  if (accepted) return 0
  const isAtFault = findings.some(({ severity }) => severity === 'error') || unread.some((file) => !file.isTransient)
  if (isAtFault) return 1
  return unread.length > 0 ? 2 : 0
}
