import { closest } from 'fastest-levenshtein'
import { UsageError } from '../model/errors.ts'
import { quote } from '../model/text.ts'
import { ALL_RULES } from './all-rules.ts'
import type { Rule, RuleSettings } from './rule.ts'

export function findRule(id: string): Rule {
  const rule = ALL_RULES.find((each) => each.id === id)
  if (rule) return rule
  const nearest = closest(
    id.slice(0, 100).toLowerCase(),
    ALL_RULES.map((each) => each.id),
  )
  throw new UsageError(
    `There is no rule ${quote(id)}. The nearest is ${nearest}; \`mapwright explain\` lists them all.`,
  )
}

/** A misspelt id would leave its rule as it was, in silence. */
export function checkRuleSettings(settings: RuleSettings): void {
  for (const [id, setting] of Object.entries(settings)) {
    findRule(id)
    if (!['error', 'warning', 'info', 'off'].includes(setting)) {
      throw new UsageError(`The rule ${id} must be set to error, warning, info or off.`)
    }
  }
}
