// A made-up reference site for the 64 hexagrams, in three languages.
export const LOCALES = ['en', 'zh-CN', 'zh-TW']

const HEXAGRAMS = Array.from({ length: 64 }, (_, index) => index + 1)
const TRIGRAMS = ['heaven', 'lake', 'fire', 'thunder', 'wind', 'water', 'mountain', 'earth']
const FIXED_PAGES = ['', 'about', 'cast', 'glossary', 'hexagrams', 'history', 'privacy', 'trigrams']

function inEveryLocale(paths) {
  return paths.flatMap((path, position) =>
    LOCALES.map((locale) => ({
      loc: `/${locale}${path && `/${path}`}`,
      lastmod: new Date(Date.UTC(2025, 0, 1 + position)).toISOString().slice(0, 10),
    })),
  )
}

/** 216 pages in each locale: 648 URLs. */
export function corePages() {
  return inEveryLocale([
    ...FIXED_PAGES,
    ...TRIGRAMS.flatMap((name) => [`trigrams/${name}`, `trigrams/${name}/meanings`]),
    ...HEXAGRAMS.flatMap((number) => ['', '/lines', '/commentary'].map((part) => `hexagrams/${number}${part}`)),
  ])
}

/** 64 sets of 192 URLs: each hexagram changing into each other, in each locale. */
export function transitionSets() {
  return HEXAGRAMS.map((from) => inEveryLocale(HEXAGRAMS.map((to) => `transitions/${from}/${to}`)))
}
