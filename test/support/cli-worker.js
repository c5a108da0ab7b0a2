// Runs the built binary once for each message. Only `main.js` is loaded anew, and loading the rest is most of a run's time.
import { Readable } from 'node:stream'
import { pathToFileURL } from 'node:url'

const EVENTS = ['SIGINT', 'SIGTERM', 'SIGHUP', 'uncaughtException', 'beforeExit']
let runs = 0

process.on('message', async ({ binary, args, cwd, env, input }) => {
  for (const name of Object.keys(process.env)) delete process.env[name]
  Object.assign(process.env, env)
  process.chdir(cwd)
  process.argv = [process.execPath, binary, ...args]
  const stdin = Readable.from([Buffer.from(input, 'base64')], { objectMode: false })
  Object.defineProperty(process, 'stdin', { value: stdin, configurable: true })
  // As in a process of its own, a run that waits for nothing must end.
  process.channel.unref()
  const { exit } = process
  let hasExited = false
  process.exit = () => {
    hasExited = true
  }
  await import(`${pathToFileURL(binary)}?${runs++}`)
  process.exit = exit
  process.channel.ref()
  // The run ends the process, if it chose no other way or has left a timer that would go on into the next.
  if (!hasExited || process.getActiveResourcesInfo().includes('Timeout')) return process.exit()

  for (const event of EVENTS) process.removeAllListeners(event)
  for (const stream of [process.stdout, process.stderr])
    stream.removeAllListeners('error').write(`\0${process.exitCode ?? 0}\0`)
  process.exitCode = undefined
})
