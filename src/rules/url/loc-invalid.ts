import { LOST_CHARACTER } from '../../model/url-encoding.ts'
import { defineRule, type Occurrence } from '../rule.ts'

const UNSET: Occurrence = {
  detail: 'it starts with an unset value',
  message: 'A loc starts with "None", "undefined" or the like, so the site URL or a slug was unset when it was made.',
  fix: "Set the site URL in the generator's config, and check the field that the path is made from.",
}
const RELATIVE: Occurrence = {
  detail: 'it has no scheme and host',
  message: 'A loc is relative, and crawlers take only absolute URLs.',
  fix: "Put the scheme and host in front; the generator's site URL is probably unset.",
}
const NO_PATH: Occurrence = {
  message: 'A loc is neither an http(s) URL nor plainly a path.',
  fix: 'Write a full URL, or start a path of this site with "/". Remove titles and notes from a list.',
}
const LOST_CHARACTERS: Occurrence = {
  message: 'A loc holds a control character, or a character that was lost in decoding.',
  fix: 'Remove the character.',
  hints: [{ option: 'encoding', purpose: 'read a list that is not UTF-8' }],
}
const CREDENTIALS: Occurrence = {
  message: 'A loc holds a user name or password, which a sitemap would publish.',
  fix: 'List the URL without them.',
}

const HAS_CREDENTIALS = /^(?:https?:)?\/\/[^/?#]*@/i
const STARTS_UNSET = /^(?:none|undefined|null|nil|nan)(?:\/|$)/i

export const locInvalid = defineRule({
  id: 'loc-invalid',
  severity: 'error',
  effect: 'dropped',
  basis: 'protocol',
  breaksSchema: true,
  isInSpelling: true,
  when: 'A `loc` is not an absolute http(s) URL (`/a`, `None`, `undefined/a`).',
  why: 'A loc must be an absolute http or https URL.',
  fix: 'Write each loc with its scheme and host.',
  plain: {
    title: 'Entries that are not complete web addresses',
    harm: 'Search engines cannot visit them, and skip them.',
    todo: "Write each address in full, starting with https:// and the site's name.",
  },
  create: ({ report, job }) => ({
    noUrl(facts) {
      const { loc } = facts.entry
      if (loc === '') return
      if (STARTS_UNSET.test(loc)) report(facts, UNSET)
      else if (job === 'read') report(facts, loc.startsWith('/') ? RELATIVE : { detail: whyNoUrl(loc) })
      else if (LOST_CHARACTER.test(loc)) report(facts, LOST_CHARACTERS)
      else report(facts, HAS_CREDENTIALS.test(loc) ? CREDENTIALS : NO_PATH)
    },
  }),
})

function whyNoUrl(loc: string): string {
  if (HAS_CREDENTIALS.test(loc)) return 'it holds a user name or password'
  if (LOST_CHARACTER.test(loc)) return 'it holds a control character, or one that was lost in decoding'
  return /^https?:\/\//i.test(loc) ? 'its host or port is not valid' : 'it does not start with http:// or https://'
}
