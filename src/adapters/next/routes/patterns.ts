import { decodePath, encodePath } from '../../../model/url-encoding.ts'

// A pattern is a route as Next.js prints it, such as `/blog/[slug]`.

export type Params = Readonly<Record<string, unknown>>

export interface Parameter {
  readonly name: string
  readonly isCatchAll: boolean
  readonly isOptional: boolean
  /** The pattern up to and including this segment. */
  readonly folder: string
}

const DYNAMIC_SEGMENT = /^\[(\[)?(\.\.\.)?([^[\]]+)\]\]?$/

/** Route groups and parallel slots are folders, but no part of the URL. */
export function patternOf(folders: readonly string[]): string {
  const segments = folders.filter((name) => name !== '' && !/^\(.*\)$|^@/.test(name))
  return `/${segments.map((name) => name.replace(/^%5F/i, '_')).join('/')}`
}

export function parametersOf(pattern: string): Parameter[] {
  return pattern.split('/').flatMap((segment, position, segments) => {
    const [, optional, dots, name] = DYNAMIC_SEGMENT.exec(segment) ?? []
    const folder = segments.slice(0, position + 1).join('/')
    return name ? { name, isCatchAll: dots !== undefined, isOptional: optional !== undefined, folder } : []
  })
}

export function isUnder(pattern: string, folder: string): boolean {
  return pattern === folder || pattern.startsWith(`${folder}/`)
}

/** Makes the encoded paths of one pattern. It gives undefined where a value cannot be part of a path. */
export function fillerOf(pattern: string): (params: Params) => string | undefined {
  const parts = pattern
    .split('/')
    .filter(Boolean)
    .map((segment) => parametersOf(segment)[0] ?? encodePath(segment))
  return (params) => {
    const segments = parts.flatMap((part) => (typeof part === 'string' ? part : segmentsOf(part, params[part.name])))
    return segments.includes(undefined) ? undefined : `/${segments.join('/')}`
  }
}

function segmentsOf({ isCatchAll, isOptional }: Parameter, value: unknown): (string | undefined)[] {
  if (!isCatchAll) return [segmentOf(value)]
  const list = typeof value === 'string' ? value.split('/').filter(Boolean) : [value ?? false].flat()
  if (list.length === 0 || list[0] === false) return isOptional ? [] : [undefined]
  return list.map(segmentOf)
}

function segmentOf(value: unknown): string | undefined {
  if (typeof value === 'bigint' || Number.isFinite(value)) return String(value)
  if (typeof value !== 'string' || /\p{Cs}/u.test(value)) return undefined
  const text = decodePath(value)
  return /^\s*\.{0,2}\s*$/.test(text) ? undefined : encodePath(text).replaceAll('/', '%2F')
}
