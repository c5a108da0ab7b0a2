// What a page's `<link>` elements and its `Link` header say of its canonical and its language versions.

import type { Alternate } from '../../model/entry.ts'
import { detached, shorten } from '../../model/text.ts'
import type { PageFacts } from './facts.ts'
import type { HeadLinks, Link } from './html/head.ts'
import { wordsOf } from './html/walk.ts'

type LinkFacts = Pick<PageFacts, 'canonical' | 'canonicalConflict' | 'alternates' | 'hreflangCutOff'>

/** Gives an absolute URL in its one spelling, by the page's `<base>` unless given another. */
type Resolve = (href: string | undefined, base?: string) => string | undefined

interface ResolvedLink extends Link {
  readonly url: string
}

const LINK = /<([^<>]*)>((?:"[^"]*"|[^"<])*)/g
const LINK_PARAMETER = /;\s*([\w*-]+)\s*=\s*(?:"([^"]*)"|([^\s;,]*))/g
/** Google ignores a canonical element that has one of these, since it then names a version of the page. */
const VERSION_ATTRIBUTES = ['hreflang', 'lang', 'media', 'type']

export function readLinks(url: string, head: HeadLinks, header: string | undefined, resolve: Resolve): LinkFacts {
  const resolveAll = (links: Link[], base?: string): ResolvedLink[] =>
    links.flatMap((link) => {
      const target = isCanonical(link) || isAlternate(link) ? resolve(link.attributes.href, base) : undefined
      return target === undefined ? [] : { url: target, ...link }
    })
  const links = [...resolveAll(head.links), ...resolveAll(linksInHeader(header), url)]
  const cutOff = `after ${head.endedBy}, which ends <head>`
  const { canonical, canonicalConflict } = canonicalOf(url, links.filter(isCanonical), cutOff)
  return { canonical, canonicalConflict, ...alternatesOf(url, links.filter(isAlternate), cutOff) }
}

/** The canonical and the hreflang links of a `Link` header, as written. */
export function declaredInHeader(header: string | undefined): Link[] {
  return linksInHeader(header).filter((link) => isCanonical(link) || isAlternate(link))
}

/** By RFC 8288. A link with an `anchor` is about another resource. */
function linksInHeader(header = ''): Link[] {
  return [...header.matchAll(LINK)].flatMap(([, href, text = '']) => {
    const parameters = [...text.matchAll(LINK_PARAMETER)].map(([, name = '', quoted, bare]) => [
      name.toLowerCase(),
      quoted ?? bare,
    ])
    // The first of a name counts, but each `hreflang` is a link of its own.
    const attributes = { ...Object.fromEntries(parameters.toReversed()), href }
    if (attributes.anchor) return []
    const codes = parameters.filter(([name]) => name === 'hreflang').map(([, code]) => code)
    return (codes.length > 0 ? codes : [undefined]).map(
      (hreflang): Link => ({ attributes: { ...attributes, hreflang }, place: 'head', isInHeader: true }),
    )
  })
}

function isCanonical({ attributes, isInHeader }: Link): boolean {
  if (!wordsOf(attributes.rel).includes('canonical')) return false
  return isInHeader || !VERSION_ATTRIBUTES.some((name) => attributes[name]?.trim())
}

function isAlternate({ attributes: { rel, hreflang, type } }: Link): boolean {
  return Boolean(hreflang?.trim()) && wordsOf(rel).includes('alternate') && (!type || /html/i.test(type))
}

/** Google takes no canonical from outside the head. But Next.js streams its own there, and it tells what the site means. */
function canonicalOf(url: string, links: ResolvedLink[], cutOff: string): Partial<LinkFacts> {
  const place = (['head', 'cut-off', 'body'] as const).find((place) => links.some((link) => link.place === place))
  const [first, second] = new Set(links.filter((link) => link.place === place).map((link) => link.url))
  if (first === undefined) return {}
  if (second !== undefined) {
    return { canonicalConflict: detached(`it names both ${shorten(first)} and ${shorten(second)}`) }
  }
  if (place === 'head') return { canonical: first }
  if (place === 'cut-off')
    return { canonical: first, canonicalConflict: detached(`its only canonical stands ${cutOff}`) }
  // One to another site came in with pasted content.
  const isOwn = new URL(first).origin === new URL(url).origin
  return { canonical: isOwn ? first : undefined, canonicalConflict: 'its only canonical stands in <body>' }
}

function alternatesOf(
  url: string,
  all: ResolvedLink[],
  cutOff: string,
): Pick<LinkFacts, 'alternates' | 'hreflangCutOff'> {
  // A set in the body that names the page was streamed, as by Next.js. Another came in with pasted content.
  const isStreamed = all.some((link) => link.place === 'body' && link.url === url)
  const links = all.filter(({ place }) => place !== 'body' || isStreamed)
  const alternates = new Map<string, Alternate>()
  for (const { attributes, url: href } of links) {
    const hreflang = detached(attributes.hreflang?.trim() ?? '')
    alternates.set(`${hreflang.toLowerCase()} ${href}`, { hreflang, href })
  }
  const inHead = new Set(links.filter(({ place }) => place === 'head').map((link) => link.url))
  const isCutOff = links.some((link) => link.place === 'cut-off' && !inHead.has(link.url))
  return {
    alternates: [...alternates.values()],
    hreflangCutOff: isCutOff ? detached(`its hreflang links stand ${cutOff}`) : undefined,
  }
}
