import { folderOf, isInFolder } from '../model/url.ts'
import type { FileScope } from '../rules/events.ts'
import type { Visit } from '../site/walk.ts'
import type { AuditRun } from './run.ts'

/** What a file may list. A redirect is a finding of its own, so either end of one will do. */
export function scopeOf({ file, reply }: Visit, { nodes, policy, submitted }: AuditRun): FileScope {
  const node = nodes.of(file)
  const { origin } = new URL(file.url)
  const { origin: finalOrigin, pathname } = new URL(reply.url)
  const [askedFolder, finalFolder] = [folderOf(file.url), origin + folderOf(pathname)]
  return {
    id: file.id,
    origin,
    folder: isInFolder(askedFolder, finalFolder) ? finalFolder : askedFolder,
    isAnnounced: submitted.includes(file.url) || policy.names(file.url),
    get isFeed(): boolean {
      return node.kind === 'rss' || node.kind === 'atom'
    },
    isBlocked: (url) => policy.blocksGooglebot(url),
    isVouchedForBy: (other) => other === finalOrigin || policy.vouchesFor(other, node),
  }
}
