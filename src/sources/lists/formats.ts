import type { ListReader } from './list.ts'

const text = async (): Promise<ListReader> => (await import('./delimited.ts')).readText
const csv = async (): Promise<ListReader> => (await import('./delimited.ts')).readCsv
const json = async (): Promise<ListReader> => (await import('./json.ts')).readJson
const workbook = async (): Promise<ListReader> => (await import('./workbook/workbook.ts')).readWorkbook

/** By file ending. Each reader is loaded when a file needs it. */
export const LIST_FORMATS = {
  '.txt': text,
  '.csv': csv,
  '.tsv': csv,
  '.xlsx': workbook,
  '.json': json,
  '.ndjson': json,
  '.jsonl': json,
}

export type ListEnding = keyof typeof LIST_FORMATS

export function isListEnding(ending: string): ending is ListEnding {
  return Object.hasOwn(LIST_FORMATS, ending)
}
