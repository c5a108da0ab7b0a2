import { expect, test } from 'vitest'
import { audit } from '../../src/index.ts'
import { page, times } from '../check/audit/support.ts'
import { startServer } from '../support/server.ts'

const PAGES = 24_000
const LAST = PAGES - 1

test('pages that wait on disk are compared with each other', async () => {
  const versions = (...links) =>
    links
      .map(([code, number]) => `<link rel="alternate" hreflang="${code}" href="${server.origin}/p/${number}">`)
      .join('')
  const heads = {
    [LAST - 2]: () => versions(['en', LAST - 2], ['de', LAST - 3]),
    [LAST - 4]: () => versions(['en', LAST - 4], ['de', 7]),
    7: () => versions(['en', LAST - 4], ['de', 7]),
    [LAST - 5]: () => '<meta name="robots" content="noindex">',
  }
  const server = await startServer(({ url }, response) => {
    const entry = (number, more = '') => `<url><loc>${server.origin}/p/${number}</loc>${more}</url>\n`
    if (url === '/robots.txt') return response.end(`Sitemap: ${server.origin}/sitemap.xml`)
    if (url === '/sitemap.xml') {
      const image = `<image:image><image:loc>${server.origin}/gone.png</image:loc></image:image>`
      const entries = times(PAGES, (number) => entry(number, number === LAST - 1 ? image : '')).join('')
      const names =
        'xmlns="http://www.sitemaps.org/schemas/sitemap/0.9" xmlns:image="http://www.google.com/schemas/sitemap-image/1.1"'
      response.writeHead(200, { 'content-type': 'application/xml' })
      return response.end(`<urlset ${names}>${entries}${entry(LAST - 5)}</urlset>`)
    }
    const number = url === '/' ? -1 : Number(/^\/p\/(\d+)$/.exec(url)?.[1])
    if (Number.isNaN(number)) return response.writeHead(404).end()
    const body = `<h1>Item ${number === LAST ? 3 : number}</h1><p>A few words on this item.</p>`
    response.writeHead(200, { 'content-type': 'text/html' }).end(page(heads[number]?.(), body))
  })
  const faulty = []
  const onUrl = ({ loc, rules = [] }) => {
    const ofPage = rules.filter((rule) => /^(page|hreflang|media)-/.test(rule))
    if (ofPage.length > 0) faulty.push([Number(loc.split('/').at(-1)), ...ofPage])
  }
  const report = await audit(server.origin, { pages: 'all', onUrl })

  expect(report.pages).toEqual({ checked: PAGES, unjudged: 0, isSample: false })
  expect(faulty).toEqual([
    [LAST - 5, 'page-noindex'],
    [LAST - 2, 'hreflang-no-return'],
    [LAST - 1, 'media-broken'],
    [LAST, 'page-duplicate'],
    [LAST - 5, 'page-noindex'],
  ])
  expect(server.requests.length).toBeLessThan(PAGES + 20)
})
