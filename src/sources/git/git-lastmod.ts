import { resolve } from 'node:path'
import * as v from 'valibot'
import { flag, settingsOf } from '../../config/values.ts'
import { formatMoment } from '../../model/date.ts'
import { DataError, messageOf, UsageError } from '../../model/errors.ts'
import type { Site } from '../../model/site.ts'
import { isItemMark, type Paging, type Source, type SourceInput } from '../../model/source.ts'
import { shorten } from '../../model/text.ts'
import { toSource } from '../../pipeline/to-source.ts'
import { checkOptions, someText } from '../check-options.ts'
import { PageNotes } from '../pages/page-notes.ts'
import { type GitEntry, hasOwnDate, viewOf, withLastmod } from './entries.ts'
import { NO_DATE, Repositories } from './repositories.ts'

/** The source file of a page, or several, of which the newest counts and the absent ones do not. */
export type FileOf = (entry: GitEntry) => Files | Promise<Files>
type Files = string | readonly string[] | null | undefined

export interface GitLastmodOptions {
  /** The folder that file names are relative to. Default: the working folder. */
  cwd?: string
  /** Replace the dates that entries already have, for builds that stamp every page with the build's time. */
  overwrite?: boolean
}

const optionsSchema = settingsOf({ cwd: v.optional(someText), overwrite: v.optional(flag) })

/** Gives each entry of `input` the time of the commit that last changed its source file, where git truly knows it. */
export function gitLastmod(input: SourceInput, fileOf: FileOf, options: GitLastmodOptions = {}): Source {
  if (typeof fileOf !== 'function') {
    throw new UsageError('gitLastmod() takes a source, then a function that gives the source file of an entry.')
  }
  checkOptions('gitLastmod', optionsSchema, options)
  const source = toSource(input)
  return {
    isMapwrightSource: true,
    paging: source.paging && withoutRanges(source.paging),
    async *read(context) {
      const dater = new Dater(fileOf, options, context.site, new Repositories(context.signal))
      for await (const batch of source.read(context)) {
        const items: unknown[] = []
        for (const item of batch.items) items.push(isItemMark(item) ? item : await dater.date(item))
        yield { items, placeOf: (index) => batch.placeOf(index) }
      }
      dater.notes.tell(context.note)
    },
  }
}

/** A static build reads a paged source from end to end, and keeps its fixed ranges. Only serving asks for one range. */
function withoutRanges(paging: Paging): Paging {
  const message = 'gitLastmod() cannot date a paged group that is served on demand. Give lastmod in its `map` instead.'
  return { ...paging, range: () => Promise.reject(new UsageError(message)) }
}

class Dater {
  readonly notes = new PageNotes()
  private readonly fileOf: FileOf
  private readonly options: GitLastmodOptions
  private readonly site: Site
  private readonly repositories: Repositories

  constructor(fileOf: FileOf, options: GitLastmodOptions, site: Site, repositories: Repositories) {
    this.fileOf = fileOf
    this.options = options
    this.site = site
    this.repositories = repositories
  }

  async date(item: unknown): Promise<unknown> {
    const entry = viewOf(item, this.site)
    if (entry === undefined || (hasOwnDate(entry) && !this.options.overwrite)) return item
    const files = await this.filesOf(entry)
    if (files.length === 0) return item
    const time = await this.newestOf(files)
    return withLastmod(item, time === undefined ? undefined : formatMoment(time))
  }

  private async filesOf(entry: GitEntry): Promise<string[]> {
    try {
      const files: unknown[] = [await this.fileOf(entry)].flat().filter(Boolean)
      if (files.every((file) => typeof file === 'string')) return files
      throw new Error('it gave something other than a file name or a list of them')
    } catch (error) {
      throw new DataError(`The function of gitLastmod() failed for ${shorten(entry.loc)}: ${messageOf(error)}`, {
        cause: error,
      })
    }
  }

  /** One file of unknown age could be the newest, so it leaves the page without a date. */
  private async newestOf(files: string[]): Promise<number | undefined> {
    let newest: number | undefined
    for (const file of files) {
      const date = await this.repositories.dateOf(resolve(this.options.cwd ?? '', file))
      if (typeof date === 'number') newest = Math.max(date, newest ?? date)
      else if (date !== NO_DATE.missing) return this.noDate(date, file)
    }
    return newest ?? this.noDate(NO_DATE.missing, files[0] as string)
  }

  private noDate(why: string, file: string): undefined {
    this.notes.add(`No date from git, because ${why}`, file)
  }
}
