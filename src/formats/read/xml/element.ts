import type { XmlElement } from '../../../model/entry.ts'
import type { Position } from '../faults.ts'
import { withoutBlanks } from '../text-window.ts'

export type Attributes = Readonly<Record<string, string>>

/** An element as it was read. */
export interface Element extends Position {
  /** As written, with any prefix. */
  readonly tag: string
  readonly prefix: string
  readonly name: string
  /** Empty when there is none, or the prefix is not declared. */
  readonly namespace: string
  /** By their names as written. */
  readonly attributes: Attributes
  /** The namespace of each prefix, and the default one under the empty prefix. */
  readonly scope: Attributes
  readonly children: (Element | string)[]
}

/** `interrupted` is an entry in which the next one began; `cut` was open when the document ended. */
export type Closing = 'closed' | 'interrupted' | 'cut'

/** Hears a document whose nesting is sound, whatever the file's was. The root's depth is 0. */
export interface XmlHandler {
  /** While false, blanks between tags mean nothing. */
  readonly isInEntry: boolean
  open(element: Element, depth: number): void
  close(element: Element, closing: Closing): void
  text(text: string, parent: Element, depth: number): void
  /** The depth of the open entry that cannot hold `element` because it starts the next entry, or -1. */
  depthInterruptedBy(element: Element, parent: Element): number
  /** May read whole children of the root straight from the window. */
  readAhead(): void
}

export function textOf(element: Element): string {
  let text = ''
  for (const child of element.children) if (typeof child === 'string') text += child
  return withoutBlanks(text)
}

export function elementsOf(element: Element): Element[] {
  return element.children.filter((child) => typeof child !== 'string')
}

export function declaredPrefix(attribute: string): string | undefined {
  return attribute === 'xmlns' || attribute.startsWith('xmlns:') ? attribute.slice('xmlns:'.length) : undefined
}

export function prefixOf(name: string): string {
  const colon = name.indexOf(':')
  return colon < 0 ? '' : name.slice(0, colon)
}

/** The element without what ties it to this file. `rename` gives the namespace that each one is kept under. */
export function toXmlElement(element: Element, rename = (namespace: string): string => namespace): XmlElement {
  const attributes = Object.entries(element.attributes)
    .filter(([name]) => declaredPrefix(name) === undefined)
    .map(([name, value]) => {
      const prefix = prefixOf(name)
      return [prefix ? `{${element.scope[prefix] ?? ''}}${name.slice(prefix.length + 1)}` : name, value]
    })
  const inner = elementsOf(element)
  const text = textOf(element)
  // Blanks are layout, except in text that is mixed with elements.
  const children = text === '' ? inner : inner.length === 0 ? [text] : element.children
  return {
    namespace: rename(element.namespace),
    name: element.name,
    attributes: Object.fromEntries(attributes),
    children: children.map((child) => (typeof child === 'string' ? child : toXmlElement(child, rename))),
  }
}
