import { cpSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { audit, diff, generate, why } from '../../../src/index.ts'
import { cli, cliJson } from '../../support/cli.ts'
import { namesIn, readText, tempFolder } from '../../support/files.ts'
import { mustRun } from '../../support/run.ts'
import { serveFolder, serveRoutes } from '../../support/server.ts'

const [SITE, DE] = ['https://example.com', 'https://example.de']
const returnLinks = ({ findings, notChecked }) => ({
  lost: findings.flatMap(({ rule, places }) => places.map(({ loc }) => `${rule} ${loc}`)),
  gaps: notChecked.filter((text) => text.startsWith('Return links')),
})

/** A shared folder in which the German /b does not link back. */
async function built(site, de, config) {
  const out = tempFolder()
  const source = ['/a', '/b', `${de}/a`, `${de}/b`]
  const report = await generate({
    site,
    out,
    source,
    locales: { codes: ['en', 'de'], domains: { de } },
    robots: true,
    ...config,
  })
  const file = join(out, report.files.at(-1).name)
  writeFileSync(file, readFileSync(file, 'utf8').replace(/(\/b<\/loc>).*(<\/url>)/, '$1$2'))
  return { out, file }
}

test('the example with two domains and translated paths builds and audits clean', async () => {
  const cwd = tempFolder()
  cpSync('examples/two-domains', cwd, { recursive: true })
  await mustRun('node', ['build.js'], { cwd })
  expect((await cli(['generate'], { cwd })).stdout).toContain(
    'Wrote to the folder dist-de. Once it is deployed, the sitemap is https://example.de/sitemap.xml',
  )
  expect(readText(cwd, 'dist/sitemap.xml')).toContain('hreflang="de" href="https://example.de/%C3%BCber-uns/"')
  const reports = await Promise.all(
    Object.entries({ dist: SITE, 'dist-de': DE }).map(([folder, site]) =>
      cliJson(['audit', folder, '--site', site], { cwd }),
    ),
  )
  expect(
    reports.map(({ json }) => [json.urls.listed, json.urls.confirmed, json.findings, returnLinks(json).gaps]),
  ).toEqual([
    [3, 3, [], []],
    [4, 4, [], []],
  ])
})

test.each([true, false])(
  'a shared folder gives the return links of its other domain, robots.txt: %s',
  async (robots) => {
    const { out, file } = await built(SITE, DE, { robots })
    expect(returnLinks(await audit(out, { site: SITE }))).toEqual({ lost: [`hreflang-no-return ${SITE}/b`], gaps: [] })
    const german = await audit(out, { site: DE })
    expect([german.urls.listed, returnLinks(german)]).toEqual([2, { lost: [], gaps: [] }])
    expect((await why(`${DE}/a`, { target: out })).listings).toHaveLength(1)
    rmSync(file)
    expect(returnLinks(await audit(out, { site: SITE }))).toEqual({ lost: [], gaps: [expect.stringContaining(DE)] })
  },
)

test('a preview gives them too, and diff takes no other domain for a missing file', async () => {
  const { out } = await built(SITE, DE)
  const { origin } = await serveFolder(out)
  const report = await audit(origin, { site: SITE, pages: 0 })
  expect(returnLinks(report)).toEqual({ lost: [`hreflang-no-return ${SITE}/b`], gaps: [] })
  expect(await diff(origin, out, { site: SITE })).toMatchObject({ complete: true, urls: { after: 2, changed: 0 } })
})

test('another host is asked for its return links only when it is allowed', async () => {
  const routes = {}
  const [home, other] = [await serveRoutes(routes), await serveRoutes(routes)]
  const { out, file } = await built(home.origin, other.origin)
  for (const name of namesIn(out)) routes[`/${name}`] = readText(out, name)
  const run = async (allowHosts) =>
    returnLinks(await audit(home.origin, { pages: 0, allowHosts, rules: { 'loc-not-https': 'off' } }))
  expect(await run()).toEqual({ lost: [], gaps: [expect.stringMatching(/not contacted.*allowHosts/)] })
  expect(other.requests).toEqual([])
  expect(await run([other.origin])).toEqual({ lost: [`hreflang-no-return ${home.origin}/b`], gaps: [] })
  delete routes[file.slice(out.length)]
  expect(await run([other.origin])).toEqual({ lost: [], gaps: [expect.stringContaining('answers 404')] })
})
