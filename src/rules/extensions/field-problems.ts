import { whyNotPublic } from '../../model/host.ts'
import { formatNumber, hasPrefix, quote } from '../../model/text.ts'
import type { ParsedUrl } from '../../model/url.ts'
import { dateProblem } from '../dates/date-problem.ts'
import type { RunFacts } from '../rule.ts'

const MOST_PROBLEMS = 10

// Each check gives what is wrong with one field of an extension, or undefined. Absent optional fields pass.

export function missing(tag: string, value: string | undefined): string | undefined {
  return value ? undefined : `${tag} is missing`
}

export function urlProblem(tag: string, value: string | undefined): string | undefined {
  if (value === undefined || /^(?:https?|ftp):\/\/[^/\s@]+(?:[/?]|$)/i.test(value)) return undefined
  return missing(tag, value) ?? `${tag} ${quote(value.replace(/\/\/[^/]*@/, '//***@'))} is not a public absolute URL`
}

/** The latest origin that was found public, with its slash. */
let publicRoot = 'https://example.com/'

/** A host that only the developer's machine can reach. Where the page is on such a host too, the page is the fault. */
export function hostProblem(tag: string, value: string | undefined, page: ParsedUrl | undefined): string | undefined {
  if (value === undefined || page === undefined || hasPrefix(value, publicRoot)) return undefined
  if (hasPrefix(value, `${page.origin}/`) || !URL.canParse(value)) return undefined
  const { hostname, origin } = new URL(value)
  const reason = /(?:^|\.)example(?:\.\w+)?$/.test(hostname) ? undefined : whyNotPublic(hostname)
  if (reason === undefined) publicRoot = `${origin}/`
  const endOf = (host: string): string => (/\d$/.test(host) ? host : host.slice(host.lastIndexOf('.') + 1))
  if (reason === undefined || endOf(hostname) === endOf(new URL(page.origin).hostname)) return undefined
  return `${tag} is on ${hostname}, ${reason} that no crawler can reach`
}

export function lengthProblem(tag: string, value: string | undefined, most: number): string | undefined {
  if (value === undefined || value.length <= most || [...value].length <= most) return undefined
  return `${tag} is over ${formatNumber(most)} characters`
}

export function formProblem(
  tag: string,
  value: string | undefined,
  isSound: boolean,
  form: string,
): string | undefined {
  return value === undefined || isSound ? undefined : `${tag} ${quote(value)} is not ${form}`
}

export function fieldDateProblem(tag: string, value: string | undefined, job: RunFacts['job']): string | undefined {
  const problem = value === undefined ? undefined : dateProblem(value, job)
  return problem && `${tag} ${problem}`
}

/** What is wrong with each of an entry's links, images or videos, so that one repair is enough. */
export function problemsOf<Item>(
  items: readonly Item[],
  problemOf: (item: Item, index: number) => string | undefined,
): string | undefined {
  let problems: Set<string> | undefined
  for (let index = 0; index < items.length && problems?.size !== MOST_PROBLEMS; index++) {
    const problem = problemOf(items[index] as Item, index)
    if (problem) problems = (problems ?? new Set<string>()).add(problem)
  }
  return problems && [...problems].join('; ') + (problems.size === MOST_PROBLEMS ? '; and perhaps more' : '')
}
