// What a lock needs to tell whether its holder lives.
import { readFileSync, readlinkSync } from 'node:fs'
import { hostname } from 'node:os'
import { codeOf } from './errors.ts'
import { stableHash } from './fingerprints.ts'

// Counted from the field after the name, in /proc/PID/stat.
const START_FIELD = 19

/** Where a process id means the same. Containers often share a host name, so on Linux that is not enough. */
export function machine(): string {
  try {
    const boot = readFileSync('/proc/sys/kernel/random/boot_id', 'utf8')
    return String(stableHash(hostname() + boot + readlinkSync('/proc/self/ns/pid')))
  } catch {
    return String(stableHash(hostname()))
  }
}

export function isRunning(processId: number): boolean {
  try {
    return process.kill(processId, 0)
  } catch (error) {
    return codeOf(error) === 'EPERM'
  }
}

/** Tells a living process from a later one with its id. Only Linux says so. */
export function startOf(processId: number): string | undefined {
  try {
    const stat = readFileSync(`/proc/${processId}/stat`, 'utf8')
    const fields = stat.slice(stat.lastIndexOf(')') + 2).split(' ')
    // A killed process stays as a zombie until its parent asks for it.
    return fields[0] === 'Z' ? undefined : fields[START_FIELD]
  } catch {
    return undefined
  }
}
