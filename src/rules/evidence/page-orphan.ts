import { countOf } from '../../model/text.ts'
import { defineRule } from '../rule.ts'

const WHY = 'No chain of links leads from the home page to these pages. Engines take such pages for unimportant.'
const ONLY_NOFOLLOW = 'The only links to these pages are marked nofollow, which asks engines not to follow them.'
const NOFOLLOW_FIX =
  'Remove nofollow from those links or from the robots tag of the pages that have them, or take the pages out of the sitemap.'

export const pageOrphan = defineRule({
  id: 'page-orphan',
  severity: 'warning',
  basis: 'heuristic',
  needs: 'evidence',
  consequence: 'These pages may be crawled less often, and rank lower.',
  when: 'A crawl found no link to a listed page, or only links with nofollow. The crawl must have read all the pages that it met, or all but a few.',
  why: WHY,
  fix: 'Link to them from related pages, or take them out of the sitemap.',
  plain: {
    title: 'Pages that no link leads to',
    harm: 'Visitors cannot click through to them, and search engines take them for unimportant.',
    todo: 'Link to them from related pages, or take them out of the sitemap.',
  },
  create: ({ report }) => ({
    unlinked({ entry, unreadPages, nofollowFrom }) {
      // Links should lead to a redirect's target, so it is right that none lead to it.
      if (entry.isDropped || entry.isRedirect) return
      const doubt = `The crawl could not read ${countOf(unreadPages, 'page')}, which may link to some of them.`
      const why = nofollowFrom ? ONLY_NOFOLLOW : WHY
      report(entry, {
        message: unreadPages > 0 ? `${why} ${doubt}` : why,
        ...(nofollowFrom && { detail: `only nofollow links, as on ${nofollowFrom}`, fix: NOFOLLOW_FIX }),
      })
    },
  }),
})
