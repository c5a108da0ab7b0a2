import { at, defineRule } from '../rule.ts'

export const robotsSitemapInvalid = defineRule({
  id: 'robots-sitemap-invalid',
  severity: 'warning',
  basis: 'protocol',
  unit: 'line',
  when: 'A `Sitemap:` line of robots.txt is not the absolute URL of a sitemap.',
  why: 'Crawlers skip a Sitemap: line that is not the full URL of a sitemap.',
  fix: 'Write the whole URL, as Sitemap: https://example.com/sitemap.xml.',
  create: ({ report }) => ({
    robots(facts) {
      for (const { url, line, problem } of facts.lines) {
        if (problem) report(at({ file: facts.url, line, loc: url }), { detail: problem })
      }
    },
  }),
})
