import type { Group, Settings } from '../config/settings.ts'
import { DataError } from '../model/errors.ts'
import { countOf } from '../model/text.ts'
import type { InvalidEntry } from '../pipeline/intake.ts'
import type { Ledger } from '../pipeline/ledger.ts'
import { placeText } from './problems.ts'

const MOST_NAMED = 3

// What fails a run of `generate` fails the served file.

export function refuseInvalid({ skipInvalid }: Settings, ledger: Ledger, invalid: readonly InvalidEntry[]): void {
  if (ledger.invalid === 0 || skipInvalid) return
  const named = invalid.slice(0, MOST_NAMED).map((entry) => `${entry.rule} at ${placeText(entry)}`)
  const count = countOf(ledger.invalid, 'invalid entry', 'invalid entries')
  throw new DataError(`it has ${count}: ${named.join('; ')}. Repair the data, or set skipInvalid to serve the rest.`)
}

export function mayBeEmpty({ allowEmpty, news }: Group): boolean {
  return allowEmpty === true || news !== undefined
}

/** An error that a source swallows looks just like this. */
export function refuseEmpty(group: Group): void {
  if (mayBeEmpty(group)) return
  throw new DataError(`${group.label} gave no entries. If that can be right, set allowEmpty on it.`)
}
