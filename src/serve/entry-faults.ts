import { type Group, mayBeEmpty, type Settings } from '../config/settings.ts'
import type { Entry } from '../model/entry.ts'
import { DataError } from '../model/errors.ts'
import { placeLine } from '../model/finding.ts'
import { countOf, shorten } from '../model/text.ts'
import type { InvalidEntry } from '../pipeline/intake.ts'
import type { Ledger } from '../pipeline/ledger.ts'
import { cannotLink } from './service.ts'

const MOST_NAMED = 3

// What fails a run of `generate` fails the served file.

export function refuseInvalid({ skipInvalid }: Settings, ledger: Ledger, invalid: readonly InvalidEntry[]): void {
  if (ledger.invalid === 0 || skipInvalid) return
  const named = invalid.slice(0, MOST_NAMED).map((entry) => `${entry.rule} at ${placeLine(entry)}`)
  const count = countOf(ledger.invalid, 'invalid entry', 'invalid entries')
  throw new DataError(`it has ${count}: ${named.join('; ')}. Repair the data, or set skipInvalid to serve the rest.`)
}

/** `generate` may link this page to its other versions, so a paged child would silently lack those links. */
export function refuseUnlinked({ site, locales }: Settings, group: Group, { loc, alternates }: Entry): void {
  if (!group.isLinked || alternates !== undefined) return
  const folder = loc.slice(site.url.length).split(/[/?]/, 1)[0]?.toLowerCase()
  if (locales.some(({ prefix }) => prefix.toLowerCase() === folder)) {
    throw new DataError(`${shorten(loc)} is in a locale's folder. ${cannotLink(group)}`)
  }
}

/** An error that a source swallows looks just like this. */
export function refuseEmpty(group: Group): void {
  if (mayBeEmpty(group)) return
  throw new DataError(`${group.label} gave no entries. If that can be right, set allowEmpty on it.`)
}
