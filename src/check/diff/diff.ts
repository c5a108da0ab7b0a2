import type { Config } from '../../config/config.ts'
import { checkConfig } from '../../config/schema.ts'
import { resolveGuard } from '../../config/settings.ts'
import { UsageError } from '../../model/errors.ts'
import { MOVE_RULES } from '../../rules/all-rules.ts'
import { RuleEngine } from '../../rules/engine.ts'
import type { TreeCounts } from '../../rules/events.ts'
import { at } from '../../rules/rule.ts'
import { areChangesAccepted, goneByGroup, UNNAMED_NEWS } from '../../rules/tree-counts.ts'
import { CHANGE_RULES } from '../../rules/writing-rules.ts'
import { UNKNOWN_SITE } from '../../site/targets/open-local.ts'
import type { DiffReport } from './report.ts'
import { type ChangeListener, FIELD_NAMES, tallyChanges } from './report.ts'
import { openLiveSite, openSides, readSide, type SideOptions } from './sides.ts'
import { FIELDS, type Field } from './signatures.ts'
import { SIDES, UrlTable } from './url-table.ts'

const DIFF_RULES = [...CHANGE_RULES, ...MOVE_RULES]

/** The options of `diff()`. */
export interface DiffOptions extends SideOptions, Pick<Config, 'guard' | 'rules'> {
  /** Pass whatever the guard says, and whatever state `before` is in. `MAPWRIGHT_ACCEPT_CHANGES=1` does the same. */
  readonly acceptChanges?: boolean
  /** With `redirects`: the path of a list with two columns, old and new. Each old URL must end on its new one. */
  readonly map?: string
  /** Hears every added, removed and changed URL, in batches; the report holds only the first few. */
  readonly onChanges?: ChangeListener
}

/**
 * Compares the URLs of two targets, whatever files they are spread over, and runs the guard on the counts.
 *
 * @example
 * const { urls, findings } = await diff('https://example.com', 'dist')
 * console.log(urls.added, urls.removed, findings)
 */
export async function diff(before: string | URL, after: string | URL, options: DiffOptions = {}): Promise<DiffReport> {
  const { guard, rules = {} } = checkConfig({ guard: options.guard, rules: options.rules })
  const { signal } = options
  const isAccepted = areChangesAccepted(options.acceptChanges)
  if (options.map !== undefined && !options.redirects) {
    throw new UsageError('A map is checked against the live site.', {
      hints: [{ option: 'redirects', value: true, purpose: 'ask that site' }],
    })
  }
  const targets = await openSides({ before, after }, options)
  const live = options.redirects ? await openLiveSite(targets, options) : undefined
  const sites = live && {
    before: targets.before.site === UNKNOWN_SITE ? live.site : targets.before.site,
    after: live.site,
  }
  const map =
    sites && options.map
      ? await (await import('./redirect-map.ts')).readRedirectMap(options.map, sites, options)
      : undefined
  const table = new UrlTable()
  const old = await readSide(targets.before, 'before', table, { signal, mayHaveNone: isAccepted })
  const now = await readSide(targets.after, 'after', table, { signal })
  const isWhole = { before: old.unread.length === 0, after: now.unread.length === 0 }
  const used = (Object.keys(FIELDS) as Field[]).filter((field) => SIDES.some((side) => table.has(side, field)))
  // A list that has no dates at all says nothing of them, where a sitemap without them has lost them.
  const compared = used.filter((field) => SIDES.every((side) => targets[side].tree || table.has(side, field)))
  const uncompared = used.filter((field) => !compared.includes(field)).map((field) => FIELD_NAMES[field])
  const { site, isSiteNamed, name } = targets.after
  const engine = new RuleEngine({ site, isSiteNamed, rules: DIFF_RULES, settings: rules })
  const checker =
    live && new (await import('./moves.ts')).MoveChecker(live, table, engine, options.userAgent, map?.targets)
  const isRecordRead = checker && !targets.before.tree && isWhole.before
  const unlisted = isRecordRead ? await (await import('./unlisted-pages.ts')).unlistedPagesOf(before, options) : []
  const moves = await checker?.check(isWhole.after ? [...table.listedOn('before', 'after')] : [], unlisted)
  const { examples, ...counts } = await tallyChanges(table, isWhole, compared, moves, options.onChanges)
  if (checker?.unlistedChanges.length) await options.onChanges?.(checker.unlistedChanges)

  // Until the old host is asked, a move looks like a loss. The comparison is then incomplete, and says what to allow.
  const awaitsHost = checker?.hasForeignHost && !isAccepted
  // As in `generate`, an empty past is nothing to compare with.
  if (isWhole.before && isWhole.after && old.counts.urls > 0 && !awaitsHost) {
    const meant = checker ? checker.counts.moved + checker.counts.gone : 0
    const isMeant = (href: string): boolean => ['moved', 'gone'].includes(moves?.get(href)?.verdict ?? '')
    const gone = goneByGroup(old.samples, (href) => isMeant(href) || table.isStillListed(href))
    const before = withoutMeantLoss(old.counts, now.counts, meant)
    engine.emit('change', { ...at({ file: name }), before, after: now.counts, gone, limits: resolveGuard(guard) })
  }
  const findings = engine.findings()
  const objects = !isWhole.before || findings.some(({ severity }) => severity === 'error')
  const accepted = isAccepted && objects && isWhole.after
  return {
    version: 1,
    targets: { before: targets.before.name, after: targets.after.name },
    complete: isWhole.before && isWhole.after && checker?.isComplete !== false,
    ...counts,
    ...(checker && { moves: checker.counts }),
    ...(checker && unlisted.length > 0 && { unlistedMoves: checker.unlistedCounts }),
    files: { before: old.files, after: now.files },
    groups: groupRows(old.counts, now.counts),
    examples,
    unread: [
      ...old.unread.map((file) => ({ side: 'before' as const, ...file })),
      ...now.unread.map((file) => ({ side: 'after' as const, ...file })),
    ],
    findings,
    accepted,
    notes: [
      ...old.notes.map((note) => (now.notes.includes(note) ? note : `Before: ${note}`)),
      ...now.notes.filter((note) => !old.notes.includes(note)).map((note) => `After: ${note}`),
      ...(uncompared.length > 0 ? [`Not compared, since the list has none: ${uncompared.join(', ')}.`] : []),
      ...(checker?.notes ?? []),
      ...(map?.notes ?? []),
      ...(accepted ? ['The change was accepted.'] : []),
    ],
  }
}

/** URLs that moved properly, or are gone as meant, are no loss. Nor may leaving them out look like growth. */
function withoutMeantLoss(before: TreeCounts, after: TreeCounts, meant: number): TreeCounts {
  const less = (from: number, to = 0): number => Math.max(from - meant, Math.min(from, to))
  const groups = new Map(before.groups)
  for (const [name, group] of groups) {
    if (!group.isNews) groups.set(name, { ...group, urls: less(group.urls, after.groups.get(name)?.urls) })
  }
  return { ...before, urls: less(before.urls, after.urls), groups }
}

function groupRows(before: TreeCounts, after: TreeCounts): DiffReport['groups'] {
  return [...new Set([...after.groups.keys(), ...before.groups.keys()])]
    .filter((name) => name !== '' && name !== UNNAMED_NEWS)
    .map((name) => ({
      name,
      before: before.groups.get(name)?.urls ?? null,
      after: after.groups.get(name)?.urls ?? null,
    }))
}
