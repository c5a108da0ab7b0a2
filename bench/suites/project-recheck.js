import { fork } from 'node:child_process'
import { once } from 'node:events'
import { mkdtempSync, rmSync, statSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { atMost, expectCount, MAPWRIGHT, measure, show } from '../support/measure.js'

const PAGES = Number(process.env.PAGES ?? 20_000)
const PAGE_BYTES = 100_000

export default async function () {
  const folder = mkdtempSync(join(tmpdir(), 'mapwright-recheck-'))
  const project = join(folder, 'shop.db')
  const server = fork(new URL('../support/cached-site.js', import.meta.url), [PAGES, PAGE_BYTES])
  const [origin] = await once(server, 'message')
  function audit(...args) {
    const result = measure([MAPWRIGHT, 'audit', origin, '--pages', 'all', '--format', 'json', ...args], { runs: 1 })
    expectCount(JSON.parse(result.stdout).urls.confirmed, PAGES)
    return result
  }
  const bytesPerPage = () => `${Math.round(statSync(project).size / PAGES)} bytes a page`
  try {
    show(`audit, ${PAGES.toLocaleString('en')} live pages of 100 kB`, audit())
    const first = audit('--project', project)
    show('the same, into a project', first, bytesPerPage())
    server.send('next day')
    await once(server, 'message')
    const second = audit('--project', project)
    show('again, with another home page', second, atMost(second.cpu / first.cpu, 0.33, 'x the first'), bytesPerPage())
  } finally {
    server.disconnect()
    rmSync(folder, { recursive: true })
  }
}
