import { readPageFacts } from '../../formats/html/page-facts.ts'
import { announcedIndex, commonSiteClues, firstSite } from './clues.ts'
import { literal } from './code.ts'
import { findGenerator } from './generators.ts'
import type { Project } from './project.ts'
import type { Setup } from './setup.ts'

const BUILD_FOLDERS = [
  ...['dist', 'build', 'out', '_site', '.output/public'],
  ...['.vitepress/dist', '_build/html', 'build/html'].flatMap((folder) => [folder, `docs/${folder}`]),
]
// Beside a build these hold only a template, and beside a home page they are sections of the site.
const OTHER_FOLDERS = ['site', 'public', 'www', 'docs']

export function staticSetup(project: Project, givenSite: string | undefined): Setup {
  if (project.dependsOn('@sveltejs/kit') && !project.dependsOn('@sveltejs/adapter-static')) {
    return listSetup(project, givenSite, 'static', 'a SvelteKit project with a server')
  }
  const generator = findGenerator(project)
  const others = project.has('index.html') ? ['.'] : [...OTHER_FOLDERS, '.']
  const candidates = generator ? [generator.folder, ...BUILD_FOLDERS] : [...BUILD_FOLDERS, ...others]
  const out = candidates.find((folder) => project.files(`${folder}/*.html`).length > 0) ?? generator?.folder
  if (out === undefined) return listSetup(project, givenSite, 'public', 'no Next.js or Astro project and no built HTML')
  return {
    found: `a static site in ${out === '.' ? 'this folder' : `${out}/`}`,
    site: givenSite ?? firstSite([generator?.site, homeUrl(project, out), ...commonSiteClues(project, out)]),
    out,
    index: announcedIndex(project, out),
    imports: ["import { defineConfig, fromHtml } from 'mapwright'"],
    source: `fromHtml(${literal(out)}${generator?.hasCleanUrls ? ', { cleanUrls: true }' : ''})`,
    steps: ['After each build, run `npx mapwright generate`.'],
  }
}

/** The canonical of a home page that redirects, as to `/en/`, is another page's URL. */
function homeUrl(project: Project, folder: string): string | undefined {
  const { canonical, redirect } = readPageFacts(project.read(`${folder}/index.html`), 'http://localhost/')
  return redirect ? undefined : canonical?.replace(/index\.html?$/, '')
}

function listSetup(project: Project, givenSite: string | undefined, out: string, found: string): Setup {
  return {
    found,
    site: givenSite ?? firstSite(commonSiteClues(project, out)),
    out,
    index: announcedIndex(project, out),
    imports: ["import { defineConfig } from 'mapwright'"],
    source: "['/']",
    steps: [
      "List your pages in `groups`: paths, fromFile('urls.csv'), fromHtml('dist') or crawl().",
      'Run `npx mapwright generate`.',
    ],
  }
}
