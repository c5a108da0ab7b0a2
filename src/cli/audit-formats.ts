import type { AuditReport } from '../audit/report.ts'
import type { TextStyle } from '../report/finding-text.ts'
import { toJson } from './output.ts'

export type RenderAudit = (report: AuditReport, style: TextStyle) => string

/** The first is the default. Each is loaded only when it is asked for. */
export const AUDIT_FORMATS = {
  text: async () => (await import('../report/audit-text.ts')).auditText,
  json: async () => toJson,
  html: async () => (await import('../report/html/page.ts')).auditHtml,
  sarif: async () => (await import('../report/sarif/log.ts')).auditSarif,
  markdown: async () => (await import('../report/markdown/audit.ts')).auditMarkdown,
} satisfies Record<string, () => Promise<RenderAudit>>
