import { isTransient, outcomeText, TEMPORARY_REDIRECTS } from '../model/delivery.ts'
import { retryAfterMs, sleep } from '../model/retry.ts'
import { isSuccess } from '../sitemap/tree/reply.ts'
import { Pace } from './http/pace.ts'
import type { PageFacts, PageHeaders } from './pages/facts.ts'
import { mayBePage } from './pages/urls.ts'

export interface PageResponse {
  readonly page: PageFacts
  readonly headers?: PageHeaders
  /** The page's HTML, where a browser is to run it. */
  readonly bytes?: Buffer
  /** Its URL may be one that cannot exist, so a 404 or a redirect is no sign of a limit. */
  readonly isProbe?: boolean
  /** The server answered a condition, so `page` is the stored one. To a limit, that is a success like any other. */
  readonly isStored?: boolean
}

/** Makes one request for one page. It can be called again. */
export type Send = (signal: AbortSignal) => Promise<PageResponse>

type State =
  | { readonly name: 'running' }
  /** Refused pages are being retried, and new requests wait. */
  | { readonly name: 'paused'; readonly until: Promise<void> }
  /** The host refused everything for too long, and gets no more requests. */
  | { readonly name: 'stopped'; readonly reason: string }

/** A page, and its latest response. */
interface Job {
  readonly send: Send
  response: PageResponse
}

interface HostCheck {
  /** No request for a control page was refused. */
  readonly wasUp: boolean
  /** The control page came from a cache. */
  readonly isCached?: boolean
}

const FIRST_PAUSE_MS = 150
const RETRY_PAUSE_MS = 450
// A control page from a cache says nothing of the server behind it, so only a long pause can show a limit there.
const RETRY_PAUSE_BEHIND_CACHE_MS = 4000
const CACHE_HEADERS = ['x-cache', 'x-cache-status', 'cache-status', 'cf-cache-status', 'x-vercel-cache']
const MOST_RETRIES = 6
const MOST_CONTROLS = 3
const BLAMES_UNTIL_USUAL = 3
// A host that has never answered gets this share of the wait, and this many requests.
const SILENT_HOST = { shareOfWait: 1 / 30, mostRequests: 50 }

/**
 * Fetches the pages of one host, and tells a broken page from a rate limit or an outage.
 *
 * When a page is refused, new requests pause, and a control page is requested: one that worked before. While the control
 * is refused too, the fault is the host's, so we slow down and wait. Then the page is retried. It is blamed only if it
 * is refused again while the control works. Any other refusal comes back with a `failure`, which means "not checked".
 */
export class HostBackoff {
  private state: State = { name: 'running' }
  private readonly pace = new Pace()
  private readonly inFlight = new Set<Promise<unknown>>()
  private retryQueue: Job[] = []
  /** The first pages that worked. There are several, since one may break. */
  private readonly controls: Job[] = []
  /** Until a page works, even a 404 shows that the host answers. */
  private lastAnswered: Send | undefined
  /** The pages that were given up while the host had never answered. */
  private unansweredCount = 0
  /** For each status, how often it was the pages' own since the last sign of a limit. */
  private readonly blameCounts = new Map<number | undefined, number>()
  private readonly hiddenLimits = new HiddenLimits((signal) => this.request((this.controls[0] as Job).send, signal))

  constructor(
    /** The control page until another has answered. Undefined when robots.txt disallows it. */
    private readonly home: Send | undefined,
    /** How long the host may refuse everything before we stop. */
    private readonly longestWaitMs: number,
  ) {}

  get isSlowed(): boolean {
    return this.pace.gapMs > 0
  }

  /** Gives a reason in place of the page once the host gets no more requests. */
  async fetch(send: Send, signal: AbortSignal): Promise<PageResponse | string> {
    while (this.state.name === 'paused') await this.state.until
    if (this.state.name === 'stopped') return `not asked, since every request failed: ${this.state.reason}`
    const firstTry = this.tryFirst(send, signal)
    // A set's old tables keep deleted items until a full collection, so this promise must not hold the page.
    const ended: Promise<unknown> = Promise.allSettled([firstTry]).then(() => this.inFlight.delete(ended))
    this.inFlight.add(ended)
    const job = await firstTry
    if (this.retryQueue.includes(job)) await this.pause(signal)
    return job.response
  }

  private async tryFirst(send: Send, signal: AbortSignal): Promise<Job> {
    const job = { send, response: await this.request(send, signal) }
    if (!this.isRefusal(job.response)) await this.hiddenLimits.test(job.response, this.controls[0]?.response, signal)
    // The test may just have shown that it is one.
    if (this.isRefusal(job.response)) this.retryQueue.push(job)
    else this.pace.speedUp()
    return job
  }

