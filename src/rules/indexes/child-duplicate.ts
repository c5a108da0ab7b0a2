import { defineRule } from '../rule.ts'

export const childDuplicate = defineRule({
  id: 'child-duplicate',
  severity: 'warning',
  basis: 'heuristic',
  unit: 'file',
  when: 'An index lists a child twice.',
  why: 'This child is listed twice, perhaps in place of one that is missing.',
  fix: 'List each file once.',
  create: ({ report }) => ({
    index(facts) {
      const seen = new Set<string>()
      for (const listing of facts.listings) {
        if (seen.has(listing.file.url)) report(listing)
        seen.add(listing.file.url)
      }
    },
  }),
})
