import { quote } from '../../model/text.ts'
import { defineRule } from '../rule.ts'

const FREQUENCIES = new Set(['always', 'hourly', 'daily', 'weekly', 'monthly', 'yearly', 'never'])
const PRIORITY = /^\+?(?:0+(?:\.\d*)?|\.\d+|0*1(?:\.0*)?)$/

export const hintInvalid = defineRule({
  id: 'hint-invalid',
  severity: 'warning',
  basis: 'protocol',
  breaksSchema: true,
  when: 'A `changefreq` or `priority` has a value that the protocol does not allow.',
  why: 'changefreq is one of always, hourly, daily, weekly, monthly, yearly and never; priority is a number from 0 to 1.',
  fix: 'Correct the value or leave it out; Google ignores both.',
  plain: {
    title: 'Invalid priority or update frequency',
    harm: 'Search engines ignore the value. The pages themselves are not affected.',
    todo: 'Correct the values, or leave them out.',
  },
  create: ({ report }) => ({
    hints(facts) {
      const { changefreq, priority } = facts.entry
      const isFrequency = changefreq === undefined || FREQUENCIES.has(changefreq)
      const isPriority = priority === undefined || PRIORITY.test(priority)
      if (isFrequency && isPriority) return
      const problems = [!isFrequency && `changefreq ${quote(changefreq)}`, !isPriority && `priority ${quote(priority)}`]
      report(facts, { detail: problems.filter(Boolean).join('; ') })
    },
  }),
})
