import { pageKeyOf } from '../../formats/html/links.ts'
import { isErrorPage, reasonInFileName } from '../../formats/html/non-pages.ts'
import { defineRule } from '../rule.ts'

export const pageUnlisted = defineRule({
  id: 'page-unlisted',
  severity: 'warning',
  basis: 'heuristic',
  unit: 'page',
  when: 'A folder has an indexable page that no sitemap lists.',
  why: 'These pages may be indexed, but no sitemap lists them.',
  fix: 'List them, or mark them noindex if they are not meant to be found.',
  create: ({ report }) => ({
    unlistedPage(facts) {
      const { url, file, page } = facts
      const isCopy = page.canonical !== undefined && pageKeyOf(page.canonical) !== pageKeyOf(url)
      const isPage = !isErrorPage(file, page) && !reasonInFileName(file)
      if (isPage && !isCopy && !page.noindex && page.redirect === undefined) report(facts)
    },
  }),
})
