import type { Entry } from '../../model/entry.ts'
import { countsUrls, type Place } from '../../model/finding.ts'
import { UrlMap } from '../../model/fingerprints.ts'
import { withHints } from '../../model/hint.ts'
import { detached, shorten } from '../../model/text.ts'
import { type ParsedUrl, parseUrl } from '../../model/url.ts'
import { findRule } from '../../rules/all-rules.ts'
import { keepable } from '../../rules/findings.ts'
import type { Occurrence } from '../../rules/rule.ts'
import type { Violation } from '../../rules/verdict.ts'
import type { Touch } from '../audit/faults.ts'
import type { CheckedEntry } from '../audit/file-checker.ts'
import type { PageResult } from '../audit/pages/check-pages.ts'
import { NearUrls } from './near-urls.ts'
import type { Listing, WhyFault } from './report.ts'

const MOST_LISTINGS = 20
const LONGEST_LOC = 2100

interface File {
  readonly url: string
  readonly parent?: File | undefined
}

export interface Match {
  readonly listing: Listing
  readonly file: File
  /** Its number in the audit's record. */
  readonly number: number
}

type SearchedEntry = Pick<CheckedEntry, 'entry' | 'url' | 'line' | 'number'> & { readonly file: File }

interface PlacedFault {
  readonly place: Place
  readonly occurrence: Occurrence
}

/** Keeps what concerns one URL, of all the entries and faults of an audit or a list. */
export class Search {
  readonly near: NearUrls
  readonly matches: Match[] = []
  readonly listed = new UrlMap()
  page: PageResult | undefined
  /** The first violation of each rule: by its id for the URL, and by its id and a file's URL for that file. */
  private readonly faults = new Map<string, PlacedFault>()

  constructor(readonly url: ParsedUrl) {
    this.near = new NearUrls(url.href)
  }

  /** Gives whether the entry is one of that URL's. */
  addEntry({ entry, url, file, line, number }: SearchedEntry): boolean {
    if (url) this.listed.add(url)
    if (url?.href !== this.url.href) {
      if (this.matches.length === 0) this.near.offer(entry.loc, () => listingOf(entry, file, line))
      return false
    }
    if (this.matches.length === MOST_LISTINGS) return false
    this.matches.push({ listing: listingOf(entry, file, line), file, number })
    return true
  }

  addPage(page: PageResult): void {
    if (page.url === this.url.href) this.page ??= page
  }

  addViolation({ rule, subject, occurrence }: Violation, place: Place): void {
    const isOfUrls = countsUrls(rule)
    const isLate = !('entry' in subject) && this.matches.some(({ number }) => number === subject.number)
    if (isOfUrls && !isLate && parseUrl(place.loc ?? '')?.href !== this.url.href) return
    const key = isOfUrls ? rule.id : `${rule.id} ${place.loc ?? place.file}`
    if (!this.faults.has(key)) this.faults.set(key, { place: keepable(place, occurrence.detail), occurrence })
  }

  /** A fault in full. It is looked for on the URL, then on the file and those above it, then anywhere. */
  describe({ rule: id, severity, effect }: Touch, start?: File): WhyFault {
    const rule = findRule(id)
    const own = this.faults.get(id)
    let found = own
    for (let file = start; file && !found; file = file.parent) found = this.faults.get(`${id} ${file.url}`)
    found ??= [...this.faults].find(([key]) => key.startsWith(`${id} `))?.[1]
    const { place, occurrence = {} } = found ?? {}
    return {
      rule: id,
      severity,
      effect,
      file: own ? undefined : place?.file,
      line: own ? undefined : place?.line,
      message: occurrence.message ?? rule.why,
      detail: place?.detail,
      fix: withHints(occurrence.fix ?? rule.fix, occurrence.hints ?? rule.hints ?? []),
    }
  }
}

function listingOf({ loc, lastmod }: Entry, file: File, line: number): Listing {
  const via: string[] = []
  for (let index = file.parent; index; index = index.parent) via.unshift(index.url)
  return {
    loc: detached(shorten(loc, LONGEST_LOC)),
    file: file.url,
    line,
    lastmod: lastmod && detached(shorten(lastmod)),
    via: via.length > 0 ? via : undefined,
  }
}
