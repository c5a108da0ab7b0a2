import { join } from 'node:path'
import { expect, test } from 'vitest'
import { page, times, urlset } from '../check/audit/support.ts'
import { cliJson } from '../support/cli.ts'
import { tempFolder } from '../support/files.ts'
import { startServer } from '../support/server.ts'

const [PAGES, LINKS] = [4000, 300]
// The text of the 1,200,000 URLs alone would not fit.
const nodeArgs = ['--max-old-space-size=110']

async function facetedSite() {
  const { origin } = await startServer(({ url }, response) => {
    if (url === '/sitemap.xml') return response.setHeader('content-type', 'text/xml').end(urlset(`${origin}/`))
    const id = url === '/' ? '0' : /^\/shop\/a-long-name-of-a-filter-and-its-value-(\d+)$/.exec(url)?.[1]
    if (!id) return response.writeHead(404).end()
    const links = times(
      LINKS,
      (at) => `<a href="/shop/a-long-name-of-a-filter-and-its-value-${id * LINKS + at + 1}">x</a>`,
    )
    response
      .setHeader('content-type', 'text/html')
      .end(page('', `<h1>Filter ${id}</h1><img src="/${id}.png">${links.join('')}`))
  })
  return origin
}

test('an audit crawls pages that each have 300 new links in bounded memory', async () => {
  const args = ['audit', await facetedSite(), '--crawl', '--crawl-limit', `${PAGES}`]
  const { json } = await cliJson(args, { nodeArgs })
  expect(json.crawl).toEqual({ pages: PAGES, isFinished: false })
})

test('so does crawl()', async () => {
  const library = join(import.meta.dirname, '../../dist/index.js')
  const config = `import { crawl } from ${JSON.stringify(library)}
    export default { site: '${await facetedSite()}', out: 'out', source: crawl({ maxPages: ${PAGES}, cutAtLimit: true }) }`
  const { json } = await cliJson(['generate'], { cwd: tempFolder({ 'mapwright.config.mjs': config }), nodeArgs })
  expect(json.urls).toMatchObject({ written: PAGES, read: PAGES * LINKS + 1 })
})
