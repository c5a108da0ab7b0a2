import { defineConfig } from 'mapwright'
import { corePages, LOCALES, transitionSets } from './pages.js'

export default defineConfig({
  site: 'https://example.com',
  out: 'out',
  robots: true,
  groups: {
    core: corePages,
    transitions: {
      source: () => transitionSets().flat(),
      // https://example.com/en/transitions/<from>/<to>
      partition: (entry) => entry.loc.split('/')[5],
    },
  },
  locales: { codes: LOCALES, default: 'en' },
})
