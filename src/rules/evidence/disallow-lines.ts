import type { FetchPattern } from './fetches.ts'

/**
 * The lines of robots.txt that close a pattern. Within a trap that the crawl found, that is the trap's line.
 * Otherwise there is one for each parameter that may come first, and that no listed URL has.
 */
export function disallowLines(
  { pattern, parameters = [] }: Pick<FetchPattern, 'pattern' | 'parameters'>,
  traps: readonly string[],
  listed?: ReadonlySet<string>,
): string[] {
  const trap = traps.find((each) => pattern.startsWith(each.replace(/\*$/, '')))
  const unlisted = parameters.filter((name) => !listed?.has(name))
  const paths = trap ? [trap] : unlisted.map((name) => `${pattern.slice(0, -1)}${name}=`)
  return paths.map((path) => `"Disallow: ${path}"`)
}
