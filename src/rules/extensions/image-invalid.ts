import { LIMITS } from '../../model/limits.ts'
import { countOf, formatNumber } from '../../model/text.ts'
import { defineRule } from '../rule.ts'
import { hostProblem, problemsOf, urlProblem } from './field-problems.ts'

export const imageInvalid = defineRule({
  id: 'image-invalid',
  severity: 'error',
  basis: 'google',
  breaksSchema: true,
  when: 'An image has no absolute `image:loc` on a public host, or a page has over 1,000 images.',
  why: 'Google reads at most 1,000 images for a page, each with an absolute URL.',
  fix: 'Give each image its full URL, and keep the 1,000 that matter most.',
  plain: {
    title: 'Images that are listed incorrectly',
    harm: 'Google skips them, so they may not appear in image search.',
    todo: 'Give each image a complete address, and list at most 1,000 for a page.',
  },
  create: ({ report }) => ({
    media(facts) {
      const { images = [] } = facts.entry
      const detail =
        images.length > LIMITS.imagesPerPage
          ? `${countOf(images.length, 'image')}, and the limit is ${formatNumber(LIMITS.imagesPerPage)}`
          : problemsOf(images, ({ loc }) => urlProblem('image:loc', loc) ?? hostProblem('image:loc', loc, facts.url))
      if (detail) report(facts, { detail })
    },
  }),
})
