// A parsed URL has one spelling for each address. The IPv4 ranges are the unrouted ones of RFC 6890, and IPv6 is
// public only in 2000::/3, less its documentation range.
const ADDRESS = /^[\d.]+$|^\[/
const PRIVATE_ADDRESS =
  /^(?:0|10|127|100\.(?:6[4-9]|[7-9]\d|1[01]\d|12[0-7])|169\.254|172\.(?:1[6-9]|2\d|3[01])|192\.(?:168|0\.[02])|198\.(?:1[89]|51\.100)|203\.0\.113|22[4-9]|2[3-5]\d)\.|^\[(?![23][0-9a-f]{3}:)|^\[2001:db8:/
// RFC 2606, RFC 6761, RFC 6762, RFC 8375 and ICANN's `.internal`.
const RESERVED_NAME = /(?:^|\.)(?:localhost|local|test|example|invalid|internal|home\.arpa|example\.(?:com|net|org))$/
const PLACEHOLDER =
  /(?:^|\.)your[-_]?(?:own[-_]?)?(?:domain|site|website|url|host|base[-_]?url)(?:[-_]?(?:name|here|url))?(?:\.|$)|[{}$]/

/** Why no crawler can reach a host, or undefined when it looks public. */
export function whyNotPublic(hostname: string): 'a private address' | 'a reserved name' | 'a placeholder' | undefined {
  const host = hostname.replace(/\.$/, '')
  if (ADDRESS.test(host)) return PRIVATE_ADDRESS.test(host) ? 'a private address' : undefined
  if (PLACEHOLDER.test(host)) return 'a placeholder'
  return RESERVED_NAME.test(host) || !host.includes('.') ? 'a reserved name' : undefined
}
