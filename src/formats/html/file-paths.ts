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

/** Dot names and `node_modules` are no part of a site. */
export function isOutsideSite(name: string): boolean {
  return name.startsWith('.') || name === 'node_modules'
}
