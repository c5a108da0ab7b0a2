import { defineConfig } from 'mapwright'
import pg from 'pg'
import QueryStream from 'pg-query-stream'

// A cursor hands over 5,000 rows at a time, so memory does not hold the table. The order keeps the files stable.
async function* products() {
  // PGHOST, PGPORT, PGUSER, PGPASSWORD and PGDATABASE say where to connect.
  const client = new pg.Client()
  const rows = new QueryStream('SELECT slug, updated_at FROM products ORDER BY id', [], { batchSize: 5000 })
  // A lost connection is reported on the client, and must end the read.
  client.on('error', (error) => rows.emit('error', error))
  await client.connect()
  try {
    for await (const row of client.query(rows)) yield { loc: `/products/${row.slug}`, lastmod: row.updated_at }
  } finally {
    await client.end()
  }
}

export default defineConfig({
  site: 'https://shop.example.com',
  out: 'out',
  groups: { products },
})
