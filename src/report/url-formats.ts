import { stringify } from 'csv-stringify/sync'
import { printable } from '../model/text.ts'
import type { ListedUrl } from '../site/read-urls.ts'

export interface UrlFormat {
  readonly heading?: string
  lines(urls: readonly ListedUrl[]): string
}

const CSV_COLUMNS: Record<string, (url: ListedUrl) => string | number | undefined> = {
  loc: ({ loc }) => loc,
  lastmod: ({ lastmod }) => lastmod,
  changefreq: ({ changefreq }) => changefreq,
  priority: ({ priority }) => priority,
  alternate_count: ({ alternates }) => alternates?.length ?? 0,
  image_count: ({ images }) => images?.length ?? 0,
  video_count: ({ videos }) => videos?.length ?? 0,
  news_title: ({ news }) => news?.title,
  file: ({ file }) => file,
  line: ({ line }) => line,
}

function csvRow(url: ListedUrl): string[] {
  // In many countries a spreadsheet starts a new cell, and so perhaps a formula, at each semicolon.
  return Object.values(CSV_COLUMNS).map((cellOf) => printable(String(cellOf(url) ?? '')).replace(/;(?=[=+@-])/g, ";'"))
}

/** In each, an entry is one line, and control characters are escaped. */
export const URL_FORMATS = {
  text: { lines: (urls) => urls.map(({ loc }) => `${printable(loc)}\n`).join('') },
  csv: {
    heading: stringify([Object.keys(CSV_COLUMNS)]),
    lines: (urls) => stringify(urls.map(csvRow), { escape_formulas: true }),
  },
  ndjson: { lines: (urls) => urls.map((url) => `${printable(JSON.stringify(url))}\n`).join('') },
} satisfies Record<string, UrlFormat>
