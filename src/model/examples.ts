import type { Place, Severity } from './finding.ts'
import { sectionOf } from './sections.ts'

/** URLs, paths, quoted values and numbers. */
const PARTICULARS = /(?<!\S)\S*\/\S*|"[^"]*"|\d[\d,.]*/g
const ORIGIN = /^https?:\/\/[^/]*/

/** What is wrong at a place, without what is particular to it. */
export function causeOf({ detail = '' }: Pick<Place, 'detail'>): string {
  return detail.replace(PARTICULARS, '').replace(/s\b/g, '')
}

export function sectionOfPlace({ loc = '' }: Place): string {
  return ORIGIN.test(loc) ? sectionOf(loc.replace(ORIGIN, ''), '/') : ''
}

/**
 * The `most` places to show, in their own order: the first of each cause, then the first of each section, then others.
 * An error may show twice as many, so that none of its causes is hidden.
 */
export function examplesOf(places: readonly Place[], most: number, severity: Severity): Place[] {
  const firstOfEach = (keyOf: (place: Place) => string): Place[] => {
    const keys = places.map(keyOf)
    return places.filter((_, index) => keys.indexOf(keys[index] as string) === index)
  }
  if (places.length <= most) return [...places]
  const ofCauses = firstOfEach(causeOf)
  const count = severity === 'error' ? Math.min(Math.max(most, ofCauses.length), most * 2) : most
  const chosen = new Set([...new Set([...ofCauses, ...firstOfEach(sectionOfPlace), ...places])].slice(0, count))
  return places.filter((place) => chosen.has(place))
}
