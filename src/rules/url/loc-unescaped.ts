import { shorten } from '../../model/text.ts'
import { defineRule } from '../rule.ts'

const UNESCAPED = /[^!-~]|["<>\\]|%(?![\dA-Fa-f]{2})/
// The other control characters are `xml-malformed`.
const UNESCAPED_IN_XML = /[\t\n\r "<>\\\u007f-\uffff]|%(?![\dA-Fa-f]{2})/

export const locUnescaped = defineRule({
  id: 'loc-unescaped',
  severity: 'warning',
  effect: 'at-risk',
  basis: 'protocol',
  isInSpelling: true,
  when: 'A URL has a space, backslash, double quote, angle bracket, bare `%` or raw non-ASCII character.',
  why: 'A loc must be percent-encoded, and crawlers differ in what they make of raw characters.',
  fix: 'Percent-encode each URL as UTF-8 before it is written, and use forward slashes.',
  plain: {
    title: 'Addresses with spaces or special characters',
    harm: 'Search engines read such characters in different ways, and may end up at the wrong page.',
    todo: 'Write those characters in their web form, such as %20 for a space.',
  },
  create: ({ report }) => ({
    unusualUrl(facts) {
      const { entry, url, file } = facts
      // The one spelling has none of them.
      if (entry.loc === url.href || !(file.isText ? UNESCAPED : UNESCAPED_IN_XML).test(entry.loc)) return
      report(facts, { detail: `write it as "${shorten(url.href, 300)}"` })
    },
  }),
})
