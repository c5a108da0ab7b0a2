// The npm package `sitemap` at its best: the same NDJSON in, 50,000 URLs a file, writes batched at 64 KB.
import { once } from 'node:events'
import { createReadStream, createWriteStream, mkdirSync } from 'node:fs'
import { join } from 'node:path'
import { Transform } from 'node:stream'
import { pipeline } from 'node:stream/promises'
import { createGzip } from 'node:zlib'
import { SitemapAndIndexStream, SitemapStream } from 'sitemap'

const [input, out, site, gzip] = process.argv.slice(2)
mkdirSync(out, { recursive: true })

function batched() {
  let chunks = []
  let size = 0
  const take = () => {
    const batch = Buffer.concat(chunks)
    chunks = []
    size = 0
    return batch
  }
  return new Transform({
    transform(chunk, _, done) {
      chunks.push(chunk)
      size += chunk.length
      done(null, size >= 65_536 ? take() : undefined)
    },
    flush: (done) => done(null, take()),
  })
}

const index = new SitemapAndIndexStream({
  limit: 50_000,
  getSitemapStream(number) {
    const name = `sitemap-${number}.xml${gzip ? '.gz' : ''}`
    const child = new SitemapStream({ hostname: site })
    const bytes = child.pipe(batched())
    return [
      `${site}/${name}`,
      child,
      (gzip ? bytes.pipe(createGzip()) : bytes).pipe(createWriteStream(join(out, name))),
    ]
  },
})
const finished = pipeline(index, createWriteStream(join(out, 'sitemap.xml')))

let rest = ''
let count = 0
for await (const text of createReadStream(input, 'utf8')) {
  const lines = (rest + text).split('\n')
  rest = lines.pop()
  for (const line of lines) if (!index.write(JSON.parse(line))) await once(index, 'drain')
  count += lines.length
}
index.end()
await finished
console.log(count)
