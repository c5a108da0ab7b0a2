import { serve } from '@hono/node-server'
import { Hono } from 'hono'
import { createHandler } from 'mapwright/serve'
import config from './mapwright.config.js'

const sitemap = createHandler(config)
const app = new Hono()

app.use((context, next) => (sitemap.handles(context.req.path) ? sitemap(context.req.raw) : next()))
app.get('/', (context) => context.html('<main>A small site.</main>'))
app.get('/sitemap-guide', (context) => context.html('<main>A page whose name starts like a sitemap.</main>'))

serve({ fetch: app.fetch, hostname: '127.0.0.1', port: Number(process.env.PORT ?? 3000) }, ({ port }) =>
  console.log(`Listening on http://127.0.0.1:${port}`),
)
