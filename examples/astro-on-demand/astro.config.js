import node from '@astrojs/node'
import { defineConfig } from 'astro/config'
import mapwright from 'mapwright/astro'

export default defineConfig({
  site: 'https://example.com',
  trailingSlash: 'always',
  adapter: node({ mode: 'standalone' }),
  integrations: [mapwright({ onDemand: true })],
})
