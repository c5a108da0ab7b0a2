import { formatMoment } from '../../model/date.ts'
import { formatNumber } from '../../model/text.ts'
import { defineRule } from '../rule.ts'
import { followsClock } from './lastmod-uniform.ts'

// On any site, a few pages are saved with no change that shows.
export const LEAST_PAGES = 10
const LEAST_SHARE = 0.1

export const lastmodUntrue = defineRule({
  id: 'lastmod-untrue',
  severity: 'warning',
  basis: 'google',
  unit: 'file',
  needsProofOfFix: true,
  isAboutSite: true,
  auditOnly: true,
  when: 'Between two audits of a project, most of the dates that moved are on pages whose content is the same. Those are at least 10 pages, and a tenth of the pages compared.',
  why: 'The dates move while the content stays the same. Google uses lastmod only while it proves accurate.',
  fix: "Give each page the time its own content changed, not that of the build or of the site's layout, or leave lastmod out.",
  plain: {
    title: 'Pages claim to have changed, and have not',
    harm: 'Google may stop trusting the dates, and notice real changes later.',
    todo: "Give the real date of each page's last change, or none.",
  },
  create({ report }) {
    let isVolatile = false
    return {
      refetched(facts) {
        isVolatile ||= followsClock(facts)
      },
      movedDates(facts) {
        const { compared, moved, untrue, example } = facts
        // Dates that follow the clock are `lastmod-volatile`.
        if (isVolatile || untrue < LEAST_PAGES || untrue < compared * LEAST_SHARE || untrue * 2 <= moved) return
        const share = `${formatNumber(untrue)} of the ${formatNumber(moved)} pages whose date moved`
        const move = `from ${formatMoment(example.before)} to ${formatMoment(example.now)}`
        report(facts, { detail: `${share} are unchanged, such as ${example.url}, ${move}` })
      },
    }
  },
})
