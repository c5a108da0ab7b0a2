import { dataSetting, firstSite, stringSetting, withBase } from './clues.ts'
import type { Project } from './project.ts'

interface Generator {
  /** Its config file. */
  readonly glob: string
  /** Where it builds to. */
  readonly folder: string
  /** Tells it from another generator whose config has the same name. */
  readonly dependency?: string
  /** Any program may have a file of this name, so it counts only if it has the `url` setting. */
  readonly isCommonName?: boolean
  readonly url?: RegExp
  readonly base?: RegExp
  readonly hasCleanUrls?: boolean
}

/** Zola spells it with an underscore. */
const HUGO_URL = dataSetting('base_?url')

const GENERATORS: readonly Generator[] = [
  { glob: '{hugo,config/_default/{hugo,config}}.{toml,yaml,yml,json}', folder: 'public', url: HUGO_URL },
  { glob: '_config.yml', dependency: 'hexo', folder: 'public', url: dataSetting('url') },
  { glob: '_config.yml', folder: '_site', url: dataSetting('url'), base: dataSetting('baseurl') },
  { glob: '{.eleventy.js,eleventy.config.*}', folder: '_site' },
  { glob: 'mkdocs.{yml,yaml}', folder: 'site', url: dataSetting('site_url') },
  { glob: 'docusaurus.config.*', folder: 'build', url: stringSetting('url'), base: stringSetting('baseUrl') },
  { glob: 'gatsby-config.*', folder: 'public', url: stringSetting('siteUrl') },
  { glob: 'nuxt.config.*', folder: '.output/public' },
  { glob: 'package.json', dependency: '@sveltejs/adapter-static', folder: 'build', hasCleanUrls: true },
  { glob: 'vite.config.*', folder: 'dist' },
  { glob: 'config.{toml,yaml,yml}', folder: 'public', url: HUGO_URL, isCommonName: true },
]

/** What the config of a static site's generator tells, also before the first build. */
export function findGenerator(project: Project): (Generator & { site?: string }) | undefined {
  for (const generator of GENERATORS) {
    const { glob, dependency, isCommonName } = generator
    const [url, base] = [generator.url, generator.base].map((pattern) => pattern && project.search(pattern, glob)[0])
    if (project.files(glob).length === 0 || (dependency && !project.dependsOn(dependency)) || (isCommonName && !url))
      continue
    return { ...generator, site: withBase(firstSite([url]), base) }
  }
  return undefined
}
