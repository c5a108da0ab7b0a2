import { countOf, formatNumber } from '../../model/text.ts'
import { defineRule } from '../rule.ts'
import { ACCEPT_CHANGES, hasDropped, partsOf, totalOf } from '../tree-counts.ts'

export const countDrop = defineRule({
  id: 'count-drop',
  severity: 'error',
  basis: 'heuristic',
  needs: 'counts',
  isShrinkage: true,
  when: 'The site, or a group that both sides have, lost over 20% (`guard.maxDrop`) and at least 50 of its URLs, or over half and at least 10. News groups are exempt.',
  why: 'A sudden loss of URLs is more often a failed query or an unfinished build than a decision.',
  fix: 'Check that the build finished, and that each folder, list or query gave all its URLs.',
  hints: [ACCEPT_CHANGES],
  plain: {
    title: 'The sitemap has suddenly lost many pages',
    harm: 'Search engines are no longer told of them. This is more often a fault than a decision.',
    todo: 'Find out whether the pages were meant to go.',
  },
  create: ({ report }) => ({
    change(facts) {
      const { before, after, limits } = facts
      const drops = partsOf(before, after).filter(({ from, to }) => hasDropped(from, to, limits))
      if (drops.length === 0) return
      const sentences = drops.map(
        ({ group, from, to }) =>
          `${group ? `Group "${group}"` : 'The site'} went from ${countOf(from, 'URL')} to ${formatNumber(to)}.`,
      )
      report(facts, { count: totalOf(drops, ({ from, to }) => from - to), message: sentences.join(' ') })
    },
  }),
})
