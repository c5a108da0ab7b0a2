import { spawnSync } from 'node:child_process'
import { fileURLToPath } from 'node:url'

const binary = fileURLToPath(new URL('../../dist/cli/main.js', import.meta.url))
const cwd = fileURLToPath(new URL('.', import.meta.url))

console.log('$ mapwright generate')
process.exitCode = spawnSync(process.execPath, [binary, 'generate'], { cwd, stdio: 'inherit' }).status ?? 1
