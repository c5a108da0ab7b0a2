import { parseW3cDate } from '../model/date.ts'
import type { Entry } from '../model/entry.ts'
import type { Effect, Place } from '../model/finding.ts'
import { type ParsedUrl, parseUrl } from '../model/url.ts'
import type { EntryFacts, FileScope } from '../rules/events.ts'
import { HARM, type Harm, worse } from './effects.ts'

/** The entry that the rules are looking at. One object serves a whole file, to spare allocations. */
export class CurrentEntry implements EntryFacts {
  entry: Entry = { loc: '' }
  url: ParsedUrl | undefined
  alternateUrls: readonly (ParsedUrl | undefined)[] = []
  time = Number.NaN
  line = 0
  column = 0
  harm: Harm = HARM.none
  readonly file: FileScope
  private readonly fileUrl: string

  constructor(file: FileScope, fileUrl: string) {
    this.file = file
    this.fileUrl = fileUrl
  }

  become(entry: Entry, url: ParsedUrl | undefined, line: number, column: number, harm: Harm): this {
    this.entry = entry
    this.url = url
    if (entry.alternates) this.alternateUrls = entry.alternates.map(({ href }) => parseUrl(href))
    this.time = entry.lastmod === undefined ? Number.NaN : parseW3cDate(entry.lastmod)
    this.line = line
    this.column = column
    this.harm = harm
    return this
  }

  place(): Place {
    return { file: this.fileUrl, line: this.line, column: this.column, loc: this.entry.loc }
  }

  affect(effect: Effect): void {
    this.harm = worse(this.harm, HARM[effect])
  }
}
