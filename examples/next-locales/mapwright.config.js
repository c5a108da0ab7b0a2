import { defineConfig } from 'mapwright'
import { nextRoutes } from 'mapwright/next'
import { guides, locales, posts, site } from './content.js'

export default defineConfig({
  site,
  out: 'public',
  robots: true,
  locales: { codes: locales, default: 'en' },
  groups: {
    pages: nextRoutes({
      params: {
        '/[locale]': locales,
        '/[locale]/blog/[slug]': posts.map(({ slug, updated }) => ({ slug, lastmod: updated })),
        '/[locale]/guides/[[...path]]': guides,
        '/[locale]/orders': false,
      },
    }),
  },
  // Small, so that this little site shows an index.
  urlsPerFile: 12,
})
