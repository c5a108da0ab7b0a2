import ipaddr from 'ipaddr.js'

// RFC 2606, RFC 6761, RFC 6762, RFC 8375 and ICANN's `.internal`.
const RESERVED_NAME = /(?:^|\.)(?:localhost|local|test|example|invalid|internal|home\.arpa|example\.(?:com|net|org))$/
const PLACEHOLDER =
  /(?:^|\.)your[-_]?(?:own[-_]?)?(?:domain|site|website|url|host|base[-_]?url)(?:[-_]?(?:name|here|url))?(?:\.|$)|[{}$]/

/** Why no crawler can reach a host, or undefined when it looks public. */
export function whyNotPublic(hostname: string): 'a private address' | 'a reserved name' | 'a placeholder' | undefined {
  const host = hostname.replace(/^\[|\]$|\.$/g, '')
  if (ipaddr.isValid(host)) return ipaddr.process(host).range() === 'unicast' ? undefined : 'a private address'
  if (PLACEHOLDER.test(host)) return 'a placeholder'
  return RESERVED_NAME.test(host) || !host.includes('.') ? 'a reserved name' : undefined
}
