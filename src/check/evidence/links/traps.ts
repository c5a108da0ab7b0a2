import { groupBy } from '../../../model/groups.ts'
import type { Site } from '../../../model/site.ts'
import { sum } from '../../../model/sum.ts'
import type { TrapFacts } from '../../../rules/audit-events.ts'
import { namesOf, type UrlGroup } from '../../../site/url-patterns.ts'
import type { Listed } from '../evidence.ts'
import type { Crawl } from './crawl.ts'

/** The site means a pattern's repeating pages if it lists more than this share of those that were fetched. */
const MOST_LISTED = 0.1

interface Trap extends TrapFacts {
  covers(url: string): boolean
}

/** The series that have no end, and the patterns that repeat themselves at URLs that the site does not list. */
export function trapsOf({ patterns, series }: Crawl, { record, files }: Listed, site: Site): Map<UrlGroup, Trap> {
  // A calendar's months and days have one name.
  const endless = [...groupBy(series.traps, (group) => namesOf(group).robots).values()].map((groups) => ({
    ...(groups[0] as UrlGroup),
    fetched: sum(groups.map(({ fetched }) => fetched)),
  }))
  const repeating = patterns.all.filter((pattern) => pattern.isCutAsRepeating && !pattern.isCutAsEndless)
  const tallies = [...endless, ...repeating].map((group) => ({
    group,
    ...namesOf(group),
    listed: 0,
    coversListed: false,
  }))
  for (const { loc } of tallies.length > 0 ? record.entries(files) : []) {
    if (!loc.startsWith(site.url)) continue
    const pattern = patterns.find(loc)
    for (const tally of tallies) {
      if (tally.group === pattern) tally.listed++
      tally.coversListed ||= isUnder(loc, site, tally.start, tally.group)
    }
  }
  const traps = new Map<UrlGroup, Trap>()
  for (const { group, start, robots, glob, listed, coversListed } of tallies) {
    const { fetched, hasQuery } = group
    if (listed > fetched * MOST_LISTED) continue
    // A line for robots.txt that closes the site, or a listed page, would do more harm than the trap.
    const isSafe = !coversListed && (hasQuery || start.length > site.basePath.length)
    const place = { file: site.origin + robots }
    const isRepeating = !endless.includes(group)
    const covers = (url: string): boolean => isSafe && isUnder(url, site, start, group)
    traps.set(group, {
      fetched,
      isRepeating,
      patterns: isSafe ? { robots, glob } : undefined,
      covers,
      place: () => place,
    })
  }
  return traps
}

function isUnder(url: string, { origin }: Site, start: string, { hasQuery }: UrlGroup): boolean {
  return url.startsWith(start, origin.length) && (!hasQuery || url.includes('?'))
}
