import { expiryIn, hasDirective, noindexIn, refreshTarget } from '../../../sitemap/formats/robots-directives.ts'
import type { PageFacts } from '../facts.ts'
import type { Attributes, Visitor } from './walk.ts'

/** Gathers what a page's tags say to a crawler. URLs are as written. */
export class PageTags implements Visitor {
  noindex: PageFacts['noindex']
  isNofollow = false
  expiresAt: number | undefined
  base: string | undefined
  refresh: string | undefined
  refreshInNoscript: string | undefined
  /** For each open element, whether it is a `<noscript>` or lies in one. */
  readonly #inNoscript: boolean[] = []

  open(name: string, attributes: Attributes): void {
    this.#inNoscript.push(name === 'noscript' || this.#inNoscript.at(-1) === true)
    if (name === 'meta') this.#readMeta(attributes)
    else if (name === 'base') this.base ??= attributes.href
  }

  text(): void {}

  close(): void {
    this.#inNoscript.pop()
  }

  #readMeta({ name, content = '', 'http-equiv': header }: Attributes): void {
    if (name && /^(?:robots|googlebot)$/i.test(name.trim())) {
      const directive = noindexIn(content)
      this.noindex ??= directive === 'noindex' ? 'meta tag' : directive
      this.isNofollow ||= hasDirective(content, 'nofollow')
      const time = expiryIn(content)
      if (time !== undefined) this.expiresAt = Math.min(time, this.expiresAt ?? time)
    } else if (header?.trim().toLowerCase() === 'refresh') {
      if (this.#inNoscript.at(-1)) this.refreshInNoscript ??= refreshTarget(content)
      else this.refresh ??= refreshTarget(content)
    }
  }
}
