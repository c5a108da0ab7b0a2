import { formatNumber } from '../../model/text.ts'
import type { Fault, LimitName, MalformedCause } from './faults.ts'

const HARMLESS_CAUSES: readonly MalformedCause[] = ['bare-ampersand', 'control-character', 'outside-root']
const HOLDS_URLS = /(?:^|:)(?:urlset|sitemapindex|loc)$/
const LIMIT_TEXT: Record<LimitName, string> = {
  bytes: 'bytes after unpacking',
  depth: 'elements inside one another',
  valueLength: 'characters in one value',
  entryLength: 'characters in one entry',
  faults: 'faults',
  faultsInRow: 'faults in a row',
}

/** Whether the entries that were read may differ from those that the file's author listed. */
export function mayLoseUrls(fault: Fault): boolean {
  if (fault.type === 'malformed') return !HARMLESS_CAUSES.includes(fault.cause)
  if (fault.type === 'unknown-element') return HOLDS_URLS.test(fault.parent)
  if (fault.type === 'repeated-element') return /(?:^|:)loc$/.test(fault.name)
  return fault.type === 'limit' || fault.type === 'gzip-corrupt'
}

/** A fault in a few words. */
export function faultText(fault: Fault): string {
  switch (fault.type) {
    case 'malformed':
      return fault.detail
    case 'leading-whitespace':
      return 'blanks before the XML declaration'
    case 'not-utf8':
      return fault.encoding ? `the encoding ${fault.encoding}` : 'bytes that are not UTF-8'
    case 'wrong-namespace':
      return `a ${fault.found ? 'wrong' : 'missing'} ${fault.of} namespace`
    case 'unknown-element':
      return `${fault.name === '#text' ? 'stray text' : `an unknown <${fault.name}>`} in <${fault.parent}>`
    case 'repeated-element':
      return `a second <${fault.name}> in <${fault.parent}>`
    case 'element-order':
      return `<${fault.name}> after <${fault.after}>`
    case 'limit':
      return `over ${formatNumber(fault.most)} ${LIMIT_TEXT[fault.limit]}`
    case 'gzip-corrupt':
      return `gzip that does not unpack (${fault.detail})`
  }
}
