import * as change from './change/index.ts'
import * as dates from './dates/index.ts'
import * as extensions from './extensions/index.ts'
import type { Rule } from './rule.ts'
import * as url from './url/index.ts'

export const CHANGE_RULES: readonly Rule[] = Object.values(change)

/** The rules that judge entries and counts. Writing loads only these; an audit adds those about files and pages. */
export const WRITING_RULES: readonly Rule[] = [url, dates, extensions, change].flatMap((subject) =>
  Object.values(subject),
)
