const TAKES_A_VALUE = /^(?:max-snippet|max-image-preview|max-video-preview|unavailable_after)$/

const EXPIRY = /unavailable_after\s*:\s*([^,]*\d[^,]*\d{4}[^,]*|\d{4}-[^,]*|[a-z ]+\d*,[^,]*)/

/** `content` is that of a robots meta tag. The `none` of `max-image-preview: none` is a value, and hides nothing. */
export function hasDirective(content: string, directive: 'noindex' | 'nofollow'): boolean {
  const words = content.toLowerCase().match(/[\w-]+(?::\s*[\w-]*)?/g) ?? []
  return words.some((word) => word === directive || word === 'none')
}

export function noindexIn(content: string): 'noindex' | 'unavailable_after' | undefined {
  if (hasDirective(content, 'noindex')) return 'noindex'
  return (expiryIn(content) ?? Number.POSITIVE_INFINITY) < Date.now() ? 'unavailable_after' : undefined
}

/** The time of an `unavailable_after`, in milliseconds. */
export function expiryIn(content: string): number | undefined {
  const expiry = EXPIRY.exec(content.slice(0, 1000).toLowerCase())?.[1] ?? ''
  // `Date.parse` finds a date in almost anything, so the text must hold a whole one.
  const time = /\d{4}|\d-[a-z]{3}-\d/.test(expiry) ? Date.parse(expiry.toUpperCase()) : Number.NaN
  return Number.isNaN(time) ? undefined : time
}

export function headerSaysNoindex(header?: string): boolean {
  return contentsOf(header).some((content) => noindexIn(content) !== undefined)
}

export function headerSaysNofollow(header?: string): boolean {
  return contentsOf(header).some((content) => hasDirective(content, 'nofollow'))
}

/** `X-Robots-Tag`, with repeated headers on lines of their own. What follows `bingbot:` is not for Googlebot. */
function contentsOf(header = ''): string[] {
  const lines = header === '' ? [] : header.toLowerCase().split('\n')
  return lines.map((line) => partsForGooglebot(line).join(','))
}

function partsForGooglebot(header: string): string[] {
  let applies = true
  return header.split(',').flatMap((part) => {
    const [prefix, name] = /^\s*([a-z*][\w-]*):/.exec(part) ?? []
    const namesAgent = prefix !== undefined && !TAKES_A_VALUE.test(name as string)
    if (namesAgent) applies = name === 'googlebot' || name === '*'
    return applies ? part.slice(namesAgent ? prefix.length : 0) : []
  })
}

const REFRESH_OPENING = /^\s*([\d.]+)[\s;,]+(?:url\s*=\s*)?/i
// A longer wait is a session time-out or a slide show, on a page that is there to be read.
const LONGEST_REDIRECT_SECONDS = 59

/** Where a meta refresh or a `Refresh` header leads, as written. Undefined when it only reloads the page. */
export function refreshTarget(content: string): string | undefined {
  const [prefix, seconds] = REFRESH_OPENING.exec(content) ?? []
  if (prefix === undefined || Number(seconds) > LONGEST_REDIRECT_SECONDS) return undefined
  const target = content.slice(prefix.length)
  return (/^['"]/.test(target) ? target.split(target[0] as string)[1] : target)?.trim() || undefined
}

const SETS_LOCATION = /\blocation(?:\.href)? ?=[^=]|\blocation\.(?:replace|assign)\(/
const LOCATION = String.raw`(?:(?:window|document|self|top)\.)*location`
const ONLY_SETS_LOCATION = new RegExp(
  String.raw`^${LOCATION}(?:(?:\.href)?=|\.(?:replace|assign)\()(["'\x60])([^"'\x60$]+)\1(?:\+${LOCATION}\.(?:search|hash))*\)?;?$`,
)
const LONGEST_STUB_SCRIPT = 2000

export function setsLocation(script: string): boolean {
  return SETS_LOCATION.test(script)
}

/** Where a script leads that does nothing else. One with a condition, such as a choice of language, is not judged. */
export function scriptTarget(script: string): string | undefined {
  if (script.length > LONGEST_STUB_SCRIPT) return undefined
  const code = script.replace(/^[ \t]*\/\/.*|<!--|-->/gm, '').replace(/\s+/g, '')
  return ONLY_SETS_LOCATION.exec(code)?.[2]?.replaceAll('\\/', '/')
}
