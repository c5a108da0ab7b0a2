import { type Group, mayBeEmpty, type Settings } from '../config/settings.ts'
import { type IndexRow, indexXml, URLSET_END, urlsetStart } from '../formats/write/documents.ts'
import { DataError } from '../model/errors.ts'
import { checkIndexLimits, childName, filesFor, mayBeOneFile, rangeOf } from '../pipeline/layout.ts'
import { childDates, type ListedChild } from './child-dates.ts'
import { type Copy, isFresh, Keeper } from './keeper.ts'
import { outsideRows } from './outside-sitemaps.ts'
import type { PagedGroups } from './paged-groups.ts'
import { fileOf, type ServedFile, warnIfLarge } from './served-file.ts'
import type { Service } from './service.ts'
import type { WholeGroups } from './whole-groups.ts'

/** Reading the groups, assembling them and dating the children each have the full time. */
const STEPS = 3

interface Index {
  /** The name of the child that stands in the index's place, when the site is one file. */
  readonly content: ServedFile | string
  readonly pagedSizes: readonly (number | undefined)[]
}

/** A part of the index has failed, and has said so itself. */
class PartMissing extends Error {}

/** The one flat index. It is whole or it is not served. */
export class SiteIndex {
  private readonly service: Service
  private readonly paged: PagedGroups
  private readonly whole: WholeGroups
  private readonly indexes: Keeper<Index>
  private readonly outside: Keeper<IndexRow[]>

  constructor(service: Service, paged: PagedGroups, whole: WholeGroups) {
    const { cacheMs, timeoutMs } = service
    this.service = service
    this.paged = paged
    this.whole = whole
    this.indexes = new Keeper({ cacheMs, timeoutMs: STEPS * timeoutMs })
    this.outside = new Keeper({ cacheMs, timeoutMs })
  }

  async get(): Promise<Copy<ServedFile | string>> {
    const copy = await this.indexes.get('', {
      // A child that finds the content shrunk has the size measured again.
      isCurrent: (kept) => isFresh(kept) && String(kept.value.pagedSizes) === String(this.pagedSizes()),
      make: (signal) => this.make(signal),
      onFailure: (error, hasCopy) => {
        if (!(error instanceof PartMissing)) this.service.problems.failed('the index', error, hasCopy)
      },
    })
    return { ...copy, value: copy.value.content }
  }

  private pagedSizes(): (number | undefined)[] {
    return this.service.settings.groups.map((group) => this.paged.knownSize(group))
  }

  private async make(signal: AbortSignal): Promise<{ value: Index; madeOf: Copy<unknown>[] }> {
    const { groups } = this.service.settings
    // Every part is waited for, so that none is left running when the reply is sent.
    const outcomes = await Promise.allSettled([...groups.map((group) => this.rowsOf(group)), this.outsideRows()])
    signal.throwIfAborted()
    const madeOf = outcomes.flatMap((outcome) => (outcome.status === 'fulfilled' ? outcome.value : []))
    if (madeOf.length < outcomes.length) throw new PartMissing()
    const pagedSizes = this.pagedSizes()
    return { value: { content: await this.contentOf(madeOf.flatMap(({ value }) => value)), pagedSizes }, madeOf }
  }

  private async contentOf(rows: readonly IndexRow[]): Promise<ServedFile | string> {
    const { settings } = this.service
    const { index } = settings
    if (rows.length === 0) return emptySite(settings)
    if (rows.length === 1 && rows[0]?.mark && mayBeOneFile(settings)) return rows[0].mark.child
    refuseSharedName(rows)
    const file = await fileOf(index, indexXml(index, rows))
    checkIndexLimits(rows.length, file.bytes.length)
    warnIfLarge(this.service, index, file)
    return file
  }

  private async rowsOf(group: Group): Promise<Copy<IndexRow[]>> {
    const copy = await (group.isPaged ? this.pagedChildren(group) : this.wholeChildren(group))
    const dates = await childDates(this.service, group, copy.value)
    const rows = copy.value.map(({ name }, position) => ({
      loc: this.service.settings.site.url + name,
      lastmod: dates[position],
      mark: { child: name, group: group.name, isNews: group.news !== undefined },
    }))
    return { ...copy, value: rows }
  }

  private async pagedChildren(group: Group): Promise<Copy<ListedChild[]>> {
    const size = await this.paged.size(group)
    const children = Array.from({ length: filesFor(group, size.value) }, (_, number) => {
      const name = childName(this.service.settings, group, number)
      const { start, end } = rangeOf(group, number)
      return { name, offset: start, limit: end - start, newest: this.paged.dates.get(name) }
    })
    return { ...size, value: children }
  }

  private async wholeChildren(group: Group): Promise<Copy<ListedChild[]>> {
    const copy = (await this.whole.snapshot([group])).get(group)
    if (!copy) throw new PartMissing()
    let end = 0
    const children = copy.value.map(({ name, urls, newest }) => {
      end += urls
      return { name, offset: end - urls, limit: urls, newest }
    })
    return { ...copy, value: children }
  }

  private outsideRows(): Promise<Copy<IndexRow[]>> {
    const { service } = this
    return this.outside.get('', {
      make: async (signal) => ({ value: await outsideRows(service, signal) }),
      onFailure: (error, hasCopy) => service.problems.failed('the list of outside sitemaps', error, hasCopy),
    })
  }
}

/** An index with no children is invalid, while a file with no entries is harmless. */
function emptySite({ index, groups }: Settings): Promise<ServedFile> {
  if (groups.every(mayBeEmpty)) return fileOf(index, urlsetStart({ file: index, index }, 0) + URLSET_END)
  throw new DataError(
    'every entry was left out, and an empty sitemap is never served. Check `exclude` and the sources.',
  )
}

function refuseSharedName(rows: readonly IndexRow[]): void {
  const seen = new Set<string>()
  const twin = rows.find(({ loc }) => seen.has(loc) || !seen.add(loc))
  if (twin) throw new DataError(`two groups both have the child ${twin.loc}. Rename one, or change the partition key.`)
}
