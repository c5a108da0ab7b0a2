import { fork } from 'node:child_process'
import { once } from 'node:events'
import { mkdtempSync, rmSync, statSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { atMost, expectCount, MAPWRIGHT, measure, show } from '../support/measure.js'

const URLS = Number(process.env.URLS ?? 100_000)
const AUDITS = Number(process.env.AUDITS ?? 50)
const CHANGING = 0.01

// With a sample, the first file is at its smallest. Reading every page 50 times is slow, so that site is a tenth.
export default async function () {
  await grow(URLS, '50')
  await grow(URLS / 10, 'all')
}

async function grow(urls, pages) {
  const folder = mkdtempSync(join(tmpdir(), 'mapwright-project-'))
  const project = join(folder, 'site.db')
  const server = fork(new URL('../support/changing-site.js', import.meta.url), [urls, CHANGING])
  const [origin] = await once(server, 'message')
  const args = [MAPWRIGHT, 'audit', origin, '--pages', pages, '--project', project, '--fail-on', 'never']
  const label = `of ${urls.toLocaleString('en')} URLs, --pages ${pages}`
  const megabytes = () => statSync(project).size / 1e6
  try {
    let result = measure(args, { runs: 1 })
    const first = megabytes()
    show(`audit 1 ${label}`, result, `a file of ${first.toFixed(1)} MB`)
    for (let audit = 2; audit <= AUDITS; audit++) {
      server.send('next day')
      await once(server, 'message')
      result = measure([...args, '--format', 'json'], { runs: 1 })
      expectCount(JSON.parse(result.stdout).baseline.delisted, (urls * CHANGING) / 2)
    }
    show(`audit ${AUDITS} ${label}`, result, atMost(megabytes() / first, 3, 'x the size'))
  } finally {
    server.disconnect()
    rmSync(folder, { recursive: true })
  }
}
