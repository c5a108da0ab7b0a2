// Serves a site that changes a little each time the parent asks, and sends the parent its origin.
import { once } from 'node:events'
import { createServer } from 'node:http'

const [count, share] = process.argv.slice(2).map(Number)
const URLS_IN_FILE = 50_000
const NS = 'http://www.sitemaps.org/schemas/sitemap/0.9'
const FIRST_DAY = Date.UTC(2024, 0, 1)
/** By its place in the sitemaps: each page's number, and the day of its last edit. */
const pages = Array.from({ length: count }, (_, number) => ({ number, edited: 0, isNoindex: false }))
let day = 0

/** Of the pages that change, a half give way to new ones, a quarter are edited, and a quarter break for a day. */
function nextDay() {
  day++
  for (const page of pages) page.isNoindex = false
  for (let change = 0; change < count * share; change++) {
    const page = pages[((day * count * share + change) * 7919) % count]
    page.edited = day
    if (change % 2 === 0) page.number += count
    page.isNoindex = change % 4 === 1
  }
}

function sitemap(file) {
  // Every date moves on every day, as it does where a build stamps them.
  const entries = pages.slice(file * URLS_IN_FILE, (file + 1) * URLS_IN_FILE).map(({ number }) => {
    const lastmod = new Date(FIRST_DAY + day * 86_400_000 + (number % count) * 500).toISOString()
    return `<url><loc>${origin}/products/item-${number}</loc><lastmod>${lastmod}</lastmod></url>`
  })
  return `<urlset xmlns="${NS}">${entries.join('\n')}</urlset>`
}

const server = createServer(({ url, headers }, response) => {
  const files = Array.from({ length: Math.ceil(count / URLS_IN_FILE) }, (_, file) => `/sitemap-${file}.xml`)
  if (url === '/robots.txt') return response.end(files.map((file) => `Sitemap: ${origin}${file}\n`).join(''))
  if (files.includes(url)) return response.setHeader('content-type', 'application/xml').end(sitemap(files.indexOf(url)))
  const number = Number(/^\/products\/item-(\d+)$/.exec(url)?.[1])
  const page = url === '/' ? { edited: 0 } : pages[number % count]
  if (!page) return response.writeHead(404).end()
  const etag = `"${page.edited}-${page.isNoindex}"`
  if (headers['if-none-match'] === etag) return response.writeHead(304, { etag }).end()
  const robots = page.isNoindex ? '<meta name="robots" content="noindex">' : ''
  response.writeHead(200, { etag, 'content-type': 'text/html' })
  response.end(`<!doctype html><title>Item ${number}</title>${robots}<h1>Item ${number}, edition ${page.edited}</h1>`)
})
await once(server.listen(0, '127.0.0.1'), 'listening')
const origin = `http://127.0.0.1:${server.address().port}`

process.on('message', () => {
  nextDay()
  process.send(day)
})
process.on('disconnect', () => process.exit())
process.send(origin)
