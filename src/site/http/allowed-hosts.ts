import { UsageError } from '../../model/errors.ts'
import { isSameOrTwinHost } from '../../model/site.ts'
import { quote } from '../../model/text.ts'

/** The same host or its `www` or bare twin, on the same port. The two schemes' default ports count as one. */
export function isSameSite(first: URL, second: URL): boolean {
  return first.port === second.port && isSameOrTwinHost(first.hostname, second.hostname)
}

/** Whether a URL may be contacted. An extra host without a port is allowed on every port. */
export function allowedHosts(target: URL, extraHosts: readonly string[]): (url: URL) => boolean {
  const extras = extraHosts.map(parseHost)
  return (url) =>
    isSameSite(url, target) ||
    extras.some(({ hostname, port }) => hostname === url.hostname && (port === '' || port === url.port))
}

function parseHost(text: string): URL {
  const address = /^https?:\/\//i.test(text) ? text : `http://${text.replace(/:443$/, '')}`
  if (URL.canParse(address) && !/[*,]/.test(text)) return new URL(address)
  throw new UsageError(`${quote(text)} is not a host. Give --allow-host once for each, as cdn.example.com.`)
}
