import { cpSync } from 'node:fs'
import { join } from 'node:path'
import fc from 'fast-check'
import { expect } from 'vitest'
import { generate } from '../../src/index.ts'
import { startCli } from './cli.ts'
import { faultAtOperation } from './file-faults.js'
import { namesIn, publishedLocs, readText, tempFolder } from './files.ts'
import { paths, SITE, write } from './writing.ts'

const ROBOTS = 'User-agent: *\nDisallow: /admin\n'

/** Each goes from one published tree to another, with children that change, appear and go. */
export const CHANGES = [
  [{ source: paths(8) }, { source: paths(5, '/new') }],
  [
    { source: paths(4), gzip: true },
    { source: paths(7, '/new'), gzip: true },
  ],
  [
    { source: paths(8), text: true },
    { source: paths(5, '/new'), text: true },
  ],
  [{ source: paths(6) }, { source: paths(2, '/new') }],
].map((pair) => pair.map((options) => ({ site: SITE, urlsPerFile: 2, ...options })))

const contents = (folder) =>
  Object.fromEntries(
    namesIn(folder)
      .filter((name) => !name.startsWith('.'))
      .map((name) => [name, readText(folder, name)]),
  )

const withoutDates = (text) => text.replace(/<lastmod>[^<]*/g, '')

/** Gives a way to make the old state again, and checks on whatever an interrupted run left of it. */
export async function prepareChange([before, after]) {
  const { out: template } = await write(before)
  const oldState = () => {
    const out = tempFolder({ 'robots.txt': ROBOTS, 'notes.txt': 'mine' })
    cpSync(template, out, { recursive: true })
    return out
  }
  const oldFiles = contents(oldState())
  const out = oldState()
  const restore = faultAtOperation(0, out, () => {})
  await generate({ ...after, out })
  const operations = restore()
  const newFiles = contents(out)
  return {
    oldState,
    operations,
    async expectWholeThenRepaired(folder) {
      for (const [name, text] of Object.entries(contents(folder))) {
        expect([oldFiles[name] ?? '', newFiles[name] ?? ''].map(withoutDates), name).toContain(withoutDates(text))
      }
      expect(publishedLocs(folder).length).toBeGreaterThan(0)
      const { locs, report } = await write({ ...after, out: folder })
      expect(locs).toEqual(after.source.map((path) => SITE + path))
      expect(namesIn(folder)).toEqual(Object.keys(newFiles))
      expect(report.notes.join()).not.toContain('not written by Mapwright')
    },
  }
}

/** Kills the binary at seeded file operations, publishing included. Gives how many runs were really killed. */
export async function killRepeatedly(change, times, seed) {
  const { oldState, operations, expectWholeThenRepaired } = await prepareChange(change)
  const cwd = tempFolder({ 'mapwright.config.mjs': `export default ${JSON.stringify(change[1])}` })
  const nodeArgs = ['--import', join(import.meta.dirname, 'file-faults.js')]
  let killed = 0
  for (const share of fc.sample(fc.noBias(fc.nat(999)), { seed, numRuns: times })) {
    const out = oldState()
    const env = { KILL_AT_OPERATION: String(1 + Math.floor((share / 1000) * operations)), KILL_IN_FOLDER: out }
    const { signal } = await startCli(['generate', '--out', out], { cwd, env, nodeArgs }).finished
    if (signal === 'SIGKILL') killed++
    await expectWholeThenRepaired(out)
  }
  return killed
}
