import { countOf } from '../../model/text.ts'
import { defineRule } from '../rule.ts'

const TWIN_ENDING = /\/(?:index\.html)?$/

export const pageDuplicate = defineRule({
  id: 'page-duplicate',
  severity: 'warning',
  effect: 'at-risk',
  basis: 'google',
  unit: 'page',
  needs: 'page',
  when: 'Listed pages have the same title and content, and no canonical or hreflang link sets them apart. The shortest URL is not counted. Or an unlisted copy of a listed page had clicks.',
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
    unlistedCopy(facts) {
      const { clicks, original } = facts
      report(facts, { detail: `the same as ${original}; unlisted, with ${countOf(clicks, 'click')}` })
    },
  }),
})
