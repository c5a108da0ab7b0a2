import { countOf } from '../../../model/text.ts'
import { parseUrl } from '../../../model/url.ts'
import { pageKeyOf } from '../../../site/pages/urls.ts'
import { addressOf } from '../address.ts'
import { html, type Markup, urlText } from '../markup.ts'
import { rowFacts, verdictPill } from './row-views.ts'
import { type Rows, searchable } from './rows.ts'

const MOST_SHOWN = 5
const WITH_HOST = /^(?:localhost|[\p{L}\p{M}\d_-]+(?:[.。][\p{L}\p{M}\d_-]+)+)(?::\d+)?(?:[/?#]|$)/iu
const FILE_NAME = /^[^/]*\.(?:html?|php|aspx?|pdf|xml)$/i

/** The URL that the reader means, or undefined for words to search for. */
export function urlMeant(typed: string, site: string): string | undefined {
  const { protocol, origin, host } = new URL(site)
  const text = typed.trim().replace(/^[<"']|[>"']$/g, '')
  if (/^https?:\/\/./i.test(text)) return text
  if (text.startsWith('/')) return text.startsWith('//') ? protocol + text : origin + text
  const isAddress =
    text.startsWith(host) || (WITH_HOST.test(text) && /^[^/]*\p{L}/u.test(text) && !FILE_NAME.test(text))
  return isAddress ? `${protocol}//${text}` : undefined
}

/** The answer about one URL. It searches every row, whatever the filters say. */
export async function lookUp(url: string, rows: Rows, signal: AbortSignal): Promise<Markup> {
  const [typed, spelling] = [searchable(url), spellingOf(url)]
  const key = keyOf(typed)
  // A quick test that spares the slow ones. A key is decoded once more, so it may differ where a % is left.
  const part = typed.includes('%') ? '' : key
  const isAlike = (text: string): boolean => text.includes(part) && keyOf(text) === key
  const same = await rows.where(
    (text, block, index) => isAlike(text) && spellingOf(block.locs[index] as string) === spelling,
    signal,
  )
  const shown = (ids: Uint32Array): { id: number; loc: string; verdict: Markup }[] =>
    [...ids.subarray(0, MOST_SHOWN)].map((id) => {
      const { block, index } = rows.at(id)
      return { id, loc: block.locs[index] as string, verdict: verdictPill(block.stateAt(index).cells.verdict) }
    })
  if (same.length > 0) {
    return html`<div class="answer">
      ${same.length > 1 && html`<p class="notice">This URL is listed ${countOf(same.length, 'time')}.</p>`}
      ${shown(same).map(({ id, loc, verdict }) => html`<h3>${verdict} ${urlText(loc)}</h3>${rowFacts(id, rows)}`)}
    </div>`
  }
  const { doubt } = rows.head
  const others = shown(await rows.where(isAlike, signal)).map(
    ({ loc, verdict }) => html`<li>${verdict} <a href="${addressOf({ words: loc })}">${urlText(loc)}</a></li>`,
  )
  return html`<div class="answer">
    <h3><span class="pill unlisted">${doubt ? 'Not found' : 'Not listed'}</span> ${urlText(url)}</h3>
    <p>${doubt || 'None of the sitemap files in this report lists this URL, so they do not tell search engines of it.'}</p>
    ${others.length > 0 && html`<p>These are spelled almost the same:</p><ul>${others}</ul>`}
  </div>`
}

function spellingOf(url: string): string {
  const href = parseUrl(url)?.href ?? url
  // Unlike in a search, letter case counts.
  return href.replace(/%(?!2F|3F|23|25)([0-7][0-9A-F])/g, (_, hex) => String.fromCharCode(Number.parseInt(hex, 16)))
}

/** The same for a page on any host, and with any query or usual ending. */
function keyOf(text: string): string {
  return pageKeyOf(text.replace(/^https?:\/\/[^/?#]*|[?#].*/gs, ''))
}
