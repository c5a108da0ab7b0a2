import { parseChildMark, parseFileMark } from '../formats/marks.ts'
import type { Entry } from '../model/entry.ts'
import { countOf, detached, quote } from '../model/text.ts'
import { parseUrl } from '../model/url.ts'
import type { TreeCounts } from '../rules/events.ts'
import { listTree, type TreeListing } from '../site/list-tree.ts'
import type { Target } from '../site/target.ts'
import type { TreeFile, TreeSink } from '../site/walk.ts'
import type { Side, UrlTable } from './url-table.ts'

interface GroupCount {
  urls: number
  readonly isNews: boolean
}

export interface SideFacts extends TreeListing {
  /** As the guard of `generate` counts. */
  readonly counts: TreeCounts
}

/** Adds one target's URLs to the table, and counts them by the groups that its marks name. */
export async function readSide(target: Target, side: Side, table: UrlTable, signal?: AbortSignal): Promise<SideFacts> {
  const groups = new Map<string, GroupCount>()
  /** From an index's marks, since a text file has none of its own. */
  const groupOfChild = new Map<TreeFile, GroupCount>()
  const invalid = { count: 0, first: '' }
  let isOurs = false
  let pageFiles = 0

  function groupOf({ group, isNews = false }: { group?: string; isNews?: boolean }): GroupCount | undefined {
    if (group === undefined) return undefined
    if (!groups.has(group)) groups.set(detached(group), { urls: 0, isNews })
    return groups.get(group)
  }

  function sinkFor(file: TreeFile): TreeSink {
    let group = groupOfChild.get(file)
    let latestChild: TreeFile | undefined
    let hasFileMark = false
    return {
      ready: () => signal?.throwIfAborted(),
      kind(kind) {
        if (kind !== 'index') pageFiles++
      },
      child(_child, _line, _column, childFile) {
        latestChild = childFile
      },
      comment(text) {
        const fileMark = hasFileMark ? undefined : parseFileMark(text)
        const childMark = latestChild && parseChildMark(text)
        if (fileMark) group ??= groupOf(fileMark)
        if (fileMark) isOurs = hasFileMark = true
        if (latestChild && childMark) groupOfChild.set(latestChild, groupOf(childMark) as GroupCount)
        latestChild = undefined
      },
      entry(entry: Entry, line: number) {
        const url = parseUrl(entry.loc)
        if (url === undefined) {
          if (invalid.count++ === 0) invalid.first = detached(`${quote(entry.loc)} at ${file.url}:${line}`)
          return
        }
        if (group) group.urls++
        table.add(side, url.href, entry, group?.isNews ?? entry.news !== undefined)
      },
    }
  }

  const listing = await listTree(target, sinkFor)
  const news = [...groups.values()].reduce((sum, group) => sum + (group.isNews ? group.urls : 0), 0)
  const leftOut = `Left out ${countOf(invalid.count, 'entry', 'entries')} without an absolute http(s) URL. First: ${invalid.first}.`
  return {
    ...listing,
    notes: [...target.notes, ...listing.notes, ...(invalid.count > 0 ? [leftOut] : [])],
    counts: { urls: table.outsideNews[side] + news, files: pageFiles, groups, isOurs },
  }
}
