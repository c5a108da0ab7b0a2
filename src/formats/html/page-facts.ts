import type { Alternate } from '../../model/entry.ts'
import { detached } from '../../model/text.ts'
import { resolveLink } from './links.ts'
import { MainContent } from './main-content.ts'
import { DeclaredDates } from './modified.ts'
import { PageTags } from './tags.ts'
import { walkHtml } from './walk.ts'

/** What an HTML page tells a crawler. URLs are absolute, follow `<base>`, and are spelled as `parseUrl` does. */
export interface PageFacts {
  /** For all robots or for Googlebot, anywhere in the document. */
  noindex: boolean
  /** Where a meta refresh leads, when that is another URL. */
  redirect?: string
  /** Absent when the page names none, or several that differ. */
  canonical?: string
  /** Its hreflang links. */
  alternates: Alternate[]
  /** The declared modified date as written, valid or not. */
  modified?: string
  title: string
  /** The text of the first `<h1>`. */
  heading: string
  /** Without scripts, it shows no text and no media. */
  isEmptyShell: boolean
  /** On request: the URLs that it links to, each once. */
  links?: string[]
  /** On request: a hash of the main content. */
  contentHash?: string
}

export interface WantedFacts {
  links?: boolean
  contentHash?: boolean
}

/** Reads the page that stands at the absolute `url`, in one pass. Any text is accepted. */
export function readPageFacts(html: string, url: string, wanted: WantedFacts = {}): PageFacts {
  const tags = new PageTags()
  const dates = new DeclaredDates()
  const content = wanted.contentHash ? new MainContent() : undefined
  walkHtml(html, content ? [tags, dates, content] : [tags, dates])

  const base = (tags.base !== undefined && resolveLink(tags.base, url)) || url
  const resolveAll = (hrefs: string[]): string[] => [
    ...new Set([...new Set(hrefs)].flatMap((href) => resolveLink(href, base) ?? [])),
  ]
  const canonicals = resolveAll(tags.canonicals)
  const canonical = canonicals.length === 1 ? canonicals[0] : undefined
  const redirect = tags.redirect && resolveLink(tags.redirect, base)
  const modified = dates.modified(canonical ?? url)
  return {
    noindex: tags.noindex,
    redirect: redirect === resolveLink(url, url) ? undefined : redirect,
    canonical,
    alternates: tags.alternates.flatMap(({ hreflang, href }) =>
      resolveAll([href]).map((resolved) => ({ hreflang: detached(hreflang), href: resolved })),
    ),
    modified: modified && detached(modified),
    title: detached(tags.title.trim()),
    heading: detached(tags.heading.trim()),
    isEmptyShell: tags.isEmptyShell,
    links: wanted.links ? resolveAll(tags.links) : undefined,
    contentHash: content?.hash,
  }
}
