#!/usr/bin/env node
import { Console } from 'node:console'
import { CommanderError } from 'commander'
import { isMapwrightError } from '../model/errors.ts'
import { printable } from '../model/text.ts'
import { noteRunningCommand, toJson, watchStdout, worded, writeHint, writeResult } from './output.ts'
import { createProgram } from './program.ts'

watchStdout()

// stdout is the result alone, whatever a config's code logs.
globalThis.console = new Console(process.stderr)

let wantsJson = false
const program = createProgram().hook('preAction', (_, command) => {
  wantsJson = command.opts().format === 'json'
  noteRunningCommand(command)
})

try {
  await program.parseAsync()
} catch (error) {
  process.exitCode = await explain(error)
}

// A config's database pool or timer would keep the process alive.
for (const stream of [process.stdout, process.stderr]) await new Promise((flushed) => stream.write('', flushed))
// On Windows, Node may abort if it exits just after a `fetch` (nodejs/node#56645), so it gets time to end by itself.
if (process.platform === 'win32') setTimeout(() => process.exit(), 200).unref()
else process.exit()

async function explain(error: unknown): Promise<number> {
  if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : 2
  if (!isMapwrightError(error)) {
    const trace = error instanceof Error ? (error.stack ?? error.message) : String(error)
    writeHint(`error: Mapwright failed unexpectedly. Please report this:\n${trace}`)
    return 2
  }
  writeHint(`error: ${error.message}`)
  if (wantsJson && error.exitCode === 1)
    await writeResult(toJson(worded({ version: 1, error: printable(error.message) })), 'json')
  return error.exitCode
}
