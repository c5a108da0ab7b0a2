import { spawnSync } from 'node:child_process'
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect } from 'vitest'

function skip(context, reason) {
  console.warn(`Skipped "${context.task.name}": ${reason}.`)
  return context.skip(reason)
}

/** The folder of third-party sitemaps and schemas. Skips the test, saying why, where it is unset. */
export function testData(context) {
  return (
    process.env.MAPWRIGHT_TEST_DATA ||
    skip(context, 'MAPWRIGHT_TEST_DATA is unset, so there is no corpus/ or xsd/ to read')
  )
}

/** `.ci/run` installs it; a fresh clone may be on a machine that lacks it. */
export function needXmllint(context) {
  if (spawnSync('xmllint', ['--version']).error) skip(context, 'xmllint (libxml2-utils) is not installed')
}

/** Validates XML files against the official schemas with xmllint. */
export function expectSchemaValid(context, paths) {
  needXmllint(context)
  const xsd = join(testData(context), 'xsd')
  const byKind = { 'siteindex.xsd': [], 'all.xsd': [] }
  for (const path of paths) {
    byKind[readFileSync(path, 'utf8').includes('<sitemapindex') ? 'siteindex.xsd' : 'all.xsd'].push(path)
  }
  for (const [schema, files] of Object.entries(byKind).filter(([, files]) => files.length > 0)) {
    const result = spawnSync('xmllint', ['--nonet', '--noout', '--schema', join(xsd, schema), ...files])
    expect(result.status, String(result.error ?? result.stderr)).toBe(0)
  }
}
