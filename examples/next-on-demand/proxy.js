import { createHandler } from 'mapwright/serve'
import sitemap from './mapwright.config.js'

const handler = createHandler(sitemap)

export function proxy(request) {
  return handler(request)
}

export const config = { matcher: ['/sitemap.xml', '/sitemap-:child.xml'] }
