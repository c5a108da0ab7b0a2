import fc from 'fast-check'
import { expect, test } from 'vitest'
import { generate } from '../../src/index.ts'
import { BINARY } from '../support/cli.ts'
import { faultAtOperation } from '../support/file-faults.js'
import { namesIn, publishedLocs, readText, tempFolder } from '../support/files.ts'
import { CHANGES, expectNoGap, failRepeatedly } from '../support/interrupted.ts'
import { run } from '../support/run.ts'
import { paths, SITE, write } from '../support/writing.ts'

test('the index reaches every lasting URL at every moment, also in runs that follow a failed one', async () => {
  const format = fc.constantFrom({}, {}, { gzip: true }, { text: true }, { text: true, gzip: true })
  const step = fc.record({ source: fc.shuffledSubarray(paths(7), { minLength: 1 }), failsAt: fc.nat(14) })
  await fc.assert(
    fc.asyncProperty(format, format, fc.array(step, { minLength: 3, maxLength: 3 }), async (first, then, steps) => {
      const out = tempFolder()
      await write({ ...first, out, source: paths(5), urlsPerFile: 2 })
      for (const [position, { source, failsAt }] of steps.entries()) {
        const before = publishedLocs(out).map((loc) => loc.slice(SITE.length))
        const isLast = position === steps.length - 1
        const moments = []
        let renames = 0
        const restore = faultAtOperation('change', out, (syscall) => {
          moments.push(publishedLocs(out))
          if (syscall === 'renameSync' && !isLast && renames++ === failsAt) throw new Error('stopped')
        })
        await generate({ ...(position > 0 ? then : first), site: SITE, out, source, urlsPerFile: 2 })
          .catch((error) => expect(error.message).toBe('stopped'))
          .finally(restore)
        for (const locs of [...moments, publishedLocs(out)]) expectNoGap(locs, before, source)
      }
      const { source } = steps.at(-1)
      expect(publishedLocs(out)).toEqual(source.map((path) => SITE + path))
      expect(namesIn(out)).toEqual(namesIn((await write({ ...then, source, urlsPerFile: 2 })).out))
    }),
    { seed: 12, numRuns: Number(process.env.MAPWRIGHT_MUTATIONS ?? 25) },
  )
})

// test/e2e/kill.test.ts tries every operation of every change, and kills.
test('a file operation may fail at any point', async () => {
  expect(await failRepeatedly(CHANGES[0], 5)).toBeGreaterThan(0.4)
})

test('a rename that a virus scanner holds up is tried again', async () => {
  const out = tempFolder()
  const codes = ['EPERM', 'EBUSY']
  const restore = faultAtOperation('change', out, (syscall) => {
    if (syscall === 'renameSync' && codes.length > 0)
      throw Object.assign(new Error('held'), { code: codes.pop(), syscall: 'rename' })
  })
  const { locs } = await write({ out, source: ['/a'] }).finally(restore)
  expect([locs, codes]).toEqual([[`${SITE}/a`], []])
})

test('a report that does not fit on the disk leaves the earlier one as it was', async () => {
  const { out } = await write({ source: paths(50) })
  const cwd = tempFolder({ 'report.html': 'earlier' })
  // Past this limit a write fails in mid-file, as on a full disk.
  const script = 'ulimit -f 1; exec "$@"'
  const command = [process.execPath, BINARY, 'audit', out, '--output', 'report.html']
  const { code, output } = await run('sh', ['-c', script, 'sh', ...command], { cwd })
  expect([code, namesIn(cwd), readText(cwd, 'report.html')]).toEqual([2, ['report.html'], 'earlier'])
  expect(output).toContain('EFBIG')
})
