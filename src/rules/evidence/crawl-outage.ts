import { formatNumber } from '../../model/text.ts'
import { defineRule } from '../rule.ts'
import { statusesText } from './fetches.ts'

export const crawlOutage = defineRule({
  id: 'crawl-outage',
  severity: 'warning',
  basis: 'google',
  unit: 'day',
  needs: 'evidence',
  isAboutSite: true,
  consequence: 'Google crawls a failing site less, and drops URLs that keep failing.',
  when: "On one of the logs' last 30 days, most of Googlebot's fetches gave 5xx or 429, and did so in four or more of the day's hours.",
  why: 'The site was down for Googlebot on these days.',
  fix: "Find the cause in the server's error log of those days. Keep maintenance short.",
  plain: {
    title: 'The site was down for Google',
    harm: "The server's logs show days on which most of Google's visits failed. It then visits less, and may drop pages.",
    todo: 'Ask your host what happened on those days, so that it does not happen again.',
  },
  create: ({ report }) => ({
    failedDay(facts) {
      const { errors, fetches, statuses } = facts
      const share = `${formatNumber(errors)} of ${formatNumber(fetches)} fetches failed`
      report(facts, { detail: `${share} (${Math.floor((errors / fetches) * 100)}%): ${statusesText(statuses)}` })
    },
  }),
})
