import { configError } from '../config/check.ts'
import type { Settings } from '../config/settings.ts'
import { readUnpacked } from '../formats/read/read-unpacked.ts'
import type { IndexChild } from '../formats/read/types.ts'
import type { IndexRow } from '../formats/write/documents.ts'
import { parseW3cDate } from '../model/date.ts'
import { withDeadline } from '../model/deadline.ts'
import { DataError, messageOf } from '../model/errors.ts'
import { mapInTurns } from '../model/in-turns.ts'
import { LIMITS } from '../model/limits.ts'
import { detached, formatNumber, quote, shorten } from '../model/text.ts'
import { encodeUrl } from '../model/url-encoding.ts'
import { checkIndexLimits, mayWrite } from './layout.ts'
import { normaliseDate } from './normalise/date.ts'

const TIMEOUT_MS = 20_000
const AT_ONCE = 4
const MOST_DEPTH = 5
const GZIP_FIRST_BYTE = 0x1f
const IS_NO_INDEX = new Error('The file lists pages')

/** The config's `outsideSitemaps` as absolute URLs. */
export function outsideUrls(settings: Settings): string[] {
  const urls = (settings.outsideSitemaps ?? []).map((given) => {
    const url = fileUrl(given.startsWith('/') ? settings.site.origin + given : given)
    if (url !== undefined && !isOurs(settings, url)) return url
    const problem = url ? 'is a file of this config. Remove it' : 'is no URL. Give it whole, with https://'
    throw configError([`\`outsideSitemaps\`: ${quote(given)} ${problem}.`])
  })
  return [...new Set(urls)]
}

/**
 * The index's rows for the outside sitemaps. Crawlers do not follow one index into another, so each file is opened,
 * and an index is replaced by its children. Only the origins that the config names are asked.
 */
export async function outsideRows(settings: Settings, signal: AbortSignal): Promise<IndexRow[]> {
  const urls = outsideUrls(settings)
  const origins = new Set([settings.site.url, ...urls].map((url) => new URL(url).origin))
  const seen = new Set(urls)
  const rows: IndexRow[] = []
  let level: IndexRow[] = urls.map((loc) => ({ loc }))
  for (let depth = 0; level.length > 0; depth++) {
    if (depth > MOST_DEPTH) throw failure(level[0]?.loc ?? '', `it lies under more than ${MOST_DEPTH} indexes`)
    const lists = await mapInTurns(level, AT_ONCE, async ({ loc }) =>
      origins.has(new URL(loc).origin) ? childrenOf(loc, signal) : undefined,
    )
    const pageFiles = level.filter((_, position) => lists[position] === undefined)
    level = lists
      .flatMap((children) => children ?? [])
      .filter(({ loc }) => !isOurs(settings, loc) && !seen.has(loc) && seen.add(loc))
    checkIndexLimits(seen.size)
    rows.push(...pageFiles)
  }
  return rows
}

/** Undefined for a file that lists pages. */
async function childrenOf(url: string, outer: AbortSignal): Promise<IndexRow[] | undefined> {
  const done = new AbortController()
  try {
    return await withDeadline(TIMEOUT_MS, (signal) => readIndex(url, signal), AbortSignal.any([outer, done.signal]))
  } catch (error) {
    if (error === IS_NO_INDEX) return undefined
    outer.throwIfAborted()
    throw failure(url, messageOf(error), error)
  } finally {
    done.abort()
  }
}

async function readIndex(url: string, signal: AbortSignal): Promise<IndexRow[]> {
  const response = await fetch(url, { signal, headers: { 'user-agent': 'mapwright' } })
  if (response.status !== 200 || response.body === null) throw new Error(`it answered ${response.status}`)
  const rows: IndexRow[] = []
  const result = await readUnpacked(await unpacked(response.body), {
    kind(kind) {
      if (kind !== 'index') throw IS_NO_INDEX
    },
    child(child) {
      if (rows.push(rowOf(child)) <= LIMITS.entriesPerFile) return
      throw new Error(`it has over ${formatNumber(LIMITS.entriesPerFile)} children`)
    },
  })
  if (result.ending.reason === 'input-failed') throw result.ending.error
  if (result.kind !== 'index') throw new Error(result.kind === 'html' ? 'it is a web page' : 'it is no sitemap')
  if (!result.isWhole || !result.isWellFormed) throw new Error('it is not well-formed XML')
  return rows
}

/** Names and headers often lie about gzip, so the first byte decides. */
async function unpacked(body: ReadableStream<Uint8Array>): Promise<ReadableStream<Uint8Array>> {
  const [sample, whole] = body.tee()
  const reader = sample.getReader()
  const { value } = await reader.read()
  reader.cancel().catch(() => {})
  return value?.[0] === GZIP_FIRST_BYTE ? whole.pipeThrough(new DecompressionStream('gzip')) : whole
}

function rowOf({ loc, lastmod }: IndexChild): IndexRow {
  const url = fileUrl(loc)
  if (url === undefined) throw new Error(`its child ${quote(loc)} is no absolute URL`)
  const date = normaliseDate(lastmod ?? '', undefined)
  return { loc: detached(url), lastmod: Number.isNaN(parseW3cDate(date)) ? undefined : detached(date) }
}

/** A password would be published in the index. */
function fileUrl(text: string): string | undefined {
  return /^https?:\/\/[^/@]+(?:\/|$)/i.test(text) ? encodeUrl(text) : undefined
}

function isOurs(settings: Settings, url: string): boolean {
  return url.startsWith(settings.site.url) && mayWrite(settings, url.slice(settings.site.url.length))
}

function failure(url: string, reason: string, cause?: unknown): DataError {
  const fix = 'Repair it, or take it out of `outsideSitemaps`.'
  return new DataError(`The outside sitemap ${shorten(url)} cannot be listed: ${reason}. ${fix}`, { cause })
}
