import { sum } from '../../model/sum.ts'
import { countOf, formatNumber } from '../../model/text.ts'
import { defineRule } from '../rule.ts'
import { ACCEPT_CHANGES, FEWEST_LOST, hasDropped, partsOf, totalOf } from '../tree-counts.ts'

export const countChurn = defineRule({
  id: 'count-churn',
  severity: 'error',
  basis: 'heuristic',
  needs: 'counts',
  when: 'Over half of the previous paths of the site, or of a group that both sides have, are gone, and at least 50, though the count holds. News groups are exempt. A warning on a move from another tool.',
  why: "A site's URLs seldom change all at once. More often a prefix, a slug field or the database is the wrong one.",
  fix: 'Look for a wrong prefix, slug or database. The record of a dry run has the new URLs. If the pages have moved, redirect the old URLs.',
  hints: [ACCEPT_CHANGES],
  plain: {
    title: 'Most addresses have been replaced by others',
    harm: 'Unless the old ones forward to the new, their place in search is lost.',
    todo: 'Check that the change was meant, and forward the old addresses.',
  },
  create: ({ report }) => ({
    change(facts) {
      const { before, after, gone: byGroup = new Map(), limits } = facts
      const replaced = partsOf(before, after)
        .map((part) => ({ ...part, gone: part.group ? (byGroup.get(part.group) ?? 0) : sum([...byGroup.values()]) }))
        .filter(({ from, to, gone }) => {
          // What only shrank has few new URLs, and is for `count-drop` to judge.
          const added = to - (from - gone)
          return gone >= FEWEST_LOST && gone > from / 2 && added >= gone / 2 && !hasDropped(from, to, limits)
        })
      if (replaced.length === 0) return
      // The site needs no sentence of its own where the groups explain its loss.
      const groups = replaced.filter(({ group }) => group !== undefined)
      const count = totalOf(replaced, ({ gone }) => gone)
      const sentences = (sum(groups.map(({ gone }) => gone)) === count ? groups : replaced).map(
        ({ group, from, gone }) =>
          `About ${formatNumber(gone)} of the previous ${countOf(from, 'URL')}${group ? ` of group "${group}"` : ''} are gone, and others have taken their place.`,
      )
      const isMove = after.isOurs && !before.isOurs
      report(facts, {
        count,
        severity: isMove ? 'warning' : undefined,
        hints: isMove ? [] : undefined,
        message: sentences.join(' '),
      })
    },
  }),
})
