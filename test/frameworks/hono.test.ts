// Hono is installed as the peer of @hono/node-server.
import { Hono } from 'hono'
import { expect, test } from 'vitest'
import { createHandler } from '../../src/serve/index.ts'
import { locsIn } from '../support/files.ts'
import { SITE } from './support.ts'

test('the Hono recipe answers for the sitemaps and leaves the other routes alone', async () => {
  const sitemap = createHandler({ site: SITE, groups: { pages: ['/'], guides: ['/sitemap-guide'] } })
  const app = new Hono()
  app.use((context, next) => (sitemap.handles(context.req.path) ? sitemap(context.req.raw) : next()))
  app.get('/sitemap-guide', (context) => context.text('A page'))

  const textAt = async (path) => (await app.request(path)).text()
  expect(locsIn(await textAt('/sitemap.xml'))).toContain(`${SITE}/sitemap-guides-0.xml`)
  expect(locsIn(await textAt('/sitemap-guides-0.xml'))).toEqual([`${SITE}/sitemap-guide`])
  expect(await textAt('/sitemap-guide')).toBe('A page')
})
