import { hreflangProblem } from '../../model/language.ts'
import { decodePath, encodePath } from '../../model/url-encoding.ts'

// Files are named from the build folder, and URL paths from the site's base path.

export function isHtmlFile(file: string): boolean {
  return /\.html?$/i.test(file)
}

/** `guide/index.html` is `/guide/`, and `100%.html` is `/100%25.html`. */
export function urlPathOfFile(file: string): string {
  return encodePath(`/${file.replaceAll('\\', '/')}`.replace(/\/index\.html?$/, '/'))
}

/** The HTML files from which static hosts serve a URL path, the likeliest first. None lies outside the folder. */
export function filesOfUrlPath(urlPath: string): string[] {
  const path = decodePath(urlPath.split('?', 1)[0] as string).replace(/^\/+/, '')
  if (path.includes('\0') || path.split(/[/\\]/).includes('..')) return []
  if (path === '') return ['index.html', 'index.htm']
  if (path.endsWith('/')) return [`${path}index.html`, `${path}index.htm`, `${path.slice(0, -1)}.html`]
  return isHtmlFile(path) ? [path] : [`${path}.html`, `${path}/index.html`, `${path}/index.htm`]
}

const ERROR_NAME = /^(?:404|500|50x|_not-found|_global-error|_error)$/
const ERROR_TITLE = /\b(?:error|not found|forbidden|unauthori[sz]ed|unavailable|bad gateway)\b/i

/**
 * Whether a file or URL path is one that hosts show in place of a page: `404.html`, `fr/404/index.html`, `404.de.html`,
 * or an app's fallback `200.html`. A number elsewhere, as in `/issues/404/`, is an article unless its title says otherwise.
 */
export function isErrorPage(path: string, title = ''): boolean {
  const folders = path
    .replace(/(?:[/\\]index)?\.html?$/i, '')
    .split(/[/\\]/)
    .filter(Boolean)
  const [name = '', ...suffixes] = (folders.pop() ?? '').split('.')
  if (!suffixes.every(isLocale)) return false
  if (folders.length > 1 || !folders.every(isLocale)) return name === '404' && /^(?:404\W*)?page not found/i.test(title)
  return (
    ERROR_NAME.test(name) ||
    /^\/?200\.html$/.test(path) ||
    (/^(?:[45]\d\d|error|not-found)$/.test(name) && ERROR_TITLE.test(title))
  )
}

function isLocale(name: string): boolean {
  return hreflangProblem(name.replaceAll('_', '-').replace(/-\d{3}$/, '')) === undefined
}

/** The files by which search engines check who owns a site. They are no pages. */
export function isVerificationFile(file: string): boolean {
  return /^(?:google[0-9a-f]{16}|yandex_[0-9a-f]{16}|baidu_verify_[\w-]+|naver[0-9a-f]{32}|pinterest-[0-9a-f]{5}|zoho(?:verify\/verifyforzoho|-domain-verification))\.html$/.test(
    file,
  )
}
