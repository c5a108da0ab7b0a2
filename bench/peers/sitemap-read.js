// The npm package `sitemap` reading the children of a folder, with no checks beyond its parser's own.
import { createReadStream, readdirSync } from 'node:fs'
import { join } from 'node:path'
import { finished } from 'node:stream/promises'
import { XMLToSitemapItemStream } from 'sitemap'

const [folder] = process.argv.slice(2)
let count = 0
for (const name of readdirSync(folder).filter((name) => name.startsWith('sitemap-'))) {
  const items = createReadStream(join(folder, name)).pipe(new XMLToSitemapItemStream())
  await finished(items.on('data', () => count++))
}
console.log(count)
