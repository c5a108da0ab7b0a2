// A small live site to which everything has happened, for a report with every kind of number.

import { GOOGLEBOT } from '../../examples/three-locales/crawler-log.js'
import { index, urlset } from './shop.ts'

const numbered = (name, from, to) => Array.from({ length: to - from }, (_, number) => `/${name}/${from + number}`)
const page = (path, head = '', links = []) =>
  `<!doctype html><html><head><title>${path}</title>${head}</head><body><h1>All about ${path}</h1>
  <p>Words that make this a page: ${btoa(path)}.</p>${links.map((link) => `<a href="${link}">${link}</a>`).join('')}</body></html>`
const NOINDEX = '<meta name="robots" content="noindex">'
const TOKYO = encodeURI('/東京')

/**
 * Earlier, guides 0 to 5 were broken, and the home page linked to `/typo` and `/moved`, which gave no page.
 * Now the first link is gone and the second redirects. Of the guides, 0 and 1 are mended, 2 and 3 are still broken,
 * and 4 and 5 have left the sitemap, as has the sound guide 6. Products 0 to 3 have come to say noindex.
 */
export function eventfulShop(origin, { isEarlier = false } = {}) {
  const products = numbered('products', 0, 20)
  const guides = numbered('guides', 0, 12).filter((_, number) => isEarlier || number < 4 || number > 6)
  const cities = numbered(TOKYO.slice(1), 0, 9)
  const routes = Object.fromEntries(
    [...products, ...numbered('guides', 0, 12), ...cities, '/sale'].map((path) => [path, page(path)]),
  )
  for (const path of numbered('guides', isEarlier ? 0 : 2, 6)) delete routes[path]
  for (const path of products.slice(0, isEarlier ? 1 : 4)) routes[path] = page(path, NOINDEX)
  const dated = (paths) =>
    urlset(paths.map((path, number) => [origin + path, ['2019', '2025-03-01', '2025-09-01', ''][number % 4]]))
  const children = {
    // A product is listed twice, and one address is not in its one spelling.
    '/products.xml': dated(['/', ...products, '/products/1', '/東京/raw']),
    '/guides.xml': dated(guides),
    ...Object.fromEntries(cities.map((path, number) => [`/city-${number}.xml`, dated([path])])),
  }
  const links = [...products.slice(0, 17), ...guides.slice(0, 4), ...cities.slice(0, 7), '/sale', '/moved', '/nothing']
  return {
    ...routes,
    ...children,
    '/': page('/', '', isEarlier ? [...links, '/typo', '/guides/6'] : links),
    [`${TOKYO}/raw`]: page('/raw'),
    '/products/8': { status: 301, headers: { location: '/products/9' } },
    '/moved': { status: isEarlier ? 404 : 301, headers: { location: '/products/9' } },
    '/robots.txt': `Sitemap: ${origin}/sitemap.xml\n`,
    '/sitemap.xml': index(Object.keys(children).map((name, number) => [origin + name, number < 6 && '2025-10-01'])),
  }
}

/** Ten days of logs, and two of Search Console's exports. */
export function eventfulEvidence(origin) {
  const fetches = [
    ...[...numbered('products', 0, 12), '/products/19', '/guides/0'].map((path) => [path, 200]),
    ...['sitemap', 'products', 'guides', 'city-0', 'city-4'].map((name) => [`/${name}.xml`, 200]),
    ...numbered('old', 0, 5).map((path) => [path, 404]),
    ['/moved', 301],
    ['/products/5?sort=price', 200],
  ]
  const line = (day, [path, status]) =>
    `66.249.66.1 - - [${day}/Oct/2025:06:00:00 +0000] "GET ${path} HTTP/1.1" ${status} 4096 "-" "${GOOGLEBOT}"\n`
  const clicks = { '/products/2': 30, '/products/5': 80, '/products/19': 4, '/old/0': 120, '/old/1': 900, '/sale': 7 }
  const rows = Object.entries(clicks).map(([path, count]) => `${origin}${path},${count},${count * 10},10%,1`)
  return {
    'access.log': Array.from({ length: 10 }, (_, day) => fetches.slice(day).map((fetch) => line(10 + day, fetch)))
      .flat()
      .join(''),
    'performance/Pages.csv': ['Top pages,Clicks,Impressions,CTR,Position', ...rows].join('\n'),
    'indexing/Table.csv': ['URL,Last crawled', ...[6, 7].map((n) => `${origin}/products/${n},2025-10-12`)].join('\n'),
    'indexing/Metadata.csv': 'Property,Value\nSitemap,All known pages\nIssue,Crawled - currently not indexed',
  }
}
