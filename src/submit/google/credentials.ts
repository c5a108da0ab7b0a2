import { readFile } from 'node:fs/promises'
import * as v from 'valibot'
import { codeOf, UsageError } from '../../model/errors.ts'
import { callApi, checkEndpoint, type Notify, parseJson, serverWords } from '../api.ts'

export type Scope = 'webmasters' | 'webmasters.readonly'

export interface Credentials {
  readonly token: string
  /** Whom the token stands for, in a message. */
  readonly account: string
}

// Never named by its path: people put the key itself in that variable.
const KEY_FILE = 'The key file named by GOOGLE_APPLICATION_CREDENTIALS'
const BEARER_TOKEN = /^[\x21-\x7e]+$/

const keyFileSchema = v.object({
  client_email: v.pipe(v.string(), v.regex(/^\S+@\S+$/)),
  private_key: v.string(),
  private_key_id: v.optional(v.string()),
  token_uri: v.string(),
})

const tokenReplySchema = v.fallback(
  v.object({
    access_token: v.optional(v.pipe(v.string(), v.regex(BEARER_TOKEN))),
    error: v.optional(v.string()),
    error_description: v.optional(v.string()),
  }),
  {},
)

/** From the two variables alone. No metadata server, gcloud folder or other ambient source is ever tried. */
export async function signIn(scope: Scope, notify: Notify): Promise<Credentials> {
  const token = process.env.GOOGLE_ACCESS_TOKEN?.trim().replace(/^Bearer\s+/i, '')
  if (token) {
    if (BEARER_TOKEN.test(token)) return { token, account: 'the account of GOOGLE_ACCESS_TOKEN' }
    throw new UsageError('GOOGLE_ACCESS_TOKEN holds more than a token. Set it to the access token alone.')
  }
  const path = process.env.GOOGLE_APPLICATION_CREDENTIALS
  if (path) return exchange(await readKeyFile(path), scope, notify)
  throw new UsageError(
    "There are no Google credentials. Set GOOGLE_ACCESS_TOKEN, or set GOOGLE_APPLICATION_CREDENTIALS to the path of a service account's JSON key file.",
  )
}

async function readKeyFile(path: string): Promise<v.InferOutput<typeof keyFileSchema>> {
  const bytes = await readFile(path).catch((error) => {
    const fix = "Set the variable to the file's path, not to its content."
    throw new UsageError(`${KEY_FILE} cannot be read (${codeOf(error)}). ${fix}`)
  })
  const json = parseJson(new TextDecoder().decode(bytes))
  const result = v.safeParse(keyFileSchema, json)
  if (result.success) return result.output
  const fields = result.issues.flatMap((issue) => v.getDotPath(issue) ?? []).join(', ')
  const problem = fields ? `is no service account's key: it has no usable ${fields}` : 'is not a JSON object in UTF-8'
  throw new UsageError(`${KEY_FILE} ${problem}. Download a JSON key for a service account, or use GOOGLE_ACCESS_TOKEN.`)
}

/** The JWT bearer grant of RFC 7523. */
async function exchange(
  keyFile: v.InferOutput<typeof keyFileSchema>,
  scope: Scope,
  notify: Notify,
): Promise<Credentials> {
  const { client_email: account, private_key, private_key_id, token_uri } = keyFile
  const url = checkEndpoint(token_uri, "The key file's token_uri")
  const { importPKCS8, SignJWT } = await import('jose')
  const assertion = await importPKCS8(private_key, 'RS256')
    .then((key) =>
      new SignJWT({ scope: `https://www.googleapis.com/auth/${scope}` })
        .setProtectedHeader({ alg: 'RS256', typ: 'JWT', kid: private_key_id })
        .setIssuer(account)
        .setAudience(token_uri)
        .setIssuedAt()
        .setExpirationTime('30m')
        .sign(key),
    )
    .catch(() => {
      throw new UsageError(`${KEY_FILE} has a damaged private_key. Download a new key, and save it unchanged.`)
    })
  const body = new URLSearchParams({ grant_type: 'urn:ietf:params:oauth:grant-type:jwt-bearer', assertion })
  const { status, problem, json } = await callApi({ method: 'POST', url, body }, notify)
  const { access_token: token, error, error_description } = v.parse(tokenReplySchema, json)
  if (status === 200 && token) return { token, account }
  const isRefused = status === 400 || status === 401 || status === 403
  const fix = isRefused ? "Check that the key still exists, and this machine's clock." : 'Try again later.'
  const words = serverWords([error, error_description].filter(Boolean).join(': '), assertion)
  throw new UsageError(`${url} gave no token for ${account} (${problem ?? status}). ${fix}${words}`)
}
