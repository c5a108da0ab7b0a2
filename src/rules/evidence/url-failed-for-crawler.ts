import { countOf, formatNumber } from '../../model/text.ts'
import { defineRule } from '../rule.ts'
import { fetchText, isReliable, isServed, mostlyFailed, type Outage } from './fetches.ts'

const OUTAGE_FIX = "Find the cause in the server's error log of those days. Google crawls a site less while it fails."

export const urlFailedForCrawler = defineRule({
  id: 'url-failed-for-crawler',
  severity: 'warning',
  effect: 'at-risk',
  basis: 'google',
  needs: 'evidence',
  needsProofOfFix: true,
  when: "In the logs, Googlebot's latest fetch of a listed URL gave neither 200 nor 304, or most of its fetches gave 5xx or 429, or one did while much of the site failed.",
  why: 'Googlebot did not get these pages when it last tried.',
  fix: 'Make them answer 200, for Googlebot too, or take them out of the sitemap.',
  plain: {
    title: 'Pages that Google failed to load',
    harm: "The server's logs show an error or a redirect on its last visit, so it may drop these pages.",
    todo: 'Make sure that the pages load for Google, or take them out of the sitemap.',
  },
  create: ({ report }) => ({
    loggedUrl({ entry, latest, outage, isLive }) {
      if (!latest || isReliable(latest, outage)) return
      const own = isLive && entry.isServedToAudit ? ', but this audit got 200' : ''
      if (!isServed(latest.status)) return report(entry, { detail: fetchText(latest) + own })
      const detail = `${latest.errors} of ${latest.count} fetches gave a server's error, though the latest did not`
      if (outage && !mostlyFailed(latest))
        return report(entry, { message: outageText(outage), fix: OUTAGE_FIX, detail })
      report(entry, { message: 'Googlebot got an error from these pages more often than not.', detail })
    },
  }),
})

function outageText({ fetches, errors, days, failingDays }: Outage): string {
  const share = `${formatNumber(errors)} of its ${formatNumber(fetches)} fetches`
  return `The site failed for Googlebot on ${failingDays} of ${countOf(days, 'day')}: ${share} gave a server's error, also for these pages.`
}
