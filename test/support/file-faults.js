import fs from 'node:fs'
import { syncBuiltinESMExports } from 'node:module'

const OPERATIONS = [
  [fs, ['mkdirSync', 'mkdtempSync', 'readdirSync', 'openSync', 'readSync', 'readFileSync', 'writeFileSync']],
  [fs, ['linkSync', 'copyFileSync', 'renameSync', 'rmSync']],
  [fs.promises, ['open', 'writeFile']],
]

/**
 * Calls `fault` in place of the nth file operation under `folder`, or with `nth` 'change', before each one that can
 * change what is published, or with 'each', before each. `more` names further operations. Gives a function that undoes
 * it and counts them.
 */
export function faultAtOperation(nth, folder, fault, more = []) {
  const handles = new Set()
  let count = 0
  const originals = [...OPERATIONS, [fs, more]].flatMap(([owner, names]) =>
    names.map((name) => [owner, name, owner[name]]),
  )
  for (const [owner, name, original] of originals) {
    owner[name] = (target, ...rest) => {
      const isOurs = handles.has(target) || String(target).startsWith(folder)
      if (isOurs && nth === 'each') fault(name)
      if (isOurs && nth === 'change' && ['renameSync', 'rmSync'].includes(name)) fault(name)
      if (isOurs && ++count === nth) {
        // A full disk, like a kill, may strike in the middle of a write.
        if (name === 'writeFileSync') original(target, rest[0].slice(0, rest[0].length >> 1))
        fault(name)
      }
      const result = original(target, ...rest)
      if (name === 'openSync') handles[isOurs ? 'add' : 'delete'](result)
      return result
    }
  }
  syncBuiltinESMExports()
  return () => {
    for (const [owner, name, original] of originals) owner[name] = original
    syncBuiltinESMExports()
    return count
  }
}

// As a preload, it kills the process at that operation.
if (process.env.KILL_AT_OPERATION) {
  faultAtOperation(Number(process.env.KILL_AT_OPERATION), process.env.KILL_IN_FOLDER, () =>
    process.kill(process.pid, 'SIGKILL'),
  )
}
