import { nearName } from '../../../config/values.ts'
import type { EntryDetails } from '../../../model/entry-input.ts'
import { UsageError } from '../../../model/errors.ts'
import { isIterable } from '../../../model/source.ts'
import { isUnder, parametersOf, patternOf } from './patterns.ts'
import type { Route } from './route-files.ts'

/** A segment's value, a catch-all's list, or an object as `generateStaticParams` or `getStaticPaths` gives it. */
export type RouteValue = string | number | readonly (string | number)[] | (object & EntryDetails) | object

type List = Iterable<RouteValue> | AsyncIterable<RouteValue>

/** A function is called once for each set of values of the dynamic segments above its own. */
export type RouteValues =
  List | ((context: { params: Record<string, string>; signal: AbortSignal }) => List | Promise<List>)

/**
 * Keyed by a route or folder, as `/blog/[slug]`, or by a segment's name where only one folder has it.
 * `false` leaves out the route and all below it. So does `'todo'`, and every run then says so.
 */
export type RouteParams = Readonly<Record<string, RouteValues | false | 'todo'>>

/** By folder. */
export type ResolvedParams = ReadonlyMap<string, RouteParams[string]>

export function resolveParams(params: RouteParams, routes: readonly Route[]): ResolvedParams {
  if (typeof params !== 'object' || isList(params)) {
    throw new UsageError("nextRoutes: `params` must be an object keyed by route, as { '/blog/[slug]': ['a', 'b'] }.")
  }
  const resolved = new Map<string, RouteParams[string]>()
  for (const [key, values] of Object.entries(params)) {
    const folder = folderOf(key, routes)
    if (resolved.has(folder)) throw keyError(key, `gives ${folder} a second time. Keep one.`)
    if (values !== false && values !== 'todo') {
      if (typeof values !== 'function' && !isList(values)) {
        throw keyError(
          key,
          "must be a list, as ['a', 'b'] or [{ slug: 'a' }], a function that gives one, false or 'todo'.",
        )
      }
      if (parametersOf(folder).length === 0) throw keyError(key, 'has no dynamic segment to give values to.')
    }
    resolved.set(folder, values)
  }
  return resolved
}

export function isList(value: unknown): value is List {
  return isIterable(value)
}

function folderOf(key: string, routes: readonly Route[]): string {
  const pages = routes.filter(({ excludedAs }) => excludedAs === undefined)
  const named = pages
    .flatMap(({ pattern }) => parametersOf(pattern))
    .filter(({ name, folder }) => name === key || folder.slice(folder.lastIndexOf('/') + 1) === key)
    .map(({ folder }) => folder)
  // `[locale]` is also the path of a folder at the top, which then is meant.
  const [only, ...others] = named.includes(`/${key}`) ? [`/${key}`] : new Set(named)
  if (others.length > 0) {
    throw keyError(key, `could mean ${[only, ...others].join(' or ')}. Use each of those as a key.`)
  }
  const folder = only ?? patternOf(key.split('/'))
  if (routes.some(({ pattern }) => isUnder(pattern, folder))) return folder
  const patterns = pages.map(({ pattern }) => pattern)
  const longer = patterns.find((pattern) => pattern.endsWith(folder))
  throw keyError(key, `matches no route.${longer ? ` Did you mean \`${longer}\`?` : nearName(folder, patterns)}`)
}

function keyError(key: string, problem: string): UsageError {
  return new UsageError(`nextRoutes: '${key}' in \`params\` ${problem}`)
}
