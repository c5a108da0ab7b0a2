import { fork, spawn } from 'node:child_process'
import { readdirSync } from 'node:fs'
import { fileURLToPath } from 'node:url'

export const BINARY = fileURLToPath(new URL('../../dist/cli/main.js', import.meta.url))

/** Starts the built binary. `finished` gives its exit code and output. */
export function startCli(args, { cwd, env, input = '', nodeArgs = [], binary = BINARY } = {}) {
  const child = spawn(process.execPath, [...nodeArgs, binary, ...args], { cwd, env: { ...process.env, ...env } })
  const output = { stdout: '', stderr: '' }
  for (const stream of ['stdout', 'stderr']) {
    child[stream].setEncoding('utf8').on('data', (text) => {
      output[stream] += text
    })
  }
  // The command may rightly exit before it has read all its input.
  child.stdin.on('error', () => {}).end(input)
  const finished = new Promise((resolve) => child.on('close', (code, signal) => resolve({ code, signal, ...output })))
  return { child, output, finished }
}

/** Runs the built binary. In unit tests it runs in a process that is used again, unless it needs its own. */
export function cli(args, options = {}) {
  return needsOwnProcess(args, options) ? startCli(args, options).finished : inWorker(args, options)
}

const foldersWithLoadedCode = new Set()

function needsOwnProcess(args, { cwd = process.cwd(), env = {}, nodeArgs, binary }) {
  if (!process.env.REUSE_CLI_PROCESS || nodeArgs || binary) return true
  if (Object.keys(env).some((name) => name.startsWith('NODE_'))) return true
  // Node runs a module only once, and that goes for a project's config too.
  const hasCode = args.includes('--config') || readdirSync(cwd).some((name) => /(?<!vitest)\.config\./.test(name))
  if (hasCode && foldersWithLoadedCode.has(cwd)) return true
  if (hasCode) foldersWithLoadedCode.add(cwd)
  return false
}

const idle = []

async function inWorker(args, { cwd = process.cwd(), env, input = '' }) {
  const worker =
    idle.pop() ??
    fork(new URL('cli-worker.js', import.meta.url), { execArgv: [], stdio: ['ignore', 'pipe', 'pipe', 'ipc'] })
  let ending
  const closed = new Promise((resolve) =>
    worker.removeAllListeners('close').on('close', (code, signal) => resolve({ code, signal })),
  )
  const textOf = (stream) =>
    new Promise((resolve) => {
      let text = ''
      closed.then(() => resolve(text))
      stream
        .setEncoding('utf8')
        .removeAllListeners('data')
        .on('data', (more) => {
          text += more
          const [end, code] = /\0(\d+)\0$/.exec(text.slice(-5)) ?? []
          if (!end) return
          ending = { code: Number(code), signal: null }
          resolve(text.slice(0, -end.length))
        })
    })
  worker.send({
    binary: BINARY,
    args,
    cwd,
    env: { ...process.env, ...env },
    input: Buffer.from(input).toString('base64'),
  })
  const [stdout, stderr] = await Promise.all([textOf(worker.stdout), textOf(worker.stderr)])
  if (ending) idle.push(worker)
  return { ...(ending ?? (await closed)), stdout, stderr }
}

export async function cliJson(args, options) {
  const result = await cli([...args, '--format', 'json'], options)
  return { ...result, json: JSON.parse(result.stdout) }
}
