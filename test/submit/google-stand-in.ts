import { generateKeyPairSync, verify } from 'node:crypto'
import { join } from 'node:path'
import { text } from 'node:stream/consumers'
import { onTestFinished, vi } from 'vitest'
import { cli } from '../support/cli.ts'
import { tempFolder } from '../support/files.ts'
import { startServer } from '../support/server.ts'

export const TOKEN = 'token-of-the-stand-in'
export const ACCOUNT = 'deploy@project.example.com'
export const SCOPE = 'https://www.googleapis.com/auth/webmasters'

const NO_CREDENTIALS = { GOOGLE_ACCESS_TOKEN: '', GOOGLE_APPLICATION_CREDENTIALS: '' }

const { publicKey, privateKey } = generateKeyPairSync('rsa', { modulusLength: 2048 })
export const PRIVATE_KEY = privateKey.export({ type: 'pkcs8', format: 'pem' })

/**
 * Search Console and its token service on loopback. The account may use `property` alone.
 * `sitemaps` is what it lists, `children` the same for each index, and `script` the replies to the first API calls.
 */
export async function startGoogle({ property, sitemaps = [], children = {}, script = [] }) {
  const scopes = new Map([[TOKEN, SCOPE]])
  const submitted = []
  const grants = []

  function grant({ method, headers }, body) {
    const form = new URLSearchParams(body)
    const isForm = method === 'POST' && headers['content-type'].startsWith('application/x-www-form-urlencoded')
    if (!isForm || form.get('grant_type') !== 'urn:ietf:params:oauth:grant-type:jwt-bearer') return { status: 400 }
    const [head, payload, signature] = form.get('assertion').split('.')
    const [{ alg }, { iss, aud, iat, exp, scope }] = [head, payload].map((part) =>
      JSON.parse(Buffer.from(part, 'base64url')),
    )
    const isSigned = verify('sha256', Buffer.from(`${head}.${payload}`), publicKey, Buffer.from(signature, 'base64url'))
    const isTimely = Math.abs(iat - Date.now() / 1000) < 300 && exp > iat && exp - iat <= 3600
    if (alg !== 'RS256' || !isSigned || !isTimely || iss !== ACCOUNT || aud !== `${origin}/token`) {
      return { status: 400, body: { error: 'invalid_grant', error_description: `Bad JWT ${form.get('assertion')}` } }
    }
    grants.push(scope)
    scopes.set('granted-secret', scope)
    return { status: 200, body: { access_token: 'granted-secret', token_type: 'Bearer', expires_in: 3599 } }
  }

  function answer({ method, url, headers }, body) {
    const failure = (code, message) => ({ status: code, body: { error: { code, message } } })
    // Both parts of the path must be percent-encoded whole.
    const path = /^\/webmasters\/v3\/sites\/([^/:?]+)\/sitemaps(?:\/([^/:?]+)|\?sitemapIndex=([^/:&]+))?$/.exec(url)
    if (!path) return failure(404, 'Not found')
    const [site, sitemap, index] = path.slice(1).map((part) => part && decodeURIComponent(part))
    const scope = scopes.get(headers.authorization?.replace(/^Bearer /, ''))
    if (!scope) return failure(401, `Invalid credentials: ${headers.authorization}`)
    if (site !== property) return failure(403, `No permission for ${site}`)
    if (method === 'GET' && !sitemap) {
      const list = index ? (children[index] ?? []) : sitemaps
      return { status: 200, body: list.length > 0 ? { sitemap: list } : {} }
    }
    if (method !== 'PUT' || !sitemap || body !== '') return failure(400, 'Bad request')
    if (scope !== SCOPE) return failure(403, 'Insufficient scopes')
    submitted.push(sitemap)
    return { status: 204 }
  }

  const { origin, requests } = await startServer(async (request, response) => {
    const body = await text(request)
    const reply = request.url === '/token' ? grant(request, body) : (script.shift() ?? answer(request, body))
    response.writeHead(reply.status, reply.headers).end(JSON.stringify(reply.body))
  })

  const endpoint = `${origin}/webmasters/v3`

  /** Runs the binary against this stand-in, with no credentials but those in `env`. */
  function run(args, { env = { GOOGLE_ACCESS_TOKEN: TOKEN }, cwd = tempFolder() } = {}) {
    return cli([...args, '--endpoint', endpoint], { cwd, env: { ...NO_CREDENTIALS, ...env } })
  }

  /** The same for a function of the library. */
  function call(job, options, env = { GOOGLE_ACCESS_TOKEN: TOKEN }) {
    for (const [name, value] of Object.entries({ ...NO_CREDENTIALS, ...env })) vi.stubEnv(name, value)
    onTestFinished(() => vi.unstubAllEnvs())
    return job({ endpoint, ...options })
  }

  function keyFileText(changes) {
    const fields = { type: 'service_account', client_email: ACCOUNT, private_key: PRIVATE_KEY }
    return JSON.stringify({ ...fields, token_uri: `${origin}/token`, ...changes })
  }

  return { origin, requests, submitted, grants, run, call, keyFileText }
}

export function keyFileEnv(content) {
  return { GOOGLE_APPLICATION_CREDENTIALS: join(tempFolder({ 'key.json': content }), 'key.json') }
}

/** A sitemap as the API lists it once Google has read it. */
export function counted(path, count, more) {
  const contents = [
    { type: 'image', submitted: '999999' },
    { type: 'web', submitted: String(count), indexed: '0' },
  ]
  return { path, lastDownloaded: '2025-06-10T08:00:00.000Z', isPending: false, errors: '0', contents, ...more }
}
