import { existsSync, readFileSync } from 'node:fs'
import { resolve } from 'node:path'
import { fileURLToPath } from 'node:url'
import { decodePath } from '../../model/url-encoding.ts'
import type { AstroConfig, AstroRoute } from './astro-types.ts'

const PARTIAL_EXPORT = /^[ \t]*export const partial\s*=\s*true\b/m

/** Tells the encoded paths at which Astro gives a partial: a piece of HTML for a script to insert, and no page. */
export function partialMatcher(routes: readonly AstroRoute[], { root }: AstroConfig): (path: string) => boolean {
  const partials = routes.filter(({ type, entrypoint }) => {
    const file = resolve(fileURLToPath(root), entrypoint)
    return type === 'page' && existsSync(file) && PARTIAL_EXPORT.test(readFileSync(file, 'utf8'))
  })
  if (partials.length === 0) return () => false
  return (path) => {
    const bare = decodePath(path).replace(/\/$/, '')
    // Routes come in the order of their priority, and `trailingSlash` decides which spelling they match.
    const route = routes.find(({ patternRegex }) => patternRegex.test(bare) || patternRegex.test(`${bare}/`))
    return route !== undefined && partials.includes(route)
  }
}
