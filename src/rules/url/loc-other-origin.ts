import { hostOf, isSameOrTwinHost } from '../../model/site.ts'
import { defineRule } from '../rule.ts'
import { unreachableOrigins } from './origins.ts'

export const locOtherOrigin = defineRule({
  id: 'loc-other-origin',
  severity: 'error',
  effect: 'at-risk',
  basis: 'protocol',
  isInSpelling: true,
  when: "A URL has another scheme, host or port than the file (`www` included), and that origin's robots.txt does not name the file. Another host in a submitted file is a warning.",
  why: 'A sitemap may list only URLs with its own scheme, host and port.',
  fix: "List the URLs under the site's canonical origin and serve the sitemap there, or name the sitemap in the other origin's robots.txt.",
  plain: {
    title: 'Pages listed under a different site name',
    harm: 'A sitemap counts only for its own site, and even www or https makes a difference. Search engines may ignore these pages.',
    todo: 'Use the same site name for the sitemap and for the pages in it.',
  },
  create(context) {
    const whyUnreachable = unreachableOrigins(context)
    const fix =
      context.job === 'write'
        ? "Correct the URLs, or set the site to the origin they are on. A locale's own host goes in `locales.domains`."
        : undefined
    return {
      url(facts) {
        const { url, file } = facts
        if (url.origin === file.origin || whyUnreachable(url.origin) || file.isVouchedForBy(url.origin)) return
        const detail = `not on ${file.origin}, where its sitemap is`
        if (file.isSubmitted && !isSameOrTwinHost(hostOf(url.origin), hostOf(file.origin))) {
          const message = `Google reads URLs on ${url.origin} from a sitemap on ${file.origin} only if you have verified both sites.`
          context.report(facts, { message, detail, severity: 'warning' })
        } else
          context.report(facts, {
            message: `A sitemap on ${file.origin} may not list URLs on ${url.origin}.`,
            detail,
            fix,
          })
      },
    }
  },
})
