// The page's address holds what the table shows, so that reload, Back and a shared link work.

import type { UrlFilter } from '../view/url-filter.ts'

export interface TableView extends UrlFilter {
  /** Counted from 1. */
  page?: string
  /** How many a page has. */
  rows?: string
}

export const TABLE_ADDRESS = '#urls'

export function addressOf(view: TableView): string {
  const query = String(new URLSearchParams(Object.entries(view).filter(([, value]) => value)))
  return query ? `${TABLE_ADDRESS}?${query}` : TABLE_ADDRESS
}

/** An address of another part of the page has no filter. */
export function viewAt(address: string): TableView {
  const [, query = ''] = address.split(`${TABLE_ADDRESS}?`)
  return Object.fromEntries(new URLSearchParams(query))
}
