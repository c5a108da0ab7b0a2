import { isStaleNews } from '../../model/news.ts'
import { defineRule } from '../rule.ts'

export const newsStale = defineRule({
  id: 'news-stale',
  severity: 'warning',
  basis: 'google',
  when: 'A news entry was published over two days ago.',
  why: 'A news sitemap is for the articles of the last two days.',
  fix: 'Remove older articles from the news sitemap, or their news tags, and rebuild it at least daily.',
  create: ({ report, now }) => ({
    news(facts) {
      const { news } = facts.entry
      if (isStaleNews(news, now)) report(facts, { detail: `published ${news?.publishedAt}` })
    },
  }),
})
