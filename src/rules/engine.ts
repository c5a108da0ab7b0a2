import { type Finding, MOST_PLACES, type Place } from '../model/finding.ts'
import { UrlMap } from '../model/fingerprints.ts'
import type { EntryFacts, Subject, UrlFacts } from './events.ts'
import { Findings } from './findings.ts'
import type { Handlers, Occurrence, Rule, RuleEvents, RuleSettings, RunFacts } from './rule.ts'
import { SOUND, type Verdict, type Violation, verdictOf } from './verdict.ts'

export interface EngineOptions extends Omit<RunFacts, 'job' | 'now'>, Partial<Pick<RunFacts, 'job' | 'now'>> {
  readonly rules: readonly Rule[]
  readonly settings?: RuleSettings
  readonly listed?: UrlMap
  readonly mostPlaces?: number
  /** For a job that keeps more of each violation than findings do. It has no say in the verdict. */
  readonly log?: (violation: Violation, place: Place) => void
}

type Listener<Facts> = (facts: Facts) => void
type Listeners = { [Name in keyof RuleEvents]?: Listener<RuleEvents[Name]>[] }

const PLAIN_OCCURRENCE: Occurrence = {}

/** Runs the same rule objects for writing and for auditing, and gathers what they report. */
export class RuleEngine {
  private readonly listeners: Listeners = {}
  private readonly collected: Findings
  /** Of the check that is under way. */
  private readonly violations: Violation[] = []
  private hearLate: ((violation: Violation) => void) | undefined

  constructor(options: EngineOptions) {
    const { job = 'read', now = Date.now(), site, domains, isSiteNamed, createList } = options
    const listed = options.listed ?? new UrlMap(site.origin)
    this.collected = new Findings(options.mostPlaces ?? MOST_PLACES)
    for (const rule of options.rules) {
      const isBinding = job === 'write' && rule.breaksSchema === true
      const setting = isBinding ? 'error' : options.settings?.[rule.id]
      if (setting === 'off') continue
      const report = (subject: Subject, occurrence = PLAIN_OCCURRENCE): void => {
        const severity = setting ?? occurrence.severity ?? rule.severity
        const effect = occurrence.effect ?? rule.effect ?? 'none'
        const violation = { rule, severity, effect, subject, occurrence }
        const place = subject.place()
        this.collected.add(violation, place)
        options.log?.(violation, place)
        if (this.hearLate) this.hearLate(violation)
        else this.violations.push(violation)
      }
      this.subscribe(rule.create({ job, site, domains, isSiteNamed, now, createList, listed, report }))
    }
  }

  emit<Name extends Exclude<keyof RuleEvents, 'end'>>(name: Name, facts: RuleEvents[Name]): Verdict {
    notify(this.listeners[name] as Listener<RuleEvents[Name]>[] | undefined, facts)
    return this.takeVerdict()
  }

  /** False when the rules about an event are all off, so that nobody needs to gather its facts. */
  hears(name: keyof RuleEvents): boolean {
    return this.listeners[name] !== undefined
  }

  /** Emits the events that apply to one page entry. */
  checkEntry(facts: EntryFacts): Verdict {
    const { entry, url } = facts
    const { listeners } = this
    if (url === undefined) {
      notify(listeners.noUrl, facts)
    } else {
      notify(listeners.url, facts as UrlFacts)
      if (!url.isPlain) notify(listeners.unusualUrl, facts as UrlFacts)
    }
    if (entry.lastmod !== undefined) notify(listeners.lastmod, facts)
    if (entry.changefreq !== undefined || entry.priority !== undefined) notify(listeners.hints, facts)
    if (entry.alternates !== undefined) notify(listeners.alternates, facts)
    if (entry.images !== undefined || entry.videos !== undefined) notify(listeners.media, facts)
    if (entry.news !== undefined) notify(listeners.news, facts)
    return this.takeVerdict()
  }

  /** Emits the events that apply to one child of an index. */
  checkChild(facts: EntryFacts): Verdict {
    const { listeners } = this
    if (facts.url === undefined) notify(listeners.noUrl, facts)
    else notify(listeners.childUrl, facts as UrlFacts)
    if (facts.url?.isPlain === false) notify(listeners.unusualUrl, facts as UrlFacts)
    if (facts.entry.lastmod !== undefined) notify(listeners.childLastmod, facts)
    return this.takeVerdict()
  }

  /** Runs the rules that need to have seen every entry. They can fire a million times, so `hear` gets one at a time. */
  finish(isComplete: boolean, hear: (violation: Violation) => void = () => {}, otherOrigins?: readonly string[]): void {
    this.hearLate = hear
    notify(this.listeners.end, { isComplete, otherOrigins })
    this.hearLate = undefined
  }

  findings(): Finding[] {
    return this.collected.list()
  }

  private takeVerdict(): Verdict {
    return this.violations.length === 0 ? SOUND : verdictOf(this.violations.splice(0))
  }

  private subscribe(handlers: Handlers): void {
    const listeners = this.listeners as Record<string, unknown[] | undefined>
    for (const [name, handler] of Object.entries(handlers)) listeners[name] = [...(listeners[name] ?? []), handler]
  }
}

function notify<Facts>(listeners: readonly Listener<Facts>[] | undefined, facts: Facts): void {
  if (listeners !== undefined) for (const listener of listeners) listener(facts)
}
