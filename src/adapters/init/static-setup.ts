import { readPageFacts } from '../../formats/html/page-facts.ts'
import { announcedIndex, commonSiteClues, firstSite, stringSetting } from './clues.ts'
import { literal } from './code.ts'
import type { Project } from './project.ts'
import type { Setup } from './setup.ts'

// Build output comes before `public` and the project's own folder, which often hold only a template.
const FOLDERS = ['dist', 'build', 'out', '_site', '.output/public', 'site', 'public', 'www', 'docs', '.']

/** Where generators build to, for a site that has not been built yet. */
const GENERATORS = [
  ['hugo.{toml,yaml,json}', 'public'],
  ['{_config.yml,.eleventy.js,eleventy.config.*}', '_site'],
  ['mkdocs.yml', 'site'],
  ['nuxt.config.*', '.output/public'],
  ['vite.config.*', 'dist'],
] as const

export function staticSetup(project: Project, givenSite: string | undefined): Setup {
  const isSvelteKit = project.dependsOn('@sveltejs/kit')
  const expected = isSvelteKit ? 'build' : GENERATORS.find(([glob]) => project.files(glob).length > 0)?.[1]
  const isBuilt = (folder: string): boolean => project.files(`${folder}/*.html`).length > 0
  const candidates = expected ? [expected, ...FOLDERS.slice(0, 5)] : FOLDERS
  const folder = candidates.find(isBuilt) ?? expected
  const out = folder ?? 'public'
  const { canonical } = readPageFacts(project.read(`${out}/index.html`), 'http://localhost/')
  const clues = [
    ...project.search(stringSetting('base[Uu](?:RL|rl)'), '{hugo,config}.{toml,yaml,json}'),
    canonical && new URL(canonical.replace(/index\.html?$/, '')).href,
    ...commonSiteClues(project, out),
  ]
  const common = { site: givenSite ?? firstSite(clues), out, index: announcedIndex(project, out) }
  if (folder === undefined) {
    return {
      ...common,
      found: 'no Next.js or Astro project and no built HTML',
      imports: ["import { defineConfig } from 'mapwright'"],
      source: "['/']",
      steps: [
        "List your pages in `groups`: paths, fromFile('urls.csv') or fromHtml('dist').",
        'Run `npx mapwright generate`.',
      ],
    }
  }
  return {
    ...common,
    found: `a static site in ${folder === '.' ? 'this folder' : `${folder}/`}`,
    imports: ["import { defineConfig, fromHtml } from 'mapwright'"],
    source: `fromHtml(${literal(folder)}${isSvelteKit ? ', { cleanUrls: true }' : ''})`,
    steps: ['After each build, run `npx mapwright generate`.'],
  }
}
