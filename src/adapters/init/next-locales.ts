import { hreflangProblem, normaliseHreflang } from '../../model/language.ts'
import { literal } from './code.ts'
import type { Project } from './project.ts'

/** Where projects tend to set up their locales, the likeliest first. */
export const LOCALE_FILES = [
  '{src/,}i18n/*.{ts,js,mjs}',
  '{src/,}app/*/layout.*',
  '{src/,}{app/,lib/,config/,}*.{ts,js,mjs}',
]

const NAMED_LIST = /(?:locales|languages)['"]?\s*(?::|(?::[^=\n]{1,40})?=)\s*\[([^\]{]+)\]/i
const STATIC_PARAMS = /\bgenerateStaticParams\b[^[]{0,100}\[([^\]]+)\]/

/** The values of a `[locale]` folder: from a list in the code, or else from the names of the translation files. */
export function findLocales(project: Project): string[] {
  const lists = [
    ...project.search(NAMED_LIST, ...LOCALE_FILES),
    ...project.search(STATIC_PARAMS, '{src/,}app/*/layout.*'),
  ]
  const listed = lists
    .map((list) => [...list.matchAll(/['"]([\w-]+)['"]/g)].map(([, name]) => name as string))
    .find((names) => names.some(isLocale))
  if (listed) return listed
  const files = project.files('{src/,}{,app/*/}{messages,locales,dictionaries}/*.json', 'public/locales/*/*.json')
  const stems = files.map((file) => /(?:messages|locales|dictionaries)\/([^/.]+)/.exec(file)?.[1] ?? '')
  return [...new Set(stems)].filter(isLocale)
}

function isLocale(name: string): boolean {
  return hreflangProblem(normaliseHreflang(name)) === undefined
}

export function localesSetting(locales: readonly string[], defaultLocale = ''): string[] {
  const codes = locales.filter(isLocale)
  if (codes.length < 2) return []
  return [
    `locales: { codes: ${literal(codes)}${codes.includes(defaultLocale) ? `, default: ${literal(defaultLocale)}` : ''} },`,
  ]
}
