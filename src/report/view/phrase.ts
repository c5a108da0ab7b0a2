import { countOf, formatNumber } from '../../model/text.ts'
import type { UrlFilter } from './url-filter.ts'

/** A number in words, and the URLs that it counts. */
export class UrlCount {
  constructor(
    readonly text: string,
    readonly filter: UrlFilter,
  ) {}
}

/** Text whose numbers know their URLs. HTML makes a link of each, and the other formats print it as a string. */
export class Phrase {
  constructor(readonly parts: readonly (string | UrlCount)[]) {}

  toString(): string {
    return this.parts.map((part) => (part instanceof UrlCount ? part.text : part)).join('')
  }
}

export type Words = string | Phrase

export function phrase(texts: TemplateStringsArray, ...values: Words[]): Phrase {
  return joined(texts.flatMap((text, index) => [text, values[index]]))
}

/** Leaves out the empty ones. */
export function joined(all: readonly (Words | false | undefined)[], separator = ''): Phrase {
  const parts = all.flatMap((words) => (words ? [separator, ...(words instanceof Phrase ? words.parts : [words])] : []))
  return new Phrase(parts.slice(1).filter(Boolean))
}

/** `12`, or `12 URLs` with a noun. A zero leads nowhere. */
export function counted(count: number, filter: UrlFilter, noun?: string): Phrase {
  const text = noun ? countOf(count, noun) : formatNumber(count)
  return new Phrase([count > 0 ? new UrlCount(text, filter) : text])
}

/** `12 at risk`. A number with its words is easier to hit than a digit. */
export function labelled(count: number, filter: UrlFilter, label: string): Phrase {
  return new Phrase([new UrlCount(`${formatNumber(count)} ${label}`, filter)])
}

export function capitalized({ parts }: Phrase): Phrase {
  const [first = '', ...rest] = parts
  return new Phrase([
    typeof first === 'string' ? first.replace(/^./, (letter) => letter.toUpperCase()) : first,
    ...rest,
  ])
}
