import { faultAtOperation } from './file-faults.js'

// A preload. It kills the process at a file operation in its working folder, named as `renameSync 2`.
// With no such name, it prints how often each operation ran.
const counts = {}
const more = ['writeSync', 'ftruncateSync', 'fsyncSync', 'unlinkSync', 'rmdirSync']

function count(name) {
  counts[name] = (counts[name] ?? 0) + 1
  if (process.env.KILL_AT === `${name} ${counts[name]}`) process.kill(process.pid, 'SIGKILL')
}

faultAtOperation('each', process.cwd(), count, more)
process.on('exit', () => process.stderr.write(`Operations: ${JSON.stringify(counts)}\n`))
