import { messageOf } from '../../model/errors.ts'
import { hreflangProblem, normaliseHreflang } from '../../model/language.ts'
import { loadNextConfig, type NextConfig } from '../next/next-config.ts'
import { parametersOf } from '../next/routes/patterns.ts'
import { findRoutes } from '../next/routes/route-files.ts'
import { announcedIndex, commonSiteClues, firstSite, stringSetting, withBase } from './clues.ts'
import { indented, literal } from './code.ts'
import { moveFromNextSitemap } from './next-sitemap.ts'
import type { Project } from './project.ts'
import type { Setup } from './setup.ts'

const LOCALE_FOLDER = /^\/\[(?:locale|lang|lng|language)\]$/
const LOCALE_FILES = [
  '{src/,}{i18n,i18n/*,i18n-config,i18n.config,proxy,middleware}.{ts,js,mjs}',
  '{src/,}app/*/layout.*',
]

export async function nextSetup(project: Project, givenSite: string | undefined): Promise<Setup> {
  const steps = project.installStep()
  const config = await loadNextConfig(project.folder).catch((error): NextConfig => {
    steps.push(`Check that \`site\` ends with any basePath. ${messageOf(error)}`)
    return {}
  })
  const move = await moveFromNextSitemap(project)
  const hasRouter = ['app', 'pages', 'src/app', 'src/pages'].some((folder) => project.has(folder))
  const routes = hasRouter ? findRoutes(project.folder, config) : []
  const index = move.index ?? announcedIndex(project, 'public')
  const pages = routes.filter(({ excludedAs }) => excludedAs === undefined)
  const folders = [...new Set(pages.flatMap(({ pattern }) => parametersOf(pattern).map(({ folder }) => folder)))]
  const localeFolder = folders.find((folder) => LOCALE_FOLDER.test(folder))
  const locales = localeFolder ? findLocales(project) : (config.i18n?.locales ?? [])
  const defaultLocale = config.i18n?.defaultLocale ?? project.search(stringSetting('defaultLocale'), ...LOCALE_FILES)[0]
  const isUnprefixed = project.search(stringSetting('localePrefix'), ...LOCALE_FILES).includes('as-needed')
  const options = localeFolder && defaultLocale && isUnprefixed ? [`unprefixedLocale: ${literal(defaultLocale)},`] : []
  // An export has prerendered every page, so its build knows the values that a person would have to list.
  const readsBuild = config.output === 'export' && folders.length > 0
  const todo = readsBuild ? [] : folders.filter((folder) => folder !== localeFolder || locales.length === 0)
  if (!readsBuild && folders.length > 0) {
    const lines = folders.map((folder) => `${literal(folder)}: ${literal(todo.includes(folder) ? 'todo' : locales)},`)
    const advice = "// In place of 'todo', give a list or a function, as ['a', 'b'], or false to leave the route out."
    options.push('params: {', ...indented([...(todo.length > 0 ? [advice] : []), ...lines]), '},')
  }
  const name = readsBuild ? 'nextBuild' : 'nextRoutes'
  const rival = routes.find(({ pattern }) => pattern === `/${index ?? 'sitemap.xml'}`)
  const clues = [move.site, ...project.search(stringSetting('metadataBase'), '{src/,}app/{,*/}layout.*')]
  return {
    found: 'a Next.js project',
    site: withBase(givenSite ?? firstSite([...clues, ...commonSiteClues(project, 'public')]), config.basePath),
    out: readsBuild ? (config.distDir ?? 'out') : 'public',
    index,
    imports: ["import { defineConfig } from 'mapwright'", `import { ${name} } from 'mapwright/next'`],
    source: options.length > 0 ? [`${name}({`, ...indented(options), '})'].join('\n') : `${name}()`,
    settings: [
      ...(move.makesRobots && !routes.some(({ pattern }) => pattern === '/robots.txt') ? ['robots: true,'] : []),
      ...(move.exclude ? [`exclude: ${move.exclude},`] : []),
      ...localesSetting(locales, defaultLocale),
    ],
    steps: [
      ...steps,
      ...(todo.length > 0 ? [`Give values to the routes marked 'todo' in the config: ${todo.join(', ')}`] : []),
      ...(rival ? [`Move the entries of ${rival.file} into the config, and delete it: it has the sitemap's URL.`] : []),
      ...move.steps,
      `Add to the scripts of package.json: "${readsBuild ? 'postbuild' : 'prebuild'}": "mapwright generate"`,
    ],
  }
}

function isLocale(name: string): boolean {
  return hreflangProblem(normaliseHreflang(name)) === undefined
}

/** From a list in the code, or else from the names of the translation files. */
function findLocales(project: Project): string[] {
  const [listed] = project.search(/\b(?:locales|languages|LOCALES)\b[^=:\n]{0,40}[:=]\s*\[([^\]]+)\]/, ...LOCALE_FILES)
  const names = [...(listed ?? '').matchAll(/['"]([\w-]+)['"]/g)].map(([, name]) => name as string)
  if (names.length > 0 && !listed?.includes('{')) return names
  const files = project.files('{src/,}{,app/*/}{messages,locales,dictionaries}/*.json', 'public/locales/*/*.json')
  const stems = files.map((file) => /(?:messages|locales|dictionaries)\/([^/.]+)/.exec(file)?.[1] ?? '')
  return [...new Set(stems)].filter(isLocale)
}

function localesSetting(locales: readonly string[], defaultLocale = ''): string[] {
  const codes = locales.filter(isLocale)
  if (codes.length < 2) return []
  return [
    `locales: { codes: ${literal(codes)}${codes.includes(defaultLocale) ? `, default: ${literal(defaultLocale)}` : ''} },`,
  ]
}
