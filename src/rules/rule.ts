import type { Basis, Effect, Finding, Place, PlainWords, Severity } from '../model/finding.ts'
import type { UrlMap } from '../model/fingerprints.ts'
import type { Hint } from '../model/hint.ts'
import type { Site } from '../model/site.ts'
import type { AuditEvents } from './audit-events.ts'
import type { ChangeEvents, EntryEvents, Subject } from './events.ts'

/** What a job must have looked at, besides the entry or file in hand, before it can say that a rule did not fire. */
export type Need = 'all-entries' | 'page' | 'unlisted-pages' | 'evidence' | 'counts'

/** What jobs and reports ask about a rule, so that none of them tests an id. */
export interface RuleTraits {
  readonly needs?: Need
  /** It judges entries, and also the pages that are read. An occurrence says which: see `isInPage`. */
  readonly alsoJudgesPages?: true
  /** Evidence that is silent on a URL does not show that this fault is gone. */
  readonly needsProofOfFix?: true
  /** It is about URLs whether they are listed or not, so leaving the sitemap changes nothing. */
  readonly isBeyondSitemap?: true
  /** Its finding counts clicks that are gone already. As an error, it leads the report. */
  readonly isLostTraffic?: true
  /** Its finding gives the clicks of its URLs, though it drops no listed one. */
  readonly countsClicks?: true
  /** The fault lies in how the URL is written, so a repair gives another URL. */
  readonly isInSpelling?: true
  /** The fault keeps a file from being read, so nobody knows the URLs that it touches. */
  readonly hidesUrls?: true
  /** Writing refuses such an entry whatever the severity is set to, because the file would break the schema. */
  readonly breaksSchema?: boolean
  /** What the fault tells a sitemap that is made from an audit's record. With none, the URL stays. */
  readonly repair?: 'gone' | 'no-file' | 'noindex' | 'blocked' | 'canonical' | 'date'
  /** Writing does not load it, though it loads the other rules of its folder. */
  readonly auditOnly?: true
  /** It hears each event after the other rules of its folder. */
  readonly runsLast?: true
  /** It has no effect on a URL, yet Google may count fewer URLs than are listed. */
  readonly lowersGoogleCount?: true
  /** A finding is about the whole site, whatever it counts. So is that of every rule that needs counts. */
  readonly isAboutSite?: true
  /** Its finding says that the sitemap lists far fewer URLs than before. */
  readonly isShrinkage?: true
  /** One finding drops some URLs, and puts others at risk. */
  readonly hasMixedEffect?: true
  /** What a finding costs, in a sentence, where a count of listed URLs would not tell. */
  readonly consequence?: string
  /** Ends a headline with no fault: "No fault found, but Google did not visit 5 of the 9 URLs listed". */
  readonly caveat?: string
}

/** A rule is one file in the folder of its subject. `npm run docs` adds it to the lists and the manual. */
export interface Rule extends RuleTraits {
  readonly id: string
  readonly severity: Severity
  /** What the fault does to the URLs it touches. Default: nothing. */
  readonly effect?: Effect
  readonly basis: Basis
  /** What a finding counts. Default: URLs. */
  readonly unit?: Finding['unit']
  /** When it fires, in one sentence. */
  readonly when: string
  /** Why it matters; the finding's message unless a report gives a closer one. */
  readonly why: string
  readonly fix: string
  readonly plain: PlainWords
  /** Options that a finding names after its fix. */
  readonly hints?: readonly Hint[]
  /** Called once for each run. Handlers are synchronous and do no I/O. */
  create(context: RuleContext): Handlers
}

export interface RuleEvents extends EntryEvents, ChangeEvents, AuditEvents {
  /** Everything has been read. A rule that reasons from absence stays quiet unless `isComplete`. */
  end: {
    readonly isComplete: boolean
    /** The other hosts whose hreflang links are all known. */
    readonly otherOrigins?: readonly string[]
  }
}

export type Handlers = { readonly [Name in keyof RuleEvents]?: (facts: RuleEvents[Name]) => void }

export interface RunFacts {
  readonly job: 'write' | 'read'
  readonly site: Site
  /** The site's other domains, whose entries the run sees too. */
  readonly domains?: readonly Site[]
  /** False when the site was only taken from the sitemap's own URLs. */
  readonly isSiteNamed: boolean
  readonly now: number
  /** Gives a list that takes little memory, for a rule that judges entries only at the end. Only an audit has it. */
  readonly createList?: <Item>() => LongList<Item>
}

export interface LongList<Item> {
  /** `characters` is about how much text the item holds. */
  add(item: Item, characters: number): void
  batches(): Iterable<Item[]>
}

export interface RuleContext extends RunFacts {
  /** The URLs so far. Writing fills it with those it accepts. In an audit, the rules that need it do. */
  readonly listed: UrlMap
  report(subject: Subject, occurrence?: Occurrence): void
}

/** What sets one occurrence apart from the rule's general text. */
export interface Occurrence {
  /** The cause. Occurrences share one finding, so the values of a single entry belong in `detail`. */
  readonly message?: string
  readonly fix?: string
  readonly hints?: readonly Hint[]
  /** Shown beside the place. */
  readonly detail?: string
  /** Of a rule that `alsoJudgesPages`: the fault is the page's, not its entry's. */
  readonly isInPage?: true
  /** The fault shows only in an audit that reads this page too. */
  readonly otherPage?: string
  /** How many units this occurrence stands for. Default: 1. */
  readonly count?: number
  /** Where the rule itself says that a case is milder. The user's setting still wins. */
  readonly severity?: Severity
  readonly effect?: Effect
}

export type RuleSettings = Readonly<Record<string, Severity | 'off'>>

export function defineRule(rule: Rule): Rule {
  return rule
}

/** A subject whose place is already known. */
export function at(place: Place, number?: number): Subject {
  return { place: () => place, number }
}
