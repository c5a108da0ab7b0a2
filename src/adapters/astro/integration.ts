import { writeFileSync } from 'node:fs'
import { resolve } from 'node:path'
import { fileURLToPath } from 'node:url'
import type { Config } from '../../config/config.ts'
import { findConfigFile, loadConfig } from '../../config/load.ts'
import { resolveSettings, type Settings } from '../../config/settings.ts'
import { UsageError } from '../../model/errors.ts'
import { mayWrite } from '../../pipeline/layout.ts'
import { refuseCollisions } from '../collisions.ts'
import type { AstroConfig, AstroLogger, AstroRoute, BuiltContext, SetupContext } from './astro-types.ts'
import { builtSite } from './built-site.ts'
import { checkServable, finishServedSitemap } from './on-demand.ts'
import { type Plan, planOf, withPages } from './plan.ts'
import { ROUTE_FILE, routeModule, routePatterns } from './served-route.ts'
import { writeSitemap } from './static-sitemap.ts'

export interface AstroOptions extends Omit<Config, 'out'> {
  /** The config file, from the project's root. Default: `mapwright.config.*` if there is one. */
  config?: string
  /** Serve the sitemap from injected routes, so that the config file's groups are read on request. */
  onDemand?: boolean
}

export const NAME = 'mapwright'

/** One run of Astro, from its setup to the end of its build. */
export class Integration {
  routes: readonly AstroRoute[] = []
  private readonly options: AstroOptions
  private own: Config = {}
  private isBuild = false
  private served: { configFile: string; module: URL } | undefined
  /** Known once Astro's config is final, and taken by the hook that finishes the sitemap. */
  private pending: { astro: AstroConfig; plan: Plan } | undefined

  constructor(options: AstroOptions) {
    this.options = options
  }

  async setUp(context: SetupContext): Promise<void> {
    const { config: astro, command, injectRoute, createCodegenDir, addWatchFile } = context
    const { config, onDemand, ...inline } = this.options
    this.isBuild = command === 'build'
    if (!this.isBuild && !(onDemand && command === 'dev')) return
    const root = fileURLToPath(astro.root)
    const configFile = config === undefined ? findConfigFile(root) : resolve(root, config)
    const filed = (configFile && (await loadConfig(configFile))) || {}
    this.own = { ...filed, ...inline, groups: { ...filed.groups, ...inline.groups } }
    if (!onDemand) return
    if (configFile === undefined || Object.keys(inline).length > 0) {
      throw new UsageError(
        "With `onDemand` the server loads the settings itself, and it cannot load Astro's config. Put the groups and all other settings in mapwright.config.ts.",
      )
    }
    const module = new URL(ROUTE_FILE, createCodegenDir())
    // Astro looks for the file before its config is final, which the content depends on.
    writeFileSync(module, '')
    addWatchFile(configFile)
    for (const pattern of routePatterns(this.own)) injectRoute({ pattern, entrypoint: module, prerender: false })
    this.served = { configFile, module }
  }

  configure(astro: AstroConfig, logger: AstroLogger): void {
    if (!this.isBuild && !this.served) return
    const plan = planOf(this.own, this.options.site, astro, (message) => logger.warn(message))
    this.refuseRivals(astro, resolveSettings(withPages(this.own, plan, [])))
    if (this.served) {
      checkServable(this.own, plan)
      writeFileSync(this.served.module, routeModule(this.served.configFile, this.own, plan, this.isBuild))
    }
    this.pending = { astro, plan }
  }

  /** A served route is finished before the adapter packs the server; files are written after all the pages exist. */
  async finish({ dir, logger }: BuiltContext, stage: 'generated' | 'done'): Promise<void> {
    if (!this.pending || (stage === 'generated' && !this.served)) return
    const { astro, plan } = this.pending
    this.pending = undefined
    const out = fileURLToPath(dir)
    const pages = builtSite(out, astro, this.routes)
    const config = { ...withPages(this.own, plan, pages), out }
    if (this.served) await finishServedSitemap(config, pages, fileURLToPath(astro.build.server), logger)
    else await writeSitemap(config, logger)
  }

  private refuseRivals({ integrations }: AstroConfig, settings: Settings): void {
    const routes = this.routes.filter(({ entrypoint }) => !entrypoint.endsWith(ROUTE_FILE))
    refuseCollisions(
      routes.map(({ pattern, entrypoint }) => ({ path: pattern, owner: entrypoint })),
      (name) => mayWrite(settings, name) || (name === 'robots.txt' && !!settings.robots),
    )
    const names = integrations.map(({ name }) => name)
    // One that runs earlier only has its files replaced.
    if (names.indexOf('@astrojs/sitemap') > names.indexOf(NAME) && mayWrite(settings, 'sitemap-index.xml')) {
      throw new UsageError(
        'The integration @astrojs/sitemap would overwrite sitemap-index.xml. Remove it or, where Starlight adds it, put mapwright() last in `integrations`.',
      )
    }
  }
}
