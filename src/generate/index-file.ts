import { type IndexRow, indexXml } from '../formats/write/documents.ts'
import { checkIndexLimits, sortKeyOf } from '../pipeline/layout.ts'
import type { ChildFile } from './child-writer.ts'
import type { Previous } from './previous/previous.ts'
import type { Run } from './run.ts'

/** In the config's order of groups, then by name, so that the order in which keys arrived changes nothing. */
export function inIndexOrder(run: Run, children: readonly ChildFile[]): ChildFile[] {
  const positions = new Map(run.settings.groups.map(({ name }, position) => [name, position]))
  return children
    .map((child) => ({
      child,
      position: positions.get(child.group) ?? positions.size,
      key: sortKeyOf(child.name),
    }))
    .sort((first, second) => first.position - second.position || (first.key < second.key ? -1 : 1))
    .map(({ child }) => child)
}

export function indexFile(
  run: Run,
  children: readonly ChildFile[],
  outside: readonly IndexRow[],
  previous: Previous | undefined,
): Buffer {
  const { site, index } = run.settings
  const rows = children.map((child): IndexRow => {
    const { name, group, isNews, urls, bytes, hash } = child
    const mark = { child: name, group, isNews, urls, bytes, hash }
    return { loc: site.url + name, lastmod: lastmodOf(child, previous) ?? run.moment, mark }
  })
  const bytes = Buffer.from(indexXml(index, [...rows, ...outside]))
  checkIndexLimits(rows.length + outside.length, bytes.length)
  return bytes
}

/** Undefined for a child that changed in this run. */
function lastmodOf(child: ChildFile, previous: Previous | undefined): string | undefined {
  if (previous === undefined) return child.newest
  const before = previous.children.get(child.name)
  return before?.hash === child.hash ? before.lastmod : undefined
}
