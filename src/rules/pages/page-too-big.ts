import { GOOGLEBOT_PAGE_BYTES } from '../../site/pages/facts.ts'
import { defineRule } from '../rule.ts'

const MB = 2 ** 20

export const pageTooBig = defineRule({
  id: 'page-too-big',
  severity: 'warning',
  effect: 'at-risk',
  basis: 'field-report',
  unit: 'page',
  needs: 'page',
  when: 'The HTML of a listed page is over 2 MB.',
  why: 'Googlebot reads the first 2 MB of a page, and misses the text and links after them.',
  fix: 'Move inline data, images, styles and scripts to files of their own, or split the page.',
  plain: {
    title: 'Pages too large for Google to read whole',
    harm: 'Google reads the first 2 MB, and misses the text and links after that.',
    todo: 'Make the pages smaller.',
  },
  create: ({ report }) => ({
    page(facts) {
      if (facts.kind !== 'indexable' || facts.page.size <= GOOGLEBOT_PAGE_BYTES) return
      report(facts, {
        detail: `${Math.floor(facts.page.size / MB)} MB or more, and Googlebot reads the first ${GOOGLEBOT_PAGE_BYTES / MB}`,
      })
    },
  }),
})