  private async request(send: Send, signal: AbortSignal): Promise<PageResponse> {
    await this.pace.turn(signal)
    const response = await send(signal)
    if (this.isRefusal(response)) return response
    this.lastAnswered = send
    // What looks like a block page will do only as the first control.
    const works = isSuccess(response.page) && (!response.page.mayBeBlockPage || this.controls.length === 0)
    const isNew = !this.controls.some((control) => control.send === send)
    if (works && isNew && this.controls.length < MOST_CONTROLS) this.controls.push({ send, response })
    return response
  }

  /** Whether a rate limit, a firewall or an outage may have given the response. */
  private isRefusal({ page }: PageResponse): boolean {
    if (page.failure) return page.failure.kind === 'network' || page.failure.kind === 'timeout'
    return page.isBotChallenge || isRestricted(page) || isTransient(page) || this.hiddenLimits.gave(page)
  }

  /** Resolves when the queued pages have their final responses. */
  private pause(signal: AbortSignal): Promise<void> {
    if (this.state.name === 'paused') return this.state.until
    const until = this.retryQueued(signal).finally(() => {
      if (this.state.name === 'paused') this.state = { name: 'running' }
    })
    this.state = { name: 'paused', until }
    return until
  }

  private async retryQueued(signal: AbortSignal): Promise<void> {
    await Promise.allSettled(this.inFlight)
    const jobs = this.retryQueue
    if (jobs.some((job) => job.response.page.status === 429 && !this.isUsual(job))) this.slowDown()
    await this.waitAsAsked(jobs, signal)
    // A host that has never answered is waited for only once.
    if (this.lastAnswered || this.unansweredCount === 0) await this.checkHost(signal)
    const settle = async (job: Job): Promise<void> => {
      if ((await this.retry(job, signal)) !== 'unclear') return
      if (!this.lastAnswered && ++this.unansweredCount >= SILENT_HOST.mostRequests) this.stop(job.response.page)
      job.response = { page: this.unchecked(job.response.page) }
    }
    // One at a time, since a limit may be on open requests. Timeouts would add up, so those go together.
    const timedOut = jobs.filter(hasTimedOut)
    for (const job of jobs) if (!timedOut.includes(job)) await settle(job)
    await Promise.all(timedOut.map(settle))
    // Pages that fail together and pass one by one were requested too fast.
    if (jobs.filter(({ response }) => !this.isRefusal(response)).length > 1) this.pace.slowDownSlightly()
    this.retryQueue = []
  }

  /** The page is at fault when it is refused twice in a row, and the host is up after each time. */
  private async retry(job: Job, signal: AbortSignal): Promise<'recovered' | 'at-fault' | 'unclear'> {
    let host: HostCheck | undefined
    for (let retries = 0, strikes = 0; retries < MOST_RETRIES; retries++) {
      if (this.state.name === 'stopped' || !this.lastAnswered) break
      // The control works, so it is this page alone that asks for so long a wait.
      if (askedWaitMs(job.response) > this.longestWaitMs) return 'at-fault'
      if (host) await sleep(host.isCached ? RETRY_PAUSE_BEHIND_CACHE_MS : RETRY_PAUSE_MS, signal)
      job.response = await this.requestPastGlitch(job.send, signal)
      if (!this.isRefusal(job.response)) {
        this.blameCounts.clear()
        if (host?.isCached) this.slowDown()
        return 'recovered'
      }
      const { page } = job.response
      // With no page that works, a 401 or 403 may be a login for the whole site.
      if (hasTimedOut(job) || (isRestricted(page) && this.controls.length === 0)) break
      await this.waitAsAsked([job], signal)
      if (this.isUsual(job)) return 'at-fault'
      host = await this.checkHost(signal)
      strikes = host.wasUp ? strikes + 1 : 0
      if (strikes < 2) continue
      this.blameCounts.set(page.status, (this.blameCounts.get(page.status) ?? 0) + 1)
      return 'at-fault'
    }
    return 'unclear'
  }

  /** For a status that many pages here have, one retry will do. Otherwise a large closed section would take hours. */
  private isUsual({ response: { page } }: Job): boolean {
    return page.status === 401 || (this.blameCounts.get(page.status) ?? 0) >= BLAMES_UNTIL_USUAL
  }

  /** Adds a `failure` to a refusal that may not be the page's own. */
  private unchecked(page: PageFacts): PageFacts {
    // No rate limit answers 500.
    if (page.failure || (!this.lastAnswered && page.status === 500)) return page
    const others = this.controls.length > 0 ? 'as do pages that were fine before' : 'and no other page was served'
    return { ...page, failure: { kind: 'network', message: `${refusalText(page)}, ${others}` } }
  }

