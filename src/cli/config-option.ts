import { existsSync } from 'node:fs'
import { basename } from 'node:path'
import type { Command } from 'commander'
import type { AuditOptions } from '../check/audit/options.ts'
import type { Config } from '../config/config.ts'
import { isSameFile } from '../model/paths.ts'
import { writeHint } from './output.ts'

export interface ConfigFlag {
  /** False under `--no-config`. */
  readonly config?: string | false
}

export function addConfigOptions(command: Command): Command {
  return command
    .option('--config <file>', 'the config file (default: mapwright.config.ts, .mts, .mjs, .js or .cjs)')
    .option('--no-config', "do not run the working folder's config")
}

/** A config is code. One that nobody named is announced before it runs. */
export async function configOf({ config }: ConfigFlag): Promise<Config | undefined> {
  if (config === false) return undefined
  const { findConfigFile, loadConfig } = await import('../config/load.ts')
  const file = config ?? findConfigFile()
  if (file === undefined) return undefined
  if (config === undefined) writeHint(`Running ${basename(file)}. To skip it, pass --no-config.`)
  return loadConfig(file)
}

/** What a config knows of a target that is its own site, or one of its output folders. */
export async function ownSiteOptions(
  target: string,
  site: string | undefined,
  config: Config,
): Promise<Pick<AuditOptions, 'exclude' | 'domainFolders'>> {
  if (!config.site || !(config.exclude || config.locales?.domains)) return {}
  const trees = (await import('../config/settings.ts')).domainsOf(config)
  const built = trees.flatMap(({ site, out }) => (out && existsSync(out) ? [[site.url, out] as const] : []))
  const others = built.filter(([, out]) => !isSameFile(out, target))
  if (others.length < built.length) return { exclude: config.exclude, domainFolders: Object.fromEntries(others) }
  const address = `${site ?? target}/`
  return trees.some(({ site }) => address.startsWith(site.url)) ? { exclude: config.exclude } : {}
}
