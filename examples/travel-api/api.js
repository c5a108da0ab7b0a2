import { once } from 'node:events'
import { createServer } from 'node:http'
import { fileURLToPath } from 'node:url'
import { createGraphQLError, createSchema, createYoga } from 'graphql-yoga'
import { createContent } from './content.js'

const MOST_ITEMS = 100

const typeDefs = `
  enum Type { articles destinations pois }
  type Item { slug: String!, title: String!, updatedAt: String! }
  type Query {
    count(type: Type!): Int!
    list(type: Type!, offset: Int!, limit: Int!): [Item!]!
    lastEdit(type: Type!, offset: Int!, limit: Int!): String
    latestArticles: [Item!]!
  }
`

/** A GraphQL server on loopback that refuses to give over 100 items at once. `stats` counts its list queries. */
export async function startApi(port) {
  const content = createContent()
  const stats = { lists: 0 }
  const Query = {
    count: (_, { type }) => content[type].length,
    list(_, { type, offset, limit }) {
      stats.lists++
      if (limit > MOST_ITEMS) throw createGraphQLError(`limit may be ${MOST_ITEMS} at most`)
      return content[type].slice(offset, offset + limit)
    },
    lastEdit: (_, { type, offset, limit }) =>
      content[type]
        .slice(offset, offset + limit)
        .map(({ updatedAt }) => updatedAt)
        .sort()
        .at(-1),
    latestArticles: () => content.articles.slice(-50),
  }
  const server = createServer(createYoga({ schema: createSchema({ typeDefs, resolvers: { Query } }), graphiql: false }))
  await once(server.listen(port, '127.0.0.1'), 'listening')
  return { url: `http://127.0.0.1:${server.address().port}/graphql`, server, stats }
}

if (process.argv[1] === fileURLToPath(import.meta.url)) console.log(`The API is at ${(await startApi(4000)).url}`)
