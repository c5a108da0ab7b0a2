import { isItemMark, unreadable } from '../../model/source.ts'
import { quote } from '../../model/text.ts'
import type { List } from './list.ts'
import { isUrlName, looksLikeUrl, urlNameRank } from './names.ts'

function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value)
}

export function hasUrlKey({ options }: List, value: unknown): boolean {
  return isRecord(value) && urlKeyOf(value, options.column) !== undefined
}

function urlKeyOf(item: Record<string, unknown>, column: string | number | undefined): string | undefined {
  const keys = Object.keys(item).filter((key) => typeof item[key] === 'string')
  if (column !== undefined) return keys.find((key) => key === String(column))
  // An `address` or a `page` may be anything, so the lesser names count only with a URL as their value.
  const isUrlKey = (key: string): boolean =>
    urlNameRank(key) === 0 || (isUrlName(key) && looksLikeUrl(item[key] as string))
  return keys.filter(isUrlKey).sort((first, second) => urlNameRank(first) - urlNameRank(second))[0]
}

/** The item with its URL under `loc`, where it has it under another key such as `permalink`. */
export function withUrlKey({ options: { column } }: List, item: unknown): unknown {
  if (!isRecord(item)) return item
  if (column === undefined && (item.url !== undefined || item.loc !== undefined)) return item
  if (isItemMark(item)) return item
  const urlKey = urlKeyOf(item, column)
  if (urlKey === undefined)
    return column === undefined ? item : unreadable(`The item has no text under ${quote(String(column))}.`)
  const details = Object.entries(item).filter(([key]) => key !== urlKey && urlNameRank(key) > 0)
  return { ...Object.fromEntries(details), loc: item[urlKey] }
}
