import type { Effect, Place } from '../model/finding.ts'

/** What a finding is about. */
export interface Subject {
  /** Made only when needed. */
  place(): Place
  /** Hears what each reported fault does to the URLs that the subject stands for. */
  affect?(effect: Effect): void
}
