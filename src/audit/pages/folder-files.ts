import { readdir, stat } from 'node:fs/promises'
import { join, sep } from 'node:path'
import { isHtmlFile, isOutsideSite } from '../../formats/html/file-paths.ts'
import { type Folder, realPathInside } from '../../site/folder-site.ts'

/**
 * The HTML files in a folder, named from it. Links are followed only while they stay inside, and not twice in one
 * path.
 */
export async function listHtmlInside(folder: Folder): Promise<Set<string>> {
  const files = new Set<string>()

  async function visit(prefix: string, realPath: string, isLinked: boolean): Promise<void> {
    const children = await readdir(realPath, { withFileTypes: true }).catch(() => [])
    for (const child of children.sort((first, second) => (first.name < second.name ? -1 : 1))) {
      if (isOutsideSite(child.name)) continue
      const name = prefix + child.name
      const isLink = child.isSymbolicLink()
      const path = isLink ? await realPathInside(folder, name).catch(() => undefined) : join(realPath, child.name)
      if (path === undefined) continue
      const kind = isLink ? await stat(path) : child
      if (kind.isFile() && isHtmlFile(name)) files.add(name)
      const mayEnter = !isLink || !(isLinked || join(realPath, sep).startsWith(join(path, sep)))
      if (kind.isDirectory() && mayEnter) await visit(`${name}/`, path, isLinked || isLink)
    }
  }

  await visit('', folder.realPath, false)
  return files
}
