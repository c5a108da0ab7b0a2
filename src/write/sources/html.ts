import { posix } from 'node:path'
import * as v from 'valibot'
import { flag, settingsOf } from '../../config/values.ts'
import { batchSource } from '../../model/batch-source.ts'
import { isSameFile } from '../../model/paths.ts'
import type { Source } from '../../model/source.ts'
import { decodePath, encodePath } from '../../model/url-encoding.ts'
import { listHtmlFiles } from '../../site/pages/folder.ts'
import { hostOf, readTextIn } from '../../site/targets/folder-site.ts'
import { parseRobots } from '../../sitemap/formats/robots.ts'
import { checkOptions, FETCHING } from './check-options.ts'
import { readBuiltPages } from './pages/built-pages.ts'
import { pageOfFile } from './pages/candidates.ts'
import { readOwnSitemap } from './pages/own-sitemap.ts'
import type { FolderRendering } from './pages/render-folder.ts'

/** The options of `fromHtml()`. */
export interface HtmlOptions extends FolderRendering {
  /** The path under the site at which the folder is served, such as `/docs/`. */
  path?: string
  /** Whether `a.html` is listed as `/a`. Default: as the folder's own files show. A page's own canonical still wins. */
  cleanUrls?: boolean
}

const optionsSchema = settingsOf({
  path: v.optional(v.string('must be text'), ''),
  cleanUrls: v.optional(flag),
  ...FETCHING,
})

/**
 * The indexable pages of a folder of built HTML, in the order of their paths.
 *
 * @example
 * await generate({ site: 'https://example.com', out: 'dist', source: fromHtml('dist') })
 */
export function fromHtml(folder: string, options: HtmlOptions = {}): Source {
  const { path, cleanUrls } = checkOptions('fromHtml', optionsSchema, options)
  return batchSource(
    async function* (context) {
      const { note, domains = [] } = context
      // A domain's own `out` holds that domain's pages.
      const { site } = domains.find(({ out }) => out !== undefined && isSameFile(out, folder)) ?? context
      const pages = listHtmlFiles(folder, note).map((name) => pageOfFile(folder, name))
      const root = site.url + encodePath([...decodePath(path).split('/').filter(Boolean), ''].join('/'))
      const robots = parseRobots(readTextIn(folder, 'robots.txt') ?? '', site.origin)
      // Crawlers read robots.txt only at the root of a host. One that blocks everything is a preview's.
      const heedsRobots = root === `${site.origin}/` && robots.hasRules && !robots.blocksWholeSite
      const named = robots.sitemaps
        .map(({ url }) => posix.basename(url))
        .filter((name) => /^[\w.-]+\.(?:xml|gz)$/.test(name))
      const rendering = options.render ? await import('./pages/render-folder.ts') : undefined
      yield* readBuiltPages(pages, context, {
        root,
        cleanUrls,
        host: hostOf(folder, root),
        sitemap: await readOwnSitemap(folder, root, site, named),
        robots: heedsRobots ? robots : undefined,
        render: rendering && ((urls) => rendering.renderFolder({ folder, root, urls }, options, context)),
      })
    },
    [folder],
  )
}
