import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { isVerificationFile, urlPathOfFile } from '../../formats/html/file-paths.ts'
import { defineSource, type Source } from '../../model/source.ts'
import { encodePath } from '../../model/url-encoding.ts'
import { type BuiltPage, readBuiltPages } from '../../sources/pages/built-pages.ts'
import { listHtmlFiles } from '../../sources/pages/html-files.ts'
import { noteUnreadPages } from '../unread-pages.ts'
import type { AstroConfig, AstroRoute } from './astro-types.ts'
import { prefixesElsewhere, reasonNotRendered } from './locales.ts'

/** The pages that a build wrote into `folder`, and those with a fixed path that are rendered on request. */
export function builtSite(folder: string, astro: AstroConfig, routes: readonly AstroRoute[]): Source {
  return defineSource(async function* (context) {
    const onRequest = routes.filter(
      ({ type, origin, isPrerendered }) => type === 'page' && origin !== 'internal' && !isPrerendered,
    )
    const unlisted = onRequest.filter(({ pathname }) => pathname === undefined).map(({ pattern }) => pattern)
    if (unlisted.length > 0) {
      context.note(
        `These dynamic routes are rendered on request, so their pages are listed only if a group gives them: ${unlisted.join(', ')}`,
      )
    }
    const files = existsSync(folder) ? listHtmlFiles(folder, context.note) : []
    const elsewhere = prefixesElsewhere(astro)
    const pages = [
      ...files.map((file) => pageOfFile(folder, file, astro)),
      ...onRequest.flatMap(({ pathname }): BuiltPage | [] =>
        pathname ? { path: encodePath(pathname), excludedAs: reasonNotRendered(pathname, astro) } : [],
      ),
    ]
    noteUnreadPages(pages, context)
    yield* readBuiltPages(
      pages.map((page) =>
        elsewhere.includes(page.path.split('/')[1] ?? '') ? { ...page, excludedAs: 'other-locale' } : page,
      ),
      context,
    )
  })
}

/** The file's name shows `build.format`: `a/index.html` is `/a/` and `a.html` is `/a`. `trailingSlash` applies later. */
function pageOfFile(folder: string, file: string, { publicDir }: AstroConfig): BuiltPage {
  const isCopied = existsSync(join(fileURLToPath(publicDir), file))
  const path = urlPathOfFile(file)
  return {
    path: isCopied ? path : path.replace(/\.html$/, ''),
    file: join(folder, file),
    excludedAs: isVerificationFile(file) ? 'verification-file' : undefined,
  }
}
