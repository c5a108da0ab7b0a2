import { chainText, isOwnChoice, isTransient, outcomeText } from '../../model/delivery.ts'
import type { FileFacts } from '../audit-events.ts'
import { defineRule, type Occurrence } from '../rule.ts'
import { gainsLocale, MATCHER_FIX } from './locale-redirect.ts'

export const sitemapUnreachable = defineRule({
  id: 'sitemap-unreachable',
  severity: 'error',
  hidesUrls: true,
  basis: 'protocol',
  unit: 'file',
  lowersGoogleCount: true,
  when: 'A sitemap file is absent, answers 4xx or 5xx, times out or is cut short.',
  why: 'A crawler that cannot fetch a sitemap file learns none of the URLs in it.',
  fix: 'Publish the file at this URL, or correct the index or robots.txt that names it.',
  plain: {
    title: 'A sitemap does not load',
    harm: 'Search engines cannot get the file, so they learn of none of the pages in it.',
    todo: 'Make the file load at this address, or correct the address.',
  },
  create: ({ report }) => ({
    file(facts) {
      const { failure, status = 0, redirects, nearName } = facts
      // A bad encoding is `gzip-corrupt`.
      if (failure ? isOwnChoice(failure) || failure.kind === 'encoding' : status < 300) return
      const outcome = facts.isLocal && !failure ? 'no such file' : outcomeText(facts)
      const chain = redirects.length > 0 ? `${chainText(redirects, facts.finalUrl)}: ` : ''
      report(facts, { ...adviceFor(facts), detail: chain + outcome + (nearName ? `; did you mean ${nearName}?` : '') })
    },
  }),
})

function adviceFor(facts: FileFacts): Occurrence {
  if (gainsLocale(facts)) return { fix: MATCHER_FIX }
  if (facts.isBotChallenge) return { fix: 'Exempt sitemaps and robots.txt from the bot challenge.' }
  if (facts.status === 401 || facts.status === 403) {
    return { fix: 'Let anyone fetch the file.', hints: [{ option: 'headers', purpose: 'audit a protected preview' }] }
  }
  if (facts.failure?.kind === 'timeout') {
    const hints = [{ option: 'timeout', purpose: 'wait longer on a slow link' }]
    return { fix: 'Make the file faster to serve: smaller, cached or static.', hints }
  }
  return isTransient(facts) && !facts.isLocal ? { fix: 'Check the server and its logs, then audit again.' } : {}
}
