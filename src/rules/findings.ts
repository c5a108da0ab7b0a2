import { causeOf, examplesOf, sectionOfPlace } from '../model/examples.ts'
import { type Effect, type Finding, type Place, type Severity, worseEffect } from '../model/finding.ts'
import { withHints } from '../model/hint.ts'
import { detached, shorten, withoutPassword } from '../model/text.ts'
import type { Occurrence, Rule } from './rule.ts'
import type { Violation } from './verdict.ts'

const MOST_CAUSES = 3
/** Among this many occurrences, this many causes and as many sections are sought for the examples. */
const MOST_SEARCHED = 10_000
const MOST_KINDS = 10
const LONGEST_TEXT = 2000
export const SEVERITY_ORDER: readonly Severity[] = ['error', 'warning', 'info']

interface Tally {
  readonly rule: Rule
  readonly severity: Severity
  effect: Effect
  count: number
  /** The cause of the latest occurrence, which the next one mostly repeats. */
  latest?: Pick<Occurrence, 'message' | 'fix'>
  readonly files: Set<string>
  readonly messages: Set<string>
  readonly fixes: Set<string>
  /** The first ones, and the first of each cause and section. */
  readonly places: Place[]
  readonly causes: Set<string>
  readonly sections: Set<string>
}

/** Folds occurrences into one finding for each rule and severity, in bounded memory. */
export class Findings {
  private readonly tallies = new Map<string, Tally>()

  constructor(private readonly mostPlaces: number) {}

  add({ rule, severity, effect, occurrence }: Violation, place: Place): void {
    const tally = this.tallyOf(rule, severity)
    tally.count += occurrence.count ?? 1
    tally.files.add(place.file)
    tally.effect = worseEffect(tally.effect, effect)
    const isNewKind = tally.count <= MOST_SEARCHED && addKinds(tally, place, occurrence)
    if (isNewKind || tally.places.length < this.mostPlaces) tally.places.push(keepable(place, occurrence.detail))
    if (tally.latest && tally.latest.message === occurrence.message && tally.latest.fix === occurrence.fix) return
    tally.latest = occurrence
    const message = shorten(occurrence.message ?? rule.why, LONGEST_TEXT)
    if (tally.messages.size < MOST_CAUSES) tally.messages.add(message)
    if (tally.fixes.size < MOST_CAUSES && tally.messages.has(message)) {
      tally.fixes.add(withHints(occurrence.fix ?? rule.fix, occurrence.hints ?? rule.hints ?? []))
    }
  }

  /** The worst first, then the most frequent. */
  list(): Finding[] {
    return [...this.tallies.values()]
      .map(({ rule, severity, effect, count, files, messages, fixes, places }) => ({
        rule: rule.id,
        severity,
        effect,
        basis: rule.basis,
        count,
        unit: rule.unit ?? 'URL',
        files: files.size,
        message: joined(messages),
        fix: joined(fixes),
        places: examplesOf(places, this.mostPlaces, severity),
      }))
      .sort(byWeight)
  }

  private tallyOf(rule: Rule, severity: Severity): Tally {
    const key = severity === rule.severity ? rule.id : `${rule.id} ${severity}`
    let tally = this.tallies.get(key)
    if (!tally) {
      tally = {
        rule,
        severity,
        effect: 'none',
        count: 0,
        files: new Set(),
        messages: new Set(),
        fixes: new Set(),
        places: [],
        causes: new Set(),
        sections: new Set(),
      }
      this.tallies.set(key, tally)
    }
    return tally
  }
}

/** Gives whether the occurrence has a new cause, or lies in a new section. */
function addKinds({ causes, sections }: Tally, place: Place, occurrence: Occurrence): boolean {
  const before = causes.size + sections.size
  if (causes.size < MOST_KINDS) causes.add(causeOf({ detail: shorten(occurrence.detail ?? '', LONGEST_TEXT) }))
  if (sections.size < MOST_KINDS) sections.add(sectionOfPlace(place))
  return causes.size + sections.size > before
}

/** A sentence that several causes share stands once. */
function joined(texts: ReadonlySet<string>): string {
  return [...new Set([...texts].flatMap((text) => text.split(/(?<=\.) (?=[A-Z])/)))].join(' ')
}

function byWeight(first: Finding, second: Finding): number {
  return SEVERITY_ORDER.indexOf(first.severity) - SEVERITY_ORDER.indexOf(second.severity) || second.count - first.count
}

/** A place that is short, and shows no password. */
export function keepable(place: Place, detail: string | undefined): Place {
  const kept: Place = { ...place }
  if (place.loc) kept.loc = detached(shorten(withoutPassword(place.loc), 300))
  else delete kept.loc
  if (detail !== undefined) kept.detail = detached(shorten(detail, LONGEST_TEXT))
  return kept
}
