import { readFileSync, writeFileSync } from 'node:fs'
import { dirname } from 'node:path'
import * as v from 'valibot'
import { recordOf } from '../../config/values.ts'
import { isWritableDate } from '../../model/date.ts'
import { DataError, messageOf, UsageError } from '../../model/errors.ts'
import { unlessAbsent } from '../../model/paths.ts'
import { PendingFile } from '../../model/replace-file.ts'
import { shorten } from '../../model/text.ts'
import { FolderStore } from '../store/folder.ts'
import { Lock } from '../store/lock.ts'

const VERSION = 1

/** The hash of a page's main content, and its date if it has one. */
export type PageState = [hash: string, lastmod?: string | undefined]

/** What is recorded of one sitemap's pages. */
export interface SitemapState {
  /** The groups whose pages have been seen before, so that a page missing from `pages` is really new. */
  groups: string[]
  /** By path under the site. */
  pages: Record<string, PageState>
}

/** By the index's URL, so that two sites, or a preview, built from one folder do not disturb each other. */
type DatesState = Record<string, SitemapState>

const date = v.pipe(v.string(), v.check(isWritableDate))
const page = v.strictTuple([v.pipe(v.string(), v.regex(/^[0-9a-f]{16}$/)), v.optional(date)])
const fileSchema = v.object({
  version: v.literal(VERSION),
  sitemaps: recordOf(v.string(), v.object({ groups: v.array(v.string()), pages: recordOf(v.string(), page) })),
})

/** Empty when there is no file. Starting again from a damaged one would lose every date, so that is an error. */
export function readDatesFile(path: string): DatesState {
  const text = readText(path)
  if (text === undefined) return {}
  const damaged = (cause: string): DataError =>
    new DataError(
      `${path} is damaged: ${cause}. Restore it from version control, or delete it to start again with no dates.`,
    )
  if (/^<{7} /m.test(text)) throw damaged('it has the markers of a merge conflict')
  let json: unknown
  try {
    json = JSON.parse(text)
  } catch (error) {
    throw damaged(`it is not JSON (${messageOf(error)})`)
  }
  const { version } = Object(json)
  if (version > VERSION)
    throw new UsageError(`${path} has version ${version}, from a newer Mapwright. Upgrade to read it.`)
  const result = v.safeParse(fileSchema, json, { abortEarly: true })
  if (result.success) return result.output.sitemaps
  const keys = result.issues[0].path?.map(({ key }) => key).join(' > ')
  throw damaged(`it has no valid value at ${shorten(keys || 'its top')}`)
}

/** The file is staged first, so that one that cannot be written stops the run, and moves into place once `publish` is done. */
export async function writeDatesFile(
  path: string,
  indexUrl: string,
  update: (now: SitemapState | undefined) => SitemapState,
  publish: () => Promise<void>,
): Promise<void> {
  function changedText(): string | undefined {
    const stored = readDatesFile(path)
    const text = textOf({ ...stored, [indexUrl]: update(stored[indexUrl]) })
    return text === textOf(stored) ? undefined : text
  }
  if (changedText() === undefined) return publish()
  const pending = await writing(path, () => PendingFile.beside(path))
  let lock: Lock | undefined
  try {
    // Runs for other sites and groups share the file.
    lock = await writing(path, () => Lock.take(new FolderStore(dirname(pending.path)), 'dates'))
    const text = changedText()
    if (text) await writing(path, () => writeFileSync(pending.path, text, { flush: true }))
    await publish()
    if (text) await writing(path, () => pending.commit())
  } finally {
    await lock?.release()
    pending.discard()
  }
}

/** Sorted, with one line for each page, so that a diff shows what changed and merges seldom conflict. */
function textOf(state: DatesState): string {
  const members = <Value>(record: Record<string, Value>, indent: string, valueText: (value: Value) => string): string =>
    Object.keys(record)
      .sort()
      .map((key) => `\n${indent}${JSON.stringify(key)}: ${valueText(record[key] as Value)}`)
      .join(',')
  const list = (values: (string | undefined)[]): string =>
    `[${values.flatMap((value) => (value === undefined ? [] : JSON.stringify(value))).join(', ')}]`
  const sitemap = ({ groups, pages }: SitemapState): string =>
    `{\n      "groups": ${list(groups.toSorted())},\n      "pages": {${members(pages, '        ', list)}\n      }\n    }`
  return `{\n  "version": ${VERSION},\n  "sitemaps": {${members(state, '    ', sitemap)}\n  }\n}\n`
}

function fileError(verb: 'read' | 'write', path: string, error: unknown): UsageError {
  const hints = [{ option: 'datesFile', purpose: 'keep the dates in another file' }]
  return new UsageError(`Cannot ${verb} ${path}: ${messageOf(error)}.`, { code: `cannot-${verb}`, hints, cause: error })
}

function readText(path: string): string | undefined {
  try {
    return unlessAbsent(() => new TextDecoder().decode(readFileSync(path)))
  } catch (error) {
    throw fileError('read', path, error)
  }
}

async function writing<Result>(path: string, operation: () => Result | Promise<Result>): Promise<Result> {
  try {
    return await operation()
  } catch (error) {
    throw fileError('write', path, error)
  }
}
