import { UsageError } from '../../../model/errors.ts'
import { sleep } from '../../../model/retry.ts'
import { countOf } from '../../../model/text.ts'
import { parseUrl } from '../../../model/url.ts'
import { workAhead } from '../../../model/work-ahead.ts'
import { estimateFrom } from '../../audit/pages/estimate.ts'
import type { PageAccess } from '../../audit/pages/fetch-pages.ts'
import { Sample } from '../../audit/pages/sample.ts'
import type { Advance } from '../../audit/progress.ts'
import type { InspectionSummary } from '../../audit/report.ts'
import type { Answer, KeptSearchConsole } from '../../project/evidence-google.ts'
import type { EvidenceOptions, Listed } from '../evidence.ts'
import { isInProperty } from './property.ts'
import { type SearchConsole, SearchConsoleError } from './search-console.ts'

const MOST_PER_MINUTE = 600
const AT_ONCE = 8
const MOST_FAILURES_IN_A_ROW = 10

export interface Inspection {
  /** Those with a verdict. */
  readonly answers: readonly Answer[]
  readonly summary: InspectionSummary
  readonly gaps: readonly string[]
}

/** Asks URL Inspection about the URL of `why`, or else about a sample with a URL of each file. A project's sample moves on. */
export async function inspectSample(
  api: SearchConsole,
  listed: Listed,
  access: PageAccess,
  { inspect = 0, signal }: EvidenceOptions,
  kept: KeptSearchConsole | undefined,
): Promise<Inspection> {
  const { basePath } = access.target.site
  const { property } = api
  const sample = new Sample<undefined>(inspect, basePath, kept?.rotation())
  const outside = offerUrls(sample, listed, property)
  const choice = sample.choose({ coversFiles: true })
  const urls = [...choice.random, ...choice.added].map(({ url }) => url)
  const { answers, failure } = await ask(urls, api, access.advance, signal, kept)
  const faults = new Map(answers.map(({ url, state }) => [url, !state?.isIndexed]))
  const notIndexed = [...faults.values()].filter(Boolean).length
  const isSample = sample.offered > choice.random.concat(choice.added).flatMap(({ entries }) => entries).length
  const estimate = isSample ? estimateFrom(sample, choice, faults, basePath).estimate : undefined
  const summary = {
    asked: urls.length,
    indexed: answers.length - notIndexed,
    notIndexed,
    isSample,
    ...(estimate && { estimate: { notIndexed: estimate.faulty, low: estimate.low, high: estimate.high } }),
  }
  const missed = urls.length - answers.length
  const gaps = [
    outside > 0 && `The inspection of ${countOf(outside, 'URL')} outside the property ${property}.`,
    missed > 0 && `${countOf(missed, 'URL')} of those to inspect. ${failure?.problem ?? 'Google gave no verdict.'}`,
  ]
  return { answers, summary, gaps: gaps.filter((gap) => gap !== false) }
}

/** The quota is not spent on entries that are dropped already. Gives how many URLs lie outside the property. */
function offerUrls(sample: Sample<undefined>, { only, record, files }: Listed, property: string): number {
  let outside = 0
  if (only) sample.offer(only, undefined, () => undefined)
  for (const { loc, number, file } of only ? [] : record.entries(files)) {
    const url = record.faultsOf(number).effect === 'dropped' ? undefined : parseUrl(loc)
    if (url && isInProperty(url, property)) sample.offer(url, file, () => undefined)
    else if (url) outside++
  }
  if (sample.offered > 0 || outside === 0) return outside
  const hints = [{ option: 'property', purpose: 'name the right property' }]
  throw new UsageError(`No listed URL lies in the property ${property}, so none can be inspected.`, { hints })
}

/** What was learnt is kept when the quota runs out. Throws when nothing was. */
async function ask(
  urls: readonly string[],
  api: SearchConsole,
  advance: Advance,
  stop: AbortSignal | undefined,
  kept: KeptSearchConsole | undefined,
): Promise<{ answers: Answer[]; failure: SearchConsoleError | undefined }> {
  const before = urls.map((url) => kept?.answerOf(url))
  const unasked = urls.filter((_, index) => !before[index])
  const answers = before.flatMap((answer) => (answer?.state ? answer : []))
  const starts: number[] = []
  let failure: SearchConsoleError | undefined
  let [inspected, failuresInARow] = [urls.length - unasked.length, 0]

  async function inspect(url: string, signal: AbortSignal): Promise<Answer | SearchConsoleError> {
    const start = Math.max(Date.now(), (starts.at(-MOST_PER_MINUTE) ?? 0) + 60_000)
    starts.push(start)
    await sleep(start - Date.now(), signal)
    try {
      const answer = { url, state: await api.inspect(url, signal), at: Date.now() }
      kept?.addAnswer(answer)
      return answer
    } catch (error) {
      if (error instanceof SearchConsoleError) return error
      throw error
    }
  }

  // The report names the property, which only a call can settle. This one takes nothing from the inspections' quota.
  if (unasked.length === 0 && urls.length > 0) await api.list().catch(() => {})
  // The first call settles the property, so it goes alone.
  for (const part of [unasked.slice(0, 1), unasked.slice(1)]) {
    if (failure?.isLasting) break
    for await (const [, answer] of workAhead(part, inspect, { atOnce: AT_ONCE, signal: stop })) {
      advance({ inspected: ++inspected })
      failuresInARow = answer instanceof SearchConsoleError ? failuresInARow + 1 : 0
      if (answer instanceof SearchConsoleError) failure = answer
      else if (answer.state) answers.push(answer)
      if (failure?.isLasting || failuresInARow === MOST_FAILURES_IN_A_ROW) break
    }
  }
  if (failure && answers.length === 0) throw failure
  return { answers, failure }
}
