import { chainText } from '../../../model/delivery.ts'
import { DataError, UsageError } from '../../../model/errors.ts'
import { DEFAULTS, LIMITS } from '../../../model/limits.ts'
import { shellWord } from '../../../model/shell.ts'
import { parseUrl } from '../../../model/url.ts'
import { discover } from '../../../site/targets/discover.ts'
import type { Target } from '../../../site/targets/target.ts'
import { type FileOutcome, readReply } from '../../../sitemap/tree/read-reply.ts'
import type { Reply } from '../../../sitemap/tree/reply.ts'
import type { Start } from '../../../sitemap/tree/walk.ts'
import { type GoogleOptions, openJob } from './options.ts'

/** What `submitGoogle()` returns. */
export interface GoogleReport {
  version: 1
  sitemap: LiveIndex
  submitted: boolean
  /** In a dry run, the one that would be tried first. */
  property: string
}

/**
 * Submits the index alone: Google finds the children through it. A dry run contacts only the site.
 *
 * @example
 * await submitGoogle({ site: 'https://example.com' })
 */
export async function submitGoogle(options: GoogleOptions & { readonly dryRun?: boolean }): Promise<GoogleReport> {
  const { target, searchConsole, ...job } = await openJob(options)
  const sitemap = await checkLiveIndex(target, job.sitemap)
  if (!options.dryRun) {
    await searchConsole.signIn('webmasters')
    await searchConsole.submit(sitemap.url)
  }
  return { version: 1, sitemap, submitted: !options.dryRun, property: searchConsole.property }
}

export interface LiveIndex {
  readonly url: string
  /** False for a small site's only file. */
  readonly isIndex: boolean
  readonly entries: number
}

interface Candidate {
  readonly url: string
  readonly reply: Reply
  readonly outcome: FileOutcome
  readonly children: ReadonlySet<string | undefined>
}

/** The one sitemap at the top of the site's tree. Throws unless it is live and a crawler can read it. */
async function checkLiveIndex(target: Target, named: string | undefined): Promise<LiveIndex> {
  const candidates: Candidate[] = []
  for (const start of named ? [{ url: named }] : await discover(target)) {
    if (target.reach(start.url)) candidates.push(await read(target, start))
  }
  const { url, reply, outcome } = choose(candidates, target)
  const refuse = (problem: string): never => {
    const message = `The sitemap was not submitted. ${url}: ${problem}. Run: mapwright audit ${shellWord(target.site.url)}`
    throw outcome.isTransient && reply.redirects.length === 0
      ? new UsageError(message, { code: 'cannot-read' })
      : new DataError(message)
  }
  if (reply.redirects.length > 0) refuse(`redirects, ${chainText(reply.redirects, reply.url)}`)
  const { result, loss, flaw } = outcome
  if (loss || flaw || !result) return refuse((loss ?? flaw) as string)
  if (result.entries === 0) refuse('lists nothing')
  if (result.entries > LIMITS.entriesPerFile || result.bytes > LIMITS.bytesPerFile)
    refuse('is over a limit for one file')
  if ((await target.robotsOf(new URL(url).origin))?.robots.isAllowed(url) === false) refuse('robots.txt disallows it')
  return { url, isIndex: result.kind === 'index', entries: result.entries }
}

async function read(target: Target, { url, reply: fetched }: Start): Promise<Candidate> {
  const reply = fetched ?? (await target.get(url))
  const children = new Set<string | undefined>()
  const outcome = await readReply(
    reply,
    {
      child({ loc }) {
        if (children.size < LIMITS.entriesPerFile) children.add(parseUrl(loc)?.href)
      },
    },
    target,
  )
  return { url, reply, outcome, children }
}

/** robots.txt often names the children, or a news sitemap, beside the index. */
function choose(candidates: readonly Candidate[], { site }: Target): Candidate {
  const tops = candidates.filter(({ url }) => !candidates.some((other) => other.url !== url && other.children.has(url)))
  const usual = tops.filter(({ url }) => url === site.url + DEFAULTS.index)
  const indexes = tops.filter(({ outcome }) => outcome.result?.kind === 'index')
  // A file that is down may be the index, and must not leave one of its children to be submitted in its place.
  const down = tops.filter(({ outcome }) => outcome.loss)
  const usualIndex = usual.filter((candidate) => indexes.includes(candidate) || down.includes(candidate))
  const choices = [usualIndex, indexes, usual, down].find((group) => group.length > 0) ?? tops
  if (choices.length === 1) return choices[0] as Candidate
  if (choices.length === 0) {
    throw new DataError(`No sitemap was found on ${site.url}. Deploy one first.`, {
      code: 'empty',
      hints: [{ option: 'sitemap', purpose: 'name one that is there' }],
    })
  }
  const urls = choices.slice(0, 5).map(({ url }) => url)
  throw new UsageError(`robots.txt names several sitemaps: ${urls.join(', ')}.`, {
    hints: [{ option: 'sitemap', purpose: 'name the one to submit' }],
  })
}
