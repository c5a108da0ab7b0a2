import type { UrlFacts } from '../events.ts'
import { defineRule } from '../rule.ts'

interface Sign {
  readonly pattern: RegExp
  readonly detail: string
}

// The only signs that a plain URL can show. `/404` counts at the root or under a locale, not as an id in `/issues/404`.
const UNSET_SEGMENT = /\/(?:undefined|null|NaN|None)(?:[/?]|$)/
const ERROR_PAGE = /^\/(?:[a-z]{2}(?:-[a-zA-Z]{2,4})?\/)?(?:404|_not-found)(?:\.html?|\/)?$|\/404\.html?$/
const SITEMAP_FILE = /\/sitemap[^/?]{0,80}\.xml(?:\.gz)?(?:\?|$)/
const MAY_BE_PLAIN_SIGN = /\/(?:undefined|null|NaN|None|404|_not-found|sitemap)/g
// Every other sign has one of these, and most URLs with a query or encoded letters have none.
const MAY_BE_OTHER = /\/(?:[./[{:]|%[57]B)|\$|%24|[?&;](?:utm_|gclid|fbclid|msclkid|mc_|_ga|phpsessid|j?session)/gi

const SIGNS: readonly Sign[] = [
  { pattern: UNSET_SEGMENT, detail: 'an unset value in the path' },
  { pattern: ERROR_PAGE, detail: 'an error page' },
  { pattern: SITEMAP_FILE, detail: 'a sitemap, which only an index can list' },
  { pattern: /^[^?#]*(?<!:)\/\//, detail: 'a doubled slash' },
  { pattern: /^\/https?:\/\//, detail: 'a full URL behind the site URL' },
  { pattern: /^[^?#]*\/\.\.?(?:[/?#]|$)/, detail: 'a dot segment' },
  {
    pattern: /\/(?:\[|%5B)[^/?]{1,80}(?:\]|%5D)(?:[/?]|$)|(?:\$|%24)(?:\{|%7B)|\/(?:\{|%7B){2}|\/:[a-z]+(?:[/?]|$)/i,
    detail: 'an unfilled placeholder',
  },
  { pattern: /[?&](?:utm_\w+|gclid|fbclid|msclkid|mc_[ce]id|_ga)=/i, detail: 'a tracking parameter' },
  { pattern: /[?&;](?:phpsessid|jsessionid|session_?id)=/i, detail: 'a session parameter' },
]

export const locSuspicious = defineRule({
  id: 'loc-suspicious',
  severity: 'warning',
  basis: 'heuristic',
  when: 'A URL has `//`, dot segments, `/undefined`, `[slug]`, tracking or session parameters, or is a 404 page or a sitemap.',
  why: 'These URLs look like slips of the code that made them, not like canonical pages.',
  fix: 'Correct the code that builds them, or leave them out.',
  create({ report, site }) {
    function inspect(facts: UrlFacts): void {
      const { loc } = facts.entry
      const pathStart = loc.startsWith(site.url) ? site.url.length - 1 : loc.indexOf('/', 'https://'.length)
      const path = pathStart < 0 ? '' : loc.slice(pathStart)
      const sign = SIGNS.find(({ pattern }) => pattern.test(path))
      if (sign) report(facts, { detail: sign.detail })
    }
    return {
      url(facts) {
        const { loc } = facts.entry
        const { isPlain, origin } = facts.url
        MAY_BE_PLAIN_SIGN.lastIndex = isPlain ? origin.length : 0
        MAY_BE_OTHER.lastIndex = 'https://'.length
        if (MAY_BE_PLAIN_SIGN.test(loc) || (!isPlain && MAY_BE_OTHER.test(loc))) inspect(facts)
      },
    }
  },
})
