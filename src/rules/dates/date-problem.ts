import { fitsSchema, parseW3cDate } from '../../model/date.ts'
import { quote } from '../../model/text.ts'
import type { RunFacts } from '../rule.ts'

const DAY_AND_MONTH = /^(\d\d?)[/.-] ?(\d\d?)[/.-] ?(?:\d\d|\d{4})\b/

/** What is wrong with a date, or undefined. Writing is stricter than reading, since it must also pass the schema. */
export function dateProblem(text: string, job: RunFacts['job']): string | undefined {
  if (!Number.isNaN(parseW3cDate(text))) {
    return job === 'read' || fitsSchema(text) ? undefined : `${quote(text)} names no day`
  }
  if (job === 'write' && DAY_AND_MONTH.test(text)) {
    return `${quote(text)} does not tell the day from the month; pass the matching --date-format dmy or --date-format mdy`
  }
  if (!Number.isNaN(parseW3cDate(`${text}Z`))) return `${quote(text)} has a time but no zone`
  if (/^\d{4}-\d\d-\d\d/.test(text) && Number.isNaN(parseW3cDate(text.slice(0, 10)))) {
    return `${quote(text)} is not a day of the calendar`
  }
  return `${quote(text)} is not a date such as 2025-03-04 or 2025-03-04T10:00:00Z`
}
