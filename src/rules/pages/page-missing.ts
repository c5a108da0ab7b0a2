import type { Site } from '../../model/site.ts'
import { encodePath } from '../../model/url-encoding.ts'
import type { MissingPageFacts } from '../audit-events.ts'
import { defineRule, type Occurrence } from '../rule.ts'

const AMONG_FEW: Occurrence = {
  severity: 'warning',
  message: 'These listed URLs have no file in the folder, though most URLs that are listed with them have one.',
  fix: 'Restore the pages, or take them out of the sitemap. If a server makes them on request, audit the running site.',
}

export const pageMissing = defineRule({
  id: 'page-missing',
  severity: 'error',
  effect: 'dropped',
  basis: 'heuristic',
  unit: 'page',
  needs: 'page',
  repair: 'no-file',
  when: 'In a folder, the listed URLs and the pages hardly overlap, or differ by a prefix. A warning where most URLs of the site, or of one sitemap file, have a file and these do not.',
  why: 'Hardly any of the listed URLs leads to a file in the folder.',
  fix: 'Make the listed URLs match the files. If a server makes these pages on request, audit the running site.',
  plain: {
    title: 'Addresses that do not match where the pages are',
    harm: 'They lead to no page, and the real pages may not be listed.',
    todo: 'Correct the addresses, so that they lead to the pages.',
  },
  create: ({ report, site }) => ({
    missingPage(facts) {
      const { misplaced, isAmongFew } = facts
      if (misplaced) report(facts, { ...wordsFor(misplaced, site), detail: `its file is ${misplaced.file}` })
      else report(facts, { ...(isAmongFew && AMONG_FEW), detail: 'no such file' })
    },
  }),
})

function wordsFor({ prefix, prefixIsIn }: NonNullable<MissingPageFacts['misplaced']>, site: Site): Occurrence {
  if (prefixIsIn === 'file') {
    return {
      message: `The listed URLs lack the prefix /${prefix}, under which their files lie.`,
      fix: 'Add the prefix to the URLs, in the settings of the tool that writes the sitemap.',
    }
  }
  return {
    message: `The listed URLs have the prefix /${prefix}, which no file has.`,
    fix: 'Take the prefix out of the URLs, in the settings of the tool that writes the sitemap.',
    hints: [
      {
        option: 'site',
        value: site.url + encodePath(prefix),
        purpose: 'say that the folder is served under the prefix',
      },
    ],
  }
}
