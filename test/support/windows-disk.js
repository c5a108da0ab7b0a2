import fs from 'node:fs'
import { syncBuiltinESMExports } from 'node:module'
import { basename, dirname, join, resolve } from 'node:path'

const SYNC = [
  'access',
  'exists',
  'stat',
  'lstat',
  'realpath',
  'readdir',
  'open',
  'readFile',
  'writeFile',
  'mkdir',
  'rm',
]
const WITH_TWO_PATHS = ['rename', 'link', 'copyFile']

/**
 * Makes the folder `drive` act as a drive on Windows or macOS: names are found in any letter case and Unicode form, its
 * root cannot be made, and the files named in `open` cannot be replaced. Gives a function that undoes it.
 */
export function actAsWindowsDrive(drive, { open = [] } = {}) {
  const { readdirSync, existsSync, statSync } = fs
  const fold = (name) => name.normalize().toLowerCase()

  function stored(given) {
    const path = typeof given === 'string' ? resolve(given) : ''
    if (!path.startsWith(join(drive, '/'))) return given
    const parent = stored(dirname(path))
    const names = existsSync(parent) && statSync(parent).isDirectory() ? readdirSync(parent) : []
    return join(parent, names.find((name) => fold(name) === fold(basename(path))) ?? basename(path))
  }

  function refuse(syscall, path) {
    throw Object.assign(new Error(`EPERM: operation not permitted, ${syscall} '${path}'`), { code: 'EPERM', syscall })
  }

  const originals = []
  function wrap(owner, key, name) {
    const original = owner[key]
    if (!original) return
    originals.push([owner, key, original])
    owner[key] = Object.assign((...args) => {
      const paths = args.slice(0, WITH_TWO_PATHS.includes(name) ? 2 : 1).map(stored)
      if (name === 'mkdir' && resolve(paths[0]) === drive) refuse(name, drive)
      if (name === 'rename' && open.includes(basename(paths[1]))) refuse(name, paths[1])
      return original(...paths, ...args.slice(paths.length))
    }, original)
  }

  // Windows and macOS would give the stored spelling here, but a disk that Linux has mounted does not.
  const { native } = fs.realpathSync
  originals.push([fs.realpathSync, 'native', native])
  fs.realpathSync.native = (path) => (stored(path) !== path && existsSync(stored(path)) ? resolve(path) : native(path))
  wrap(fs, 'createReadStream')
  for (const name of [...SYNC, ...WITH_TWO_PATHS]) {
    wrap(fs, `${name}Sync`, name)
    wrap(fs.promises, name, name)
  }
  syncBuiltinESMExports()
  return () => {
    for (const [owner, key, original] of originals) owner[key] = original
    syncBuiltinESMExports()
  }
}
