import { setTimeout as sleep } from 'node:timers/promises'
import type { RuleEngine } from '../../rules/engine.ts'
import { readUntil } from '../../site/targets/read-part.ts'
import type { Target } from '../../site/targets/target.ts'
import type { FileOutcome } from '../../sitemap/tree/read-reply.ts'
import { isSuccess, type Reply } from '../../sitemap/tree/reply.ts'
import type { FileNode } from './file-node.ts'

interface DatedFile {
  readonly node: FileNode
  readonly dates: ReadonlyMap<string, string>
  readonly readAt: number
  /** Its newest date is about the time of the request. */
  readonly isFresh: boolean
}

const FRESH_MS = 2 * 60_000
// Dates are often written to the second.
const CLOCK_TICK_MS = 1100
const FIRST_BYTES = 256 * 1024

/** The two further requests of a live audit. Each is for one file, however many there are. */
export class Probes {
  readonly notChecked: string[] = []
  private forRewrite: { node: FileNode; rank: number } | undefined
  /** The files that a framework's router answered. */
  private readonly routed = new Set<FileNode>()
  private forClock: (DatedFile & { rank: number }) | undefined

  constructor(
    private readonly target: Target,
    private readonly engine: RuleEngine,
    private readonly files: readonly FileNode[],
  ) {}

  /** Prefers a file that shows signs of the fault, and then a child to an index. */
  consider(node: FileNode, reply: Reply, dates: ReadonlyMap<string, string>): void {
    if (this.target.folder || !node.isWhole || node.isRedirected) return
    const isRouted = /\brsc\b/i.test(reply.headers.vary ?? '')
    if (isRouted) this.routed.add(node)
    const rewriteRank = 2 * Number(isRouted) + Number(!node.isIndex)
    if (rewriteRank > (this.forRewrite?.rank ?? 0)) this.forRewrite = { node, rank: rewriteRank }
    const readAt = Date.now()
    const isFresh = Math.abs(readAt - (node.newest ?? 0)) < FRESH_MS
    const clockRank = dates.size === 0 ? 0 : 2 * Number(isFresh) + Number(!node.isIndex)
    if (clockRank > (this.forClock?.rank ?? 0)) this.forClock = { node, dates, readAt, isFresh, rank: clockRank }
  }

  async send(): Promise<void> {
    const { node } = this.forRewrite ?? {}
    // No crawler sends the router's header, so a failure under it counts only if a plain request fails too.
    const isInDoubt = node !== undefined && !(await this.askAsRouter(node))
    if (isInDoubt && node !== this.forClock?.node)
      await this.fetchAgain({ node, dates: new Map(), readAt: 0, isFresh: false })
    if (this.forClock) await this.fetchAgain(this.forClock)
    if (this.forRewrite && this.files.filter((node) => node.isWhole && !node.isIndex).length > 1) {
      this.notChecked.push(
        'Whether every sitemap file is served the same at each fetch. Only one file was used for each test.',
      )
    }
  }

  /** Next.js shows a rewrite only to a request that looks like its own router's. Gives whether the file was sound. */
  private async askAsRouter(node: FileNode): Promise<boolean> {
    const reply = await this.target.get(node.url, { headers: { rsc: '1' }, readAheadBytes: 1 })
    const outcome = await readUntil(reply, () => true)
    if (!isSuccess(reply)) return false
    for (const each of [node, ...this.siblingsOf(node)]) {
      const verdict = this.engine.emit('probed', {
        url: each.url,
        probedUrl: node.url,
        headers: reply.headers,
        place: () => each.place(),
      })
      each.faults = each.faults.and(verdict)
    }
    return problemOf(outcome, node) === undefined
  }

  /** One rewrite serves a whole numbered run of files, so what the probe shows of one puts the others at risk too. */
  private siblingsOf(node: FileNode): FileNode[] {
    const pattern = ({ url }: FileNode): string => url.replace(/\d+(?=\D*$)/, '0')
    const isAlike = (other: FileNode): boolean =>
      other.isWhole && this.routed.has(other) === this.routed.has(node) && pattern(other) === pattern(node)
    return this.files.filter((other) => other !== node && isAlike(other))
  }

  private async fetchAgain({ node, dates: firstDates, readAt, isFresh }: DatedFile): Promise<void> {
    if (isFresh) await sleep(Math.max(0, readAt + CLOCK_TICK_MS - Date.now()))
    const dates: [string, string][] = []
    const awaited = new Map(firstDates)
    const reply = await this.target.get(node.url, { readAheadBytes: FIRST_BYTES })
    const outcome = await readUntil(reply, ({ loc, lastmod }) => {
      const first = awaited.get(loc)
      if (first === undefined || lastmod === undefined) return awaited.size === 0
      dates.push([first, lastmod])
      awaited.delete(loc)
      return awaited.size === 0
    })
    if (outcome?.failure?.kind === 'stopped') return
    // A rate limit answers this audit's pace, and says nothing of the file.
    if (reply.status === 429)
      this.notChecked.push(`${node.url} was not compared with a second fetch, which answered 429.`)
    const problem = reply.status === 429 ? undefined : problemOf(outcome, node)
    const facts = { dates, problem, failedTries: reply.failedTries, place: () => node.place() }
    node.faults = node.faults.and(this.engine.emit('refetched', facts))
  }
}

/** What a later fetch of a sound file lacks. It has no outcome when it gave all that was wanted of it. */
function problemOf(outcome: FileOutcome | undefined, { entries }: FileNode): string | undefined {
  return outcome?.problem ?? (outcome?.result?.entries === 0 && entries > 0 ? 'lists nothing' : undefined)
}
