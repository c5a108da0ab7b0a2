import { join } from 'node:path'
import driver from 'node-sqlite3-wasm'
import { audit } from '../../../src/index.ts'
import { tempFolder } from '../../support/files.ts'
import { index, liveSite, page, urlset } from '../audit/support.ts'

export const sound = (path) => page(`<meta name="description" content="${path}">`, `<h1>All about ${path}</h1>`)
export const noindex = (path) => page('<meta name="robots" content="noindex">', `<h1>All about ${path}</h1>`)

/** A live site with a project. `/a.xml` lists the paths, and `/b.xml` the home page. */
export async function changingSite(paths) {
  const site = await liveSite((origin) => ({
    '/sitemap.xml': index(`${origin}/a.xml`, `${origin}/b.xml`),
    '/b.xml': urlset(`${origin}/`),
    ...Object.fromEntries(['/', ...paths].map((path) => [path, sound(path)])),
  }))
  const { origin, routes } = site
  const folder = tempFolder()
  const project = join(folder, 'shop.db')
  const list = (listed) => {
    routes['/a.xml'] = urlset(listed.map((path) => (path.startsWith('<') ? path : origin + path)))
  }
  list(paths)

  /** The report, with its rows by path. */
  async function run(options) {
    const rows = {}
    const onUrl = (row) => {
      rows[row.loc.slice(origin.length)] = row
    }
    return { ...(await audit(origin, { project, pages: 'all', rate: 10_000, onUrl, ...options })), rows }
  }
  return { ...site, folder, project, list, run }
}

/** As `page-noindex known 2`. */
export const standingsOf = ({ findings }) =>
  findings
    .filter(({ severity }) => severity !== 'info')
    .map(({ rule, baseline, count }) => `${rule} ${baseline} ${count}`)
export const fixedOf = ({ baseline }) => baseline.fixed.map(({ rule, count }) => `${rule} ${count}`)

export function query(project, sql) {
  const database = new driver.Database(project, { readOnly: true })
  try {
    return database.all(sql)
  } finally {
    database.close()
  }
}
