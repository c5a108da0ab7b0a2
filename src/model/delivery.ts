/** A URL that redirected. */
export interface Hop {
  readonly url: string
  readonly status: number
}

/** Why a request gave no reply, or not all of one. */
export interface Failure {
  /**
   * `not-allowed`: on a host, or outside the folder, that may be read. `stopped`: the user stopped the audit.
   * `encoding`: it cannot be decompressed.
   */
  readonly kind: 'timeout' | 'network' | 'not-allowed' | 'stopped' | 'redirects' | 'encoding'
  /** A few words without a full stop, such as `no reply within 30 s`. */
  readonly message: string
}

export interface Outcome {
  readonly status: number | undefined
  readonly failure?: Failure
}

/** Whether a request that went wrong might go right next time. */
export function isTransient({ status = 0, failure }: Outcome): boolean {
  if (failure) return failure.kind !== 'redirects' && failure.kind !== 'encoding'
  return status >= 500 || status === 429 || status === 408
}

/** The failure was our choice, so it says nothing about the site. */
export function isOwnChoice(failure: Failure | undefined): boolean {
  return failure?.kind === 'not-allowed' || failure?.kind === 'stopped'
}

export function outcomeText({ status, failure }: Outcome): string {
  return failure?.message ?? `answers ${status}`
}

/** `/a (308) -> /en/a`, with the first URL's origin left off. */
export function chainText(redirects: readonly Hop[], finalUrl: string): string {
  const { origin } = new URL(redirects[0]?.url ?? finalUrl)
  const short = (url: string): string => (url.startsWith(`${origin}/`) ? url.slice(origin.length) : url)
  return [...redirects.map(({ url, status }) => `${short(url)} (${status})`), short(finalUrl)].join(' -> ')
}

/** For a file that Mapwright writes. A gzipped one is sent as it is, with no `Content-Encoding`. */
export function contentTypeOf(name: string): string {
  if (name.endsWith('.gz')) return 'application/gzip'
  if (name.endsWith('.css')) return 'text/css; charset=utf-8'
  return `${name.endsWith('.xml') ? 'application/xml' : 'text/plain'}; charset=utf-8`
}

export const TEMPORARY_REDIRECTS: ReadonlySet<number | undefined> = new Set([302, 303, 307])
