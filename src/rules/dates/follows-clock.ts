import type { AuditEvents } from '../audit-events.ts'

/** A busy site changes a few pages between two fetches, but never most of them. */
export function followsClock({ dates }: AuditEvents['refetched']): boolean {
  return dates.filter(([first, second]) => first !== second).length * 2 > dates.length
}
