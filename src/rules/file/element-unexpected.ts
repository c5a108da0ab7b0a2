import { defineRule } from '../rule.ts'

export const elementUnexpected = defineRule({
  id: 'element-unexpected',
  severity: 'warning',
  basis: 'protocol',
  unit: 'place',
  when: 'A sitemap element is unknown or repeated. Elements of other namespaces are fine.',
  why: 'The schema does not allow this element here, so crawlers ignore it or report it.',
  fix: 'Correct its name, give it a namespace of its own, or leave it out.',
  create: ({ report }) => ({
    fault(facts) {
      const { fault } = facts
      if (fault.type !== 'unknown-element' && fault.type !== 'repeated-element') return
      const what = fault.type === 'unknown-element' ? 'unknown' : 'repeated'
      report(facts, { detail: `<${fault.name}> is ${what} in <${fault.parent}>` })
    },
  }),
})
