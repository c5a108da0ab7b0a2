import type { Effect } from '../model/finding.ts'

/** An effect as a number, so that the worst of two is the larger. */
export const HARM = { none: 0, 'at-risk': 1, dropped: 2 } as const satisfies Record<Effect, number>

export type Harm = (typeof HARM)[Effect]

export function worse(first: Harm, second: Harm): Harm {
  return first > second ? first : second
}
