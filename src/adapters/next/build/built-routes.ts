import { isDataRoute } from '../addresses.ts'
import { parametersOf } from '../routes/patterns.ts'
import type { Manifests } from './manifests.ts'

export interface BuiltRoute {
  readonly pattern: string
  readonly router: 'app' | 'pages'
  readonly isPage: boolean
  readonly isDynamic: boolean
  /** Unencoded, and with any locale of the Pages Router. */
  readonly paths: readonly string[]
  /** Paths beyond `paths` may be rendered on request. */
  readonly isOpen: boolean
}

const INTERCEPTING_OR_SLOT_CATCH_ALL = /\/\(\.{1,3}\)|\/@(?!children\/).*\[\.{3}/

export function builtRoutes({ app, pages, prerendered, config }: Manifests): BuiltRoute[] {
  const locales = config.i18n?.locales ?? []
  const pathsByPattern = new Map<string, string[]>()
  for (const [path, { srcRoute }] of Object.entries(prerendered.routes)) {
    // Partial prerendering lists the shell of a dynamic route under its pattern.
    if (!srcRoute || parametersOf(path).length > 0) continue
    if (!pathsByPattern.has(srcRoute)) pathsByPattern.set(srcRoute, [])
    pathsByPattern.get(srcRoute)?.push(path)
  }

  function routeOf(pattern: string, router: BuiltRoute['router'], isPage: boolean): BuiltRoute {
    const isDynamic = parametersOf(pattern).length > 0
    const prefixes = router === 'pages' && locales.length > 0 ? locales.map((locale) => `/${locale}`) : ['']
    const paths = isDynamic
      ? (pathsByPattern.get(pattern) ?? [])
      : prefixes.map((prefix) => (prefix && pattern === '/' ? prefix : prefix + pattern))
    const isOpen = isDynamic && prerendered.dynamicRoutes[pattern]?.fallback !== false
    return { pattern, router, isPage, isDynamic, paths, isOpen }
  }

  function withoutLocale(name: string): string {
    const [, first = '', ...rest] = name.split('/')
    return locales.includes(first) ? `/${rest.join('/')}` : name
  }

  // A page and its slots share one pattern, and a slot's page may be the only one that has it.
  const isPageByPattern = new Map(
    Object.entries(app)
      .filter(([module]) => !INTERCEPTING_OR_SLOT_CATCH_ALL.test(module))
      .map(([module, pattern]) => [pattern, module.endsWith('/page')]),
  )
  const appRoutes = [...isPageByPattern].map(([pattern, isPage]) => routeOf(pattern, 'app', isPage))
  const pagesRoutes = [...new Set(Object.keys(pages).map(withoutLocale))]
    .filter((pattern) => !/^\/_(?:app|document|error)$/.test(pattern))
    .map((pattern) => routeOf(pattern, 'pages', !isDataRoute(pattern)))
  return [...appRoutes, ...pagesRoutes]
}
