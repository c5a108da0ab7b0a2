import { defineConfig } from 'mapwright'
import { nextBuild } from 'mapwright/next'

export default defineConfig({
  site: 'https://example.com/docs',
  out: 'out',
  groups: { pages: nextBuild() },
})
