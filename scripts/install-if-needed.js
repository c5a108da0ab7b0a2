import { execSync } from 'node:child_process'
import { statSync } from 'node:fs'

const modifiedAt = (path) => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0

// npm writes its own copy of the lock file at the end of every install.
if (modifiedAt('node_modules/.package-lock.json') < modifiedAt('package-lock.json')) {
  execSync('npm ci --ignore-scripts --include=dev', { stdio: ['ignore', 2, 2] })
}
