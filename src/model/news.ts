import { DAY_MS, parseW3cDate } from './date.ts'
import type { News } from './entry.ts'
import { LIMITS } from './limits.ts'

export function isStaleNews(news: News | undefined, now: number): boolean {
  const publishedAt = news?.publishedAt ?? ''
  // An article with only a day may have come out at the end of it.
  const latest = parseW3cDate(publishedAt) + (publishedAt.length === 10 ? DAY_MS : 0)
  return now - latest > LIMITS.newsAgeMs
}
