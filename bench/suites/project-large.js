import { fork } from 'node:child_process'
import { once } from 'node:events'
import { mkdtempSync, rmSync, statSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { atMost, expectCount, MAPWRIGHT, measure, show } from '../support/measure.js'

const PAGES = Number(process.env.PAGES ?? 500_000)
const LINKS = 20

export default async function () {
  const folder = mkdtempSync(join(tmpdir(), 'mapwright-project-'))
  const project = join(folder, 'site.db')
  const server = fork(new URL('../support/linked-site.js', import.meta.url), [PAGES, LINKS])
  const [origin] = await once(server, 'message')
  try {
    for (const which of ['first', 'second']) {
      const args = [MAPWRIGHT, 'audit', origin, '--pages', 'all', '--project', project, '--format', 'json']
      const result = measure(args, { runs: 1 })
      expectCount(JSON.parse(result.stdout).urls.confirmed, PAGES)
      const size = `a file of ${Math.round(statSync(project).size / 1e6)} MB`
      show(`${which} audit of ${PAGES.toLocaleString('en')} pages`, result, atMost(result.mib, 400, ' MiB'), size)
    }
  } finally {
    server.disconnect()
    rmSync(folder, { recursive: true })
  }
}
