import type { Group, Settings } from '../../config/settings.ts'
import type { Alternate, Entry, Image, Video } from '../../model/entry.ts'
import { normaliseHreflang } from '../../model/language.ts'
import { isItemMark } from '../../model/source.ts'
import type { ParsedUrl } from '../../model/url.ts'
import { withoutRawCharacters } from '../../model/url-encoding.ts'
import { alternateFields, alternateList, fieldsOf } from './entry-fields.ts'
import { type Fields, listOf, Misshapen } from './fields.ts'
import { LocResolver } from './loc.ts'
import { normaliseImage, normaliseNews, normaliseVideo } from './media.ts'
import { Repairs } from './repairs.ts'
import { urlText, Values } from './values.ts'

const BYTES_PROBLEM =
  'the item is bytes; to read a list, give a Node stream of bytes, as Readable.fromWeb(response.body)'
const MOST_REMEMBERED_CODES = 1000

/** Turns what users give into entries as they stand in a file. It never judges: the rules do that. */
export class Normaliser {
  readonly repairs = new Repairs()
  /** The latest entry's URL. Undefined when its `loc` is none. */
  url: ParsedUrl | undefined
  alternateUrls: (ParsedUrl | undefined)[] = []
  private readonly locs: LocResolver
  private readonly values: Values
  private readonly codes = new Map<unknown, string>()

  constructor(settings: Settings) {
    this.locs = new LocResolver(settings, this.repairs)
    this.values = new Values(this.locs, this.repairs, settings.dateFormat)
  }

  /** An item's URL, where it stands plainly in the item. */
  urlOf(item: unknown): ParsedUrl | undefined {
    const loc = typeof item === 'object' ? (item as Fields | null)?.loc || (item as Fields | null)?.url : item
    return typeof loc === 'string' && !isItemMark(item) ? this.locs.page(loc) : undefined
  }

  /** Throws `Misshapen`. `url` is what `urlOf` gave for the item. */
  normalise(item: unknown, url: ParsedUrl | undefined, group: Group): Entry {
    const { values } = this
    if (url === undefined && item instanceof Uint8Array) throw new Misshapen(BYTES_PROBLEM)
    const fields = fieldsOf(item)
    const loc = url === undefined ? urlText('loc', fields.loc || fields.url) : url.href
    this.url = url ?? this.locs.page(loc)
    if (this.url?.isPlain === false) checkIsOneUrl(this.url)
    const entry: Entry = {
      loc: this.url === undefined ? loc.trim() : this.url.href,
      lastmod: values.date('lastmod', fields.lastmod || fields.lastModified),
      changefreq: undefined,
      priority: undefined,
      alternates: undefined,
      images: undefined,
      videos: undefined,
      news: undefined,
      foreign: undefined,
    }
    if (fields.changefreq !== undefined) entry.changefreq = values.text('changefreq', fields.changefreq)?.toLowerCase()
    if (fields.priority !== undefined) entry.priority = values.decimal('priority', fields.priority)
    if (fields.alternates !== undefined) entry.alternates = this.alternates(fields.alternates)
    if (fields.images !== undefined) entry.images = listOf(fields.images, this.image)
    if (fields.videos !== undefined) entry.videos = listOf(fields.videos, this.video)
    if (fields.news || group.news) entry.news = normaliseNews(fields.news || {}, values, group)
    if (fields.foreign !== undefined) entry.foreign = values.elements('foreign', fields.foreign)
    return entry
  }

  private alternates(value: unknown): Alternate[] | undefined {
    this.alternateUrls = []
    return listOf(alternateList(value), this.alternate)
  }

  private readonly image = (value: unknown): Image => normaliseImage(value, this.values)

  private readonly video = (value: unknown): Video => normaliseVideo(value, this.values)

  private readonly alternate = (value: unknown): Alternate => {
    const given = value as Fields
    const fields = typeof given.hreflang === 'string' && given.href ? given : alternateFields(value)
    const href = urlText('href', fields.href)
    const url = href === this.url?.href ? this.url : this.locs.page(href)
    this.alternateUrls.push(url)
    return {
      hreflang: this.codes.get(fields.hreflang) ?? this.code(fields.hreflang),
      href: url?.href ?? withoutRawCharacters(href.trim()),
    }
  }

  private code(given: unknown): string {
    const code = normaliseHreflang(this.values.text('hreflang', given) ?? '')
    if (this.codes.size < MOST_REMEMBERED_CODES) this.codes.set(given, code)
    return code
  }
}

/** The site's URL put before a full URL, or two lines run together. A query may well name a page. */
function checkIsOneUrl({ href, origin }: ParsedUrl): void {
  const second = href.indexOf(origin, origin.length)
  if (second > 0 && href.lastIndexOf('?', second) < 0) {
    throw new Misshapen(`${origin} stands in it twice; give one full URL or one path`)
  }
}
