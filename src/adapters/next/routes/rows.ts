import { DataError, messageOf, UsageError } from '../../../model/errors.ts'
import { isList, type ResolvedParams, type RouteValue, type RouteValues } from './params.ts'
import { isUnder, type Params, parametersOf } from './patterns.ts'

/** One page of a route. */
export interface Row {
  readonly params: Params
  /** `lastmod` and the like. */
  readonly details?: Params
}

const DETAILS = ['lastmod', 'lastModified', 'changefreq', 'priority', 'alternates', 'images', 'videos', 'news']

/** Combines the values of a route's folders, outer with inner, as Next.js does with `generateStaticParams`. */
export class Rows {
  private readonly params: ResolvedParams
  private readonly signal: AbortSignal
  /** Several routes share a folder, and an iterator gives its values only once. */
  private readonly lists = new Map<string, RouteValue[]>()

  constructor(params: ResolvedParams, signal: AbortSignal) {
    this.params = params
    this.signal = signal
  }

  /** Whether the route's innermost segment has values, which may bring those of the outer ones along. */
  hasValues(pattern: string): boolean {
    const innermost = parametersOf(pattern).at(-1)
    return innermost === undefined || this.foldersOf(pattern).some((folder) => isUnder(folder, innermost.folder))
  }

  /** `locales` are the Pages Router's, which stand before every route as `locale`. */
  async of(pattern: string, locales: readonly string[]): Promise<Row[]> {
    let rows: Row[] = locales.length > 0 ? locales.map((locale) => ({ params: { locale } })) : [{ params: {} }]
    for (const folder of this.foldersOf(pattern)) {
      const values = this.params.get(folder) as RouteValues
      const rowOf = rowMaker(folder, folder === pattern, locales.length > 0)
      if (typeof values === 'function') {
        const parts: Row[][] = []
        for (const outer of rows)
          parts.push(combine([outer], (await this.list(folder, values, outer.params)).map(rowOf)))
        rows = parts.flat()
      } else {
        rows = combine(rows, (await this.list(folder, values, {})).map(rowOf))
      }
    }
    return rows
  }

  private foldersOf(pattern: string): string[] {
    return [...this.params.keys()].filter((folder) => isUnder(pattern, folder)).sort()
  }

  private async list(folder: string, values: RouteValues, outer: Params): Promise<RouteValue[]> {
    const key = typeof values === 'function' ? `${folder} ${keyOf(outer)}` : folder
    const list = this.lists.get(key) ?? (await this.read(folder, values, outer))
    this.lists.set(key, list)
    return list
  }

  private async read(folder: string, values: RouteValues, outer: Params): Promise<RouteValue[]> {
    const { signal } = this
    signal.throwIfAborted()
    const list: RouteValue[] = []
    try {
      const given = typeof values === 'function' ? await values({ params: outer as never, signal }) : values
      if (isList(given)) {
        for await (const value of given) list.push(value)
        return list
      }
    } catch (cause) {
      throw new DataError(`The values of ${folder} could not be read: ${messageOf(cause)}`, { cause })
    }
    throw new UsageError(`nextRoutes: the function of '${folder}' must give an array or an (async) iterable.`)
  }
}

/** Each inner row once for every set of the outer values that it does not give itself. */
function combine(outer: readonly Row[], inner: readonly Row[]): Row[] {
  const outerNames = [...new Set(outer.flatMap(({ params }) => Object.keys(params)))]
  const setsByNames = new Map<string, Params[]>()
  return inner.flatMap(({ params, details }) => {
    const lacking = outerNames.filter((name) => !(name in params))
    const sets = setsByNames.get(lacking.join('/')) ?? distinct(outer.map((row) => pick(row.params, lacking)))
    setsByNames.set(lacking.join('/'), sets)
    return sets.map((set) => ({ params: { ...set, ...params }, details }))
  })
}

function distinct(sets: readonly Params[]): Params[] {
  return [...new Map(sets.map((set) => [keyOf(set), set])).values()]
}

function keyOf(params: Params): string {
  return Object.entries(params).flat(2).join('\0')
}

/** A post's date is not the date of the pages below it, so only the route itself takes `details`. */
function rowMaker(folder: string, takesDetails: boolean, hasLocales: boolean): (value: RouteValue) => Row {
  const names = parametersOf(folder).map(({ name }) => name)
  const innermost = names.at(-1) as string
  const detailNames = takesDetails ? DETAILS.filter((name) => !names.includes(name)) : []
  const paramNames = hasLocales ? [...names, 'locale'] : names
  return (value) => {
    if (typeof value !== 'object' || value === null || Array.isArray(value)) return { params: { [innermost]: value } }
    const fields: Params = { ...value, ...(value as { params?: object }).params }
    return { params: pick(fields, paramNames), details: pick(fields, detailNames) }
  }
}

function pick(fields: Params, names: readonly string[]): Params {
  return Object.fromEntries(names.filter((name) => name in fields).map((name) => [name, fields[name]]))
}
