import type { Fault } from '../formats/read/faults.ts'
import { faultText, mayLoseUrls } from '../formats/read/losses.ts'
import { outcomeText } from '../model/delivery.ts'
import { DataError, UsageError } from '../model/errors.ts'
import { countOf, detached, quote } from '../model/text.ts'
import { discover } from './discover.ts'
import { hasFailed } from './robots-files.ts'
import type { Target } from './target.ts'
import { type TreeFile, type TreeSink, type VisitOutcome, walkTree } from './walk.ts'

/** A file whose URLs are unknown, in whole or in part. */
export interface UnreadFile {
  readonly file: string
  /** Follows the file's URL in a sentence: `answers 404`. */
  readonly problem: string
  /** It might be read next time. */
  readonly isTransient: boolean
}

export interface TreeListing {
  /** Indexes included. */
  readonly files: number
  readonly unread: readonly UnreadFile[]
  readonly notes: readonly string[]
}

export interface ListOptions {
  /** A target without a sitemap lists nothing, and is no error. */
  readonly mayHaveNone?: boolean
}

const MOST_NAMED = 10

/** Reads every entry of a target for a job that runs no rules, and says where entries may be missing. */
export async function listTree(
  target: Target,
  sinkFor: (file: TreeFile) => Omit<TreeSink, 'fault'>,
  { mayHaveNone = false }: ListOptions = {},
): Promise<TreeListing> {
  const starts = await discover(target)
  const unread = await unreadRobots(target)
  if (starts.length === 0 && unread.length === 0) {
    if (mayHaveNone) return { files: 0, unread, notes: ['No sitemap was found.'] }
    throw new DataError(
      `No sitemap was found for ${target.name}, in robots.txt or under the usual names. Give the sitemap's own URL or path.`,
    )
  }
  const malformed: string[] = []
  let files = 0
  for await (const { file, read } of walkTree(target, starts)) {
    const sink = sinkFor(file)
    let loss: string | undefined
    let flaw: string | undefined
    const outcome = await read({
      ...sink,
      fault(fault) {
        if (mayLoseUrls(fault) || isStrayBytes(fault)) loss ??= placed(fault)
        else if (fault.type === 'malformed') flaw ??= placed(fault)
      },
      child(child, line, column, childFile) {
        if (!childFile) loss ??= detached(`lists a child that is no URL at line ${line}: ${quote(child.loc)}`)
        sink.child?.(child, line, column, childFile)
      },
    })
    if (outcome.sameAs) continue
    files++
    const problem = problemOf(outcome, loss, target)
    if (problem) unread.push({ file: file.url, problem, isTransient: outcome.isTransient })
    else if (flaw) malformed.push(`${file.url} ${flaw}`)
  }
  const note = `All entries of ${countOf(malformed.length, 'malformed file')} were read, but a crawler may stop at the fault. ${malformed[0]}.`
  return { files, unread, notes: malformed.length > 0 ? [note] : [] }
}

/** A robots.txt that failed may name sitemaps that the usual names do not lead to. */
async function unreadRobots(target: Target): Promise<UnreadFile[]> {
  const file = target.start ? undefined : await target.robotsOf(target.site.origin)
  if (!file || !hasFailed(file)) return []
  return [{ file: file.url, problem: `may name other sitemaps, and failed: ${outcomeText(file)}`, isTransient: true }]
}

function isStrayBytes(fault: Fault): boolean {
  return fault.type === 'not-utf8' && fault.encoding === undefined
}

function placed(fault: Fault): string {
  return detached(`has a fault at line ${fault.line}: ${faultText(fault)}`)
}

function problemOf(outcome: VisitOutcome, loss: string | undefined, target: Target): string | undefined {
  const { status, failure, problem } = outcome
  if (failure?.kind === 'not-allowed' && !target.folder) return `was not read: ${problem} (see --site and --allow-host)`
  if (failure) return `could not be read: ${problem}`
  if (target.folder && status === 404) return `is not in the folder ${quote(target.folder.path)}`
  return outcome.passedLimit ? problem : (loss ?? problem)
}

/** The first few, one a line. */
export function unreadLines(unread: readonly UnreadFile[]): string[] {
  const lines = unread.slice(0, MOST_NAMED).map(({ file, problem }) => `  ${file} ${problem}`)
  return unread.length > MOST_NAMED
    ? [...lines, `  ... and ${countOf(unread.length - MOST_NAMED, 'more file')}`]
    : lines
}

/** The data is at fault unless every file might be read next time. */
export function unreadError(message: string, unread: readonly UnreadFile[]): DataError | UsageError {
  const text = [message, ...unreadLines(unread)].join('\n')
  return unread.every(({ isTransient }) => isTransient) ? new UsageError(text) : new DataError(text)
}
