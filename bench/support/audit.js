import { execFileSync } from 'node:child_process'
import { appendFileSync, existsSync } from 'node:fs'
import { join } from 'node:path'
import { ndjson, SITE, scratch } from './data.js'
import { expectCount, MAPWRIGHT, measure, peer } from './measure.js'

/** A generated tree whose robots.txt has rules, so that every URL is checked against them. */
function tree(kind, count) {
  const folder = scratch(`tree-${kind}-${count}`)
  if (existsSync(folder)) return folder
  const args = [MAPWRIGHT, 'generate', ndjson(kind, count), '--site', SITE, '--out', folder, '--robots']
  execFileSync(process.execPath, args, { stdio: 'ignore' })
  appendFileSync(join(folder, 'robots.txt'), '\nUser-agent: *\nDisallow: /admin/\nDisallow: /*?session=\n')
  return folder
}

export function audit(kind, count, { runs } = {}) {
  const result = measure([MAPWRIGHT, 'audit', tree(kind, count), '--site', SITE, '--format', 'json'], { runs })
  expectCount(JSON.parse(result.stdout).urls.ok, count)
  return result
}

export function readWithPeer(kind, count) {
  const result = measure([peer('sitemap-read'), tree(kind, count)])
  expectCount(Number(result.stdout), count)
  return result
}
