import { syncBuiltinESMExports } from 'node:module'
import timers from 'node:timers/promises'
import { actAsWindowsDrive } from './windows-disk.js'

// A preload that tells the command it runs on Windows, in the root of a drive. `OPEN_IN_EXCEL` names a file there.
Object.defineProperty(process, 'platform', { value: 'win32' })
actAsWindowsDrive(process.cwd(), { open: [process.env.OPEN_IN_EXCEL] })

// The file stays open, so waiting for it only makes the test slow.
if (process.env.OPEN_IN_EXCEL) timers.setTimeout = async () => {}
syncBuiltinESMExports()
