import { type Fields, fieldReader, isAbsent, wrongType } from './fields.ts'

const ALTERNATES = '`alternates: [{ hreflang, href }]`'

const entryFields = fieldReader({
  what: 'the item',
  names: [
    'loc',
    'url',
    'lastmod',
    'lastModified',
    'changefreq',
    'priority',
    'alternates',
    'images',
    'videos',
    'news',
    'foreign',
  ],
  synonyms: { changefrequency: 'changefreq' },
  refused: {
    links: ALTERNATES,
    alternaterefs: ALTERNATES,
    alternatives: ALTERNATES,
    alternate: ALTERNATES,
    alternatelinks: ALTERNATES,
    alternateurls: ALTERNATES,
    hreflangs: ALTERNATES,
    'xhtml:link': ALTERNATES,
    children: 'one entry for each page, in a flat list',
    img: '`images`',
    image: '`images`',
    'image:image': '`images`',
    video: '`videos`',
    'video:video': '`videos`',
    'news:news': '`news`',
    lastmodiso: '`lastmod`',
    lastmodfile: '`lastmod`, or gitLastmod()',
  },
})

export const alternateFields = fieldReader({
  what: 'an alternate',
  names: ['hreflang', 'href'],
  synonyms: { lang: 'hreflang', url: 'href', loc: 'href' },
})

/** An item in any of the shapes that users give, under our keys. */
export function fieldsOf(item: unknown): Fields {
  if (typeof item === 'object' && item?.constructor === Object) return entryFields(item)
  if (typeof item === 'string' || item instanceof URL) return { loc: item }
  if (typeof item === 'object' && item !== null && !Array.isArray(item) && !(item instanceof Promise)) {
    return entryFields(item)
  }
  throw wrongType('the item', item, 'one URL, path or entry object')
}

/** Next.js gives `{ languages: { de: url } }`. */
export function alternateList(value: unknown): unknown {
  if (typeof value !== 'object' || value === null || Array.isArray(value)) return value
  if ('hreflang' in value || value instanceof Set) return value
  const languages = 'languages' in value ? (value.languages ?? {}) : value
  const pairs = languages instanceof Map ? [...languages] : Object.entries(languages)
  return pairs.flatMap(([hreflang, href]) => (isAbsent(href) ? [] : { hreflang, href }))
}
