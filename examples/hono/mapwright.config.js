import { defineConfig } from 'mapwright/serve'

export default defineConfig({
  site: 'https://example.com',
  groups: { pages: ['/'], guides: ['/sitemap-guide'] },
})
