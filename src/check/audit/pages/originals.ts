import { UrlMap } from '../../../model/fingerprints.ts'
import type { FileNode } from '../file-node.ts'
import type { AuditRecord } from '../record.ts'
import type { PageResult } from './check-pages.ts'

/** The content of the sound listed pages, in a few bytes each, to tell which unlisted URLs only repeat it. */
export class Originals {
  /** By content: the number of the entry, plus 1. */
  private readonly entries = new UrlMap()

  constructor(
    private readonly record: AuditRecord,
    private readonly files: readonly FileNode[],
  ) {}

  add({ contentKey, isSound, entries: [entry] }: PageResult): void {
    if (contentKey && isSound && entry !== undefined) this.entries.set(contentKey, entry + 1)
  }

  /** By each of these contents that a listed page has: its URL. */
  find(contentKeys: readonly string[]): Map<string, string> {
    const wanted = new Map(contentKeys.map((key) => [this.entries.get(key) - 1, key]))
    wanted.delete(-1)
    const urls = new Map<string, string>()
    for (const { number, loc } of wanted.size > 0 ? this.record.entries(this.files) : []) {
      const key = wanted.get(number)
      if (key) urls.set(key, loc)
    }
    return urls
  }
}
