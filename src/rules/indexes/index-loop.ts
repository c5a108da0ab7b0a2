import { defineRule } from '../rule.ts'

export const indexLoop = defineRule({
  id: 'index-loop',
  severity: 'error',
  basis: 'protocol',
  unit: 'file',
  when: 'An index reaches itself.',
  why: 'This child leads back to an index above it.',
  fix: 'Remove it. A generator that lists every *.xml of a folder must skip the index.',
  create: ({ report }) => ({
    index(facts) {
      for (const listing of facts.listings) if (listing.closesLoop) report(listing)
    },
  }),
})
