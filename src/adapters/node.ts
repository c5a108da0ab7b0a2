import type { IncomingMessage, ServerResponse } from 'node:http'
import { UsageError } from '../model/errors.ts'
import type { SitemapHandler } from '../serve/handler.ts'

export type NodeListener = (
  request: IncomingMessage,
  response: ServerResponse,
  next?: (error?: unknown) => void,
) => void

/** For `http.createServer`, and as middleware for Express or Connect, which go on with any path that is no sitemap. */
export function toNodeListener(handler: SitemapHandler): NodeListener {
  if (typeof handler?.reply !== 'function') {
    throw new UsageError('toNodeListener takes what createHandler gives: toNodeListener(createHandler(config)).')
  }
  return (request, response, next) => {
    const pathname = pathOf(request)
    if (next && !handler.handles(pathname)) return next()
    handler
      .reply(request.method ?? 'GET', pathname, request.headers['if-none-match'])
      .then(({ status, headers, body }) => {
        // Other middleware, such as a timeout, may have answered meanwhile.
        if (!response.headersSent) response.writeHead(status, headers).end(body ?? undefined)
      })
      .catch((error) => response.destroy(error))
  }
}

/** Express cuts the mount path from `url`, and a proxy may send a whole URL. */
function pathOf({ originalUrl, url }: IncomingMessage & { originalUrl?: string }): string {
  return /^(?:https?:\/\/[^/?#]*)?([^?#]*)/i.exec(originalUrl ?? url ?? '')?.[1] ?? ''
}
