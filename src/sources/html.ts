import { join } from 'node:path'
import { isErrorPage, isVerificationFile, urlPathOfFile } from '../formats/html/file-paths.ts'
import { defineSource, type Source } from '../model/source.ts'
import { decodePath, encodePath } from '../model/url-encoding.ts'
import { type BuiltPage, readBuiltPages } from './pages/built-pages.ts'
import { listHtmlFiles } from './pages/html-files.ts'

export interface HtmlOptions {
  /** The path under the site at which the folder is served, such as `/docs/`. */
  path?: string
  /** Lists `a.html` as `/a`, for hosts that drop the ending. A page's own canonical still wins. */
  cleanUrls?: boolean
}

/** The indexable pages of a folder of built HTML, in the order of their paths. */
export function fromHtml(folder: string, options: HtmlOptions = {}): Source {
  return defineSource(async function* (context) {
    const pages = listHtmlFiles(folder, context.note).map((file): BuiltPage => {
      const path = urlPathOfFile(file)
      return {
        path: options.cleanUrls && !isErrorPage(file) ? path.replace(/\.html$/, '') : path,
        file: join(folder, file),
        excludedAs: isVerificationFile(file) ? 'verification-file' : undefined,
      }
    })
    const segments = decodePath(options.path ?? '')
      .split('/')
      .filter(Boolean)
    yield* readBuiltPages(pages, context, context.site.url + encodePath([...segments, ''].join('/')))
  })
}
