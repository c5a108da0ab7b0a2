// Serves a site of pages with ETags, and sends the parent its origin. Its home page differs after each message.
import { once } from 'node:events'
import { createServer } from 'node:http'

const [count, pageBytes] = process.argv.slice(2).map(Number)
const paths = Array.from({ length: count }, (_, number) => `/products/item-number-${number}`)
const repeat = (times, make) => Array.from({ length: times }, (_, number) => make(number)).join('')
const menu = repeat(40, (number) => `<li><a href="/products/item-number-${number}">Group ${number}</a></li>`)
const assets = repeat(6, (number) => `<link rel="stylesheet" href="/assets/style-${number}.css">`)
const card = (number) =>
  `<div class="card card-wide"><h2>Part ${number}</h2><p>Some words about this page, with <b>markup</b>, ` +
  `<a href="/products/item-number-${number % count}">a link</a> and a café’s accents. ${'And so it goes on. '.repeat(8)}</p></div>\n`
const cards = repeat(Math.ceil(pageBytes / Buffer.byteLength(card(100))), card)
let day = 0

const pageOf = (path, content) =>
  `<!doctype html><html><head><title>Shop${path.replaceAll('/', ' ')}</title>${assets}<link rel="canonical" href="${origin}${path}"></head>` +
  `<body><header><nav><ul>${menu}</ul></nav></header><main>${content}</main><footer><ul>${menu}</ul></footer></body></html>`

const server = createServer(({ url, headers }, response) => {
  if (url === '/robots.txt') return response.end(`User-agent: *\nDisallow: /cart\nSitemap: ${origin}/sitemap.xml`)
  if (url === '/sitemap.xml') {
    const entries = paths.map((path) => `<url><loc>${origin}${path}</loc><lastmod>2025-06-01</lastmod></url>`)
    response.setHeader('content-type', 'application/xml')
    return response.end(`<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">${entries.join('\n')}</urlset>`)
  }
  const html = { 'content-type': 'text/html; charset=utf-8' }
  if (url === '/') return response.writeHead(200, html).end(pageOf(url, `<h1>The offers of day ${day}</h1>`))
  if (!url.startsWith('/products/item-')) return response.writeHead(404, html).end(pageOf('/lost', '<h1>Sorry</h1>'))
  const etag = `"683c2a40-${url.split('-').at(-1)}"`
  const validators = { etag, 'last-modified': 'Sun, 01 Jun 2025 10:00:00 GMT' }
  if (headers['if-none-match'] === etag) return response.writeHead(304, validators).end()
  response.writeHead(200, { ...html, ...validators }).end(pageOf(url, `<h1>Item ${url.split('-').at(-1)}</h1>${cards}`))
})
await once(server.listen(0, '127.0.0.1'), 'listening')
const origin = `http://127.0.0.1:${server.address().port}`

process.send(origin)
process.on('message', () => process.send(++day)).on('disconnect', () => process.exit())
