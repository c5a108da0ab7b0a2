import { execFileSync } from 'node:child_process'
import { join } from 'node:path'
import { liveSite, page, redirect, times, urlset } from '../check/audit/support.ts'
import { startCli } from '../support/cli.ts'
import { readText } from '../support/files.ts'

export const PATHS = times(160, (number) => `/p${number}`)

/** A site with a few faults. Links lead to half of its pages, so both the crawl and the step after it ask for some. */
export async function shop() {
  const linked = PATHS.slice(0, PATHS.length / 2)
  const pageAt = (path, head = '', links = []) => ({
    headers: { etag: `"${head.length}"` },
    body: page(head, `<h1>All about ${path}</h1>${links.map((link) => `<a href="${link}">More</a>`).join('')}`),
  })
  const site = await liveSite((origin) => ({
    '/sitemap.xml': urlset(['/', ...PATHS].map((path) => origin + path)),
    '/': pageAt('home', '', linked),
    '/p3': redirect('/p4'),
  }))
  function serve(path, head) {
    const { headers, body } = pageAt(path, head)
    site.routes[path] = (request, response) => {
      const isSame = request.headers['if-none-match'] === headers.etag
      response.writeHead(isSame ? 304 : 200, { 'content-type': 'text/html', ...headers }).end(isSame ? undefined : body)
    }
  }
  const hide = (path) => serve(path, '<meta name="robots" content="noindex">')
  for (const path of PATHS) if (path !== '/p3' && path !== '/p90') serve(path, '')
  hide('/p120')

  function args(cwd) {
    const [project, report, record] = ['shop.db', 'report.json', 'urls.csv.gz'].map((name) => join(cwd, name))
    return [
      'audit',
      site.origin,
      '--crawl',
      '--pages',
      'all',
      '--project',
      project,
      '--output',
      report,
      '--record',
      record,
    ]
  }
  return {
    ...site,
    serve,
    hide,
    args,
    start: (cwd, options, more = []) => startCli([...args(cwd), ...more], { cwd, ...options }),
    /** The pages that were asked for since the last call. */
    takeAsked() {
      const urls = site.requests.splice(0).map(({ url }) => url)
      return PATHS.filter((path) => urls.includes(path))
    },
    /** Runs `act` at the nth request from now. */
    atRequest(nth, act) {
      const last = site.requests.length + nth
      const listener = () => site.requests.length === last && site.server.off('request', listener) && act()
      site.server.on('request', listener)
    },
  }
}

export const withoutTimes = (text) => text.replace(/\d{4}-[\d-]+T[\d:]+Z/g, 'TIME')

/** The report and the record, without their times. */
export function resultsIn(folder) {
  return ['report.json', 'urls.csv.gz'].map((name) => withoutTimes(readText(folder, name)))
}

/** The rows that SQLite itself gives for the last statement. */
export function sqlite(path, ...statements) {
  const script = `
import json, sqlite3, sys
connection = sqlite3.connect(sys.argv[1], isolation_level=None)
print(json.dumps([connection.execute(sql).fetchall() for sql in sys.argv[2:]][-1]))
connection.close()`
  return JSON.parse(execFileSync('python3', ['-c', script, path, ...statements]))
}
