import { createHandler } from 'mapwright/serve'
import { configFor } from './mapwright.config.js'

// One handler for all requests, since it holds the cache. Bindings exist only once a request has come.
let sitemaps

export default {
  fetch(request, env, context) {
    sitemaps ??= createHandler(configFor(env.TRAVEL_API))
    return sitemaps(request, context)
  },
}
