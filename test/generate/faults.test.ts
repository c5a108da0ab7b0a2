import { readdirSync, utimesSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { generate } from '../../src/index.ts'
import { faultAtOperation } from '../support/file-faults.js'
import { CHANGES, killRepeatedly, prepareChange } from '../support/interrupted.ts'

function diskFull(syscall) {
  throw Object.assign(new Error('ENOSPC: no space left on device'), { code: 'ENOSPC', syscall })
}

test.each(CHANGES)('each file operation may fail in turn (%#)', async (...change) => {
  const { oldState, operations, expectWholeThenRepaired } = await prepareChange(change)
  let failures = 0
  for (let nth = 1; nth <= operations; nth++) {
    const out = oldState()
    const restore = faultAtOperation(nth, out, diskFull)
    const error = await generate({ ...change[1], out }).then(
      () => undefined,
      (error) => error,
    )
    restore()
    if (error) {
      failures++
      expect(error, `operation ${nth}`).toMatchObject({ exitCode: 2, message: expect.stringContaining('ENOSPC') })
    }
    // Where removing the run's own folder was what failed, this live process would still seem to hold it.
    for (const name of readdirSync(out).filter((name) => name.startsWith('.mapwright-run')))
      utimesSync(join(out, name), 0, 0)
    await expectWholeThenRepaired(out)
  }
  expect(failures).toBeGreaterThan(operations / 2)
})

test.each(CHANGES)('kill -9 leaves whole files, and the next run clears the debris (%#)', async (...change) => {
  expect(
    await killRepeatedly(
      change,
      2,
      CHANGES.findIndex(([before]) => before === change[0]),
    ),
  ).toBe(2)
})
