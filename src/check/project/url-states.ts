import { LIMITS } from '../../model/limits.ts'
import { shorten, withoutPassword } from '../../model/text.ts'
import { parseUrl } from '../../model/url.ts'
import { traitsOf } from '../../rules/all-rules.ts'
import type { RuleTraits } from '../../rules/rule.ts'
import { LISTED_VERDICTS, type ListedVerdict, type UrlVerdict } from '../../sitemap/record/rows.ts'
import type { CheckedSite } from '../audit/check-site.ts'
import type { UrlChanges } from '../audit/report.ts'
import type { Project } from './project.ts'

/** The best first. */
const LISTED: readonly UrlVerdict[] = LISTED_VERDICTS

/** What the latest check says of a URL. Equal states are one object, so a million URLs cost little. */
export interface UrlState {
  readonly verdict: UrlVerdict
  /** With spaces between. */
  readonly rules: string
  /** Some audit has read its page. */
  readonly isRead: boolean
}

/** The text under which a project knows a URL. */
export function storedUrlOf(loc: string): string {
  return withoutPassword(shorten(parseUrl(loc)?.href ?? loc, 2 * LIMITS.locLength))
}

/** Each URL's state before this audit and after it. A URL of which the audit saw nothing keeps its state. */
export class UrlStates {
  /** The ids of the URLs that have left the sitemap. */
  readonly delisted: number[] = []
  /** How many entries have a page that was ever read. */
  read = 0
  /** By the URL's id. */
  private readonly before: (UrlState | undefined)[]
  private readonly now: (UrlState | undefined)[]
  private readonly states = new Map<string, UrlState>()

  constructor(
    private readonly project: Project,
    site: CheckedSite,
  ) {
    // An array that is filled out of order would become a slow dictionary.
    const { size } = project.urls
    this.before = Array.from({ length: size + 1 })
    this.now = Array.from({ length: size + 1 })
    const sql = 'SELECT url_id AS id, verdict, rules, is_read AS isRead, max(audit_id) FROM url_states GROUP BY url_id'
    for (const { id, verdict, rules, isRead } of project.rows<UrlState & { id: number }>(sql)) {
      this.before[id] = this.stateOf(verdict, rules, Boolean(isRead))
    }
    this.addListed(site)
    // A URL that was not met may be in a file that could not be read.
    for (const [id, before] of site.hasSeenAll ? this.before.entries() : []) {
      if (!isListed(before) || this.now[id]) continue
      this.delisted.push(id)
      this.now[id] = this.stateOf('delisted', '', before.isRead)
    }
    this.addUnlisted(site)
  }

  /** Undefined unless the URL has left the sitemap since the last audit. */
  formerRulesOf(id: number): string[] | undefined {
    if (this.now[id]?.verdict !== 'delisted') return undefined
    const rules = this.before[id]?.rules
    return rules ? rules.split(' ') : []
  }

  changes(): UrlChanges {
    const changes = { added: 0, delisted: this.delisted.length, broken: 0, repaired: 0, found: 0 }
    for (const [id, now] of this.now.entries()) {
      const before = this.before[id]
      if (!isListed(now)) continue
      if (!isListed(before)) changes.added++
      const change = changeOf(before, now)
      if (change) changes[change]++
    }
    return changes
  }

  save(): void {
    const { project } = this
    for (const [id, now] of this.now.entries()) {
      if (!now || now === this.before[id]) continue
      project.run(
        'INSERT INTO url_states VALUES (?, ?, ?, ?, ?)',
        id,
        project.audit.id,
        now.verdict,
        now.rules,
        now.isRead,
      )
    }
  }

  private addListed({ record, files, accounts }: CheckedSite): void {
    for (const { loc, number, file } of record.entries(files)) {
      if (loc === '') continue
      const id = this.project.urls.add(storedUrlOf(loc))
      const [before, other] = [this.before[id], this.now[id]]
      const page = record.pageOf(number)
      const isReadNow = page !== undefined && page.whyUnjudged === undefined
      const isRead = isReadNow || before?.isRead === true || other?.isRead === true
      const judged = accounts.judge(number, file)
      // A fault of its file that does it no harm is no news of this URL.
      const harmful = judged.faults.touches.filter(({ effect }) => effect !== 'none').map(({ rule }) => rule)
      const rules = new Set([...record.faultsOf(number).rules, ...harmful, ...(other?.rules.split(' ') ?? [])])
      rules.delete('')
      const staysConfirmed = judged.verdict === 'unchecked' && !isReadNow && before?.verdict === 'confirmed'
      const verdict = staysConfirmed ? 'confirmed' : judged.verdict
      // A URL that is listed twice has the better verdict.
      const best = other && LISTED.indexOf(other.verdict) < LISTED.indexOf(verdict) ? other.verdict : verdict
      this.now[id] = this.stateOf(best, [...rules].sort().join(' '), isRead)
      if (isRead) this.read++
    }
  }

  private addUnlisted({ unlisted }: CheckedSite): void {
    const { urls } = this.project
    for (const { url, verdict, faults, page } of unlisted.results) {
      const stored = storedUrlOf(url)
      const before = this.before[urls.idOf(stored)]
      // Links lead to filters and files without end, and one that was not read shows no change.
      if (verdict === 'other' && !(before && page)) continue
      const id = urls.add(stored)
      const isDelisted = this.now[id]?.verdict === 'delisted'
      if (!isDelisted && (isListed(before) || this.now[id])) continue
      const isRead = page !== undefined || before?.isRead === true
      this.now[id] = this.stateOf(isDelisted ? 'delisted' : verdict, faults.rules.toSorted().join(' '), isRead)
    }
  }

  private stateOf(verdict: UrlVerdict, rules: string, isRead: boolean): UrlState {
    const key = `${verdict} ${isRead} ${rules}`
    if (!this.states.has(key)) this.states.set(key, { verdict, rules, isRead })
    return this.states.get(key) as UrlState
  }
}

/** `found`: the first read of its page shows the fault, or evidence does. It may have been there for long. */
export function changeOf(before: UrlState | undefined, now: UrlState): 'broken' | 'found' | 'repaired' | undefined {
  if (!isListed(now) || isFaulty(before) === isFaulty(now)) return undefined
  if (isFaulty(before)) return 'repaired'
  if (!isListed(before)) return 'broken'
  const added = now.rules.split(' ').filter((rule) => !before.rules.split(' ').includes(rule))
  const mayBeOld = ({ needs }: RuleTraits): boolean => needs === 'evidence' || (needs === 'page' && !before.isRead)
  return added.length > 0 && added.map(traitsOf).every(mayBeOld) ? 'found' : 'broken'
}

export function isListed(state: UrlState | undefined): state is UrlState & { verdict: ListedVerdict } {
  return state !== undefined && LISTED.includes(state.verdict)
}

function isFaulty(state: UrlState | undefined): boolean {
  return state?.verdict === 'at-risk' || state?.verdict === 'dropped'
}
