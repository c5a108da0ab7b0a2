import { defineConfig, paged } from 'mapwright/serve'
import { countProducts, listProducts } from './catalogue.js'

export default defineConfig({
  site: 'https://example.com',
  groups: {
    pages: ['/'],
    products: {
      source: paged({ count: countProducts, fetch: listProducts, map: ({ id }) => `/products/${id}` }),
      urlsPerFile: 10,
      maxFiles: 20,
    },
  },
})
