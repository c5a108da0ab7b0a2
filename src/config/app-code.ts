// Runs a project's own modules outside its bundler, as far as data can be had from them that way.

import { existsSync, readdirSync, readFileSync } from 'node:fs'
import { createRequire } from 'node:module'
import { dirname, join, resolve } from 'node:path'
import { pathToFileURL } from 'node:url'
import { parseEnv } from 'node:util'
import { createPathsMatcher, getTsconfig, type TsConfigResult } from 'get-tsconfig'
import { createJiti, type Jiti } from 'jiti'
import manifest from '../../package.json' with { type: 'json' }
import { messageOf } from '../model/errors.ts'
import { packageFile } from '../model/package.ts'
import { isFile } from '../model/paths.ts'

const SCRIPT_ENDINGS = ['.js', '.mjs', '.cjs', '.ts', '.tsx', '.mts', '.cts', '.jsx']

const font = (): object => ({ className: '', variable: '', style: {} })
const same = (value: unknown): unknown => value

/** What only a bundler can give, and what stands in for it. None of these holds a page's data. */
const STAND_INS: readonly [RegExp, () => object][] = [
  [/^(?:server|client)-only$/, () => ({})],
  [/\.(?:css|s[ac]ss|less|styl|svg|png|jpe?g|gif|webp|avif|ico|woff2?)(?:\?\w+)?$/, () => ({ default: {} })],
  [/^next\/font\/(?:google|local)$/, () => exporting(/^[A-Z]|^default$/, font)],
  // Outside a server there is no cache to use.
  [/^next\/cache(?:\.js)?$/, () => exporting(/cache|revalidate|noStore/, same)],
  [/^\$(?:env\/(?:static|dynamic)|app\/env)\/(?:private|public)$/, () => ({ ...process.env, env: process.env })],
  [/^\$app\/env(?:ironment)?$/, () => ({ browser: false, building: true, dev: false })],
]

/** A module in which every such name has one value. */
function exporting(names: RegExp, value: unknown): object {
  const has = (_: object, name: string | symbol): boolean => typeof name === 'string' && names.test(name)
  return new Proxy({}, { has, get: (_, name) => has(_, name) && value })
}

const standInFor = (id: string | symbol) => STAND_INS.find(([pattern]) => pattern.test(String(id)))?.[1]

const BUILD_FLAGS: Record<string, unknown> = { PROD: true, DEV: false, SSR: true }

interface Member {
  readonly type: string
  readonly object?: Member
  readonly property?: { readonly name?: string }
}

/** A Babel plugin. jiti reads `import.meta.env` from the environment, where `PROD` is unset and drafts would show. */
const buildFlags = {
  visitor: {
    MemberExpression(path: { node: Member; replaceWith(node: object): void }): void {
      const { object, property } = path.node
      const value = BUILD_FLAGS[property?.name ?? '']
      if (typeof value === 'boolean' && object?.object?.type === 'MetaProperty')
        path.replaceWith({ type: 'BooleanLiteral', value })
    },
  },
}

/** A Babel plugin. jiti gives a decorated field a value, and then refuses the `!` of `@Input() name!: string`. */
const decoratedFields = {
  visitor: {
    Program(path: { traverse(visitor: object): void }): void {
      path.traverse({
        ClassProperty({ node }: { node: { definite?: boolean } }): void {
          node.definite = false
        },
      })
    },
  },
}

/** Imports and resolves as the project in `folder` does: TypeScript, JSX and path aliases. */
export function appLoader(folder: string): Jiti {
  const project = resolve(folder)
  const [tsconfig, jsconfig] = ['tsconfig.json', 'jsconfig.json'].map((name) => settingsIn(project, name))
  // A config may import this package where it is not installed, as under npx.
  const ours = Object.entries(manifest.exports).map(([path, target]) => [
    `mapwright${path.slice(1)}`,
    packageFile(typeof target === 'string' ? target : target.default),
  ])
  return createJiti(join(project, 'package.json'), {
    // The cache would keep a copy of each module, keys included, where other users can read it.
    fsCache: false,
    extensions: SCRIPT_ENDINGS,
    jsx: { runtime: 'automatic', importSource: (tsconfig ?? jsconfig)?.config.compilerOptions?.jsxImportSource },
    transformOptions: { babel: { plugins: [buildFlags, decoratedFields] } },
    tsconfigPaths: !!tsconfig,
    alias: { ...frameworkAliases(project), ...(jsconfig && aliasesOf(jsconfig)), ...Object.fromEntries(ours) },
    virtualModules: new Proxy({}, { has: (_, id) => !!standInFor(id), get: (_, id) => standInFor(id)?.() }),
  })
}

