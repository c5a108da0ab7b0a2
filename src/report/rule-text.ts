import type { Effect } from '../model/finding.ts'
import { RULES_BY_SUBJECT } from '../rules/all-rules.ts'
import type { Rule } from '../rules/rule.ts'
import { BASIS_TEXT } from './format.ts'

const EFFECT_TEXT: Record<Effect, string> = {
  none: "it changes no URL's verdict",
  'at-risk': 'the URLs are at risk',
  dropped: 'the URLs are dropped',
}

export function ruleText({ id, severity, effect = 'none', hidesUrls, basis, when, why, fix, plain }: Rule): string {
  const { title, harm } = plain
  return `${id}: ${severity}; ${hidesUrls ? 'the URLs that cannot be read are lost' : EFFECT_TEXT[effect]}

${title}. ${harm}

When:   ${when}
Why:    ${why}
Fix:    ${fix}
Basis:  ${BASIS_TEXT[basis]}.

To change it, set rules: { '${id}': '${severity === 'error' ? 'warning' : 'off'}' } in the config.
`
}

export function ruleListText(): string {
  const subjects = Object.entries(RULES_BY_SUBJECT).map(([subject, rules]) =>
    [subject, ...rules.map(({ id, severity, plain }) => `  ${id.padEnd(24)}${severity.padEnd(9)}${plain.title}`)].join(
      '\n',
    ),
  )
  return `${subjects.join('\n\n')}\n\nRun mapwright explain <rule> for the reason and the fix.\n`
}
