import type { FaultFacts, LimitName } from './faults.ts'
import { READ_LIMITS } from './limits.ts'
import type { ReadEnding } from './types.ts'

/** Unwinds a read that cannot go on. It never leaves the reader, whose result carries `ending`. */
export class Interruption extends Error {
  readonly ending: ReadEnding
  /** To be reported where the text ends, since the bytes know no lines. */
  readonly fault: FaultFacts | undefined

  constructor(ending: ReadEnding, fault?: FaultFacts) {
    super(ending.reason)
    this.ending = ending
    this.fault = fault
  }
}

export function limitFault(limit: LimitName): FaultFacts {
  return { type: 'limit', limit, most: READ_LIMITS[limit] }
}

export function tooManyBytes(): Interruption {
  return new Interruption({ reason: 'limit' }, limitFault('bytes'))
}
