import type { Settings } from '../config/settings.ts'
import type { Entry } from '../model/entry.ts'
import type { Place } from '../model/finding.ts'
import type { Batch } from '../model/source.ts'
import type { ParsedUrl } from '../model/url.ts'
import type { EntryFacts, FileScope } from '../rules/events.ts'

/** What the rules see of the entry being judged. One object serves every entry, which spares the collector. */
export class CurrentEntry implements EntryFacts {
  entry: Entry = { loc: '' }
  url: ParsedUrl | undefined = undefined
  alternateUrls: readonly (ParsedUrl | undefined)[] = []
  time = Number.NaN
  batch: Batch | undefined = undefined
  index = 0
  isRefused = false
  readonly file: FileScope

  constructor({ site }: Settings) {
    // Every file is written beside the index, so all have one scope.
    this.file = { id: 0, origin: site.origin, folder: site.url, isAnnounced: false, isVouchedForBy: () => false }
  }

  place(): Place {
    const place = (this.batch as Batch).placeOf(this.index)
    return { file: place.file, line: place.line, column: place.column, loc: this.entry.loc }
  }
}
