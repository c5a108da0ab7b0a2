import { mkdirSync, writeFileSync } from 'node:fs'
import { delimiter, join } from 'node:path'
import { install } from './packed.ts'
import { mustRun, run } from './run.ts'

/**
 * Installs a major version of Node under `folder`: conda-forge's build where micromamba offers it, else the npm package
 * `node`. Gives the program, and the `env` in which `node` and `npm` run on it.
 */
export async function installNode(major, folder) {
  const bin = (await fromCondaForge(major, join(folder, 'conda'))) ?? (await fromNpm(major, join(folder, 'npm')))
  const node = join(bin, 'node')
  const { stdout } = await mustRun(node, ['--version'])
  if (!stdout.startsWith(`v${major}.`)) throw new Error(`Asked for Node ${major}, and got ${stdout}`)
  return { node, env: { PATH: bin + delimiter + process.env.PATH } }
}

async function fromCondaForge(major, prefix) {
  const args = ['create', '--yes', '--prefix', prefix, '--override-channels', '--channel', 'conda-forge']
  const result = await run('micromamba', [...args, `nodejs=${major}`]).catch(() => undefined)
  return result?.code === 0 ? join(prefix, 'bin') : undefined
}

async function fromNpm(major, project) {
  mkdirSync(project, { recursive: true })
  // The package's install script is what fetches the binary for this platform.
  writeFileSync(join(project, 'package.json'), JSON.stringify({ private: true, allowScripts: { node: true } }))
  await install(project, [`node@${major}`])
  return join(project, 'node_modules', 'node', 'bin')
}
