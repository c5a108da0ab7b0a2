import { byFrequency } from '../../model/groups.ts'
import { sectionOf } from '../../model/sections.ts'
import { formatNumber, shorten } from '../../model/text.ts'
import { overviewsAmong } from '../../site/pages/overviews.ts'
import { defineRule, type Occurrence } from '../rule.ts'

const MOST_SECTIONS = 5

export const pageUnlisted = defineRule({
  id: 'page-unlisted',
  severity: 'warning',
  basis: 'heuristic',
  unit: 'page',
  needs: 'unlisted-pages',
  consequence: 'Crawlers can find these pages only through links.',
  when: 'A folder, a crawl, logs or Search Console show an indexable page that no sitemap lists. Pagination, tags and archives are only info.',
  why: 'These pages can be indexed, but no sitemap lists them.',
  fix: 'List them, or mark them noindex if they are not meant to be found.',
  plain: {
    title: 'Pages missing from the sitemap',
    harm: 'Search engines are not told of them, and may find them late or never.',
    todo: 'Add them to the sitemap if they should be found.',
  },
  create: ({ report, site, listed }) => {
    const messages = new Map<boolean, string>()
    let unnamed: Occurrence | undefined
    const pathOf = (url: string): string => url.slice(site.origin.length)
    let overviews: Set<string> | undefined
    return {
      unlistedPage(facts) {
        const sitemap = facts.unnamedSitemaps.get(facts.url)
        if (sitemap) {
          unnamed ??= describeUnnamed([...new Set(facts.unnamedSitemaps.values())])
          return report(facts, { ...unnamed, detail: `listed only in ${sitemap}` })
        }
        overviews ??= overviewsAmong(facts.all, site.url, (url) => listed.get(url) !== 0)
        const isMinor = overviews.has(facts.url)
        if (!messages.has(isMinor)) {
          const alike = facts.all.filter((url) => overviews?.has(url) === isMinor && !facts.unnamedSitemaps.has(url))
          const where = bySection(
            alike.map((url) => sectionOf(pathOf(url), site.basePath)),
            site.basePath,
          )
          const what = isMinor ? 'pages of pagination, tags or archives, which many sites leave out' : 'indexable pages'
          messages.set(isMinor, `No sitemap lists these ${what}: ${where}.`)
        }
        report(facts, { message: messages.get(isMinor), detail: facts.detail, severity: isMinor ? 'info' : undefined })
      },
    }
  },
})

function describeUnnamed(files: readonly string[]): Occurrence {
  const more = files.length > MOST_SECTIONS ? ` and ${formatNumber(files.length - MOST_SECTIONS)} more` : ''
  return {
    message: `These pages are listed only in ${files.slice(0, MOST_SECTIONS).join(', ')}${more}, which neither robots.txt nor an index names.`,
    fix: `Name ${files.length > 1 ? 'each of these files' : 'that file'} in robots.txt, with a line such as: Sitemap: ${files[0]}`,
  }
}

/** As `12 under /blog/, 3 at the top level`. */
function bySection(sections: readonly string[], top: string): string {
  const ranked = byFrequency(sections)
  const rest = ranked.slice(MOST_SECTIONS).reduce((sum, [, count]) => sum + count, 0)
  const named = ranked
    .slice(0, MOST_SECTIONS)
    .map(
      ([section, count]) =>
        `${formatNumber(count)} ${section === top ? 'at the top level' : `under ${shorten(section)}`}`,
    )
  return [...named, ...(rest > 0 ? [`${formatNumber(rest)} elsewhere`] : [])].join(', ')
}
