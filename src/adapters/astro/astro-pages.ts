import type { Source } from '../../model/source.ts'
import { fromHtml } from '../../sources/html.ts'

/**
 * Stands for Astro's own pages in a config, to give their group a name and settings. The integration puts its exact
 * list in this place; `mapwright generate` reads the built `folder`.
 */
export function astroPages(folder = 'dist'): Source {
  return Object.assign(fromHtml(folder, { cleanUrls: true }), { isAstroPages: true })
}

export function isAstroPages(value: unknown): boolean {
  return (value as { isAstroPages?: boolean } | undefined)?.isAstroPages === true
}
