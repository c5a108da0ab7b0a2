import { join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { mustRun } from './run.ts'

const ROOT = fileURLToPath(new URL('../..', import.meta.url))

/** Packs the package into `folder`, and gives the archive's path. It is not built again, since other tests use `dist`. */
export async function pack(folder) {
  const { stdout } = await mustRun('npm', ['pack', '--ignore-scripts', '--pack-destination', folder], { cwd: ROOT })
  return join(folder, stdout.trim().split('\n').at(-1))
}

/** Installs a project's own dependencies, and any packages or archives that are named. */
export function install(cwd, packages = [], env = {}) {
  const flags = ['--save-exact', '--prefer-offline', '--no-audit', '--no-fund', '--no-update-notifier']
  return mustRun('npm', ['install', ...flags, ...packages], { cwd, env })
}
