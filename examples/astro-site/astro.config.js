import { defineConfig } from 'astro/config'
import mapwright from 'mapwright/astro'

export default defineConfig({
  site: 'https://example.com',
  i18n: { locales: ['en', 'fr'], defaultLocale: 'en' },
  redirects: { '/team': '/about/' },
  integrations: [mapwright()],
})
