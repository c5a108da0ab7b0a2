import { createHash } from 'node:crypto'
import { join } from 'node:path'
import { expect } from 'vitest'
import { audit } from '../../../src/index.ts'
import { tempFolder } from '../../support/files.ts'
import { startServer } from '../../support/server.ts'
import { dated, url, urlset } from '../audit/support.ts'

export const article = (name) => `<h1>About ${name}</h1><p>All that there is to say of ${name}.</p>`

/**
 * A loopback site that answers conditions as a file server does. Change its fields between audits. A page is
 * `{ title, head, body, status, headers, lastmod, isUnlisted, raw, answer }`, and each is optional. The word NUMBER
 * differs with each request.
 */
export async function cachingSite(pages, settings = {}) {
  const site = {
    pages,
    home: { title: 'Home', body: '<h1>Welcome</h1><p>The latest of the shop.</p>' },
    missing: { status: 404, title: 'Lost', body: '<h1>Sorry</h1><p>There is nothing at this address.</p>' },
    footer: 'Made by the shop',
    tag: 'main',
    robots: '',
    ...settings,
    /** The status of each reply since the last audit began, by path. */
    answers: {},
  }

  function htmlOf({ title, head = '', body, raw }, path) {
    const content = `<${site.tag}>${body ?? article(path.slice(1))}</${site.tag}>`
    const assets = '<link rel="stylesheet" href="/assets/site.css">'
    const start = `<!doctype html><html><head><title>${title ?? path.slice(1)}</title>${assets}${head}</head><body>`
    return raw ?? `${start}<div>The shop</div>${content}<footer><p>${site.footer}</p></footer></body></html>`
  }

  const server = await startServer((request, response) => {
    const path = request.url
    if (path === '/robots.txt')
      return response.end(`User-agent: *\n${site.robots}\nSitemap: ${site.origin}/sitemap.xml`)
    if (path === '/sitemap.xml') {
      const listed = Object.entries(site.pages).filter(([, page]) => !page.isUnlisted)
      const entries = listed.map(([at, { lastmod }]) => (lastmod ? dated : url)(site.origin + at, lastmod))
      return response.writeHead(200, { 'content-type': 'application/xml' }).end(urlset(entries))
    }
    response.on('finish', () => {
      site.answers[path] = [...(site.answers[path] ?? []), response.statusCode]
    })
    const page = path === '/' ? site.home : (site.pages[path] ?? site.missing ?? site.home)
    if (page.answer?.(request, response)) return
    const html = htmlOf(page, path).replace('NUMBER', 1000 + server.requests.length)
    const etag = `"${createHash('sha1').update(html).digest('hex')}"`
    const { status = 200, headers } = page
    const isFresh = status === 200 && request.headers['if-none-match'] === etag
    response.writeHead(isFresh ? 304 : status, { etag, ...(!isFresh && { 'content-type': 'text/html' }), ...headers })
    response.end(isFresh ? undefined : html)
  })

  const project = join(tempFolder({}), 'shop.db')
  async function run(options) {
    site.answers = {}
    const rows = []
    const report = await audit(site.origin, {
      pages: 'all',
      project,
      onUrl: (row) => rows.push(row),
      ...options,
    })
    return { ...report, rows }
  }
  return Object.assign(site, server, { project, audit: run })
}

/** Leaves an audit that has read every page unfinished. */
export function failAtEnd(site, options) {
  const onUrl = () => {
    throw new Error('The disk is full.')
  }
  return expect(site.audit({ ...options, onUrl })).rejects.toThrow('The disk is full.')
}

/** What an audit found, without what only a project adds. */
export function outcomeOf({ findings, rows, urls, pages }, delisted = []) {
  return {
    urls,
    pages,
    findings: findings.map(({ rule, count, message, places }) => ({ rule, count, message, places })),
    rows: rows.filter(({ loc }) => !delisted.includes(loc)).map(({ checkedAt, newRules, fixedRules, ...row }) => row),
  }
}

export const statusesOf = (site) => Object.keys(site.pages).flatMap((path) => site.answers[path] ?? [])
