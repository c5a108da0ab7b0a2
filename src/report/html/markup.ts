import { printable, shorten } from '../../model/text.ts'
import { decodePath } from '../../model/url-encoding.ts'
import { shortUrl } from '../format.ts'
import { Phrase } from '../view/phrase.ts'

/** HTML that is safe as it stands. */
export class Markup {
  constructor(readonly text: string) {}
}

export type Content = Markup | Phrase | string | number | false | undefined | readonly Content[]

const LONGEST_LINK = 1000

/** A template in which every value is text, unless it is markup itself. Line breaks and their indents are dropped. */
export function html(parts: TemplateStringsArray, ...values: Content[]): Markup {
  return new Markup(parts.map((part, index) => part.replace(/\n\s*/g, '') + render(values[index])).join(''))
}

function render(content: Content): string {
  if (content instanceof Markup) return content.text
  if (content instanceof Phrase) return render(String(content))
  if (typeof content === 'object') return content.map(render).join('')
  if (content === false || content === undefined) return ''
  return printable(String(content)).replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`)
}

/** A link only for a whole, plain http(s) URL. Anything else is shown as text. */
export function link(url: string, label = url): Markup {
  const isPlain = /^https?:\/\/[^/?#@\\]+(?:[/?#]|$)/i.test(url) && printable(url) === url && URL.canParse(url)
  const isWhole = url.length <= LONGEST_LINK && !url.endsWith('...')
  const text = shorten(label, 200)
  return isPlain && isWhole ? html`<a href="${url}" rel="noreferrer">${text}</a>` : html`<span>${text}</span>`
}

/** Letters of any alphabet are shown as such. What is encoded of ASCII stays so, since that may be the fault. */
export function urlText(url: string): string {
  const letters = (run: string): string => (/[\p{C}\p{Z}]/u.test(decodePath(run)) ? run : decodePath(run))
  return shorten(url.replace(/(?:%[89a-f][0-9a-f])+/gi, letters), 300)
}

/** A URL of the site without its origin. A lone slash would mean nothing to the reader. */
export function pathText(url: string, site: string): string {
  const path = shortUrl(url, new URL(site).origin)
  return urlText(path === '/' ? url : path)
}

/** Our own sentences, which mark code with backticks. */
export function prose(text: string): Content {
  return text.split(/`([^`]+)`/).map((part, index) => (index % 2 === 1 ? html`<code>${part}</code>` : part))
}

/** For screen readers alone. */
export function spoken(text: string): Markup {
  return html`<span class="spoken">${text}</span>`
}

export function section(id: string, title: string, lead: Content, body: Content): Markup {
  return html`<section id="${id}" tabindex="-1" aria-labelledby="${id}-title">
    <h2 id="${id}-title">${title}</h2>${lead && html`<p class="lead">${lead}</p>`}${body}
  </section>`
}
