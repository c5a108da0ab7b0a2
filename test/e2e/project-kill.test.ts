import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { copyFileSync, existsSync, statSync } from 'node:fs'
import { join } from 'node:path'
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { audit } from '../../src/index.ts'
import { times } from '../check/audit/support.ts'
import { BINARY } from '../support/cli.ts'
import { faultAtOperation } from '../support/file-faults.js'
import { namesIn, tempFolder } from '../support/files.ts'
import { PATHS, resultsIn, shop, sqlite, withoutTimes } from './project-site.ts'

// Optimising the driver's code costs more than so short a run gains.
const QUICK = ['--liftoff-only']
const KILLER = ['--import', new URL('../support/kill-at.js', import.meta.url).href]
const RESULTS = ['report.json', 'shop.db', 'urls.csv.gz']
/** Those since the last commit, and those on their way. */
const MOST_ASKED_AGAIN = 32 + 16

/** Counts the audits of a project that SQLite itself finds sound. */
function auditsIn(folder) {
  const sql = 'SELECT integrity_check, (SELECT count(*) FROM audits) FROM pragma_integrity_check'
  const [[verdict, audits]] = sqlite(join(folder, 'shop.db'), sql)
  expect(verdict).toBe('ok')
  return audits
}

/** Gives the site, a maker of folders as they are before the audit, and what an unbroken run gives. */
async function scene(isLater) {
  const site = await shop()
  const before = tempFolder()
  if (isLater) {
    await site.start(before).finished
    site.hide('/p20')
    site.serve('/p120', '')
  }
  function freshFolder() {
    const folder = tempFolder()
    if (isLater) copyFileSync(join(before, 'shop.db'), join(folder, 'shop.db'))
    return folder
  }
  const folder = freshFolder()
  site.takeAsked()
  const { code, stderr } = await site.start(folder, { nodeArgs: KILLER }).finished
  expect(code, stderr).toBe(1)
  const operations = JSON.parse(/Operations: (.*)/.exec(stderr)[1])
  return {
    site,
    freshFolder,
    unbroken: {
      results: resultsIn(folder),
      audits: auditsIn(folder),
      bytes: statSync(join(folder, 'shop.db')).size,
      requests: site.requests.length,
      operations,
    },
  }
}

/** A request, or a file operation. Its kind is drawn first, or the many writes would crowd out the few renames. */
function momentsIn({ requests, operations }, count, seed) {
  const nthOf = (kind, max) => fc.tuple(fc.constant(kind), fc.integer({ min: 1, max }))
  // How often an audit commits, and so reads and writes, depends on its speed.
  const certain = (name) =>
    /^(?:write|read|fsync)Sync$/.test(name) ? Math.ceil(operations[name] / 2) : operations[name]
  const ofFiles = fc.oneof(...Object.keys(operations).map((name) => nthOf(name, certain(name))))
  const moment = fc.oneof({ arbitrary: nthOf('request', requests - 10), weight: 1 }, { arbitrary: ofFiles, weight: 2 })
  return fc.sample(moment, { seed, numRuns: count, unbiased: true })
}

async function killRepeatedly({ site, freshFolder, unbroken }, count, seed) {
  let resumes = 0
  for (const [what, nth] of momentsIn(unbroken, count, seed)) {
    const moment = `${what} ${nth} (seed ${seed})`
    const folder = freshFolder()
    site.takeAsked()
    const { child, finished } = site.start(folder, {
      nodeArgs: [...QUICK, ...KILLER],
      env: { KILL_AT: `${what} ${nth}` },
    })
    if (what === 'request') site.atRequest(nth, () => child.kill('SIGKILL'))
    expect((await finished).signal, moment).toBe('SIGKILL')
    const asked = site.takeAsked()
    // After the rename the audit is over, and its report is out. The same command then makes the next audit.
    const wasOver = existsSync(join(folder, 'shop.db')) && auditsIn(folder) === unbroken.audits
    if (wasOver) expect(resultsIn(folder), moment).toEqual(unbroken.results)

    const { code, stderr } = await site.start(folder, { nodeArgs: QUICK }).finished
    expect(code, `${moment}: ${stderr}`).toBe(wasOver ? 0 : 1)
    expect(auditsIn(folder), moment).toBe(unbroken.audits + Number(wasOver))
    // A kill may leave an output's hidden temporary file.
    expect(
      namesIn(folder).filter((name) => !/^\.(?:report|urls)/.test(name)),
      moment,
    ).toEqual(RESULTS)
    if (wasOver) continue
    expect(resultsIn(folder), moment).toEqual(unbroken.results)
    expect(site.takeAsked().filter((path) => asked.includes(path)).length, moment).toBeLessThanOrEqual(MOST_ASKED_AGAIN)
    if (stderr.includes('Resuming')) resumes++
  }
  expect(resumes).toBeGreaterThan(count / 3)
}

