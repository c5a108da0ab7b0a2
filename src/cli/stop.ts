import { constants } from 'node:os'

const STOP_SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const
const ECHO_MS = 100

type StopSignal = (typeof STOP_SIGNALS)[number]

/** Turns Ctrl-C into an abort, so that the job can clean up. A second one ends the process at once. */
export function stopOnSignals(): AbortController {
  const stop = new AbortController()
  function onSignal(name: StopSignal): void {
    // npm and `timeout` pass on a signal that has reached us already. No timer could wait for that while the job computes.
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, ECHO_MS)
    for (const each of STOP_SIGNALS) {
      process.off(each, onSignal)
      // The system ends no container's first process for a signal.
      if (process.pid === 1) process.on(each, () => process.exit(exitCodeOfSignal(each)))
    }
    stop.abort(name)
  }
  for (const name of STOP_SIGNALS) process.on(name, onSignal)
  return stop
}

/** The shell's code for the signal that caused this error. Undefined for any other error. */
export function exitCodeOfStop(error: unknown, { signal }: AbortController): number | undefined {
  const name = STOP_SIGNALS.find((each) => each === error && each === signal.reason)
  return name && exitCodeOfSignal(name)
}

function exitCodeOfSignal(name: StopSignal): number {
  return 128 + constants.signals[name]
}
