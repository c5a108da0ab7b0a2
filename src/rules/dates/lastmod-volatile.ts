import { quote } from '../../model/text.ts'
import { defineRule } from '../rule.ts'
import { followsClock } from './lastmod-uniform.ts'

export const lastmodVolatile = defineRule({
  id: 'lastmod-volatile',
  severity: 'warning',
  basis: 'google',
  unit: 'file',
  auditOnly: true,
  when: 'A second fetch of a file gives other dates for most of its entries.',
  why: 'The dates change with every request: a second fetch gave other values. Google uses lastmod only while it proves accurate. Files that were fetched only once may do the same.',
  fix: 'Give each entry the time its content changed, never the time of the request, or leave lastmod out.',
  plain: {
    title: 'The dates change every time the sitemap is opened',
    harm: 'They show the time of the visit, not of a change. Google may stop trusting them, and notice real changes later.',
    todo: "Give the real date of each page's last change, or none.",
  },
  create: ({ report }) => ({
    refetched(facts) {
      const changed = facts.dates.find(([first, second]) => first !== second)
      if (changed && followsClock(facts)) report(facts, { detail: changed.map(quote).join(', then ') })
    },
  }),
})
