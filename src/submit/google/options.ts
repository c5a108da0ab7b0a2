import { UsageError } from '../../model/errors.ts'
import { parseSite } from '../../model/site.ts'
import { quote } from '../../model/text.ts'
import { parseUrl } from '../../model/url.ts'
import { openTarget } from '../../site/open-target.ts'
import type { Target } from '../../site/target.ts'
import type { Notify } from '../api.ts'
import { parseProperty, propertiesOf, siteOfProperty } from './property.ts'
import { type Address, googleEndpoints } from './search-console.ts'

export interface GoogleOptions {
  /** Default: the property's. */
  readonly site?: string
  /** The index's URL, or its name under the site. Default: found as an audit finds it. */
  readonly sitemap?: string
  /** Default: the closest property that the account may use. */
  readonly property?: string
  readonly endpoint?: string
  /** Hears of waits, and of how the site was read. */
  readonly onNote?: Notify
}

export interface GoogleJob {
  readonly target: Target
  readonly sitemap?: string
  /** In the order in which to try them. */
  readonly addresses: readonly Address[]
  readonly notify: Notify
}

export async function openJob(options: GoogleOptions): Promise<GoogleJob> {
  const { onNote: notify = () => {} } = options
  const endpoints = googleEndpoints(options.endpoint)
  const property = options.property === undefined ? undefined : parseProperty(options.property)
  const named = parseSite(options.site ?? (property && siteOfProperty(property)))
  const target = await openTarget(named.url, options.site === undefined ? {} : { site: named.url })
  for (const note of target.notes) notify(note)
  const sitemap = options.sitemap === undefined ? undefined : sitemapUrl(options.sitemap, target)
  const properties = property ? [property] : propertiesOf(target.site)
  const addresses = endpoints.flatMap((endpoint) => properties.map((property) => ({ endpoint, property })))
  return { target, sitemap, addresses, notify }
}

function sitemapUrl(given: string, { site }: Target): string {
  const url = URL.canParse(given, site.url) ? parseUrl(new URL(given, site.url).href) : undefined
  if (url?.origin === site.origin && url.href !== site.url) return url.href
  throw new UsageError(`${quote(given)} is not a sitemap on ${site.origin}. Check --sitemap and --site.`)
}
