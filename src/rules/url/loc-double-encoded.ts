import { quote } from '../../model/text.ts'
import { defineRule } from '../rule.ts'

// After one round of XML unescaping, `&amp;amp;` reads `&amp;`.
const ESCAPED_TWICE = /&(?:amp|apos|quot|lt|gt|#\d+|#x[0-9a-f]+);/i
// An encoded UTF-8 sequence or space, encoded again. A lone `%25` may be a true percent sign, as in `50%25cashback`.
const ENCODED_TWICE = /%25(?:[c-f][0-9a-f]%25[89ab][0-9a-f]|2[0-9cf]|3[adf])/i
const MAY_BE_EITHER = /%25|;/

export const locDoubleEncoded = defineRule({
  id: 'loc-double-encoded',
  severity: 'warning',
  effect: 'at-risk',
  basis: 'heuristic',
  isInSpelling: true,
  when: 'A URL has `%25C3%25B6`, `&amp;amp;` or the like.',
  why: 'These URLs look encoded twice, so they name other pages than were meant.',
  fix: 'Encode and escape each URL exactly once.',
  plain: {
    title: 'Addresses with garbled special characters',
    harm: 'They were converted twice, so these addresses probably lead to the wrong page or to none.',
    todo: 'Convert special characters only once.',
  },
  create: ({ report }) => ({
    unusualUrl(facts) {
      const { loc } = facts.entry
      if (!MAY_BE_EITHER.test(loc)) return
      // A query may carry a whole encoded URL as a value, where `%2520` and `%252F` are right.
      const path = loc.split('?', 1)[0] as string
      const carriesUrl = /=(?:https?%3a|%2f)/i.test(loc)
      const twice =
        ESCAPED_TWICE.exec(loc) ?? ENCODED_TWICE.exec(carriesUrl ? path : loc) ?? /%25[C-E][0-9A-F]/.exec(path)
      if (twice) report(facts, { detail: `${quote(twice[0])} is encoded twice` })
    },
  }),
})
