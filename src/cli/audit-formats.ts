import type { AuditReport } from '../audit/report.ts'
import type { TextStyle } from '../report/finding-text.ts'
import { toJson } from './output.ts'

export type RenderAudit = (report: AuditReport, style: TextStyle) => string

/** The first is the default. Each is loaded only when it is asked for. */
export const AUDIT_FORMATS = {
  text: async () => (await import('../report/audit-text.ts')).auditText,
  json: async () => toJson,
} satisfies Record<string, () => Promise<RenderAudit>>
