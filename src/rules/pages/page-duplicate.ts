import { defineRule } from '../rule.ts'

const TWIN_ENDING = /\/(?:index\.html)?$/

export const pageDuplicate = defineRule({
  id: 'page-duplicate',
  severity: 'warning',
  effect: 'at-risk',
  basis: 'google',
  unit: 'page',
  needs: 'page',
  when: 'Listed pages have the same title and content, and no canonical or hreflang link sets them apart. The shortest URL is not counted.',
  why: 'Engines index one of several equal pages, and choose it themselves.',
  fix: 'List one of them, and name it as the canonical of the others.',
  plain: {
    title: 'Pages that are copies of each other',
    harm: 'Search engines show only one of the copies, and choose it themselves.',
    todo: 'List one of them, and mark it as the original.',
  },
  create: ({ report }) => ({
    page(facts) {
      const { page, copy } = facts
      if (!copy) return
      // These are `loc-twin`.
      if (page.url.replace(TWIN_ENDING, '') === copy.of.replace(TWIN_ENDING, '')) return
      report(facts, { detail: `the same as ${copy.of}`, otherPage: copy.of })
    },
  }),
})
