// One process serves a child both through the handler and, as the same bytes, through bare node:http.
import { once } from 'node:events'
import { createServer } from 'node:http'
import { setTimeout as sleep } from 'node:timers/promises'
import { toNodeListener } from 'mapwright/node'
import { createHandler, paged } from 'mapwright/serve'

const ITEMS = 75_000
let calls = 0

const source = paged({
  count: () => ITEMS,
  async fetch({ offset, limit }) {
    calls++
    await sleep(50)
    return Array.from({ length: Math.min(limit, ITEMS - offset) }, (_, index) => offset + index)
  },
  map: (id) => ({ loc: `/places/point-of-interest-${id}`, lastmod: '2024-01-02T03:04:05Z' }),
  concurrency: 20,
})
const handler = createHandler({ site: 'https://example.com', groups: { pois: { source, maxFiles: 38 } } })

const copies = new Map()
for (const path of process.argv.slice(2)) {
  const response = await handler(new Request(`http://localhost${path}`))
  copies.set(path, { headers: Object.fromEntries(response.headers), body: Buffer.from(await response.arrayBuffer()) })
}

function bare(request, response) {
  const { headers, body } = copies.get(request.url)
  response.writeHead(200, headers).end(body)
}

async function portOf(listener) {
  const server = createServer(listener)
  await once(server.listen(0, '127.0.0.1'), 'listening')
  return server.address().port
}

process.on('message', () => process.send({ calls, usage: process.cpuUsage() }))
process.on('disconnect', () => process.exit())
process.send({ bare: await portOf(bare), mapwright: await portOf(toNodeListener(handler)) })
