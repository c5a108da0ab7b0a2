import { DataError } from '../../model/errors.ts'
import type { Batch } from '../../model/source.ts'

export interface FileOptions {
  /** The text's encoding, such as `windows-1252` or `utf-16le`. The default is `--encoding`, or else UTF-8. */
  encoding?: string
  /** Where the URLs are: a column's header or its number from 1, or in JSON each item's key. */
  column?: string | number
  /** What separates columns, or `false` when each whole line is one URL. */
  delimiter?: string | false
  /** The name of the workbook's sheet that holds the list. */
  sheet?: string
  /** Where the list is in a JSON object, such as `data.pages`. */
  key?: string
}

/** A list file or stdin, open for reading once. */
export interface List {
  readonly name: string
  readonly bytes: AsyncIterable<Uint8Array>
  readonly options: FileOptions
  note(message: string): void
}

export type ListReader = (list: List) => AsyncIterable<Batch>

const MIB = 1024 * 1024

export const LIST_LIMITS = {
  /** Characters in one line, row or JSON item. */
  recordLength: 4 * MIB,
  jsonDepth: 100,
  workbookBytes: 50 * MIB,
  workbookUnpackedBytes: 250 * MIB,
  /** Rows times columns, added over the sheets. */
  workbookCells: 20_000_000,
} as const

export function batchOf(list: List, items: readonly unknown[], lines: readonly number[]): Batch {
  return { items, placeOf: (index) => ({ file: list.name, line: lines[index] }) }
}

export function listError(list: List, line: number | undefined, problem: string): DataError {
  return new DataError(`${list.name}${line === undefined ? '' : `:${line}`}: ${problem}`)
}

/** The call that settles an ambiguity, for a message. */
export function optionHint(option: keyof FileOptions, value: string | number | boolean): string {
  return `fromFile(path, { ${option}: ${JSON.stringify(value)} }) in the config`
}
