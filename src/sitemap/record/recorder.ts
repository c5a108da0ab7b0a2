import { UsageError } from '../../model/errors.ts'
import { quote } from '../../model/text.ts'
import { type Columns, excelCsv, ndjsonFormat, type RowFormat } from './formats.ts'
import { OutputFile, partialPathOf } from './output-file.ts'

/** A name that ends in `.csv` or `.ndjson`, with `.gz` to gzip it. Or any name, with its format. */
export type RecordFile = string | { readonly path: string; readonly format: 'csv' | 'ndjson' }

export interface RecordOptions<Row> {
  /** Writes a row for each URL to this file, or to each of these. */
  readonly record?: RecordFile | readonly RecordFile[]
  /** Hears each URL's row once it is final. The next row waits for a promise that it returns. */
  readonly onUrl?: (row: Row) => unknown
  /** Hears why a file of `record` was not written. The job then gives its report, and does not throw. */
  readonly onRecordError?: (error: UsageError, path: string) => void
  readonly signal?: AbortSignal
}

const ENDING = /\.(csv|ndjson|jsonl)(?:\.gz)?$/i

/** Hands a job's rows to everything that asked for them. */
export class Recorder<Row> {
  private readonly files: { file: OutputFile; format: RowFormat<Row> }[]

  /** Refuses a bad path or ending, so make it before the work starts. */
  constructor(
    private readonly options: RecordOptions<Row>,
    columns: Columns<Row>,
  ) {
    const { record = [], onUrl } = options
    if (onUrl !== undefined && typeof onUrl !== 'function') throw new UsageError('`onUrl` must be a function.')
    this.files = [record].flat().map((given) => {
      const { path, format } = typeof given === 'object' && given?.path ? given : byEnding(String(given))
      return { file: new OutputFile(path), format: format === 'csv' ? excelCsv(columns) : ndjsonFormat<Row>() }
    })
  }

  /** When false, nobody needs to keep rows. */
  get isWanted(): boolean {
    return this.files.length > 0 || this.options.onUrl !== undefined
  }

  get paths(): string[] {
    return this.files.map(({ file }) => file.path)
  }

  refuseReplacing(inputs: readonly (string | undefined)[]): void {
    for (const { file } of this.files) file.refuseReplacing(inputs)
  }

  /** `batches` is called once for each file, and once for `onUrl`. A file that fails does not stop the others. */
  async deliver(batches: () => Iterable<readonly Row[]>, isPartial = false): Promise<void> {
    const { onRecordError, signal } = this.options
    function* textsOf(format: RowFormat<Row>): Generator<string> {
      yield format.heading
      for (const rows of batches()) {
        signal?.throwIfAborted()
        yield format.lines(rows)
      }
    }
    const failures: UsageError[] = []
    for (const { file, format } of this.files) {
      const write = async (): Promise<void> =>
        (isPartial ? new OutputFile(partialPathOf(file.path)) : file).write(textsOf(format))
      await write().catch((error: unknown) => {
        if (!(error instanceof UsageError)) throw error
        if (onRecordError) onRecordError(error, file.path)
        else failures.push(error)
      })
    }
    await this.tellEachRow(batches)
    if (failures.length === 0) return
    throw new UsageError(failures.map(({ message }) => message).join('\n'), {
      code: 'cannot-write',
      cause: failures[0]?.cause,
    })
  }

  private async tellEachRow(batches: () => Iterable<readonly Row[]>): Promise<void> {
    const { onUrl, signal } = this.options
    if (!onUrl) return
    for (const rows of batches()) {
      for (const row of rows) {
        signal?.throwIfAborted()
        const result = onUrl(row)
        if (typeof (result as Partial<Promise<unknown>> | undefined)?.then === 'function') await result
      }
    }
  }
}

function byEnding(path: string): Exclude<RecordFile, string> {
  const ending = ENDING.exec(path)?.[1]?.toLowerCase()
  if (ending !== undefined) return { path, format: ending === 'csv' ? 'csv' : 'ndjson' }
  throw new UsageError(`The record's name, ${quote(path)}, must end in .csv, .ndjson, .csv.gz or .ndjson.gz.`)
}
