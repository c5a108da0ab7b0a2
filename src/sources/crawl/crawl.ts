import type { PageFacts } from '../../formats/html/page-facts.ts'
import type { UrlInput } from '../../model/entry-input.ts'
import { DataError } from '../../model/errors.ts'
import { type Batch, defineSource, type Source, type SourceContext } from '../../model/source.ts'
import { isInFolder } from '../../model/url.ts'
import { Frontier, type Link } from './frontier.ts'
import { type CrawlOptions, type CrawlSettings, crawlSettings } from './options.ts'
import { CrawlResults } from './results.ts'
import { type CrawlTarget, openTarget } from './target.ts'
import { type Visit, visit } from './visit.ts'

/** The indexable pages of a running site, found by following its links. A URL alone is where to start. */
export function crawl(options: CrawlOptions | UrlInput = {}): Source {
  const settings = crawlSettings(options)
  return defineSource(async function* (context) {
    const ended = new AbortController()
    const signal = AbortSignal.any([context.signal, ended.signal])
    try {
      yield* crawlSite(await openTarget(settings, { ...context, signal }), settings, context)
    } finally {
      ended.abort()
    }
  })
}

async function* crawlSite(target: CrawlTarget, settings: CrawlSettings, context: SourceContext): AsyncIterable<Batch> {
  const results = new CrawlResults(context)
  const frontier = new Frontier(context.site, target, settings, (link, reason) => results.leaveOut(link, reason))
  for (const start of target.starts) {
    if (!target.isAllowed(start)) throw new DataError(`Could not crawl ${start}, since robots.txt disallows it.`)
    frontier.add(start)
  }
  // Whether the first page of a preview had a noindex header, which its host then sends with all.
  let hidesEveryPage: boolean | undefined
  for await (const [link, result] of visitInOrder(frontier.queue, target, settings, context)) {
    if (link.from === undefined) checkStart(link.url, result, context)
    if (result.kind === 'page') {
      hidesEveryPage ??= target.isPreview && result.noindexHeader
      const facts = withPublicUrls(result.facts, target)
      facts.noindex ||= result.noindexHeader && !hidesEveryPage
      for (const href of linksOf(facts)) frontier.add(href, link.url)
      results.addPage(link, facts)
    } else if (result.kind === 'failed') {
      results.fail(link, result.why)
    } else {
      // Where a start leads is a start too.
      if (result.kind === 'redirect') frontier.add(result.to, link.from)
      results.leaveOut(link, result.kind)
    }
    yield results.takeMarks()
  }
  if (hidesEveryPage)
    context.note('The preview sends X-Robots-Tag: noindex, as previews do, so the crawl ignored that header.')
  yield results.finish()
  yield results.takeMarks()
}

/** Replies are used in the order of the queue, which grows meanwhile, so that timing never changes the result. */
async function* visitInOrder(
  queue: readonly Link[],
  { access }: CrawlTarget,
  { concurrency }: CrawlSettings,
  context: SourceContext,
): AsyncIterable<[Link, Visit]> {
  const running: Promise<Visit>[] = []
  for (const [index, link] of queue.entries()) {
    for (const { url } of queue.slice(index + running.length, index + concurrency)) {
      const pending = visit(access, url)
      // When the crawl is cut off, the requests still under way reject with nobody waiting for them.
      pending.catch(() => {})
      running.push(pending)
    }
    const result = await (running.shift() as Promise<Visit>)
    context.signal.throwIfAborted()
    yield [link, result]
  }
}

function checkStart(url: string, result: Visit, { site, note }: SourceContext): void {
  if ('why' in result) throw new DataError(`Could not start the crawl at ${url}: ${result.why}.`)
  if (result.kind === 'redirect' && !isInFolder(result.to, site.url)) {
    throw new DataError(
      `${url} redirects to ${result.to}, outside ${site.url}. Set the site to the address that visitors end up on.`,
    )
  }
  if (result.kind === 'page' && result.facts.isEmptyShell && !result.facts.redirect) {
    note(`${url} is empty until its scripts run. The crawl runs none, so it misses the links that they add.`)
  }
}

function withPublicUrls(facts: PageFacts, { publicUrlOf }: CrawlTarget): PageFacts {
  return {
    ...facts,
    canonical: facts.canonical && publicUrlOf(facts.canonical),
    alternates: facts.alternates.map(({ hreflang, href }) => ({ hreflang, href: publicUrlOf(href) })),
  }
}

function linksOf({ redirect, canonical, alternates, links = [] }: PageFacts): string[] {
  return [redirect, canonical, ...alternates.map(({ href }) => href), ...links].filter((href) => href !== undefined)
}
