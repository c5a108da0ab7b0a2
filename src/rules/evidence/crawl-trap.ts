import { withHints } from '../../model/hint.ts'
import { countOf } from '../../model/text.ts'
import { defineRule } from '../rule.ts'
import { disallowLines } from './disallow-lines.ts'

const FIX = 'Limit the links to such URLs, or disallow them in robots.txt.'

export const crawlTrap = defineRule({
  id: 'crawl-trap',
  severity: 'warning',
  basis: 'heuristic',
  unit: 'pattern',
  needs: 'evidence',
  isAboutSite: true,
  consequence: 'Crawlers may visit the real pages less often.',
  when: 'A pattern of unlisted URLs repeats its content. Or a series of URLs has stopped giving anything new, and a made-up URL of it still links to more.',
  why: 'These URLs lead only to more of their own kind, as those of a calendar or a filter do. Crawlers spend their visits there.',
  fix: FIX,
  plain: {
    title: 'A part of the site keeps making new addresses',
    harm: 'A calendar or a filter keeps making new addresses. Search engines spend their visits there, and not on real pages.',
    todo: 'Limit those links, or close that part to search engines in robots.txt.',
  },
  create: ({ report }) => ({
    trap(facts) {
      const { fetched, isRepeating, patterns } = facts
      const read = countOf(fetched, 'URL')
      const detail = isRepeating
        ? `${read} read, which repeat their content`
        : `${read} read, which give nothing new and link to ever more`
      if (!patterns) return report(facts, { detail })
      const [line] = disallowLines({ pattern: patterns.robots }, [patterns.robots])
      const fix = `${FIX} For ${patterns.robots}, that is ${line}.`
      const hints = [{ option: 'skip', value: patterns.glob, purpose: 'keep the crawl out' }]
      report(facts, { detail, fix: withHints(fix, hints) })
    },
  }),
})
