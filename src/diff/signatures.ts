import { parseW3cDate } from '../model/date.ts'
import type { Entry } from '../model/entry.ts'
import { Fingerprint } from '../model/fingerprints.ts'
import { parseUrl } from '../model/url.ts'

// Each signature is 32 bits that stand for what a part means, not for how a tool spells it. 0 is an absent part.

const print = new Fingerprint()

export function lastmodSignature({ lastmod }: Entry): number {
  if (!lastmod) return 0
  const time = parseW3cDate(lastmod)
  return Number.isNaN(time) ? hashOf(lastmod) : (time / 1000) >>> 0 || 1
}

export function hintsSignature({ changefreq, priority }: Entry): number {
  if (!changefreq && !priority) return 0
  return hashOf(`${changefreq?.toLowerCase() ?? ''} ${priority ? numberOr(priority) : ''}`)
}

/** A sum, so that neither the order of the members nor their spread over several entries counts. */
export function extensionsSignature({ alternates, images, videos, news, foreign }: Entry): number {
  let sum = 0
  if (alternates) for (const { hreflang, href } of alternates) sum += hashOf(hreflang.toLowerCase() + hrefOr(href))
  if (images) for (const image of images) sum += hashOf(image.other ? canonical(image) : hrefOr(image.loc))
  if (videos) for (const video of videos) sum += hashOf(canonical(video))
  if (foreign) for (const element of foreign) sum += hashOf(canonical(element))
  if (news) sum += hashOf(canonical(news))
  return sum >>> 0
}

function hashOf(text: string): number {
  return print.of(text).low >>> 0 || 1
}

function hrefOr(text: string): string {
  return parseUrl(text)?.href ?? text
}

function numberOr(text: string): number | string {
  return Number.isNaN(Number(text)) ? text : Number(text)
}

function canonical(member: object): string {
  return JSON.stringify(member, (key, value: unknown) => {
    if (typeof value === 'string') return canonicalValue(key, value)
    if (typeof value !== 'object' || value === null || Array.isArray(value)) return value
    return Object.fromEntries(Object.entries(value).sort(([first], [second]) => (first < second ? -1 : 1)))
  })
}

function canonicalValue(key: string, text: string): number | string {
  if (/loc$|Info$/i.test(key)) return hrefOr(text)
  if (/Date$|At$/.test(key)) return parseW3cDate(text) || text
  return key === 'rating' ? numberOr(text) : text
}
