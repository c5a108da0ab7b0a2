import type { UrlFacts } from '../events.ts'
import { defineRule } from '../rule.ts'
import { unreachableOrigins } from './origins.ts'

export const locNotPublic = defineRule({
  id: 'loc-not-public',
  severity: 'error',
  effect: 'dropped',
  basis: 'protocol',
  isInSpelling: true,
  when: "A URL is on localhost, a private address, a reserved name or a template's placeholder, other than the site you named.",
  why: 'No crawler can reach this host.',
  fix: 'Set the public site URL for the build that makes the sitemap.',
  plain: {
    title: 'Addresses on a test or private server',
    harm: 'Nobody on the internet can open them, so search engines skip them.',
    todo: 'List the addresses of the public site.',
  },
  create(context) {
    const whyUnreachable = unreachableOrigins(context)
    function check(facts: UrlFacts): void {
      const { origin } = facts.url
      const reason = whyUnreachable(origin)
      if (!reason) return
      const message = `${origin} is ${reason}, which no crawler can reach.`
      context.report(facts, { message, detail: `its host is ${reason}` })
    }
    return { url: check, childUrl: check }
  },
})
