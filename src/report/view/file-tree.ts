import { type AuditedFile, noUrls, type VerdictCounts } from '../../check/audit/report.ts'
import { LIMITS } from '../../model/limits.ts'

export interface Branch {
  /** The files to show, in the order of listing. */
  readonly nodes: FileBranch[]
  /** The others, as one sum, and their positions among the report's files. */
  readonly rest: { files: number; positions: number[]; urls: VerdictCounts; unread: number }
}

export interface FileBranch extends Branch {
  readonly file: AuditedFile
  /** Its own URLs and all those below it. */
  readonly urls: VerdictCounts
  /** How many of it and the files below it were not read whole. */
  unread: number
}

/** The tree with about `mostFiles` files picked to show: those in the worst state. No URL is left out of the sums. */
export function fileTree(files: readonly AuditedFile[], mostFiles: number): Branch {
  const nodes = new Map<string | null, FileBranch>(
    files.map((file) => [
      file.url,
      { file, urls: { ...file.urls }, unread: Number(file.problem !== undefined), ...emptyBranch() },
    ]),
  )
  // Children come after their index, so going backwards completes each sum before it is used.
  for (const node of [...nodes.values()].reverse()) {
    const parent = nodes.get(node.file.parent)
    if (parent) add(parent, node)
  }
  const shown = new Set<FileBranch>()
  for (const picked of [...nodes.values()].sort(byConcern)) {
    if (shown.size >= mostFiles) break
    for (let node: FileBranch | undefined = picked; node && !shown.has(node); node = nodes.get(node.file.parent)) {
      shown.add(node)
    }
  }
  const root = emptyBranch()
  for (const [position, node] of [...nodes.values()].entries()) {
    const branch = nodes.get(node.file.parent) ?? root
    if (shown.has(node)) branch.nodes.push(node)
    else {
      branch.rest.files++
      branch.rest.positions.push(position)
      add(branch.rest, node)
    }
  }
  return root
}

export function byConcern(first: FileBranch, second: FileBranch): number {
  return (
    Number(isBroken(second.file)) - Number(isBroken(first.file)) ||
    lostIn(second.urls) - lostIn(first.urls) ||
    (second.file.rules?.length ?? 0) - (first.file.rules?.length ?? 0) ||
    Math.floor(fullness(second.file) * 10) - Math.floor(fullness(first.file) * 10)
  )
}

function isBroken({ problem, kind }: AuditedFile): boolean {
  return problem !== undefined || kind === 'unreadable'
}

function lostIn({ atRisk, dropped }: VerdictCounts): number {
  return atRisk + dropped
}

function fullness({ entries, bytes }: AuditedFile): number {
  return Math.max(entries / LIMITS.entriesPerFile, bytes / LIMITS.bytesPerFile)
}

function emptyBranch(): Branch {
  return { nodes: [], rest: { files: 0, positions: [], unread: 0, urls: noUrls() } }
}

function add(total: Pick<FileBranch, 'urls' | 'unread'>, more: FileBranch): void {
  total.unread += more.unread
  for (const bucket of Object.keys(more.urls) as (keyof VerdictCounts)[]) total.urls[bucket] += more.urls[bucket]
}
