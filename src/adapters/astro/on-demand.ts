import { mkdirSync, readdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import type { Config } from '../../config/config.ts'
import { resolveSettings, type Settings } from '../../config/settings.ts'
import { ROBOTS_NAME, RobotsFile } from '../../generate/robots-file.ts'
import { isItemMark, type Source } from '../../model/source.ts'
import { countOf, printable } from '../../model/text.ts'
import { mayWrite } from '../../pipeline/layout.ts'
import { resolveService } from '../../serve/service.ts'
import type { PageEntry } from '../../sources/pages/page-entry.ts'
import { refuseCollisions } from '../collisions.ts'
import type { AstroLogger } from './astro-types.ts'
import { withoutFlags } from './flags.ts'
import { type Plan, settingsOf, withPages } from './plan.ts'
import { embedPages } from './served-route.ts'

/** Fails on a config that the route would refuse at its first request. */
export function checkServable(own: Config, plan: Plan): void {
  const unlinked = plan.pagedGroups.map((name) => {
    const group = own.groups?.[name]
    return [name, { source: group, ...settingsOf(group), locales: false }]
  })
  resolveService(withPages({ ...own, groups: { ...own.groups, ...Object.fromEntries(unlinked) } }, plan, []))
}

/** Hands the built pages to the served route, and names its index in robots.txt. */
export async function finishServedSitemap(
  config: Config & { out: string },
  pages: Source,
  serverFolder: string,
  logger: AstroLogger,
): Promise<void> {
  const settings = resolveSettings(config)
  const { out } = config
  const note = (message: string): void => logger.info(printable(withoutFlags(message)))
  mkdirSync(out, { recursive: true })
  refuseCollisions(
    readdirSync(out).map((name) => ({ path: `/${name}`, owner: `The static file ${name}` })),
    (name) => mayWrite(settings, name),
  )
  const robots = new RobotsFile(settings, note)
  const items = await readAll(pages, settings, note)
  const entries = items.filter((item) => !isItemMark(item) && !robots.exclusion?.((item as PageEntry).loc))
  embedPages(serverFolder, entries)
  const index = settings.site.url + settings.index
  const robotsText = robots.withSitemaps([index], [])
  if (robotsText) writeFileSync(join(out, ROBOTS_NAME), robotsText)
  const leftOut = countOf(items.length - entries.length, 'is', 'are')
  note(`${index} is served on demand. Of Astro's ${countOf(items.length, 'page')}, ${leftOut} left out.`)
}

async function readAll(source: Source, settings: Settings, note: (message: string) => void): Promise<unknown[]> {
  const items: unknown[] = []
  const batches = source.read({
    site: settings.site,
    group: '',
    signal: new AbortController().signal,
    wantsContentHash: false,
    mayWrite: (name) => mayWrite(settings, name),
    note,
    counted() {},
  })
  for await (const batch of batches) items.push(...batch.items)
  return items
}
