import * as otherRules from './generated/other-rules.ts'
import { RULE_IDS_BY_SUBJECT } from './ids.ts'
import type { Rule, RuleTraits } from './rule.ts'
import { checkRuleId } from './rule-settings.ts'
import { WRITING_RULES } from './writing-rules.ts'

const RULES_BY_ID = new Map([...WRITING_RULES, ...Object.values(otherRules)].map((rule) => [rule.id, rule]))

export function findRule(id: string): Rule {
  checkRuleId(id)
  return RULES_BY_ID.get(id) as Rule
}

/** By the heading they have in the docs. */
export const RULES_BY_SUBJECT: Readonly<Record<string, readonly Rule[]>> = Object.fromEntries(
  Object.entries(RULE_IDS_BY_SUBJECT).map(([subject, ids]) => [subject, ids.map(findRule)]),
)

export const ALL_RULES: readonly Rule[] = Object.values(RULES_BY_SUBJECT).flat()

export const MOVE_RULES: readonly Rule[] = RULE_IDS_BY_SUBJECT.Moves.map(findRule)

/** A saved report may name a rule that this release lacks. That one has no traits, and its id for a title. */
export function traitsOf(id: string): RuleTraits & Pick<Rule, 'plain' | 'effect' | 'unit'> {
  return RULES_BY_ID.get(id) ?? { plain: { title: id, harm: '', todo: '' } }
}
