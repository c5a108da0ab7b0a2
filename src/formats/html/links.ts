import { parseUrl } from '../../model/url.ts'
import { decodePath } from '../../model/url-encoding.ts'

/** A link as an absolute URL in its one spelling, without any fragment. Undefined when it is not http(s). */
export function resolveLink(href: string, base: string): string | undefined {
  return URL.canParse(href, base) ? parseUrl(new URL(href, base).href)?.href : undefined
}

/** The same for all the URLs or paths under which hosts serve one file: `/a`, `/a/`, `/a.html`, `/a/index.html`. */
export function pageKeyOf(url: string): string {
  return decodePath(url)
    .normalize()
    .replace(/\.html?$/i, '')
    .replace(/\/(?:index)?$/, '')
}