test('50 kills, in first and later audits, each followed by the same command, give the report of an unbroken run', {
  timeout: 900_000,
}, async () => {
  const [first, later] = await Promise.all([scene(false), scene(true)])
  await Promise.all([killRepeatedly(first, 25, 23), killRepeatedly(later, 25, 24)])
})

test.skipIf(process.platform === 'win32')(
  'a limit on the size of files harms no project, and the same command goes on',
  { timeout: 300_000 },
  async () => {
    const { site, freshFolder, unbroken } = await scene(false)
    const folder = freshFolder()
    const blocks = 2 * Math.ceil(unbroken.bytes / 1024)
    // The project itself would just fit, and so its journal is what fills the disk.
    const limited = spawn('sh', [
      '-c',
      `ulimit -f ${blocks}; exec "$@"`,
      'sh',
      process.execPath,
      BINARY,
      ...site.args(folder),
    ])
    const [said, [code]] = await Promise.all([limited.stderr.toArray(), once(limited, 'close')])
    expect([code, said.join(''), auditsIn(folder)]).toEqual([
      2,
      expect.stringMatching(/Cannot write the project .*Free some space/),
      0,
    ])

    site.takeAsked()
    expect((await site.start(folder).finished).stderr).toMatch('Resuming')
    expect(site.takeAsked().length).toBeLessThan(PATHS.length)
    expect([resultsIn(folder), namesIn(folder)]).toEqual([unbroken.results, RESULTS])
  },
)

test('the disk may fill up at any write', { timeout: 300_000 }, async () => {
  const { site, freshFolder } = await scene(true)
  const run = async (folder) => {
    const report = await audit(site.origin, { crawl: true, pages: 'all', project: join(folder, 'shop.db') })
    return withoutTimes(JSON.stringify(report))
  }
  /** Gives the number of writes, and the report or the error. */
  async function runWithRoom(folder, room) {
    let writes = 0
    function fault(syscall) {
      if (!/^(?:write|copy|mkdir)/.test(syscall) || ++writes <= room) return
      throw Object.assign(new Error('ENOSPC: no space left on device'), { code: 'ENOSPC', syscall })
    }
    const undo = faultAtOperation('each', folder, fault, ['writeSync'])
    const result = await run(folder)
      .catch((error) => error)
      .finally(undo)
    return { writes, result }
  }
  const whole = await runWithRoom(freshFolder(), Number.POSITIVE_INFINITY)
  let failures = 0
  for (const room of [0, 1, 2, 3, ...times(12, (step) => Math.round((whole.writes * (step + 1)) / 12.2))]) {
    const folder = freshFolder()
    const { result } = await runWithRoom(folder, room)
    if (result instanceof Error) {
      failures++
      expect([result.code, result.message, auditsIn(folder)], `room ${room}`).toEqual([
        'cannot-write',
        expect.stringMatching('Free some space'),
        1,
      ])
    }
    expect(result instanceof Error ? await run(folder) : result, `room ${room}`).toBe(whole.result)
    expect([auditsIn(folder), namesIn(folder)]).toEqual([2, ['shop.db']])
  }
  expect(failures).toBeGreaterThan(10)
})