function settingsIn(project: string, name: string): TsConfigResult | null {
  try {
    return getTsconfig(project, name)
  } catch {
    // SvelteKit's and Nuxt's extend a file that their first build writes. `frameworkAliases` stands in for it.
    return null
  }
}

function frameworkAliases(project: string): Record<string, string> {
  const has = (name: string): boolean => existsSync(join(project, name))
  if (!['ts', 'js', 'mjs'].some((ending) => has(`nuxt.config.${ending}`))) return { $lib: join(project, 'src/lib') }
  const app = has('app') ? join(project, 'app') : project
  return { '~~': project, '@@': project, '~': app, '@': app, '#shared': join(project, 'shared') }
}

/** jiti reads the paths of tsconfig.json, but not those of jsconfig.json. */
function aliasesOf(jsconfig: TsConfigResult): Record<string, string> {
  const { baseUrl, paths = {} } = jsconfig.config.compilerOptions ?? {}
  const base = resolve(dirname(jsconfig.path), baseUrl ?? '')
  const folders =
    baseUrl && existsSync(base) ? readdirSync(base, { withFileTypes: true }).filter((entry) => entry.isDirectory()) : []
  const targetsOf = createPathsMatcher(jsconfig)
  const names = [...folders.map(({ name }) => name), ...Object.keys(paths).filter((name) => name !== '*')]
  return Object.fromEntries(
    names.map((name) => [name, targetsOf?.(name)[0] ?? name].map((path) => path.replace(/\/?\*$/, ''))),
  )
}

/** A file of a package that the project has installed. Each name but the last is a package that depends on the next. */
export function installedFile(project: string, ...names: string[]): string | undefined {
  try {
    return names.reduce((from, name) => createRequire(from).resolve(name), resolve(project, 'package.json'))
  } catch {
    return undefined
  }
}

/** Undefined for a package that the project has not installed. */
export function majorVersionOf(project: string, name: string): number | undefined {
  const manifest = installedFile(project, `${name}/package.json`)
  return manifest ? Number.parseInt(JSON.parse(readFileSync(manifest, 'utf8')).version, 10) : undefined
}

/** The URL of the project's Vite as an ES module. `require` finds Vite 5's CommonJS build, which has no named exports. */
export function viteEntryOf(project: string): string | undefined {
  const file = 'vite/package.json'
  const manifest = installedFile(project, file) ?? installedFile(project, 'astro/package.json', file)
  return manifest && new URL('dist/node/index.js', pathToFileURL(manifest)).href
}

/** Gives this process the variables that the project's build has. Those that are set already win. */
export async function loadEnvFiles(project: string, mode = 'production'): Promise<void> {
  // App code tells by this whether to show drafts, and which host to name.
  process.env.NODE_ENV ??= 'production'
  const names = [`.env.${mode}.local`, '.env.local', `.env.${mode}`, '.env']
  // A Python project may have a folder called `.env`.
  const files = names.map((name) => resolve(project, name)).filter(isFile)
  if (files.length === 0) return
  const next = installedFile(project, 'next/package.json', '@next/env')
  const vite = viteEntryOf(project)
  // Unlike Node's reader, those of the frameworks expand `${NAME}`.
  if (next) createRequire(next)(next).loadEnvConfig(resolve(project), false)
  else if (vite) Object.assign(process.env, (await import(vite)).loadEnv(mode, project, ''))
  else for (const file of files) await loadEnvFile(file)
}

/** `process.loadEnvFile` knows no byte-order mark, which Notepad may write, and PowerShell's `>` writes with UTF-16. */
async function loadEnvFile(path: string): Promise<void> {
  const { decodeBuffer } = await import('encoding-sniffer')
  const variables = parseEnv(decodeBuffer(readFileSync(path), { defaultEncoding: 'utf-8' }))
  for (const [name, value] of Object.entries(variables)) process.env[name] ??= value
}

/** The message of a module that failed to load, without the list of its importers. */
export function loadFailureOf(error: unknown): string {
  const message = messageOf(error).split('\nRequire stack:')[0] as string
  const needsBundler =
    /'astro:|'virtual:|'#imports'|"#imports"|\.glob is not a function|extension "\.(?:mdx?|svelte|vue|astro)"/
  return needsBundler.test(message)
    ? `${message}\nOnly the framework's bundler can run that code. Read the same files or API directly or, in a project on Vite, use importWithVite() from mapwright/vite.`
    : message
}
