import { writeFileSync } from 'node:fs'
import { basename, dirname, join } from 'node:path'
import { escapePath } from 'tinyglobby'
import { majorVersionOf } from '../../config/app-code.ts'
import { findConfigFile, findFrameworkConfig } from '../../config/load.ts'
import { messageOf, UsageError } from '../../model/errors.ts'
import { makeFolder } from '../../model/paths.ts'
import { parseSite } from '../../model/site.ts'
import { countOf } from '../../model/text.ts'
import { astroSetup } from './astro-setup.ts'
import { nextSetup } from './next-setup.ts'
import { nuxtSetup } from './nuxt-setup.ts'
import { Project } from './project.ts'
import type { Setup } from './setup.ts'
import { builtFolderOf, staticSetup } from './static-setup.ts'
import { svelteKitSetup } from './sveltekit-setup.ts'

/** Writes a config for the project in `folder`, unless it has one. Gives the lines to tell the user. */
export async function init(folder: string, site?: string): Promise<string[]> {
  const givenSite = site === undefined ? undefined : parseSite(site).url.slice(0, -1)
  const existing = findConfigFile(folder)
  if (existing)
    return [`${basename(existing)} is already here, and was left as it is.`, 'Next: run `npx mapwright generate`.']
  const project = new Project(folder, givenSite)
  refuseWorkspace(project)
  const setup = await setupOf(project)
  const name = `mapwright.config.${setup.hasTypes || passesTypeCheck(project, setup) ? 'ts' : 'mjs'}`
  const files = { [name]: setup.code(), ...setup.files }
  for (const [file, text] of Object.entries(files)) create(join(folder, file), text)
  const { found, index, carried, left, steps } = setup
  const unread = Object.keys(project.dependencies).filter(
    (name) => /sitemap/.test(name) && !setup.oldTools.includes(name),
  )
  for (const tool of unread) left.push(`${tool}: its options. Take it out of the build, and give the config the same.`)
  steps.unshift(...project.installStep())
  if (!setup.site && !setup.siteCode) steps.unshift(`Set \`site\` in ${name}: no public URL was found in the project.`)
  return [
    `Found ${found}${setup.site ? `, for ${setup.site}` : ''}. Wrote ${Object.keys(files).join(' and ')}.`,
    ...(index ? [`The sitemap keeps its name, ${index}, so there is nothing to submit again.`] : []),
    ...(carried.length > 0 ? [`Carried over: ${carried.join(', ')}.`] : []),
    ...(left.length > 0 ? ['', 'Not carried over, or not known:', ...left.map((sentence) => `  - ${sentence}`)] : []),
    '',
    'Next:',
    ...steps.map((step, position) => `  ${position + 1}. ${step}`),
  ]
}

/** Files that only an app's own folder has. Its dependencies may be those of a whole workspace. */
const APP_FILES = [
  '{next,astro,nuxt,svelte,react-router,docusaurus}.config.*',
  '{angular.json,gatsby-config.*,index.html,{src,public}/index.html}',
  '{src/,}{app/layout,app/root,pages/_app,pages/index,routes/+page,routes/__root}.*',
]

/** A config in a workspace's root would describe none of its apps. */
function refuseWorkspace(project: Project): void {
  const isApp = (folder: string): boolean =>
    project.files(...APP_FILES.map((glob) => `${escapePath(folder)}/${glob}`)).length > 0
  if (isApp('.')) return
  const packages = project.files('{*,*/*,*/*/*}/{package,project}.json').map(dirname)
  const apps = [...new Set(packages)].filter((folder) => !/(?:^|\/)\./.test(folder) && isApp(folder))
  // The index.html of an app in site/ or docs/ is no build.
  const built = builtFolderOf(project)
  if (apps.length === 0 || (built !== undefined && !apps.includes(built))) return
  const where = apps.length === 1 ? apps[0] : `each that is a site: ${apps.slice(0, 20).join(', ')}`
  throw new UsageError(
    `This folder is no site, but it holds ${countOf(apps.length, 'app')}. Run \`mapwright init\` in ${where}`,
  )
}

function setupOf(project: Project): Setup | Promise<Setup> {
  const hasConfig = (framework: string): boolean => findFrameworkConfig(project.folder, framework) !== undefined
  if (hasConfig('astro')) return astroSetup(project)
  if (hasConfig('next') || project.dependsOn('next')) return nextSetup(project)
  // The routes of Nuxt 2 follow other rules, so its pages are taken from what `nuxt generate` built.
  if (hasConfig('nuxt') && !/^\D*2\b/.test(project.dependencies.nuxt ?? '')) return nuxtSetup(project)
  if (project.dependsOn('@sveltejs/kit')) return svelteKitSetup(project)
  return project.dependsOn('astro') ? astroSetup(project) : staticSetup(project)
}

/** A framework's build may type-check a .ts config, which needs our types, TypeScript 5, and no code of the old tool. */
function passesTypeCheck(project: Project, { statements, siteCode }: Setup): boolean {
  const [ours, typescript = 0] = ['mapwright', 'typescript'].map((name) => majorVersionOf(project.folder, name))
  const isInstalled = ours !== undefined && typescript >= 5
  return project.has('tsconfig.json') && isInstalled && statements.length === 0 && siteCode === undefined
}

function create(path: string, text: string): void {
  try {
    makeFolder(dirname(path))
    writeFileSync(path, text, { flag: 'wx' })
  } catch (error) {
    throw new UsageError(`${basename(path)} could not be written: ${messageOf(error)}`, { code: 'cannot-write' })
  }
}
