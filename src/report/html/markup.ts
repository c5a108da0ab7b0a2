import { printable, shorten } from '../../model/text.ts'
import { shortUrl } from '../format.ts'
import { Phrase, UrlCount } from '../view/phrase.ts'
import { addressOf } from './address.ts'
import { inLetters } from './letters.ts'

/** HTML that is safe as it stands. */
export class Markup {
  constructor(readonly text: string) {}
}

export type Content = Markup | Phrase | UrlCount | string | number | false | undefined | readonly Content[]

const LONGEST_LINK = 1000
/** On a phone, this many numbers fit in a line under their name. A wider table scrolls, and a narrower one fits as it is. */
const STACKED = { fewest: 3, most: 5 }

/** A template in which every value is text, unless it is markup itself. Line breaks and their indents are dropped. */
export function html(parts: TemplateStringsArray, ...values: Content[]): Markup {
  return new Markup(parts.map((part, index) => part.replace(/\n\s*/g, '') + render(values[index])).join(''))
}

function render(content: Content): string {
  if (content instanceof Markup) return content.text
  if (content instanceof Phrase) return render(content.parts)
  // The page's script makes a link of it, since only that can show the URLs.
  if (content instanceof UrlCount)
    return html`<a class="count" data-href="${addressOf(content.filter)}">${content.text}</a>`.text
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

export function urlText(url: string): string {
  return shorten(inLetters(url), 300)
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

/** The parts of one bar, by their classes. */
export function segments(counts: Record<string, number>): Content {
  return Object.entries(counts).map(([kind, count]) => count > 0 && html`<i class="${kind}" style="flex:${count}"></i>`)
}

/** A table whose rows are each a name and its numbers. */
export function numbers([first, ...headings]: string[], rows: Content[][]): Markup {
  const line = ([name, ...cells]: Content[]): Markup =>
    html`<tr><th scope="row">${name}</th>${cells.map((cell) => html`<td class="number">${cell}</td>`)}</tr>`
  const stacks = headings.length >= STACKED.fewest && headings.length <= STACKED.most
  return html`<div class="numbers ${stacks && 'stacks'}" role="group" aria-label="Numbers by ${first}" tabindex="0"><table>
    <thead><tr><th scope="col">${first}</th>${headings.map((name) => html`<th scope="col" class="number">${name}</th>`)}</tr></thead>
    <tbody>${rows.map(line)}</tbody>
  </table></div>`
}

export function section(id: string, title: string, lead: Content, body: Content): Markup {
  return html`<section id="${id}" tabindex="-1" aria-labelledby="${id}-title">
    <h2 id="${id}-title">${title}</h2>${lead && html`<p class="lead">${lead}</p>`}${body}
  </section>`
}
