import { inspect } from 'node:util'
import { DataError } from '../../../model/errors.ts'
import { type Batch, defineSource, excluded, type Source, unreadable } from '../../../model/source.ts'
import { shorten } from '../../../model/text.ts'
import { refuseCollisions } from '../../collisions.ts'
import { Addresses, type ProjectOptions } from '../addresses.ts'
import { loadNextConfig } from '../next-config.ts'
import { type ResolvedParams, type RouteParams, resolveParams } from './params.ts'
import { fillerOf, isUnder, parametersOf } from './patterns.ts'
import { findRoutes, type Route } from './route-files.ts'
import { type Row, Rows } from './rows.ts'

export interface NextRoutesOptions extends ProjectOptions {
  /** The values of the dynamic routes, and the routes to leave out. */
  params?: RouteParams
}

/** The pages of a Next.js project, read from its route folders before the build. */
export function nextRoutes(options: NextRoutesOptions = {}): Source {
  return defineSource(async function* ({ site, signal, mayWrite, exclusion, note }) {
    const { dir = '.' } = options
    const config = await loadNextConfig(dir, signal)
    const addresses = new Addresses(site, config, options)
    const routes = findRoutes(dir, config)
    refuseCollisions(
      routes.map(({ pattern, file }) => ({ path: pattern, owner: file })),
      mayWrite,
    )
    const params = resolveParams(options.params ?? {}, routes)
    const rows = new Rows(params, signal)
    const reasonFor = (route: Route): string | undefined =>
      reasonToLeaveOut(route, params) ??
      (rows.hasValues(route.pattern) ? undefined : exclusion?.(addresses.urlOf(route.pattern)))
    const forgotten = routes.filter((route) => !reasonFor(route) && !rows.hasValues(route.pattern))
    if (forgotten.length > 0) throw withoutValues(forgotten)
    const todo = routes.filter((route) => reasonToLeaveOut(route, params) === 'todo').map(({ pattern }) => pattern)
    if (todo.length > 0) note(`These routes are marked 'todo', so the sitemap lacks their pages: ${todo.join(', ')}`)

    for (const route of routes) {
      const reason = reasonFor(route)
      if (reason) yield batchOf(route, [excluded(reason, route.pattern)])
      else yield batchOf(route, await entriesOf(route, rows, addresses))
    }
  })
}

function reasonToLeaveOut({ pattern, excludedAs }: Route, params: ResolvedParams): string | undefined {
  const given = [...params].filter(([folder]) => isUnder(pattern, folder)).map(([, values]) => values)
  return excludedAs ?? (given.includes(false) ? 'exclude' : given.includes('todo') ? 'todo' : undefined)
}

async function entriesOf(route: Route, rows: Rows, addresses: Addresses): Promise<unknown[]> {
  const { pattern, router } = route
  const locales = router === 'pages' ? addresses.locales : []
  const found = await rows.of(pattern, locales)
  if (found.length === 0) throw withoutValues([route])
  const unset = parametersOf(pattern).find(
    ({ name, isOptional }) => !isOptional && found.every(({ params }) => !(name in params)),
  )
  if (unset) throw withoutValues([{ ...route, pattern: unset.folder }])
  const fill = fillerOf(locales.length > 0 ? `/[locale]${pattern}` : pattern)
  return found.map(({ params, details }: Row) => {
    if (locales.length > 0 && !locales.includes(params.locale as string)) return excluded('other-locale', pattern)
    const path = fill(params)
    if (path !== undefined) return { ...details, loc: addresses.urlOf(path) }
    const given = shorten(inspect(params, { breakLength: Number.POSITIVE_INFINITY }))
    return unreadable(`The values ${given} make no path. Give each segment a text or a number.`, pattern)
  })
}

function batchOf({ file }: Route, items: unknown[]): Batch {
  return { items, placeOf: () => ({ file }) }
}

function withoutValues(routes: readonly Route[]): DataError {
  const key = routes[0]?.pattern
  return new DataError(
    [
      `${routes.length === 1 ? 'A dynamic route has' : 'These dynamic routes have'} no values:`,
      ...routes.map(({ pattern, file }) => `  ${pattern}  (${file})`),
      `List them, as nextRoutes({ params: { '${key}': ['a', 'b'] } }), or leave a route out with '${key}': false.`,
    ].join('\n'),
  )
}
