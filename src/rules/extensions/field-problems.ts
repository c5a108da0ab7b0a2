import { formatNumber, quote } from '../../model/text.ts'
import { dateProblem } from '../dates/date-problem.ts'
import type { RunFacts } from '../rule.ts'

// Each check gives what is wrong with one field of an extension, or undefined. Absent optional fields pass.

export function missing(tag: string, value: string | undefined): string | undefined {
  return value ? undefined : `${tag} is missing`
}

export function urlProblem(tag: string, value: string | undefined): string | undefined {
  if (value === undefined || /^(?:https?|ftp):\/\/[^/\s@]+(?:[/?]|$)/i.test(value)) return undefined
  return missing(tag, value) ?? `${tag} ${quote(value.replace(/\/\/[^/]*@/, '//***@'))} is not a public absolute URL`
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
