import { join } from 'node:path'
import type { Group } from '../../config/settings.ts'
import { messageOf, UsageError } from '../../model/errors.ts'
import type { Place } from '../../model/finding.ts'
import { isInside } from '../../model/paths.ts'
import { isSource } from '../../model/source.ts'
import { printable, withoutPassword } from '../../model/text.ts'
import { Recorder } from '../../sitemap/record/recorder.ts'
import { GENERATE_COLUMNS, type GenerateRow } from '../../sitemap/record/rows.ts'
import { SpooledList } from '../../sitemap/record/spool.ts'
import type { Outcome } from '../pipeline/ledger.ts'
import { type GeneratedFile, GenerateError, type GenerateReport } from './report.ts'
import type { Run } from './run.ts'

interface NamedChild {
  readonly name: string
  readonly group: Group
}

/** The children that a group's written entries went into, in order, and how many in a row each took. */
interface Placings {
  readonly children: NamedChild[]
  readonly counts: number[]
}

const LONGEST_RUN = 200

/** Neighbouring rows that differ only in their `loc` and line. What is absent is empty, or 0. */
type RowRun = [fate: GenerateRow['fate'], reason: string, group: string, file: string, locs: string[], lines: number[]]

/** A row for each item of a run. Rows wait until it ends, since only then is it known which file holds a URL, if any does. */
export class GenerateRecord {
  private readonly recorder: Recorder<GenerateRow>
  private readonly rows = new SpooledList<RowRun>()
  private latest: RowRun = ['written', '', '', '', [], []]
  private characters = 0
  private readonly placings = new Map<string, Placings>()
  private isRefused = false

  /** Refuses a path that cannot be written, or that the run reads or publishes. */
  constructor(private readonly run: Run) {
    const { groups, trees, datesFile } = run.settings
    const { record, onUrl } = run.options
    // With no signal: once the files are published, a stop must not be reported as if they were not.
    this.recorder = new Recorder({ record, onUrl }, GENERATE_COLUMNS)
    const inputs = groups.flatMap(({ source }) => (isSource(source) ? (source.paths ?? []) : []))
    this.recorder.refuseReplacing([...inputs, datesFile, ...trees.map(({ out, index }) => out && join(out, index))])
    const published = [record ?? []]
      .flat()
      .find((path) => trees.some(({ out }) => out !== undefined && isInside(String(path), out)))
    if (published) {
      run.note(`${published} is in the published folder, and names the URLs that were left out. Do not deploy it.`)
    }
  }

  /** For the files of a source that a function makes, which are not known before it runs. */
  willRead(paths: readonly string[]): void {
    try {
      this.recorder.refuseReplacing(paths)
    } catch (error) {
      this.isRefused = true
      throw error
    }
  }

  add(outcome: Outcome, group: Group, { file, line = 0 }: Place): void {
    const { fate } = outcome
    const reason = outcome.reason ?? (fate === 'written' ? outcome.addedFor : undefined) ?? ''
    const loc = fate === 'written' ? outcome.entry.loc : oneLine(withoutPassword(outcome.loc ?? ''))
    const { latest } = this
    const isAlike = fate === latest[0] && reason === latest[1] && group.name === latest[2] && file === latest[3]
    if (!isAlike || latest[4].length === LONGEST_RUN) {
      this.rows.add(latest, this.characters)
      this.latest = [fate, reason, group.name, file, [], []]
      this.characters = file.length
    }
    this.latest[4].push(loc)
    this.latest[5].push(line)
    this.characters += loc.length
  }

  /** The group's next written entry has gone into this child, whose name may still change. */
  placed(child: NamedChild): void {
    if (!this.placings.has(child.group.name)) this.placings.set(child.group.name, { children: [], counts: [] })
    const { children, counts } = this.placings.get(child.group.name) as Placings
    if (children.at(-1) !== child) children.push(child)
    counts[children.length - 1] = (counts[children.length - 1] ?? 0) + 1
  }

  /** Delivers the rows once the run has ended, in success or failure. A run that was stopped has none. */
  async after(running: Promise<GenerateReport>, files: readonly GeneratedFile[]): Promise<GenerateReport> {
    try {
      const report = await running.catch((error: unknown) => this.afterFailure(error, files))
      await this.recorder.deliver(() => this.batches()).catch((error: unknown) => throwAfter(report, error))
      return report
    } finally {
      this.rows.close()
    }
  }

  private async afterFailure(error: unknown, files: readonly GeneratedFile[]): Promise<never> {
    const { signal } = this.run.options
    if (this.isRefused || (signal?.aborted && error === signal.reason)) throw error
    // The files are listed just before they go out. After that, a failure leaves either the old tree or the new one live.
    const failure = files.length > 0 && !this.run.options.dryRun ? 'publish-failed' : 'not-published'
    try {
      await this.recorder.deliver(() => this.batches(failure))
    } catch (second) {
      // The run's own failure matters more.
      if (error instanceof GenerateError) error.report.notes.push(`The record is missing: ${messageOf(second)}`)
    }
    throw error
  }

  /** `failure` is the reason that the written rows of a failed run get, in place of a file. */
  private *batches(failure?: string): Generator<GenerateRow[]> {
    const cursors = new Map([...this.placings].map(([group, placings]) => [group, namesOf(placings)]))
    function rowsOf([fate, given, group, file, locs, lines]: RowRun): GenerateRow[] {
      const reason = fate === 'written' ? (failure ?? given) : given
      const names = fate === 'written' && !failure ? cursors.get(group) : undefined
      return locs.map((loc, index) => {
        const row: GenerateRow = loc ? { loc, fate } : { fate }
        if (reason) row.reason = reason
        if (group) row.group = group
        if (names) row.file = names.next().value
        if (file) row.source = lines[index] ? `${file}:${lines[index]}` : file
        return row
      })
    }
    for (const runs of this.rows.batches()) yield ([] as GenerateRow[]).concat(...runs.map(rowsOf))
    yield rowsOf(this.latest)
  }
}

function* namesOf({ children, counts }: Placings): Generator<string, undefined> {
  for (const [position, { name }] of children.entries())
    for (let left = counts[position] ?? 0; left > 0; left--) yield name
}

function oneLine(loc: string): string {
  return loc.includes('\n') ? printable(loc) : loc
}

function throwAfter({ published }: GenerateReport, cause: unknown): never {
  if (!published) throw cause
  throw new UsageError(`The sitemap was published, but its record failed: ${messageOf(cause)}`, {
    code: 'cannot-write',
    cause,
  })
}
