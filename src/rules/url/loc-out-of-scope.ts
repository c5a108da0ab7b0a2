import { UrlMap } from '../../model/fingerprints.ts'
import { isInFolder, type ParsedUrl, parseUrl } from '../../model/url.ts'
import type { FileScope, UrlFacts } from '../events.ts'
import { at, defineRule, type Handlers, type LongList, type Occurrence, type RuleContext } from '../rule.ts'
import { unreachableOrigins } from './origins.ts'

const FIX = 'Serve these files from the root, as /sitemap-0.xml and so on.'

/** By the path that each tool gives its files. */
const GENERATOR_FIXES: [path: RegExp, fix: string][] = [
  [/\/sitemap\/sitemap-\d+\.xml$/, "If gatsby-plugin-sitemap makes them, give it the option output: '/'."],
  [/\/__sitemap__\//, "If @nuxtjs/sitemap makes them, give it the option sitemapsPathPrefix: '/'."],
  [
    /\/sitemap\/\d+\.xml$/,
    "If Next.js's generateSitemaps makes them, name each one in robots.txt, or use mapwright/next.",
  ],
  [
    /\/[a-z]{2}(?:-\w+)?\/sitemap\.xml$/,
    'If Hugo makes them, name each one in robots.txt, or turn on defaultContentLanguageInSubdir.',
  ],
]

// What is known of a URL that some file lists out of scope.
const ONLY_OUTSIDE = 1
const ALSO_IN_SCOPE = 2
const FOUND_BY_GOOGLE = 3

type HeldEntry = [loc: string, fileId: number, number: number, line: number, column: number]

interface HeldFile {
  readonly url: string
  readonly scope: FileScope
  /** How many of its entries no file lists in scope, and how many of those Google has found. Counted only with evidence. */
  outside: number
  found: number
  occurrence?: Occurrence
}

export const locOutOfScope = defineRule({
  id: 'loc-out-of-scope',
  severity: 'error',
  effect: 'at-risk',
  basis: 'protocol',
  when: "A URL is outside the sitemap's folder, and no other file lists it in scope. Only a warning when that file itself is in robots.txt or was submitted; the children of an index do not inherit this. Only info when logs or Search Console show that Google has found most of these URLs of the file.",
  why: 'A sitemap may list only URLs in its own folder or below. Yandex reports an error and one site lost 98% of its URLs in Google, though others use sub-folders with no known harm.',
  fix: FIX,
  plain: {
    title: 'The sitemap is in the wrong folder',
    harm: 'A sitemap counts only for pages in its own folder or below. These pages lie outside it, so search engines may ignore them.',
    todo: "Move the sitemap files to the site's top folder.",
  },
  create(context) {
    const whyUnreachable = unreachableOrigins(context)
    function isOutside({ url, file }: UrlFacts): boolean {
      const isAtRoot = file.folder.length === file.origin.length + 1
      if (isAtRoot || url.origin !== file.origin || isInFolder(url.href, file.folder)) return false
      return !whyUnreachable(url.origin)
    }
    if (context.createList) return judgeAtEnd(context, isOutside, context.createList())
    return {
      url(facts) {
        if (!isOutside(facts)) return
        const fix = 'Leave these URLs out, or set the site to a base path that holds them.'
        context.report(facts, { message: ruleOf(facts.file), detail: detailOf(facts.file), fix })
      },
    }
  },
})

/** A later file may list the URL in scope, and the evidence is read last. */
function judgeAtEnd(
  { report, listed, site }: RuleContext,
  isOutside: (facts: UrlFacts) => boolean,
  held: LongList<HeldEntry>,
): Handlers {
  const states = new UrlMap(site.origin)
  const files = new Map<number, HeldFile>()
  let isAnyFound = false

  function* onlyOutside(): Generator<[HeldEntry, isFound: boolean]> {
    for (const batch of held.batches()) {
      for (const entry of batch) {
        const state = states.get(parseUrl(entry[0]) as ParsedUrl)
        if (state !== ALSO_IN_SCOPE) yield [entry, state === FOUND_BY_GOOGLE]
      }
    }
  }

  return {
    url(facts) {
      const { url, entry, file, number = 0 } = facts
      if (!isOutside(facts)) {
        if (files.size > 0 && url.origin === file.origin && states.get(url) !== 0) states.set(url, ALSO_IN_SCOPE)
        return
      }
      // This rule runs before those that add the URL to `listed`.
      if (states.get(url) === 0) states.set(url, listed.get(url) === 0 ? ONLY_OUTSIDE : ALSO_IN_SCOPE)
      const { file: fileUrl, line = 0, column = 0 } = facts.place()
      if (!files.has(file.id)) files.set(file.id, { url: fileUrl, scope: file, outside: 0, found: 0 })
      held.add([entry.loc, file.id, number, line, column], entry.loc.length)
    },
    found({ url }) {
      if (files.size === 0 || states.get(url) !== ONLY_OUTSIDE) return
      states.set(url, FOUND_BY_GOOGLE)
      isAnyFound = true
    },
    end() {
      for (const [[, fileId], isFound] of isAnyFound ? onlyOutside() : []) {
        const file = files.get(fileId) as HeldFile
        file.outside++
        if (isFound) file.found++
      }
      for (const [[loc, fileId, number, line, column]] of onlyOutside()) {
        const file = files.get(fileId) as HeldFile
        file.occurrence ??= { ...describe(file), detail: detailOf(file.scope) }
        report(at({ file: file.url, line, column, loc }, number), file.occurrence)
      }
    },
  }
}

function ruleOf({ folder, origin }: FileScope): string {
  const path = folder.slice(origin.length)
  return `A sitemap under ${path} may list only URLs under ${path}.`
}

function detailOf({ folder, origin }: FileScope): string {
  return `outside ${folder.slice(origin.length)}, the folder of its sitemap`
}

function describe({ url, scope, outside, found }: HeldFile): Occurrence {
  const rule = ruleOf(scope)
  const fix = [FIX, GENERATOR_FIXES.find(([path]) => path.test(url))?.[1] ?? []].flat().join(' ')
  if (found * 2 > outside) {
    const message = `${rule} Google has found most of these all the same, as the evidence shows; other engines may not.`
    return { severity: 'info', effect: 'none', message, fix }
  }
  const bing = 'Bing documents an exemption for the files that robots.txt leads to'
  if (!scope.isAnnounced)
    return { message: `${rule} ${bing}; Google documents none for the children of an index.`, fix }
  const google = 'Google lifts this for a submitted file, and probably for one named in robots.txt.'
  return { severity: 'warning', message: `${rule} ${google} ${bing}; other engines may have none.`, fix }
}
