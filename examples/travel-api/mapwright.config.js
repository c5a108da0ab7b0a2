import { defineConfig, paged } from 'mapwright/serve'
import { createClient } from './client.js'

export function configFor(apiUrl) {
  const api = createClient(apiUrl)
  const all = (type, maxFiles) => ({
    source: paged({
      count: (call) => api.count(type, call),
      fetch: (call) => api.list(type, call),
      map: ({ slug, updatedAt }) => ({ loc: `/${type}/${slug}`, lastmod: updatedAt }),
      batchSize: 100,
      concurrency: 20,
    }),
    childLastmod: (range) => api.lastEdit(type, range),
    maxFiles,
  })
  const latest = async (call) =>
    (await api.latestArticles(call)).map(({ slug, title, updatedAt }) => ({
      loc: `/articles/${slug}`,
      lastmod: updatedAt,
      news: { title, publishedAt: updatedAt },
    }))

  return defineConfig({
    site: 'https://travel.example.com',
    out: 'out',
    groups: {
      articles: all('articles', 60),
      destinations: all('destinations', 10),
      pois: all('pois', 38),
      news: { source: latest, news: { name: 'Example Travel', language: 'en' } },
      legal: ['/terms', '/privacy', '/cookies'],
    },
    serve: { deployedAt: '2025-03-04' },
  })
}

export default configFor(globalThis.process?.env.TRAVEL_API ?? 'http://127.0.0.1:4000/graphql')
