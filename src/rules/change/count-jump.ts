import { countOf, formatNumber } from '../../model/text.ts'
import { defineRule } from '../rule.ts'
import { ACCEPT_CHANGES } from '../tree-counts.ts'

const FEWEST_NEW_URLS = 1000
const FEWEST_NEW_FILES = 10
const FILE_GROWTH = 3

export const countJump = defineRule({
  id: 'count-jump',
  severity: 'error',
  basis: 'field-report',
  needs: 'counts',
  when: 'URLs more than doubled (`guard.maxGrowth`) and rose by at least 1,000; or files more than tripled and rose by at least 10, except on a move from another tool.',
  why: 'A sudden jump is more often a wrong query, filter or file size than new content, and takes weeks to undo once crawled.',
  fix: 'Check that the new URLs are real pages, which you meant to add.',
  hints: [ACCEPT_CHANGES],
  plain: {
    title: 'The sitemap has suddenly grown a lot',
    harm: 'This is more often a fault than new content, and search engines may waste weeks on the extra addresses.',
    todo: 'Find out whether the new addresses are real pages.',
  },
  create: ({ report }) => ({
    change(facts) {
      const { before, after, limits } = facts
      if (before.isPartial) return
      const newUrls = after.urls - before.urls
      const isMove = after.isOurs && !before.isOurs
      const haveUrlsJumped = newUrls >= FEWEST_NEW_URLS && newUrls > before.urls * limits.maxGrowth
      const haveFilesJumped =
        !isMove && after.files - before.files >= FEWEST_NEW_FILES && after.files > before.files * FILE_GROWTH
      if (!haveUrlsJumped && !haveFilesJumped) return
      const urls = `from ${countOf(before.urls, 'URL')} to ${formatNumber(after.urls)}`
      const files = `from ${countOf(before.files, 'file')} to ${formatNumber(after.files)}`
      report(facts, {
        count: haveUrlsJumped ? newUrls : after.urls,
        fix: haveUrlsJumped ? undefined : 'Check how many URLs go into one file: urlsPerFile and bytesPerFile.',
        message: `The site went ${[haveUrlsJumped && urls, haveFilesJumped && files].filter(Boolean).join(', and ')}.`,
      })
    },
  }),
})
