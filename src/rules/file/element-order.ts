import { defineRule } from '../rule.ts'

export const elementOrder = defineRule({
  id: 'element-order',
  severity: 'info',
  basis: 'protocol',
  unit: 'place',
  when: "The elements of an entry are not in the schema's order.",
  why: 'The order differs from the schema. Search engines accept that; validators do not.',
  fix: 'Write loc, lastmod, changefreq and priority in this order, then the extensions.',
  plain: {
    title: 'Entries with their details in an unusual order',
    harm: 'Search engines accept this. Only checking tools complain.',
    todo: 'Put the details in the standard order when convenient.',
  },
  create: ({ report }) => ({
    fault(facts) {
      const { fault } = facts
      if (fault.type === 'element-order') report(facts, { detail: `<${fault.name}> comes after <${fault.after}>` })
    },
  }),
})
