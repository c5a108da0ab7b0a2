import type { AuditReport } from '../check/audit/report.ts'
import { UsageError } from '../model/errors.ts'
import { isSameFile } from '../model/paths.ts'
import type { Colors } from '../report/finding-text.ts'
import type { HtmlReport } from '../report/html/page.ts'
import { toJson } from './output.ts'

export const FORMATS = ['text', 'json', 'html', 'sarif', 'markdown', 'csv', 'ndjson'] as const

export type Format = (typeof FORMATS)[number]

export interface Output {
  /** `-` is stdout. */
  readonly path: string
  readonly format: Format
}

const ENDINGS: Record<string, Format> = {
  txt: 'text',
  json: 'json',
  html: 'html',
  htm: 'html',
  sarif: 'sarif',
  'sarif.json': 'sarif',
  md: 'markdown',
  csv: 'csv',
  ndjson: 'ndjson',
  jsonl: 'ndjson',
}

/** A lone output takes the format that was asked for. Otherwise its ending decides. */
export function outputsOf(paths: readonly string[], asked: Format | undefined, record?: string): Output[] {
  const named = [...paths, ...(record === undefined ? [] : [record])]
  const twice = named.find((path, index) => named.slice(0, index).some((other) => isSameFile(other, path)))
  if (twice !== undefined) throw new UsageError(`${twice} is named twice. Give each result its own file.`)
  return paths.map((path) => {
    const ending = /\.(sarif\.json|\w+?)(?:\.gz)?$/.exec(path.toLowerCase())?.[1] ?? ''
    const byEnding = Object.hasOwn(ENDINGS, ending) ? ENDINGS[ending] : undefined
    const format = paths.length === 1 || path === '-' ? (asked ?? byEnding ?? 'text') : (byEnding ?? asked)
    if (format) return { path, format }
    throw new UsageError(
      `Cannot tell the format of ${path}. End its name in .txt, .json, .html, .sarif, .md, .csv or .ndjson.`,
    )
  })
}

export function isOfRows(output: Output): output is Output & { format: 'csv' | 'ndjson' } {
  return output.format === 'csv' || output.format === 'ndjson'
}

/** `page` has heard the rows, if an output is HTML. */
export async function render(report: AuditReport, format: Format, colors: Colors, page?: HtmlReport): Promise<string> {
  if (format === 'html' && page) return page.render(report)
  if (format === 'sarif') return (await import('../report/sarif/log.ts')).auditSarif(report)
  if (format === 'markdown') return (await import('../report/markdown/audit.ts')).auditMarkdown(report)
  return format === 'json' ? toJson(report) : (await import('../report/audit-text.ts')).auditText(report, colors)
}
