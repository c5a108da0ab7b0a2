import { defineConfig, paged } from 'mapwright/serve'
import { createClient } from './client.js'

export function configFor(apiUrl) {
  const api = createClient(apiUrl)
  const all = (type) =>
    paged({
      count: (call) => api.count(type, call),
      fetch: (call) => api.list(type, call),
      map: ({ slug, updatedAt }) => ({ loc: `/${type}/${slug}`, lastmod: updatedAt }),
      batchSize: 100,
      concurrency: 20,
    })
  const latest = async (call) =>
    (await api.latestArticles(call)).map(({ slug, title, updatedAt }) => ({
      loc: `/articles/${slug}`,
      news: { title, publishedAt: updatedAt },
    }))

  return defineConfig({
    site: 'https://travel.example.com',
    out: 'out',
    groups: {
      articles: { source: all('articles'), maxFiles: 60 },
      destinations: { source: all('destinations'), maxFiles: 10 },
      pois: { source: all('pois'), maxFiles: 38 },
      news: { source: latest, news: { name: 'Example Travel', language: 'en' } },
      legal: ['/terms', '/privacy', '/cookies'],
    },
  })
}

export default configFor(globalThis.process?.env.TRAVEL_API ?? 'http://127.0.0.1:4000/graphql')
