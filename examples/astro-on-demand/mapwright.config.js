import { defineConfig, paged } from 'mapwright/serve'
import { countPlaces, listPlaces } from './src/places.js'

export default defineConfig({
  robots: true,
  groups: {
    'points-of-interest': {
      source: paged({ count: countPlaces, fetch: listPlaces, map: ({ id }) => `/places/${id}` }),
      urlsPerFile: 10,
      maxFiles: 20,
    },
  },
})
