import type { Group } from '../config/settings.ts'
import { countOf } from '../model/text.ts'
import type { RuleEngine } from '../rules/engine.ts'
import { at } from '../rules/rule.ts'
import type { Service } from './service.ts'

/** A served group always stops at its cap. Unless that was asked for, it is an error. */
export function reportOverCap({ problems }: Service, engine: RuleEngine, group: Group, needed: number): void {
  const maxFiles = group.maxFiles as number
  if (group.overCap === 'cut') {
    const message = `The content of ${group.label} is cut at ${countOf(maxFiles, 'file')}, as overCap: 'cut' asks.`
    problems.report({ kind: 'count-over-cap', severity: 'info', message, group: group.name })
  } else {
    engine.emit('overCap', { ...at({ file: group.label }), maxFiles, needed })
  }
}

export function reportCount(engine: RuleEngine, group: Group, claimed: number, actual: number): void {
  engine.emit('counted', { ...at({ file: group.label }), claimed, actual, tolerance: group.countTolerance })
}
