import { createHash } from 'node:crypto'
import { shorten } from '../../model/text.ts'
import { inLetters } from './letters.ts'
import { type Content, html, Markup } from './markup.ts'
import { STYLES } from './styles.ts'

export function siteName(site: string): string {
  return shorten(inLetters(site).replace(/^https:\/\/|\/$/g, ''))
}

/** A page in the reports' style. `script` is the text of the only script that `body` may run. */
export function wholePage(title: string, body: Content, script = ''): string {
  const hash = createHash('sha256').update(script).digest('base64')
  // A second line of defence: the page may load nothing, and run only its own script.
  const policy = `default-src 'none'; img-src data:; style-src 'unsafe-inline'; script-src 'sha256-${hash}'; base-uri 'none'; form-action 'none'`
  const page = html`<!doctype html><html lang="en"><head>
    <meta charset="utf-8">
    <meta http-equiv="Content-Security-Policy" content="${policy}">
    <meta http-equiv="X-DNS-Prefetch-Control" content="off">
    <meta name="viewport" content="width=device-width, initial-scale=1">
    <meta name="color-scheme" content="light dark">
    <meta name="robots" content="noindex">
    <title>${title}</title>
    <link rel="icon" href="data:,">
    <style>${new Markup(STYLES)}</style>
  </head><body>${body}</body></html>`
  return `${page.text}\n`
}
