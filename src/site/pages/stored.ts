// What is kept of a page so that it need not be read twice, and when a 304 may stand for it.

import { stableHash } from '../../model/fingerprints.ts'
import { expiryIn } from '../../sitemap/formats/robots-directives.ts'
import { classify, whyUnproven } from './classify.ts'
import type { PageFacts, PageHeaders } from './facts.ts'
import { isBotChallenge } from './headers.ts'
import { mainHashOf, type Outline, outlineOf } from './outline.ts'
import { declaredInHeader } from './page-links.ts'
import type { Judged } from './probes.ts'
import type { Stop } from './redirects.ts'

/** Pages by the address that was asked for. */
export interface PageStore {
  /** `isCurrent`: this audit has read it, perhaps before it was stopped. An earlier reading comes only with `validators`. */
  get(url: string, address: string): (StoredPage & { readonly isCurrent: boolean }) | undefined
  set(address: string, stored: StoredPage): void
  /** The earlier reading still holds. */
  confirm(address: string): void
  /** Where a redirect led in this audit. */
  stopAt(url: string): Stop | undefined
  addStop(stop: Stop): void
}

export interface StoredPage {
  /** With its `assets`, since robots.txt may change. */
  readonly page: PageFacts
  /** Absent for a page that must be read in full each time. */
  readonly validators?: Validators
  /** Present for HTML that has `validators`. */
  readonly outline?: Outline
}

/** What a 304 must agree with. */
export interface Validators {
  readonly etag?: string
  readonly lastModified?: string
  /** A hash of what the reply's headers said of the page. */
  readonly headersHash?: number
  /** When an `unavailable_after` takes effect, in milliseconds. */
  readonly expiresAt?: number
}

export const NOT_MODIFIED = 304
// It goes back in a request as it came.
const FITS_IN_HEADER = /^[ -~\x80-\xff]{1,256}$/

export function storedPageOf({ page, compared }: Judged, headers: PageHeaders = {}): StoredPage {
  const validators = validatorsOf(page, headers)
  if (!compared) return { page, validators: page.isHtml ? undefined : validators }
  const { shown, references } = compared
  const outline = validators && outlineOf(page, shown, references)
  return {
    page: { ...page, mainHash: mainHashOf(page, shown, references) },
    validators: outline && validators,
    outline,
  }
}

/** Undefined for a page that is not plainly served, or whose server gives none. */
function validatorsOf(page: PageFacts, headers: PageHeaders): Validators | undefined {
  const isPlain = page.status === 200 && !page.redirect && !page.hasNoindexHeader && !page.nonPage && !page.rendering
  const usable = (name: string): string | undefined => FITS_IN_HEADER.exec(headers[name] ?? '')?.[0]
  const [etag, lastModified] = [usable('etag'), usable('last-modified')]
  if (!isPlain || !(etag || lastModified)) return undefined
  return { etag, lastModified, headersHash: headersHashOf(headers), expiresAt: expiryOf(page, headers) }
}

/** Undefined once the page has expired. */
export function conditionsOf({ etag, lastModified, expiresAt }: Validators): Record<string, string> | undefined {
  if (expiresAt !== undefined && expiresAt <= Date.now()) return undefined
  return { ...(etag && { 'if-none-match': etag }), ...(lastModified && { 'if-modified-since': lastModified }) }
}

/**
 * Whether the headers of a 304 fit the stored page. A server may answer 304 for any file that is not newer, as after a
 * rollback, and a change to its settings leaves its files as they were.
 */
export function agreesWith({ page, validators = {} }: StoredPage, headers: PageHeaders): boolean {
  // A server that compresses marks its tag as weak, and does not compress a 304.
  const isSame = (now: string | undefined, before: string | undefined): boolean =>
    !now || !before || now.replace(/^W\//, '') === before.replace(/^W\//, '')
  return (
    isSame(headers.etag, validators.etag) &&
    isSame(headers['last-modified'], validators.lastModified) &&
    headersHashOf(headers) === validators.headersHash &&
    (headers['content-type']?.toLowerCase().includes(page.otherType ?? 'html') ?? true) &&
    !isBotChallenge(headers, '')
  )
}

/** A URL that may be private is kept only if it gives a page that anyone could find in search. */
export function isPlainlyPublic(page: PageFacts): boolean {
  const kind = classify(page)
  return (kind === 'indexable' || kind === 'respelled') && !page.isEmptyShell && !whyUnproven(page)
}

/** Only of the parts that matter, since many servers leave their other headers out of a 304. */
function headersHashOf({ link, refresh, 'x-robots-tag': robots = '' }: PageHeaders): number | undefined {
  const parts = [...declaredInHeader(link), refresh, /noindex|none|unavailable_after/i.test(robots) && robots]
  return parts.some(Boolean) ? stableHash(JSON.stringify(parts)) : undefined
}

function expiryOf({ expiresAt }: PageFacts, { 'x-robots-tag': robots = '' }: PageHeaders): number | undefined {
  const times = [expiresAt, ...robots.split(/\n|(?=unavailable_after)/i).map(expiryIn)]
  const coming = times.filter((time): time is number => time !== undefined && time > Date.now())
  return coming.length > 0 ? Math.min(...coming) : undefined
}
