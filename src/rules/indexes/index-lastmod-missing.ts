import { defineRule } from '../rule.ts'

// Fetching so few files again costs a crawler little.
const MANY_CHILDREN = 10

export const indexLastmodMissing = defineRule({
  id: 'index-lastmod-missing',
  severity: 'warning',
  basis: 'heuristic',
  unit: 'file',
  when: 'Children of an index have no `lastmod`. Only info for an index of fewer than ten children.',
  why: 'Without a date for each sitemap in the index, a crawler cannot tell which files to fetch again.',
  fix: 'In the index, give each sitemap the time when it last changed.',
  plain: {
    title: 'The main sitemap does not say when its files changed',
    harm: 'Search engines cannot tell which files to read again, so they may notice new pages later.',
    todo: 'Give each file the date of its last change.',
  },
  create: ({ report }) => ({
    index({ listings }) {
      const severity = listings.length < MANY_CHILDREN ? 'info' : undefined
      for (const listing of listings) if (listing.lastmod === undefined) report(listing, { severity })
    },
  }),
})