  /** Requests a control page, with doubling pauses, until it works twice in a row: that shows a pace that will do. */
  private async checkHost(signal: AbortSignal): Promise<HostCheck> {
    const patienceMs = this.longestWaitMs * (this.lastAnswered ? 1 : SILENT_HOST.shareOfWait)
    let lastSuccessAt = performance.now()
    let [successes, refusals] = [0, 0]
    for (;;) {
      // Each refusal moves on to the next control, in case that page has broken.
      const send = this.controls[refusals % this.controls.length]?.send ?? this.lastAnswered ?? this.home
      if (!send) return { wasUp: false }
      const response = await this.requestPastGlitch(send, signal)
      if (!this.isRefusal(response)) {
        if (++successes === 2 || this.pace.isSlowest) return { wasUp: refusals === 0, isCached: isFromCache(response) }
        lastSuccessAt = performance.now()
        continue
      }
      const startsRunOfRefusals = successes > 0 || refusals === 0
      if (startsRunOfRefusals) this.slowDown()
      successes = 0
      refusals++
      const waitedMs = performance.now() - lastSuccessAt
      const askedMs = askedWaitMs(response)
      if (waitedMs + askedMs >= patienceMs) {
        // Of a host that has never answered, the home page alone may be closed.
        if (this.lastAnswered || askedMs > 0) this.stop(response.page)
        return { wasUp: false }
      }
      const doublingMs = Math.min(FIRST_PAUSE_MS + waitedMs, patienceMs - waitedMs)
      await sleep(Math.max(askedMs, doublingMs), signal)
    }
  }

  /** A limit refuses again at once. A host that fails now and then does not, and slowing down would not help it. */
  private async requestPastGlitch(send: Send, signal: AbortSignal): Promise<PageResponse> {
    const response = await this.request(send, signal)
    const { status = 0, failure } = response.page
    const mayBeGlitch = (status >= 500 || failure?.kind === 'network') && askedWaitMs(response) === 0
    return mayBeGlitch && this.controls.length > 0 ? send(signal) : response
  }

  private waitAsAsked(jobs: readonly Job[], signal: AbortSignal): Promise<void> {
    const waitsMs = jobs.map(({ response }) => askedWaitMs(response)).filter((ms) => ms <= this.longestWaitMs)
    return sleep(Math.max(0, ...waitsMs), signal)
  }

  private slowDown(): void {
    this.pace.slowDown()
    this.blameCounts.clear()
  }

  private stop(page: PageFacts): void {
    this.state = { name: 'stopped', reason: refusalText(page) }
  }
}

/** Some limits answer with a 404, a redirect or a block page. It is a limit if a control page now answers the same. */
class HiddenLimits {
  private readonly signatures = new Set<string | undefined>()
  private previous: { readonly url: string; readonly signature: string } | undefined
  private readonly requestControl: Send

  constructor(requestControl: Send) {
    this.requestControl = batched(requestControl)
  }

  gave(page: PageFacts): boolean {
    return this.signatures.size > 0 && this.signatures.has(signatureOf(page))
  }

  /** `control` is what the control page gave when it worked. */
  async test({ page, isProbe }: PageResponse, control: PageResponse | undefined, signal: AbortSignal): Promise<void> {
    const signature = signatureOf(page)
    if (!signature || (isProbe && !isSuccess(page))) return
    const repeatsOtherPage = signature === this.previous?.signature && page.url !== this.previous.url
    this.previous = { url: page.url, signature }
    const isSuspect = signature !== page.ownHash || repeatsOtherPage
    if (!isSuspect || !control || signature === signatureOf(control.page)) return
    if (signatureOf((await this.requestControl(signal)).page) === signature) this.signatures.add(signature)
  }
}

/** Callers share a request, but never one that began before they called: a limit may have set in since. */
function batched(send: Send): Send {
  let running: Promise<unknown> = Promise.resolve()
  let next: Promise<PageResponse> | undefined
  return (signal) => {
    next ??= running.then(() => {
      next = undefined
      return send(signal)
    })
    running = next.catch(() => {})
    return next
  }
}

/** What the responses of one limit have in common. Undefined for a response that no limit gives. */
function signatureOf({ url, status = 0, failure, isHtml, mayBeBlockPage, ownHash }: PageFacts): string | undefined {
  if (failure) return undefined
  if (status >= 400 || TEMPORARY_REDIRECTS.has(status)) return String(status)
  if (status >= 300) return undefined
  if (!isHtml) return mayBePage(url) ? 'no HTML' : undefined
  return mayBeBlockPage ? 'block page' : ownHash
}

function refusalText(page: PageFacts): string {
  return isSuccess(page) ? `${outcomeText(page)} with a block page` : outcomeText(page)
}

function isRestricted({ status }: PageFacts): boolean {
  return status === 401 || status === 403
}

function hasTimedOut({ response }: Job): boolean {
  return response.page.failure?.kind === 'timeout'
}

function isFromCache({ headers = {} }: PageResponse): boolean {
  return headers.age !== undefined || CACHE_HEADERS.some((name) => /hit/i.test(headers[name] ?? ''))
}

/** By `Retry-After`. */
function askedWaitMs({ headers }: PageResponse): number {
  return retryAfterMs(headers?.['retry-after']) ?? 0
}
