import { NAMESPACE } from '../../../model/namespaces.ts'
import { shorten } from '../../../model/text.ts'
import type { Position } from '../faults.ts'
import type { Reading } from '../reading.ts'
import { type Attributes, declaredPrefix, type Element, prefixOf } from './element.ts'

export const NO_ATTRIBUTES: Attributes = Object.freeze(Object.create(null))
const TOP_SCOPE: Attributes = Object.assign(Object.create(null), { xml: 'http://www.w3.org/XML/1998/namespace' })
// A namespace is declared once but copied for each use, which the limit on an entry's length does not see.
const LONGEST_NAMESPACE = 500

/** The element that a start tag opens, with its namespace. */
export function namedElement(
  tag: string,
  attributes: Attributes,
  parent: Element | undefined,
  { line, column }: Position,
  reading: Reading,
): Element {
  const inherited = parent?.scope ?? TOP_SCOPE
  const scope = attributes === NO_ATTRIBUTES ? inherited : scopeOf(attributes, inherited)
  const prefix = prefixOf(tag)
  const namespace = scope[prefix] ?? ''
  const name = prefix ? tag.slice(prefix.length + 1) : tag
  const element = { tag, prefix, name, namespace, attributes, scope, children: [], line, column }
  const undeclared = undeclaredPrefixOf(element)
  if (undeclared) reading.malformed('other', `the prefix "${shorten(undeclared, 60)}" is not declared`, element)
  return element
}

function scopeOf(attributes: Attributes, inherited: Attributes): Attributes {
  let scope: Record<string, string> = inherited
  for (const name in attributes) {
    const prefix = declaredPrefix(name)
    if (prefix === undefined) continue
    if (scope === inherited) scope = Object.create(inherited)
    const namespace = shorten(attributes[name] as string, LONGEST_NAMESPACE)
    // Every element's namespace is compared, which is quick only between two uses of the same string.
    scope[prefix] = Object.values(NAMESPACE).find((known) => known === namespace) ?? namespace
  }
  return scope
}

function undeclaredPrefixOf({ prefix, namespace, attributes, scope }: Element): string | undefined {
  // The usual prefix of an extension is taken for that extension, with a missing namespace.
  if (prefix && !namespace && !Object.hasOwn(NAMESPACE, prefix)) return prefix
  if (attributes === NO_ATTRIBUTES) return undefined
  return Object.keys(attributes)
    .map(prefixOf)
    .find((used) => used !== '' && used !== 'xmlns' && !scope[used])
}
